package filename

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/doc/span"
)

func TestIdentifiers(t *testing.T) {
	for _, want := range []string{
		"«219-09-9999»_smith.pdf", "smith_«219099999»_w2.pdf", "SSN«219099999».pdf", "smithSSN«219099999».pdf",
		"MRN_«00482913».docx", "labs-mrn-«00482913».pdf", "MRN«00482913».pdf", "«219_09_9999».pdf", "«219.09.9999»",
		"«219 09 9999» Smith.PDF", "2024-03-15-«219-09-9999»-2.pdf", "w2-«219-09-9999».pdf", "Smith«219-09-9999».pdf",
		"«jane.doe@acme.com».pdf", "«jane.doe@acme.com»", "«jane_doe@acme.com»_2024.eml", "«jane.doe%40acme.com».pdf",
		"SSN%20«219%2D09%2D9999».pdf", "call_«415-555-2671».txt", "call «(415) 555-2671».txt", "sms_«4155552671».txt",
		"«+14155552671».txt", "«4111111111111111».csv", "visa_«4111_1111_1111_1111».pdf", "smith_DOB_«1984-03-15».pdf",
		"dob_«03_15_1984».pdf", "dob-«19840315».pdf", "«AB123456C»_p60.pdf", "NHS_«9434765919».pdf",
		"passport_«X1234567».jpg", "«GB82WEST12345698765432».pdf", "smith_20240315_«219099999».pdf",
		"smith«219099999».pdf", "«219099999»Garcia.pdf", "«２１９-０９-９９９９».pdf",

		"IMG_20240315_101500.jpg", "PXL_20240315_101500123.jpg", "2024-03-15 minutes.docx", "20240315101500.pdf",
		"Screenshot 2024-03-15 at 10.15.00.png", "report_v1.2.3.pdf", "setup-1.2.3.4.zip", "ABC000101.pdf",
		"ABC_001234567.pdf", "SMITH-000101-000250.pdf", "TestCheck219099999", "001", "export_1710496800.csv",
		"account_2024.pdf", "accounts_2023-2024.xlsx", "icon@2x.png", "scan0001.pdf", "1040_2023.pdf", "Q3_2024.xlsx",
		"550e8400-e29b-41d4-a716-446655440000.pdf", "d41d8cd98f00b204e9800998ecf8427e.pdf", "password_reset_v2.docx",
		"invoice_10432.pdf", "2024031510.log", "100%.pdf", "passport_scan_2.jpg", "card_20240315_101500.jpg",
		"MRN_[withheld-4111111111111111].pdf", "2403.12345v2.pdf", "1710496800123.jpg", "SMITH001234567.pdf",
	} {
		name := strings.NewReplacer("«", "", "»", "").Replace(want)
		for _, suffix := range []string{"", audit.SidecarPath("")} {
			mark := func(_ detect.Finding, value string) string { return "«" + value + "»" }
			if got := span.Replace(name+suffix, Identifiers(name+suffix), mark); got != want+suffix {
				t.Errorf("got %s, want %s", got, want+suffix)
			}
		}
	}
}

func TestTagsDependOnAKeyThatIsMadeWhenNeeded(t *testing.T) {
	const name, spare = "219-09-9999.pdf", "spare"
	state := t.TempDir()
	NewTagger(state, spare, nil).Tag("plain-1.pdf")
	if _, err := os.Stat(filepath.Join(state, keyFile)); err == nil {
		t.Error("a key was made for no tag")
	}
	tagged := NewTagger(state, spare, nil).Tag(name)
	if again := NewTagger(state, "other", nil); again.Tag(name) != tagged || again.Tag(tagged) != tagged {
		t.Errorf("%s is not stable", tagged)
	}
	if NewTagger(t.TempDir(), spare, nil).Tag(name) == tagged {
		t.Error("another install gives the same tag")
	}
}

func BenchmarkIdentifiers(b *testing.B) {
	for b.Loop() {
		Identifiers("smith_219-09-9999_w2-2024.pdf")
	}
}
