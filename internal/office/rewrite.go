package office

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
)

// An edit replaces [start:end] of the decoded text of the source at src[from:to].
type edit struct {
	from, to   int32
	start, end int32
	form       form
	with       string
}

// markupEdit replaces src[from:to] with raw XML.
func markupEdit(from, to int, with string) edit {
	return edit{from: int32(from), to: int32(to), form: asRawXML, with: with}
}

// rewrite emits a part's XML with edits applied, a stretch at a time. Every
// other byte stays as it is. An edit inside another's source is dropped with that source.
func rewrite(src string, edits []edit, emit func([]byte)) {
	slices.SortFunc(edits, func(a, b edit) int {
		if a.from != b.from {
			return int(a.from - b.from)
		}
		return cmp.Or(int(b.to-a.to), int(b.form)-int(a.form), int(a.start-b.start), len(b.with)-len(a.with))
	})
	out, at := new(bytes.Buffer), int32(0)
	if end := strings.Index(src, "?>"); strings.HasPrefix(src, "<?xml ") { // it may say UTF-16
		out.WriteString(`<?xml version="1.0" encoding="UTF-8" standalone="yes"?>`)
		at = int32(end + len("?>"))
	}
	for len(edits) > 0 {
		e, n := edits[0], 1
		for n < len(edits) && edits[n].from == e.from && edits[n].to == e.to {
			n++
		}
		if e.from >= at {
			out.WriteString(src[at:e.from])
			writeSource(out, src[e.from:e.to], edits[:n])
			at = e.to
		}
		if out.Len() > flowSize {
			emit(out.Bytes())
			out.Reset()
		}
		edits = edits[n:]
	}
	out.WriteString(src[at:])
	emit(out.Bytes())
}

// writeSource writes one source with its edits, in the form that its place demands.
func writeSource(out *bytes.Buffer, raw string, edits []edit) {
	switch e := edits[0]; e.form {
	case asRawXML:
		out.WriteString(e.with)
	case asMarkup:
	case asNumber:
		out.WriteString("0")
	case asDate:
		out.WriteString("1900-01-01T00:00:00")
		if strings.HasSuffix(raw, "Z") {
			out.WriteString("Z")
		}
	case asCell, asResultCell:
		writeCell(out, raw, edits)
	case asSheetText, asSharedText:
		writeSpaced(out, escapeCell(apply(unescapeCell(xmlscan.Unescape(raw)), edits)))
	case asWordText:
		writeSpaced(out, apply(xmlscan.Unescape(raw), edits))
	case asWordURL:
		writeSpaced(out, applyToURL(xmlscan.Unescape(raw), edits))
	case asURL:
		writeEscaped(out, applyToURL(xmlscan.Unescape(raw), edits))
	default:
		writeEscaped(out, apply(xmlscan.Unescape(raw), edits))
	}
}

// apply makes edits, sorted by start, to text. Overlapping ones share a replacement.
func apply(text string, edits []edit) string {
	if e := edits[0]; e.start == 0 && int(e.end) == len(text) {
		return e.with
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return int(a.start - b.start) })
	var b strings.Builder
	at := int32(0)
	for _, e := range edits {
		if e.start >= at {
			b.WriteString(text[at:e.start] + e.with)
		}
		at = max(at, e.end)
	}
	return b.String() + text[at:]
}

func applyToURL(url string, edits []edit) string {
	_, offsets := unpercent(url)
	for i, e := range edits {
		edits[i].start, edits[i].end = int32(offsets[e.start]), int32(offsets[e.end])
	}
	return apply(url, edits)
}

func writeEscaped(out *bytes.Buffer, text string) {
	if text == "["+redacted+"]" { // a workbook can have a million
		out.WriteString(text)
		return
	}
	_ = xml.EscapeText(out, []byte(strings.ReplaceAll(text, "\r\n", "\n"))) // writing to memory cannot fail
}

// writeSpaced writes an element's text, first marking the start tag just
// written if the text now has outer spaces to keep.
func writeSpaced(out *bytes.Buffer, text string) {
	if open := bytes.LastIndexByte(out.Bytes(), '<'); open >= 0 && text != strings.TrimSpace(text) {
		tag := out.Bytes()[open:]
		if bytes.HasSuffix(tag, []byte(">")) && !bytes.ContainsAny(tag, "/!?") && !bytes.Contains(tag, []byte("xml:space")) {
			out.Truncate(out.Len() - 1)
			out.WriteString(` xml:space="preserve">`)
		}
	}
	writeEscaped(out, text)
}

// writeCell writes a cell as an inline string, which is never evaluated. Its
// formula goes, since that would compute the value again.
func writeCell(out *bytes.Buffer, raw string, edits []edit) {
	text := "[" + redacted + "]"
	if e := edits[0]; e.form == asResultCell && !slices.ContainsFunc(edits, func(e edit) bool { return e.form == asCell }) {
		text = escapeCell(apply(unescapeCell(cellValue(raw)), edits))
	} else if strings.Contains(e.with, redacted) && !strings.HasPrefix(e.with, "[") {
		text = e.with // a table's header
	}
	s := xmlscan.NewScanner(raw)
	s.Next()
	prefix := s.Prefix
	if prefix != "" {
		prefix += ":"
	}
	out.WriteString("<" + prefix + "c")
	for _, a := range s.Attrs {
		if a.Prefix == "" && (a.Local == "r" || a.Local == "s") {
			out.WriteString(" " + a.Local + `="` + a.Raw + `"`)
		}
	}
	out.WriteString(` t="inlineStr"><` + prefix + "is><" + prefix + "t>")
	writeSpaced(out, text)
	out.WriteString("</" + prefix + "t></" + prefix + "is></" + prefix + "c>")
}

// cellValue returns the content of a cell's v element.
func cellValue(raw string) string {
	for s := xmlscan.NewScanner(raw); s.Next(); {
		if s.Opens("v") {
			return s.Content()
		}
	}
	return ""
}

// hasFormula reports whether the markup of a cell has an f element.
func hasFormula(raw string) bool { return strings.Contains(raw, "<f") || strings.Contains(raw, ":f") }
