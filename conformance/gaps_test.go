package conformance

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// absentText is in no document.
const absentText = "zeppelin"

func wantGaps(t *testing.T, by string, got answer, want []string) {
	t.Helper()
	if got.failed {
		t.Errorf("%s fails: %s", by, got.printed)
	} else if !slices.Equal(got.gaps(), want) {
		t.Errorf("%s has the gaps %q, and check has %q", by, got.gaps(), want)
	}
}

// pdfTools returns the arguments of the free edition's four tools.
func pdfTools(f *file) map[string]arguments {
	return map[string]arguments{
		"check_redaction":        {"pdfPath": f.path()},
		"find_sensitive_regions": {"pdfPath": f.path()},
		"locate_text":            {"pdfPath": f.path(), "texts": []string{absentText, "meeting", "harbour"}},
		"verify_redaction":       {"pdfPath": f.path()},
	}
}

func TestEveryToolReportsTheSameGaps(t *testing.T) {
	forEach(t, allFiles(), func(t *testing.T, f *file) {
		tools := map[string]arguments{}
		if f.format == pdfFormat {
			tools = pdfTools(f)
			tools["extract_pdf_text"] = arguments{"pdfPath": f.path()}
		}
		for _, tool := range []string{"protect", "read_clean", "verify_file"} {
			tools[tool] = arguments{"path": f.path()}
		}
		want := check(t, f).gaps()
		for tool, args := range tools {
			got := fullEdition.call(t, f, tool, args)
			wantGaps(t, tool, got, want)
			if got.SessionID != "" {
				fullEdition.call(t, f, "discard_session", arguments{"session_id": got.SessionID})
			}
		}
	})
}

func TestEveryVerbReportsTheSameGaps(t *testing.T) {
	// A verb costs a process, so this leaves out the wrapped files that have a plant and no gap.
	files := slices.DeleteFunc(allFiles(), func(f *file) bool {
		return f.inner != nil && len(f.plants) > 0 && !f.hasGap()
	})
	forEach(t, files, func(t *testing.T, f *file) {
		verbs := []string{"check", "check-folder", "text", "text --raw", "find", "verify", "protect", "sanitize"}
		if f.format == pdfFormat {
			verbs = append(verbs, "locate --text "+absentText, "verify-redaction")
		}
		want := check(t, f).gaps()
		for _, verb := range verbs {
			args := append(strings.Fields(verb), f.path())
			if verb == "check-folder" {
				args = []string{"check", filepath.Dir(f.path())}
			}
			got := run(t, f, args...)
			wantGaps(t, verb, got, want)
			wantExit := 0
			if got.Outcome == leak || got.Count > 0 {
				wantExit = exitFound
			} else if len(want) > 0 {
				wantExit = exitIncomplete
			}
			if !got.failed && got.exit != wantExit {
				t.Errorf("%s exits with %d, not %d", verb, got.exit, wantExit)
			}
		}
	})
}

func TestTheFreeEditionGivesTheSameAnswers(t *testing.T) {
	files := slices.DeleteFunc(allFiles(), func(f *file) bool { return f.format != pdfFormat })
	forEach(t, files, func(t *testing.T, f *file) {
		for tool, args := range pdfTools(f) {
			var full, free map[string]any
			mustDo(json.Unmarshal(fullEdition.call(t, f, tool, args).json, &full))
			mustDo(json.Unmarshal(freeEdition.call(t, f, tool, args).json, &free))
			delete(free, "evaluation") // the meter's fields
			delete(free, "banner")
			if diff := cmp.Diff(full, free); diff != "" {
				t.Errorf("%s (-full +free):\n%s", tool, diff)
			}
		}
	})
}

func TestSearchesSeeIntoAttachments(t *testing.T) {
	var files []*file
	for _, f := range documentFormats {
		inner := document(f, plant{ssn, plainSight}, plant{value{wordsKind, "ask about ", protectedName}, plainSight})
		for _, container := range containers {
			files = append(files, inner.wrapped(container), inner.wrapped(zipFormat).wrapped(container))
		}
	}
	forEach(t, files, func(t *testing.T, f *file) {
		if got := run(t, f, "find", "--kinds", "ssn", f.path()); got.Count == 0 || got.exit != exitFound {
			t.Errorf("find exits with %d: %s", got.exit, got.printed)
		}
		if got := run(t, f, "verify", f.path()); len(got.Violations) == 0 || got.exit != exitFound {
			t.Errorf("verify exits with %d: %s", got.exit, got.printed)
		}
		token := "[HIDDEN]" // no viewer lists a file that is embedded in an Office document
		if f.format == pdfFormat || f.format == zipFormat {
			token = "[SSN_1]"
		}
		if got := run(t, f, "protect", f.path()); !strings.Contains(got.printed, token) {
			t.Errorf("protect has no token for the value: %s", got.printed)
		}
	})
}
