package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/lacuna-mcp/lacuna/internal/system/inert"
)

// A Console is the command line's input, output and exit code. Its methods are
// safe for concurrent use.
type Console struct {
	In       io.Reader
	Out, Err io.Writer
	JSON     bool // --json was given
	// OutIsTerminal and ErrIsTerminal tell whether a person watches that stream.
	OutIsTerminal, ErrIsTerminal bool

	mu   sync.Mutex
	exit int
}

// Print writes a result, as one line of JSON or for people, and takes its exit code.
func (c *Console) Print(result any) { c.PrintFor("", result) }

// PrintFor is Print for one of several files. Text for people gets the file's
// name as a heading, unless it is empty or its first line names the file already.
func (c *Console) PrintFor(file string, result any) {
	if coder, ok := result.(ExitCoder); ok {
		c.Exit(coder.ExitCode())
	}
	if texter, ok := result.(Texter); ok && !c.JSON {
		text, file := texter.Text(), inert.Line(file)
		if first, _, _ := strings.Cut(text, "\n"); text != "" && !strings.Contains(first, file) {
			text = "==> " + file + " <==\n" + strings.TrimSuffix(text, "\n") + "\n"
		}
		c.write(text)
		return
	}
	line, err := Encode(result)
	if err == nil && !c.JSON {
		err = (*jsontext.Value)(&line).Indent(jsontext.WithIndent("  "))
	}
	if err != nil {
		c.Fail("", err)
		return
	}
	c.write(inert.JSON(line) + "\n")
}

// Fail reports an error on stderr and takes its exit code. Given the file that
// failed, it names it, and under --json also prints a line in its result's place.
func (c *Console) Fail(file string, err error) {
	message := err.Error()
	if errors.Is(err, context.Canceled) {
		message = "interrupted"
	}
	failure, structured := errors.AsType[*Failure](err)
	if !structured {
		failure = &Failure{}
	}
	c.Exit(cmp.Or(failure.Exit, ExitError))
	switch {
	case c.JSON && failure.Result != nil:
		c.Print(failure.Result)
	case c.JSON && file != "":
		c.Print(map[string]string{"file": file, "error": message})
	}
	if file != "-" && !strings.Contains(message, file) {
		message = file + ": " + message
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	fmt.Fprintln(c.Err, "lacuna:", inert.Line(message))
}

// Exit makes code the exit code, unless there is a worse one already.
func (c *Console) Exit(code int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if severity(code) > severity(c.exit) {
		c.exit = code
	}
}

// ExitCode returns the worst code so far.
func (c *Console) ExitCode() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.exit
}

func severity(code int) int {
	switch code {
	case ExitOK:
		return 0
	case ExitIncomplete:
		return 1
	case ExitFound:
		return 2
	}
	return code + 1
}

func (c *Console) write(text string) {
	if c.OutIsTerminal {
		text = forTerminal(text)
	}
	c.mu.Lock()
	_, err := io.WriteString(c.Out, text)
	c.mu.Unlock()
	if err != nil {
		c.Fail("", fmt.Errorf("cannot write the result: %w", err))
	}
}

// forTerminal replaces the control characters by which a document's text could give orders to a terminal.
func forTerminal(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && !unicode.IsSpace(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
