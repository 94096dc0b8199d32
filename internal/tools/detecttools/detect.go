// Package detecttools puts the detector on the command line, for programs that want offsets.
package detecttools

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// maxLine bounds one line of input, in bytes.
const maxLine = 256 << 20

type request struct {
	JSONL bool          `json:"-" flag:"jsonl,required" help:"read and write one JSON object a line"`
	Kinds []detect.Kind `json:"kinds,omitempty" flag:"kinds,comma" help:"the kinds to find, or all; the default kinds if absent"`
}

// Detect is the verb that turns lines of text into lines of spans.
var Detect = job.Command[request]{
	Verb: job.Verb{
		Name:  "detect",
		Short: "Give the offsets of identifiers and names in lines of JSON",
		Long: `Reads {"text": "..."} from each line of standard input and writes {"spans": [...]} for it. ` +
			"Offsets count code points, and the end is exclusive. Each line is a document of its own.",
		Example: `echo '{"text":"Call Ann Lee on 020 7946 0958"}' | lacuna detect --jsonl`,
	},
	Run: run,
}

type result struct {
	Spans []span `json:"spans"`
}

type span struct {
	Start      int         `json:"start"`
	End        int         `json:"end"`
	Kind       detect.Kind `json:"kind"`
	Rule       string      `json:"rule"`
	Confidence float32     `json:"confidence"`
}

func run(ctx context.Context, env *job.Env, in request, console *job.Console) error {
	if in.Kinds == nil {
		in.Kinds = detect.DefaultKinds()
	}
	out := bufio.NewWriter(console.Out)
	defer out.Flush() // the results before an error
	detector, encoder := env.Detector(in.Kinds), jsontext.NewEncoder(out)
	// Half a surrogate pair, as JavaScript writes when it cuts a string short, is let through.
	lenient := json.JoinOptions(json.MatchCaseInsensitiveNames(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	// A Scanner would search a long line again after every read.
	source := &io.LimitedReader{R: transform.NewReader(console.In, unicode.BOMOverride(transform.Nop))}
	lines := bufio.NewReaderSize(source, 64<<10)
	for n, ended := 1, false; !ended && ctx.Err() == nil; n++ {
		source.N = maxLine
		line, err := lines.ReadBytes('\n')
		if ended = errors.Is(err, io.EOF); ended && source.N == 0 {
			return fmt.Errorf("a line is longer than %d MB: split its text", maxLine>>20)
		} else if err != nil && !ended {
			return err
		}
		if len(bytes.TrimSpace(line)) > 0 {
			var record struct{ Text *string }
			if json.Unmarshal(line, &record, lenient) != nil || record.Text == nil || !utf8.Valid(line) {
				return fmt.Errorf(`line %d is not UTF-8 JSON of the form {"text": "..."}`, n)
			}
			err = json.MarshalEncode(encoder, result{spansOf(*record.Text, detector.Find(*record.Text))})
		}
		if lines.Buffered() == 0 { // the caller may be waiting for this answer
			err = out.Flush()
		}
		if err != nil && !errors.Is(err, io.EOF) {
			return fmt.Errorf("cannot write the result: %w", err)
		}
	}
	return ctx.Err()
}

func spansOf(text string, found []detect.Finding) []span {
	spans := make([]span, len(found))
	for i, f := range detect.InCodePoints(text, found) {
		spans[i] = span{f.Start, f.End, f.Kind, f.Rule, float32(f.Confidence)}
	}
	return spans
}
