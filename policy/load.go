package policy

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/lacuna-mcp/lacuna/internal/encoding/plaintext"
	"github.com/lacuna-mcp/lacuna/internal/system/files"
)

// MaxSize is the size in bytes of the largest policy file.
const MaxSize = 16 << 20

// Load reads and checks a policy file.
func Load(path string) (*Policy, error) {
	data, err := files.Unconfined(nil).ReadWithin(path, MaxSize)
	if err != nil {
		return nil, fmt.Errorf("policy: %w", err)
	}
	p, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("policy %s: %w", path, err)
	}
	return p, nil
}

// Parse checks the content of a policy file. Its error gives the line of each
// mistake and never quotes the file, whose words are the secret.
func Parse(data []byte) (*Policy, error) {
	root, err := parseYAML(data)
	if err != nil {
		return nil, err
	}
	var r reader
	p := r.policy(root)
	if len(r.mistakes) == 0 {
		return p, nil
	}
	const shown = 10
	slices.SortStableFunc(r.mistakes, func(a, b mistake) int { return a.line - b.line })
	var lines []string
	for _, m := range r.mistakes[:min(shown, len(r.mistakes))] {
		lines = append(lines, fmt.Sprintf("line %d: %s", m.line, m.message))
	}
	if more := len(r.mistakes) - shown; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return nil, errors.New(strings.Join(lines, "; "))
}

func parseYAML(data []byte) (*yaml.Node, error) {
	text, err := plaintext.Decode(data)
	if err != nil {
		return nil, err
	}
	var root *yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, errors.New("line 1: the file is empty: list the entities under protected")
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, syntaxError(err)
		case isNull(document.Content[0]):
		case root != nil:
			return nil, fmt.Errorf("line %d: a second document would be ignored: remove the ---", document.Line)
		default:
			root = document.Content[0]
		}
	}
}

// syntaxError drops the one name that the YAML library quotes.
func syntaxError(err error) error {
	fault, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return errors.New("the file is not YAML")
	}
	message := fault.Message
	if strings.HasPrefix(message, "unknown anchor") {
		message = "* refers to an unknown anchor"
	}
	if fault.Mark.Line > 0 {
		message = fmt.Sprintf("line %d: %s", fault.Mark.Line, message)
	}
	if context := fault.ContextMark.Line; context > 0 && context != fault.Mark.Line {
		message += fmt.Sprintf(", in what starts on line %d", context)
	}
	return fmt.Errorf("%s: indent with plain spaces, and put quotes around text with punctuation", message)
}

type mistake struct {
	line    int
	message string
}

// A reader collects the mistakes in a file, so that one start shows them all.
type reader struct{ mistakes []mistake }

func (r *reader) fail(n *yaml.Node, format string, args ...any) {
	r.mistakes = append(r.mistakes, mistake{n.Line, fmt.Sprintf(format, args...)})
}

func (r *reader) policy(root *yaml.Node) *Policy {
	top := r.fields(root, "protected", "allowlist", "on_violation", "preverification", "default_placeholder", "nlp_model")
	if top.get("protected") == nil && len(r.mistakes) == 0 {
		r.fail(root, "protected is missing: list the entities under it")
	}
	p := &Policy{
		OnViolation:        r.choice(top, "on_violation", "reprompt", "report"),
		Preverification:    r.choice(top, "preverification", "disabled", "enabled") == "enabled",
		defaultPlaceholder: cmp.Or(r.text(top.get("default_placeholder"), "default_placeholder"), "<<redacted>>"),
	}
	r.text(top.get("nlp_model"), "nlp_model") // any name means the built-in model
	for _, n := range r.list(top, "allowlist") {
		p.allowlist = append(p.allowlist, r.text(n, "an allowlist item"))
	}
	items := r.list(top, "protected")
	for _, n := range items {
		p.entries = append(p.entries, r.entry(n))
	}
	p.index()
	safe := "" // most entries share one placeholder
	for i, e := range p.entries {
		switch {
		case !p.Preverification || e.Placeholder == safe:
		case len(p.Verify(e.Placeholder)) > 0:
			r.fail(items[i], "the placeholder contains a protected entity, which the model would then see")
		default:
			safe = e.Placeholder
		}
	}
	return p
}

func (r *reader) entry(n *yaml.Node) Entry {
	before := len(r.mistakes)
	own := r.fields(n, "entity", "granularity", "output_mode", "placeholder")
	e := Entry{
		Entity:      strings.TrimSpace(r.text(own.get("entity"), "entity")),
		Concept:     r.choice(own, "granularity", "identifier", "concept") == "concept",
		OutputMode:  r.choice(own, "output_mode", "anonymize", "omit"),
		Placeholder: r.text(own.get("placeholder"), "placeholder"),
	}
	if e.Entity == "" && len(r.mistakes) == before {
		r.fail(n, "entity is missing or empty")
	}
	return e
}

// fields are the values of a mapping, in the order of the keys that it may have.
type fields struct {
	keys   []string
	values []*yaml.Node
}

func (f fields) get(key string) *yaml.Node { return f.values[slices.Index(f.keys, key)] }

// fields refuses unknown keys, since a misspelt one could leave an entity unprotected.
func (r *reader) fields(n *yaml.Node, keys ...string) fields {
	f := fields{keys, make([]*yaml.Node, len(keys))}
	if n = resolved(n); n.Kind != yaml.MappingNode {
		r.fail(n, "expected keys and values, such as %q", keys[0]+": ...")
		return f
	}
	var merged []*yaml.Node
	for pair := range slices.Chunk(n.Content, 2) {
		key, value := pair[0], resolved(pair[1])
		switch i := slices.Index(keys, strings.ToLower(key.Value)); {
		case key.Tag == "!!merge" && value.Kind == yaml.MappingNode:
			merged = value.Content
		case i < 0:
			r.fail(key, "unknown key: use %s", strings.Join(keys, ", "))
		case f.values[i] != nil:
			r.fail(key, "%s is given twice", keys[i])
		default:
			f.values[i] = value
		}
	}
	for pair := range slices.Chunk(merged, 2) {
		if i := slices.Index(keys, strings.ToLower(pair[0].Value)); i < 0 {
			r.fail(pair[0], "only %s can be merged with <<", strings.Join(keys, ", "))
		} else if f.values[i] == nil {
			f.values[i] = resolved(pair[1])
		}
	}
	return f
}

func (r *reader) list(f fields, key string) []*yaml.Node {
	n := f.get(key)
	if isNull(n) {
		return nil
	}
	if n.Kind != yaml.SequenceNode {
		r.fail(n, "%s must be a list: start each item with a dash", key)
		return nil
	}
	return n.Content
}

// text returns a scalar as it was written, so that 007 is not the number 7.
func (r *reader) text(n *yaml.Node, what string) string {
	if n == nil {
		return ""
	}
	if n = resolved(n); n.Kind != yaml.ScalarNode || strings.HasPrefix(n.Tag, "!") && !strings.HasPrefix(n.Tag, "!!") {
		r.fail(n, "%s must be text: put quotes around it", what)
	} else if !isNull(n) {
		return n.Value
	}
	return ""
}

// choice returns one of two values; the first is the default.
func (r *reader) choice(f fields, key, usual, other string) string {
	value := cmp.Or(strings.ToLower(strings.TrimSpace(r.text(f.get(key), key))), usual)
	if value != usual && value != other {
		r.fail(f.get(key), "%s must be %s or %s", key, usual, other)
	}
	return value
}

func resolved(n *yaml.Node) *yaml.Node { return cmp.Or(n.Alias, n) }

func isNull(n *yaml.Node) bool { return n == nil || n.Tag == "!!null" }
