package create

import (
	"net/url"
	"path/filepath"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/create/browser"
	"github.com/lacuna-mcp/lacuna/internal/encoding/plaintext"
)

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
	data, err := l.Resources.ReadWithin(l.path(parsed.Path), maxResource)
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
