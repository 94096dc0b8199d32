package detecttools

import (
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

func TestDetect(t *testing.T) {
	var out strings.Builder
	console := &job.Console{Out: &out, In: strings.NewReader("\ufeff" + `{"text":"😀 é a@b.org"}` + "\r\n\n" + `{"text":""}` + "\n" + `{"txt":"secret"}`)}
	err := run(t.Context(), job.CommandEnv(settings.Default(), nil), request{Kinds: []detect.Kind{detect.Email}}, console)
	want := `{"spans":[{"start":4,"end":11,"kind":"email","rule":"email","confidence":0.99}]}` + "\n" + `{"spans":[]}` + "\n"
	if out.String() != want {
		t.Errorf("got %s", out.String())
	}
	if err == nil || !strings.Contains(err.Error(), "line 4") || strings.Contains(err.Error(), "secret") {
		t.Errorf("got error %v", err)
	}
}
