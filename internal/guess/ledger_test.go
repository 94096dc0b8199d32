package guess

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/system/files"
)

func TestANewDayStartsAtZeroAndAnEarlierOneDoesNot(t *testing.T) {
	one := Count{Identifiers: 1}
	for day, want := range map[string]error{"2001-01-01": nil, "2999-01-01": ErrSpent} {
		l := Ledger(t.TempDir())
		stored := `{"version":1,"day":"` + day + `","identifiers":200}`
		if err := files.Update(l.path("a"), func([]byte) ([]byte, error) { return []byte(stored), nil }); err != nil {
			t.Fatal(err)
		}
		if err := l.Charge("a", one, one); !errors.Is(err, want) {
			t.Errorf("%s: %v", day, err)
		}
	}
}

func TestServersShareOneCount(t *testing.T) {
	l, ten := Ledger(t.TempDir()), Count{Identifiers: 10}
	if err := errors.Join(l.Link("b", "a"), l.Link("c", "b")); err != nil {
		t.Fatal(err)
	}
	var answered atomic.Int32
	var callers sync.WaitGroup
	for i := range 30 {
		callers.Go(func() {
			if l.Charge("abc"[i%3:i%3+1], ten, ten) == nil {
				answered.Add(10)
			}
		})
	}
	callers.Wait()
	if answered.Load() != MostIdentifiers {
		t.Errorf("%d were answered", answered.Load())
	}
}

func TestNothingIsAnsweredThatCannotBeCounted(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if Ledger(file).Charge("a", Count{Others: 1}, Count{}) == nil {
		t.Error("a text that matched was answered, so an error would mean a miss")
	}
}
