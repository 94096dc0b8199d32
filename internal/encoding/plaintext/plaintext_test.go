package plaintext

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func TestEncodingsGiveTheSameText(t *testing.T) {
	encodings := []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, charmap.Windows1252,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	}
	for _, want := range []string{"", "José – “5 €”\r\nb\rc\n", strings.Repeat("plain\n", 5000) + "Zoë"} {
		for _, e := range encodings {
			data, err := e.NewEncoder().Bytes([]byte(want))
			if err != nil {
				t.Fatal(err)
			}
			if got, err := Decode(data); got != want || err != nil {
				t.Errorf("%v: got %.40q, %v; want %.40q", e, got, err, want)
			}
			if again, err := EncodingOf(data).Encode(want); again != string(data) || err != nil {
				t.Errorf("%v: encoded again as %.40q, %v", e, again, err)
			}
		}
	}
}

func TestBinaryIsRefused(t *testing.T) {
	for name, data := range map[string]string{
		"PNG":                   "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR",
		"UTF-16 without a mark": "a\x00b\x00",
		"UTF-32":                "\xff\xfe\x00\x00a\x00\x00\x00",
		"binary after text":     strings.Repeat("text\n", 5000) + "\x00",
	} {
		if _, err := Decode([]byte(data)); !errors.Is(err, ErrBinary) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
