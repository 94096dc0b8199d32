// Package sanitize masks, hashes or removes the personal data in text, for good.
package sanitize

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/doc/span"
	"github.com/lacuna-mcp/lacuna/internal/doctext"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

const (
	strategyHash   = "HASH"
	strategyRemove = "REMOVE"
)

// types are those that a rule can name.
func types() []string { return []string{"NAME", "EMAIL", "PHONE", "ID_NUMBER", "LOCATION"} }

func typeOf(kind detect.Kind) string {
	switch kind {
	case detect.Person:
		return "NAME"
	case detect.Address, detect.Postcode, detect.Location:
		return "LOCATION"
	case detect.Email, detect.Phone, detect.Term, detect.Hidden:
		return strings.ToUpper(string(kind))
	}
	return "ID_NUMBER"
}

type options struct {
	Rules map[string]string `json:"rules,omitempty" flag:"rule,r" enum:"MASK,HASH,REMOVE" help:"A strategy for each of NAME, EMAIL, PHONE, ID_NUMBER and LOCATION; MASK by default."`
}

type request struct {
	Text string `json:"text" help:"The text to sanitize."`
	options
	IncludeValues bool `json:"include_values,omitempty" help:"Repeat each value in its detection."`
}

type result struct {
	RedactedText string            `json:"redactedText"`
	Detections   []detection       `json:"detections"`
	Summary      summary           `json:"summary"`
	Coverage     *doctext.Coverage `json:"coverage,omitempty"`
}

type detection struct {
	Type       string `json:"type"`
	Value      string `json:"value,omitempty"`
	Start      int    `json:"start" help:"In code points of the input."`
	End        int    `json:"end"`
	Confidence int    `json:"confidence" help:"In percent."`
	Redaction  string `json:"redaction" help:"What replaced it."`
}

type summary struct {
	TotalDetections int            `json:"totalDetections"`
	ByType          map[string]int `json:"byType"`
}

func (r result) Text() string { return r.RedactedText }

// Text is the tool sanitize_text.
var Text = job.Job[request, result]{
	Name:  "sanitize_text",
	Title: "Sanitize text",
	Description: "Masks, hashes or removes names, emails, phone numbers, ID numbers and locations in text, irreversibly. " +
		"To get the values back later, or to read a file, use protect.",
	Toolset: settings.Text,
	Run: func(_ context.Context, env *job.Env, in request) (result, error) {
		return sanitize(env, doctext.Document{Text: in.Text}, in.options, in.IncludeValues)
	},
}

type fileRequest struct {
	doctext.Request
	options
}

// Verb is sanitize_text for a file.
var Verb = job.Command[fileRequest]{
	Verb: job.Verb{
		Name:    "sanitize",
		Short:   "Print a file's text with personal data masked, hashed or removed",
		Example: "lacuna sanitize tickets.csv\nlacuna sanitize --rule EMAIL=HASH --rule PHONE=REMOVE app.log",
		Raw:     true,
		Config:  true,
	},
	Run: func(ctx context.Context, env *job.Env, in fileRequest, console *job.Console) error {
		doc, err := doctext.Read.Call(ctx, env, in.Request)
		if err != nil {
			return err
		}
		r, err := sanitize(env, doc, in.options, env.Raw)
		if err != nil {
			return err
		}
		console.Print(r)
		doc.ReportGaps(console, in.Path)
		return nil
	},
}

func sanitize(env *job.Env, doc doctext.Document, o options, withValues bool) (result, error) {
	replace, err := o.replacer(env)
	if err != nil {
		return result{}, err
	}
	found := doc.Find(env, append(detect.DefaultKinds(), detect.Location))
	points := detect.InCodePoints(doc.Text, found)
	r := result{Summary: summary{len(found), map[string]int{}}, Coverage: doc.Coverage()}
	for _, name := range types() {
		r.Summary.ByType[name] = 0
	}
	r.RedactedText = span.Replace(doc.Text, found, func(f detect.Finding, value string) string {
		at := points[len(r.Detections)]
		d := detection{Type: typeOf(f.Kind), Start: at.Start, End: at.End, Confidence: int(math.Round(100 * f.Confidence))}
		d.Redaction = replace(d.Type, value)
		if withValues {
			d.Value = value
		}
		r.Detections = append(r.Detections, d)
		r.Summary.ByType[d.Type]++
		return d.Redaction
	})
	return r, nil
}

// replacer checks the rules and returns the function that applies them.
func (o options) replacer(env *job.Env) (func(typ, value string) string, error) {
	strategies := map[string]string{}
	var hash func(typ, value string) string
	for name, strategy := range o.Rules {
		if name = strings.ToUpper(name); !slices.Contains(types(), name) {
			return nil, fmt.Errorf("rules has an unknown type: use %s", strings.Join(types(), ", "))
		}
		if strategies[name] = strategy; strategy == strategyHash && hash == nil {
			var err error
			if hash, err = newHasher(env.Settings.StateDir); err != nil {
				return nil, err
			}
		}
	}
	return func(typ, value string) string {
		switch strategies[typ] {
		case strategyHash:
			return "[HASH:" + hash(typ, value) + "]"
		case strategyRemove:
			return ""
		}
		return "[" + typ + "]"
	}, nil
}
