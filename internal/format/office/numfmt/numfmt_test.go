package numfmt

import "testing"

func TestShow(t *testing.T) {
	const phone = `[<=9999999]###\-####;\(###\)\ ###\-####`
	for _, c := range []struct {
		code string
		v    float64
		want string
	}{
		{"", 4111111111111111, "4111111111111111"},
		{"General", 0.1 + 0.2, "0.3"},
		{`000\-00\-0000`, 78051120, "078-05-1120"},
		{"00000", 2134, "02134"},
		{phone, 5550123, "555-0123"},
		{phone, 2025550123, "(202) 555-0123"},
		{"#,##0.00", -1234567.125, "-1,234,567.13"},
		{`_("$"* #,##0_);\(#,##0\);"-"`, -1200, "(1,200)"},
		{`0;0;"nil"`, 0, "nil"},
		{"[$€-407]0.0#", 2.5, "€2.5"},
		{"0%", 0.256, "26%"},
		{`0,"k"`, 12000, "12k"},
		{"0.00E+00", 1234, "1234"},
		{";;;", 5, ""},
		{Builtin(14), 29222, "1/2/1980"},
		{"dd/mm/YYYY", 1, "01/01/1900"},
		{"[$-F800]dddd, mmmm d, yyyy", 29222, "Wednesday, January 2, 1980"},
		{"h:mm AM/PM", 0.75, "6:00 PM"},
		{"hh:mm:ss", 0.3, "07:12:00"},
	} {
		if got := Parse(c.code).Show(c.v, false); got != c.want {
			t.Errorf("%v in %s: got %q, want %q", c.v, c.code, got, c.want)
		}
	}
	if got := Parse("yyyy-mm-dd").Show(0, true); got != "1904-01-01" {
		t.Errorf("day 0 of the 1904 system is %s", got)
	}
}

func FuzzShow(f *testing.F) {
	f.Add(`[<5]#,##0.0?%;"a"\b_(*-d mmm;[$x-1]@`, 1.5)
	f.Fuzz(func(t *testing.T, code string, v float64) {
		if shown := Parse(code).Show(v, false); len(shown) > 5*len(code)+500 {
			t.Errorf("%d bytes from a code of %d", len(shown), len(code))
		}
	})
}
