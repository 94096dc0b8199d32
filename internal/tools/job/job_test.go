package job

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/system/settings"
)

func TestCache(t *testing.T) {
	env, _ := ServerEnv(settings.Default(), nil)
	built := func(content, variant string, size int, err error) (built bool) {
		_, _ = Cached(env, []byte(content), variant, func() (int, int, error) { built = true; return 1, size, err })
		return built
	}
	got := []bool{
		built("a", "", 1, nil), built("a", "", 1, nil), built("a", "password", 1, nil),
		built("bad", "", 1, errors.ErrUnsupported), built("bad", "", 1, nil),
		built("too big", "", CacheBytes+1, nil), built("too big", "", CacheBytes+1, nil), built("a", "", 1, nil),
		built("big", "", CacheBytes-1, nil), built("a", "", 1, nil), built("bad", "", 1, nil),
	}
	if want := []bool{true, false, true, true, true, true, true, false, true, false, true}; !slices.Equal(got, want) {
		t.Errorf("built %v", got)
	}
	for i := range 2 * cacheEntries {
		built(fmt.Sprint(i), "", 0, nil)
	}
	if len(env.cache.entries) != cacheEntries {
		t.Errorf("%d entries", len(env.cache.entries))
	}
}

func TestServerEnvHidesPrivateFiles(t *testing.T) {
	dir, s := t.TempDir(), settings.Default()
	for i, setting := range []*string{&s.StateDir, &s.ReleaseDir, &s.LicenseFile, &s.Config, &s.AuditLog} {
		*setting = filepath.Join(dir, fmt.Sprint(i))
		if err := os.WriteFile(*setting, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		env, _ := ServerEnv(s, []string{dir})
		if _, err := env.Files.ReadFile(*setting); !errors.Is(err, os.ErrPermission) {
			t.Errorf("setting %d: %v", i, err)
		}
	}
}

func TestValuesAreSharedBetweenCalls(t *testing.T) {
	env := CommandEnv(settings.Default(), nil)
	if Lookup[fmt.Stringer](env) != nil {
		t.Error("found what nobody provided")
	}
	Provide[error](env, os.ErrClosed)
	create := func() *int { return new(int) }
	if call := env.Observed(Observer{}); !errors.Is(Lookup[error](call), os.ErrClosed) || Shared(call, create) != Shared(env, create) {
		t.Error("a call has values of its own")
	}
}

func TestInnerProgressCountsUntilTheCallerHasItsOwn(t *testing.T) {
	inner := Job[int, int]{Run: func(_ context.Context, env *Env, n int) (int, error) { env.Progress(n, 0); return n, nil }}
	var seen []int
	env := CommandEnv(settings.Default(), nil).Observed(Observer{Progress: func(done, _ int) { seen = append(seen, done) }})
	_, _ = inner.Call(t.Context(), env, 1)
	env.Progress(2, 0)
	_, _ = inner.Call(t.Context(), env, 3)
	if !slices.Equal(seen, []int{1, 2}) {
		t.Errorf("saw %v", seen)
	}
}

type text string

func (t text) Text() string { return string(t) }

func TestDocumentsCannotControlATerminal(t *testing.T) {
	for terminal, want := range map[bool]string{true: "a\ufffd[2J\tb\r\n", false: "a\x1b[2J\tb\r\n"} {
		var out strings.Builder
		(&Console{Out: &out, OutIsTerminal: terminal}).Print(text("a\x1b[2J\tb\r\n"))
		if out.String() != want {
			t.Errorf("got %q", out.String())
		}
	}
}
