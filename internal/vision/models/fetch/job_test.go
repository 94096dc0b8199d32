package main

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/vision/models"
)

const configuration = "PostProcess:\n  name: CTCLabelDecode\n  character_dict:\n  - '!'\n  - ''''\n  - 0\n  - n\n"

// jobFor returns a job with one file, whose hub answers with served, or refuses if that is empty.
func jobFor(t *testing.T, served string) job {
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if served == "" || r.URL.Path != "/maker/model/resolve/abc/inference.yml" {
			w.WriteHeader(http.StatusForbidden)
		}
		_, _ = io.WriteString(w, served)
	}))
	t.Cleanup(hub.Close)
	sum := fmt.Sprintf("%x", sha256.Sum256([]byte(configuration)))
	s := source{"list.txt", "maker/model", "abc", "inference.yml", sum, []string{"model.yml", "copy.txt"}}
	return job{hub: hub.URL, downloads: t.TempDir(), into: t.TempDir(), sources: []source{s}}
}

func outcome(j job) string {
	var log strings.Builder
	err := j.run(&log)
	installed, _ := os.ReadFile(filepath.Join(j.into, "list.txt"))
	return fmt.Sprintf("%s%v %q", log.String(), err, installed)
}

func TestWhereTheFilesComeFrom(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "copy.txt"), []byte("a"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		served, from       string
		optional, official bool
		want               string
	}{
		{served: configuration, official: true, want: `<nil> "!\n'\n0\nn\n"`},
		{served: "other", want: `pinned SHA-256 ""`},
		{want: `from a folder ""`},
		{optional: true, want: "no models, and will read pictures with Tesseract\n<nil> \"\""},
		{from: folder, want: "only for tests\n<nil> \"a\""},
		{from: folder, official: true, want: `must not be published ""`},
		{from: t.TempDir(), optional: true, want: `none of model.yml, copy.txt, list.txt ""`},
	} {
		j := jobFor(t, c.served)
		j.from, j.optional, j.official = c.from, c.optional, c.official
		if got := outcome(j); !strings.HasSuffix(got, c.want) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestTheSourcesAreWhatIsEmbedded(t *testing.T) {
	for i, name := range []string{models.Detector, models.Recogniser, models.Characters, models.Faces} {
		if got := sources()[i].name; got != name {
			t.Errorf("got %s, want %s", got, name)
		}
	}
}
