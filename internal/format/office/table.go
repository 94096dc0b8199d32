package office

import (
	"strings"
	"unicode/utf8"

	"github.com/lacuna-mcp/lacuna/internal/doc"

	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
)

// table reads a Word or DrawingML table, labelling each cell with its column's header.
func (r *reader) table(n *xmlscan.Node, sc scope) {
	var headers []string
	first := true
	for row := n.First; row != nil; row = row.Next {
		if !row.Is("tr") {
			r.walk(row, sc)
			continue
		}
		inRow, height := sc, row.Child("trPr", "trHeight")
		if row.Child("trPr", "del") != nil {
			inRow.hiding = doc.TrackedDeletion
		} else if height.Attr("hRule") == "exact" && isCollapsed(height.Attr("val"), twipsPerPoint*smallestLegible) {
			inRow.hiding = doc.HiddenRow.Within(sc.hiding)
		}
		texts := r.tableRow(row, inRow, headers)
		if first {
			headers, first = texts, len(texts) < 2 // a single cell is the table's title
		}
	}
}

// tableRow returns the labels that the row's cells would make, by column.
func (r *reader) tableRow(row *xmlscan.Node, sc scope, headers []string) (texts []string) {
	r.attributes(row, sc)
	col := number(row.Child("trPr", "gridBefore").Attr("val"))
	for cell := row.First; cell != nil; cell = cell.Next {
		sc.labels = doc.Labels{}
		if !cell.Is("tc") && cell.Find("tc") == nil {
			r.walk(cell, sc)
			continue
		}
		if col >= 0 && col < len(headers) {
			sc.labels.Heading = headers[col]
		}
		if n := len(texts); n > 0 && sc.labels.Heading != "" && (col == 1 || strings.HasSuffix(texts[n-1], ":")) {
			sc.labels.Beside = texts[n-1]
		}
		r.walk(cell, sc)
		texts = append(texts, asLabel(shownText(cell)))
		for range min(number(cell.Child("tcPr", "gridSpan").Attr("val")), maxSpan) - 1 {
			if len(texts) > 1 || cell.Next != nil {
				texts, col = append(texts, texts[len(texts)-1]), col+1
			}
		}
		col++
	}
	return texts
}

// maxSpan is the most columns that a Word table has.
const maxSpan = 63

func shownText(n *xmlscan.Node) string {
	var b strings.Builder
	for t := range n.All("t") {
		b.WriteString(t.Content())
	}
	return b.String()
}

// asLabel returns text if it could name the values beside it, and otherwise "".
func asLabel(text string) string {
	const longest, mostDigits = 48, 2
	text = strings.TrimSpace(text)
	if len(text) > 3*longest || utf8.RuneCountInString(text) > longest {
		return ""
	}
	digits := 0
	for _, c := range []byte(text) {
		if isDigit(c) {
			digits++
		}
		if c == '@' || digits > mostDigits {
			return ""
		}
	}
	if digits == len(text) {
		return ""
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "_", " "), "\n", " ")
}
