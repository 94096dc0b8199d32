package vault

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/doc/span"
	"github.com/lacuna-mcp/lacuna/internal/doctext"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

type categoryChoice struct {
	Categories categories `json:"categories,omitempty" flag:"categories,comma" enum:"clinical,general,safeharbor" help:"By default clinical and general. In clinical text, clinicians and appointment dates stay. safeharbor also replaces dates, ages and places."`
}

type protectRequest struct {
	Path     string  `json:"path,omitempty" help:"A text, PDF, Word, Excel or PowerPoint file."`
	Text     *string `json:"text,omitempty" help:"Only for text that is in the conversation already."`
	Password string  `json:"password,omitempty" help:"The password of an encrypted PDF."`
	categoryChoice
	SessionID string `json:"session_id,omitempty" help:"A session to add to, so that a person keeps one token across documents."`
}

type protectResult struct {
	Text      string            `json:"text"`
	SessionID *string           `json:"session_id" help:"Null if there is nothing to restore."`
	ExpiresAt *time.Time        `json:"expires_at"`
	Report    map[string]int    `json:"report" help:"Distinct values by type."`
	SelfCheck []leftover        `json:"self_check" help:"What is still in the text and may identify someone."`
	Coverage  *doctext.Coverage `json:"coverage,omitempty"`
}

// Protect swaps a document's values for tokens, and keeps the pairs in a session.
var Protect = job.Job[protectRequest, protectResult]{
	Name:  "protect",
	Title: "Read a document without its identifiers",
	Description: "Returns a document's text with names and identifiers replaced by tokens such as [EMAIL_1]; the values stay on the server. " +
		"Prefer path to text: then you never see them. Keep the tokens in what you write, and release it with the session_id to restore them. " +
		"[PHONE_B_1] is another spelling of [PHONE_1].",
	Toolset: settings.Text,
	Run:     protect,
}

func protect(ctx context.Context, env *job.Env, in protectRequest) (out protectResult, err error) {
	s, store := newSession(), sessions(env)
	if in.SessionID != "" {
		if s, err = store.get(in.SessionID); err != nil {
			return out, err
		}
	}
	doc, err := in.document(ctx, env)
	if err != nil {
		return out, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.table.size > maxSessionSize {
		return out, errSessionFull
	}
	p := s.table.protect(env, doc, in.Categories, in.Path != "")
	out = protectResult{Text: p.text, Report: p.report, SelfCheck: p.selfCheck, Coverage: doc.Coverage()}
	logged := event{Event: "protect", Categories: p.report, Status: "ok"}
	if len(s.table.entries) == 0 {
		return out, audit(env, "", logged)
	}
	if err := audit(env, s.id, logged); err != nil {
		return protectResult{}, err
	}
	var expires time.Time
	if in.SessionID == "" {
		expires = store.add(s)
	} else if expires, err = store.renew(s); err != nil {
		return protectResult{}, err
	}
	out.SessionID, out.ExpiresAt = &s.id, new(expires.UTC().Truncate(time.Second))
	return out, nil
}

func (in protectRequest) document(ctx context.Context, env *job.Env) (doctext.Document, error) {
	switch {
	case in.Path == "" && in.Text != nil:
		return doctext.Document{Text: *in.Text}, nil
	case in.Path != "" && (in.Text == nil || *in.Text == ""):
		return doctext.Read.Call(ctx, env, doctext.Request{Path: in.Path, Password: in.Password})
	}
	return doctext.Document{}, errors.New("give either path or text")
}

type sessionRequest struct {
	SessionID string `json:"session_id" help:"From protect."`
}

type draftRequest struct {
	Text string `json:"text" help:"Your text, with its tokens."`
	sessionRequest
}

type leak struct {
	Token    string `json:"token"`
	Category string `json:"category"`
}

type checkResult struct {
	Safe          bool       `json:"safe" help:"None of the session's values is in the text."`
	Leaks         []leak     `json:"leaks"`
	SanitizedText string     `json:"sanitized_text" help:"The text with tokens in place of the leaks."`
	SelfCheck     []leftover `json:"self_check" help:"Other things in it that may identify someone."`
}

// CheckOutput looks for a session's values in a text.
var CheckOutput = job.Job[draftRequest, checkResult]{
	Name:        "check_output",
	Title:       "Check text for a session's values",
	Description: "Checks a text for the values that protect replaced, in any spelling, and returns it with tokens in their place.",
	Toolset:     settings.Text,
	Run:         checkOutput,
}

func checkOutput(_ context.Context, env *job.Env, in draftRequest) (out checkResult, err error) {
	s, err := sessions(env).get(in.SessionID)
	if err != nil {
		return out, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	var found []detect.Finding
	tokens, listed := map[int]string{}, map[*entry]bool{}
	for _, seen := range s.table.watchlist().find(in.Text) {
		e := cmp.Or(s.table.byValue[in.Text[seen.Start:seen.End]], seen.entry)
		found, tokens[seen.Start] = append(found, seen.Finding), e.token
		if !listed[e] {
			listed[e], out.Leaks = true, append(out.Leaks, leak{e.token, e.typ})
		}
	}
	out.SanitizedText = span.Replace(in.Text, found, func(f detect.Finding, _ string) string { return tokens[f.Start] })
	out.Safe, out.SelfCheck = len(found) == 0, selfCheck(out.SanitizedText, identifiersAndURLs())
	logged := event{Event: "check_output", Status: "clean", Leaks: new(len(out.Leaks))}
	if !out.Safe {
		logged.Status = "leaks_sanitized"
	}
	return out, audit(env, s.id, logged)
}

type discardResult struct {
	Discarded bool `json:"discarded"`
}

// DiscardSession forgets a session. It answers alike for any id.
var DiscardSession = job.Job[sessionRequest, discardResult]{
	Name:        "discard_session",
	Title:       "Discard a session",
	Description: "Forgets a session's values now, rather than when it expires. Its tokens can no longer be restored.",
	Toolset:     settings.Text,
	Writes:      true,
	Run: func(_ context.Context, env *job.Env, in sessionRequest) (discardResult, error) {
		sessions(env).discard(in.SessionID)
		return discardResult{true}, audit(env, in.SessionID, event{Event: "discard", Status: "ok"})
	},
}
