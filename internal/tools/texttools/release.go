package texttools

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/lacuna-mcp/lacuna/internal/system/files"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/text/vault"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
	"github.com/lacuna-mcp/lacuna/policy"
)

// outcome is the part of a result that says how a vault.Restored went.
type outcome struct {
	Changed       bool     `json:"changed"`
	UnknownTokens []string `json:"unknown_tokens,omitempty" help:"Tokens that have no value, and were left as they are."`
}

func outcomeOf(r vault.Restored) outcome { return outcome{r.Count > 0, r.Unknown} }

type fileResult struct {
	File           string `json:"file"`
	Bytes          int    `json:"bytes"`
	TokensRestored int    `json:"tokens_restored" help:"Distinct tokens."`
	outcome
}

// ReleaseToFile restores a text into a folder that no tool can read.
var ReleaseToFile = job.Job[draftRequest, fileResult]{
	Name:        "release_to_file",
	Title:       "Restore values into a file",
	Description: "Puts the real values back into your text and saves it in the user's release folder. You get the file's path, never its content.",
	Toolset:     settings.Text,
	Writes:      true,
	When:        releases(settings.ReleaseFile),
	Run:         releaseToFile,
}

func releases(mode string) func(*job.Env) bool {
	return func(env *job.Env) bool {
		return env.Settings.Release == mode || env.Settings.Release == settings.ReleaseBoth
	}
}

func releaseToFile(_ context.Context, env *job.Env, in draftRequest) (out fileResult, err error) {
	r, err := release(env, in, func(string) bool { return true })
	if err != nil {
		return out, err
	}
	folder := env.Settings.ReleaseDir
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return out, errors.New("there is no release folder: ask the user to choose one that exists, in the extension's settings or with LACUNA_RELEASE_DIR")
	}
	var suffix [3]byte
	rand.Read(suffix[:])
	path := filepath.Join(folder, fmt.Sprintf("lacuna-release-%s-%x.txt", time.Now().UTC().Format("2006-01-02_15-04-05"), suffix))
	if err := files.Unconfined(nil).Write(files.Output{Path: path, Data: []byte(r.Text)}); err != nil {
		return out, err
	}
	if err := audit(env, in.SessionID, releaseEvent(r, "release_file")); err != nil {
		return out, errors.Join(err, os.Remove(path)) // no release goes unrecorded
	}
	return fileResult{path, len(r.Text), r.Count, outcomeOf(r)}, nil
}

type clientResult struct {
	Text string `json:"text"`
	outcome
	Warning string `json:"warning"`
}

// ReleaseToClient restores a text into the conversation, if the operator allows that.
var ReleaseToClient = job.Job[draftRequest, clientResult]{
	Name:        "release_to_client",
	Title:       "Restore values into the conversation",
	Description: "Puts the real values back into your text and returns it, so they enter this conversation. Use it only when the user asks to see them here.",
	Toolset:     settings.Text,
	When:        releases(settings.ReleaseClient),
	Run:         releaseToClient,
}

func releaseToClient(_ context.Context, env *job.Env, in draftRequest) (clientResult, error) {
	warning := "This text holds the real values, and they are now part of the conversation."
	terms, _ := env.Withheld.(*policy.Policy)
	withheld := false
	r, err := release(env, in, func(value string) bool {
		isTerm := terms != nil && len(terms.Verify(value)) > 0
		withheld = withheld || isTerm
		return !isTerm
	})
	if err != nil {
		return clientResult{}, err
	}
	if terms != nil { // an entity that another finding cut in two comes together only here
		r.Text = terms.Obfuscate(r.Text)
	}
	if withheld {
		warning += " Tokens for the policy's protected names were kept: only release_to_file restores those."
	}
	if err := audit(env, in.SessionID, releaseEvent(r, "release_client")); err != nil {
		return clientResult{}, err
	}
	return clientResult{r.Text, outcomeOf(r), warning}, nil
}

// release restores the values that are allowed, and leaves the others as tokens.
func release(env *job.Env, in draftRequest, allowed func(value string) bool) (vault.Restored, error) {
	s, err := sessions(env).Get(in.SessionID)
	if err != nil {
		return vault.Restored{}, cmp.Or(audit(env, in.SessionID, vault.Event{Event: "release_denied", Reason: "unknown_session"}), err)
	}
	s.Lock()
	defer s.Unlock()
	return s.Restore(in.Text, allowed), nil
}

func releaseEvent(r vault.Restored, name string) vault.Event {
	return vault.Event{Event: name, Status: "ok", TokensRestored: &r.Count, Bytes: new(len(r.Text))}
}
