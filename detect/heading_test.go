package detect

import "testing"

func TestLabelOf(t *testing.T) {
	for cell, want := range map[string]string{
		"Phone number (daytime)": "Phone number", "1. Your SSN*": "1. Your SSN", "date_of_birth_2": "date of birth",
		"Account No. of payee": "Account No", "SSN of spouse": "SSN",
		"Drug name": "", "Phone call date": "", "Dear and the Headlights": "", "Total": "",
	} {
		if got, _ := LabelOf(cell); got.Text != want {
			t.Errorf("%q: got %q, want %q", cell, got.Text, want)
		}
	}
}

func TestNumberIsNoPartOfTheAddressBelow(t *testing.T) {
	const text = "DOB: 14/03/1952   NHS No: 943 476 5919\n14 Larkspur Close, Headingley, Leeds LS6 2AB"
	found := New([]Kind{NHS}).Find(text)
	if len(found) != 1 || text[found[0].Start:found[0].End] != "943 476 5919" {
		t.Errorf("got %v", found)
	}
}
