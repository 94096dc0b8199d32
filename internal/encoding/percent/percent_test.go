package percent_test

import (
	"slices"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/encoding/percent"
)

func TestDecode(t *testing.T) {
	for _, c := range []struct {
		text, want string
		offsets    []int
	}{
		{"", "", []int{0}},
		{"a%40b", "a@b", []int{0, 1, 4, 5}},
		{"%c3%A9", "é", []int{0, 3, 6}},
		{"5%%4", "5%%4", []int{0, 1, 2, 3, 4}},
		{"%+1%ff", "%+1\xff", []int{0, 1, 2, 3, 6}},
	} {
		got, offsets := percent.Decode(c.text), percent.Offsets(c.text)
		if got != c.want || !slices.Equal(offsets, c.offsets) {
			t.Errorf("%q: got %q at %v", c.text, got, offsets)
		}
	}
}
