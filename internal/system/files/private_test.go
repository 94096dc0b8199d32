package files

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestAPrivateFileCannotBeCreatedUnderAnotherSpelling(t *testing.T) {
	dir := t.TempDir()
	s, err := Confine([]string{dir}, Private{filepath.Join(dir, "clés.json"), "the licence"})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"CLÉS.JSON", "cle\u0301s.json", "clé\u017f.json", "clés.json.", "clés.json . "} {
		if err := s.CheckNew(name); err == nil || !strings.Contains(err.Error(), "the licence") {
			t.Errorf("%+q: %v", name, err)
		}
	}
	if err := s.CheckNew("cles.json"); err != nil {
		t.Error(err)
	}
}
