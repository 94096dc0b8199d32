package text

import (
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
)

// isXMLData reports whether text is a record in an XML namespace, such as an electronic invoice. Each value
// stands whole in one element or attribute, so reading its fields reads all of it.
func isXMLData(text string) bool {
	const largest = 16 << 20 // its tree is held in memory
	if len(text) > largest || !strings.HasPrefix(strings.TrimSpace(text), "<") || strings.Contains(text, "<!DOCTYPE") {
		return false
	}
	tree, err := xmlscan.Parse(text, nil)
	if err != nil {
		return false
	}
	root := tree.FirstElement()
	return root != nil && root.Space != "" && holdsOnlyData(root)
}

// layoutElements mark the vocabularies of documents, which can hide their words or split them into runs.
var layoutElements = []string{"html", "svg", "body", "p", "span", "div", "r", "t", "worksheet", "block"}

func holdsOnlyData(n *xmlscan.Node) bool {
	if slices.Contains(layoutElements, strings.ToLower(n.Local)) {
		return false
	}
	if slices.ContainsFunc(n.Attrs, func(a xmlscan.Attr) bool { return mayBeEncoded(a.Value()) }) {
		return false
	}
	hasElements := n.FirstElement() != nil
	for child := n.First; child != nil; child = child.Next {
		isMixed := hasElements && child.Kind == xmlscan.CharData && strings.TrimSpace(child.Text) != ""
		if isMixed || mayBeEncoded(child.Text) || child.Kind == xmlscan.StartTag && !holdsOnlyData(child) {
			return false
		}
	}
	return true
}

// mayBeEncoded reports whether a value holds markup of its own, or Base64.
func mayBeEncoded(value string) bool {
	const shortestBase64 = 60 // mail wraps it at 76 characters, and PEM at 64
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/="
	for word := range strings.FieldsSeq(value) {
		isBase64 := len(word) >= shortestBase64 || len(word) > len("AA==") && strings.HasSuffix(word, "=")
		if isBase64 && strings.Trim(word, alphabet) == "" {
			return true
		}
	}
	return strings.Contains(value, "</") || strings.Contains(value, ";base64,") || strings.HasPrefix(value, `{\rtf`)
}
