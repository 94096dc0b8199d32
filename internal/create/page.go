package create

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	markdown "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/lacuna-mcp/lacuna/internal/create/browser"
)

//go:embed style.css
var defaultStyle string

// page returns the HTML that the browser gets. The caller's title goes in as a
// text node and the css as a style sheet of its own, so neither can be markup.
func (in Document) page(source string) ([]byte, error) {
	if !in.isHTML() {
		source = fromMarkdown(source)
	}
	root, err := html.ParseWithOptions(strings.NewReader(source), html.ParseOptionEnableScripting(false))
	if err != nil {
		return nil, errors.New("the source is nested too deeply: the limit is 512 levels")
	}
	o := tidy(root)
	if !in.isHTML() || !o.isStyled {
		o.head.InsertBefore(element(atom.Style, defaultStyle), o.head.FirstChild)
	}
	// Without a title the browser would use the page's address.
	o.head.InsertBefore(element(atom.Title, cmp.Or(strings.TrimSpace(in.Title), o.title, o.heading, "Document")), o.head.FirstChild)
	if in.CSS != "" {
		link := element(atom.Link, "")
		link.Attr = []html.Attribute{{Key: "rel", Val: "stylesheet"}, {Key: "href", Val: callerStyle}}
		o.head.Parent.LastChild.AppendChild(link)
	}
	var page bytes.Buffer
	err = html.Render(&page, root)
	return page.Bytes(), err
}

func fromMarkdown(source string) string {
	var page strings.Builder
	page.WriteString("<!doctype html><body>")
	_ = goldmark.New( // a Builder does not fail
		goldmark.WithExtensions(extension.GFM, extension.NewFootnote(extension.WithFootnoteBacklinkHTML(""))),
		goldmark.WithParserOptions(parser.WithAutoHeadingID()),
		goldmark.WithRendererOptions(markdown.WithUnsafe()), // HTML in Markdown is confined like any other
	).Convert([]byte(source), &page)
	return page.String()
}

func element(name atom.Atom, text string) *html.Node {
	n := &html.Node{Type: html.ElementNode, DataAtom: name, Data: name.String()}
	if text != "" {
		n.AppendChild(&html.Node{Type: html.TextNode, Data: text})
	}
	return n
}

// outline is what tidy learns of a page.
type outline struct {
	head           *html.Node // the parser always makes one
	title, heading string
	isStyled       bool
}

// tidy fits a page for paper. It is not what confines the page: the browser does that.
func tidy(root *html.Node) (o outline) {
	for _, n := range slices.Collect(root.Descendants()) {
		if n.Type != html.ElementNode {
			continue
		}
		tidyAttributes(n)
		switch name := n.DataAtom; {
		case name == atom.Style:
			for text := range n.ChildNodes() {
				text.Data, o.isStyled = withoutFileURLs(text.Data), o.isStyled || n.Namespace == ""
			}
		case n.Namespace != "":
		case name == atom.Head:
			o.head = n
		case name == atom.Title:
			o.title = cmp.Or(o.title, textOf(n))
		case name == atom.H1:
			o.heading = cmp.Or(o.heading, textOf(n))
		case name == atom.Link && slices.ContainsFunc(n.Attr, isStyleLink):
			o.isStyled = true
		case name == atom.Details: // nobody can open it on paper
			n.Attr = append(n.Attr, html.Attribute{Key: "open"})
		case slices.Contains([]atom.Atom{atom.Link, atom.Meta, atom.Base, atom.Script, atom.Iframe, atom.Embed}, name):
			n.Parent.RemoveChild(n)
		}
	}
	return o
}

func isStyleLink(a html.Attribute) bool {
	return a.Key == "rel" && strings.EqualFold(strings.TrimSpace(a.Val), "stylesheet")
}

func tidyAttributes(n *html.Node) {
	n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool {
		// A link to a file would lead nowhere, or name a folder of this machine.
		return a.Key == "loading" || n.DataAtom == atom.A && a.Key == "href" && !isPortableLink(a.Val)
	})
	for i, a := range n.Attr {
		if a.Key == "src" || a.Key == "srcset" || a.Key == "href" || a.Key == "style" {
			n.Attr[i].Val = withoutFileURLs(a.Val)
		}
	}
}

func isPortableLink(target string) bool {
	target = strings.ToLower(strings.TrimSpace(target))
	return slices.ContainsFunc([]string{"#", "http:", "https:", "mailto:", "tel:"}, func(start string) bool { return strings.HasPrefix(target, start) })
}

// withoutFileURLs sends file: addresses to the loader, which decides on them as on any path.
func withoutFileURLs(text string) string {
	return strings.ReplaceAll(text, "file:///", browser.Origin+"/")
}

func textOf(n *html.Node) string {
	var text strings.Builder
	for d := range n.Descendants() {
		if d.Type == html.TextNode {
			text.WriteString(d.Data)
		}
	}
	return strings.Join(strings.Fields(text.String()), " ")
}
