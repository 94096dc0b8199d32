package diagnose

import (
	"errors"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

func TestOneOversizedPageIsUnreadAndSeveralAreRefused(t *testing.T) {
	for pages, want := range map[int]error{1: nil, 3: errEffort} {
		var f pdftest.File
		form := f.Stream("/Subtype/Form", "")
		for range 8 {
			form = f.Stream("/Subtype/Form/Resources<</XObject<</X "+form+">>>>", strings.Repeat("/X Do ", 10))
		}
		for range pages {
			f.Page(pdftest.Text(72, 720, "Covered later")+"/X Do 70 710 200 30 re f", "/XObject<</X "+form+">>", "")
		}
		s, err := Surveyed(t.Context(), job.CommandEnv(settings.Default(), nil), f.Bytes(), "", "", Sight)
		if !errors.Is(err, want) || err == nil && (s.Facts[0].Text != "" || len(s.Gaps()) == 0) {
			t.Errorf("%d pages: %v", pages, err)
		}
	}
}
