// Package create makes a PDF from Markdown or HTML, with an installed browser.
package create

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/lacuna-mcp/lacuna/internal/create/browser"
	"github.com/lacuna-mcp/lacuna/internal/encoding/plaintext"
	"github.com/lacuna-mcp/lacuna/internal/system/files"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
)

// maxSource is the size of the largest source, with its css.
const maxSource = 32 << 20

// Document is what to typeset.
type Document struct {
	Source     string `json:"source,omitempty" help:"the document's text; give this or sourcePath"`
	SourcePath string `json:"sourcePath,omitempty" arg:"SOURCE" help:"a Markdown or HTML file"`
	Format     string `json:"format,omitempty" flag:"format" enum:"markdown,html" help:"markdown by default, or html for a file named .html"`
	Title      string `json:"title,omitempty" flag:"title" help:"the PDF's title; by default its first heading"`
	CSS        string `json:"css,omitempty" flag:"css" help:"style rules, applied last; @page sets the size and margins"`
}

// A Printer typesets documents.
type Printer struct {
	Settings *settings.Settings
	Files    *files.Scope // opens the source
	// Resources opens the images, style sheets and fonts that the source names.
	Resources *files.Scope
	Progress  func(done, total int)
}

// Printed is a typeset document.
type Printed struct {
	PDF  []byte
	Note string // says if anything was left out
	// Pictures are the paths of the files that the page loaded, fonts included, but no style sheets.
	Pictures []string
}

// Print typesets a document.
func (p Printer) Print(ctx context.Context, in Document) (Printed, error) {
	source, err := in.read(p.Files)
	if err != nil {
		return Printed{}, err
	}
	bin, err := browser.Find(p.Settings.BrowserBin)
	if err != nil {
		return Printed{}, err
	}
	page, err := in.page(source)
	if err != nil {
		return Printed{}, err
	}
	loader := &loader{Printer: p, css: in.CSS, pictures: map[string]bool{}}
	if loader.folder, err = in.Folder(p.Files); err != nil {
		return Printed{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, p.Settings.Timeout)
	defer cancel()
	printed, err := browser.Print(ctx, bin, browser.Page{URL: pageURL(), HTML: page, Load: loader.load})
	if errors.Is(err, context.DeadlineExceeded) {
		return Printed{}, fmt.Errorf("the browser had not printed after %v: split the document, or raise LACUNA_TIMEOUT_MS",
			p.Settings.Timeout)
	} else if err != nil {
		return Printed{}, err
	}
	var note string
	if printed.Refused > 0 {
		note = fmt.Sprintf("Images, style sheets or fonts left out: %d. Each must be a file of at most %d MiB "+
			"in the allowed folders; nothing loads from the network.", printed.Refused, maxResource>>20)
	}
	loader.mu.Lock()
	defer loader.mu.Unlock()
	return Printed{printed.PDF, note, slices.Sorted(maps.Keys(loader.pictures))}, nil
}

// Folder returns the folder of the source's file, or "" if it has none.
func (in Document) Folder(scope *files.Scope) (string, error) {
	if in.SourcePath == "" || in.SourcePath == "-" {
		return "", nil
	}
	source, err := scope.Abs(in.SourcePath)
	return filepath.Dir(source), err
}

func (in Document) read(scope *files.Scope) (source string, err error) {
	switch source = in.Source; {
	case (in.Source == "") == (in.SourcePath == ""):
		return "", errors.New("give either source or sourcePath")
	case in.SourcePath != "":
		data, err := scope.ReadWithin(in.SourcePath, maxSource)
		if err != nil {
			return "", err
		}
		if source, err = plaintext.Decode(data); err != nil {
			return "", fmt.Errorf("%s is %w", in.SourcePath, err)
		}
	}
	switch {
	case strings.TrimSpace(source) == "":
		return "", errors.New("the source is empty")
	case len(source)+len(in.CSS) > maxSource:
		return "", fmt.Errorf("the source is over the limit of %d MiB: split it", maxSource>>20)
	}
	return source, nil
}

func (in Document) isHTML() bool {
	byName := "markdown"
	if slices.Contains([]string{".html", ".htm", ".xhtml"}, strings.ToLower(filepath.Ext(in.SourcePath))) {
		byName = "html"
	}
	return cmp.Or(in.Format, byName) == "html"
}

// maxResource is the size of the largest image, style sheet or font.
const maxResource = 32 << 20

// The page seems to lie pageDepth nameless folders deep. Each one that an address
// lacks is a step up from the source's real folder, which the browser never learns.
const (
	nameless  = "/~"
	pageDepth = 16
	// callerStyle is the address, beside the page, of the request's css.
	callerStyle = "~css"
)

func pageURL() string { return browser.Origin + strings.Repeat(nameless, pageDepth) + "/" }

// loader answers a page's requests from the allowed folders.
type loader struct {
	Printer
	folder string // the source's; empty for paths that resolve as any other in a request
	css    string

	mu       sync.Mutex
	pictures map[string]bool
}

func (l *loader) load(address string, isStyle bool) *browser.Resource {
	l.Progress(0, 0)
	if address == pageURL()+callerStyle {
		return styleSheet(l.css)
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return nil
	}
	path := l.path(parsed.Path)
	data, err := l.Resources.ReadWithin(path, maxResource)
	if err == nil && !isStyle {
		l.mu.Lock()
		l.pictures[path] = true
		l.mu.Unlock()
	}
	switch {
	case err != nil:
		return nil
	case isStyle:
		css, err := plaintext.Decode(data)
		if err != nil {
			return nil
		}
		return styleSheet(css)
	case strings.EqualFold(filepath.Ext(parsed.Path), ".svg"): // the one type that browsers do not tell by content
		return &browser.Resource{MIMEType: "image/svg+xml", Data: data}
	}
	return &browser.Resource{MIMEType: "application/octet-stream", Data: data}
}

func styleSheet(css string) *browser.Resource {
	return &browser.Resource{MIMEType: "text/css; charset=utf-8", Data: []byte(withoutFileURLs(css))}
}

// path returns the file that the path of an address stands for.
func (l *loader) path(address string) string {
	depth := 0
	for ; depth < pageDepth && strings.HasPrefix(address, nameless+"/"); depth++ {
		address = address[len(nameless):]
	}
	if depth > 0 {
		return filepath.Join(l.folder, strings.Repeat("../", pageDepth-depth), "."+address)
	}
	// Two slashes would name a network share on Windows, where a drive takes none.
	if address = strings.TrimLeft(address, `/\`); filepath.IsAbs(address) {
		return address
	}
	return "/" + address
}
