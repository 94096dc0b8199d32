package office

import (
	"strconv"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/format/office/numfmt"
	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
)

// use says what character data or an attribute is for.
type use uint8

const (
	useSetting use = iota // the format's own vocabulary, which holds nothing that a person typed
	useText
	useName
	useFormula
	useFormatCode
	useHeaderCode
	useField
	useLink
	useAuthor
	useAltText
	useProperty
	useNumber
	useDate
	useEncoded
)

// textUse classifies the character data of an element.
func textUse(space, local, parent string) use {
	if !isStandard(space) {
		return useText
	}
	switch local {
	case "t", "delText":
		return useText
	case "instrText", "delInstrText":
		return useField
	case "f", "formula", "formula1", "formula2", "definedName", "calculatedColumnFormula", "totalsRowFormula",
		"FmlaLink", "FmlaRange", "FmlaTxbx", "FmlaMacro", "FmlaPict", "oldFormula", "sqref":
		return useFormula
	case "formatCode":
		return useFormatCode
	case "oddHeader", "oddFooter", "evenHeader", "evenFooter", "firstHeader", "firstFooter":
		return useHeaderCode
	case "creator", "lastModifiedBy", "Manager", "Company", "author":
		return useAuthor
	case "HyperlinkBase":
		return useLink
	case "fldData", "binData", "blob":
		return useEncoded
	case "i1", "i2", "i4", "i8", "int", "ui4", "ui8", "uint", "r4", "r8", "decimal":
		if parent == "property" {
			return useNumber
		}
		return useSetting
	case "filetime", "date":
		return useDate
	case "posOffset", "align", "pctWidth", "pctHeight", "pctPosHOffset", "pctPosVOffset", "col", "colOff", "row", "rowOff",
		"x", "y", "tableStyleId", "attrName", "trace", "bool", "created", "modified", "lastPrinted", "revision", "style":
		return useSetting
	}
	if parent == "ClientData" && local != "ListItem" || parent == "Properties" && isStatistic(local) {
		return useSetting
	}
	return useText
}

func isStatistic(local string) bool {
	switch local {
	case "TotalTime", "Pages", "Words", "Characters", "CharactersWithSpaces", "Lines", "Paragraphs", "Slides", "Notes", "HiddenSlides",
		"MMClips", "DocSecurity", "ScaleCrop", "LinksUpToDate", "SharedDoc", "HyperlinksChanged", "AppVersion":
		return true
	}
	return false
}

// text reads character data.
func (r *reader) text(n *xmlscan.Node, sc scope) {
	e := n.Parent
	if e.Parent == nil {
		r.note(markup, 0, "", run{text: n.Text, source: sourceOf(n, asMarkup)})
		return
	}
	x := run{text: n.Text, source: sourceOf(n, asText), hide: sc.runHide, inserted: sc.inserted}
	u := textUse(e.Space, e.Local, e.Parent.Local)
	if sc.runs != nil && (u == useText || u == useField) {
		if name, signed := strings.CutSuffix(strings.TrimSpace(n.Text), ":"); signed && r.authors[name] && r.kind == "comments" {
			// Excel starts a comment with its author's name.
			r.cleanups = append(r.cleanups, cleanup{n.Start, n.End, escaped(strings.Replace(n.Text, name, anonymous, 1)), RemovedAuthorship})
		}
		if e.First.Next == nil || !isBlank(n.Text) { // not indentation
			*sc.runs = append(*sc.runs, r.inParagraph(x, e, u))
		}
		return
	}
	if isBlank(n.Text) {
		return
	}
	x.hide = plainSight
	label := ""
	switch {
	case u == useNumber, u == useDate:
		label = e.Parent.Attr("name")
	case u != useText:
	case e.Is("v") || e.Is("pt"): // of a cache
		if _, err := strconv.ParseFloat(n.Text, 64); err == nil {
			u = useNumber
		}
		label = sc.labels.header
	case r.kind == "extended-properties" || e.Local == "language":
		sc.hide = markup
		if linkHiding(n.Text) == mailLink { // Word lists the document's links here
			sc.hide = mailLink
		} else if e.Is("Application") {
			sc.traits |= isOpaque
		}
	case e.Parent.Is("property"):
		label = e.Parent.Attr("name")
	case sc.hide == plainSight:
		sc.hide = markup
	case sc.hide == customData || sc.hide == leftover:
		label = e.Local
	}
	r.value(u, x, asLabel(label), sc)
}

func (r *reader) inParagraph(x run, e *xmlscan.Node, u use) run {
	switch e.Space {
	case ooxml.Word, ooxml.Math:
		x.form = asWordText
	case ooxml.Sheet:
		x.text, x.form = unescapeCell(x.text), asSheetText
	}
	if u == useField {
		x.hide = code
	} else if e.Local == "delText" {
		x.hide = deleted
	}
	x.covers = r.covers[x.from]
	return x
}

// value adds a value from outside the running text.
func (r *reader) value(u use, x run, label string, sc scope) {
	if u == useText && isEncoded(x.text) {
		u = useEncoded
	}
	switch u {
	case useText:
		if isGenerated(x.text) {
			sc.hide, sc.traits = markup, sc.traits|isOpaque
		}
		r.note(sc.hide, sc.traits, label, x)
	case useName:
		r.note(sc.hide, sc.traits|isName, label, x)
	case useFormula:
		r.formula(x, sc)
	case useFormatCode:
		r.formatCode(x)
	case useHeaderCode:
		r.headerCode(x, sc)
	case useField:
		r.field(unit{traits: sc.traits}, []run{x})
	case useLink:
		x.text, _ = unpercent(x.text)
		x.form = asURL
		r.note(linkHiding(x.text), sc.traits|isCode, "", x)
	case useAuthor:
		r.author(x)
	case useAltText:
		r.note(altText.within(r.hide), sc.traits, "", x)
	case useProperty:
		r.note(customData, sc.traits, label, x)
	case useNumber:
		x.text, x.form = plainNumber(x.text), asNumber
		if strings.Contains(x.text, ".") {
			sc.traits |= isOpaque
		}
		r.note(sc.hide, sc.traits, label, x)
	case useDate:
		x.text, _, _ = strings.Cut(x.text, "T")
		x.form = asDate
		r.note(sc.hide, sc.traits, label, x)
	case useEncoded:
		r.cleanups = append(r.cleanups, cleanup{int(x.from), int(x.to), "", RemovedEncodedData})
		r.gaps = append(r.gaps, gap{reason: "encoded data in it is not read", outcome: finding.Incomplete, cleaned: true})
	}
}

// anonymous replaces the name of every author.
const anonymous = "Author"

func (r *reader) author(x run) {
	// Excel ties a threaded comment to its legacy copy by an author of the form tc={id}.
	if x.text == anonymous || isBlank(x.text) || strings.HasPrefix(x.text, "tc={") {
		return
	}
	if r.authors == nil {
		r.authors = map[string]bool{}
	}
	r.authors[x.text] = true
	with := anonymous
	if strings.HasSuffix(r.kind, "-properties") {
		with = ""
	}
	r.cleanups = append(r.cleanups, cleanup{int(x.from), int(x.to), with, RemovedAuthorship})
	x.form = asLost
	r.note(authorship, 0, "", x)
}

func linkHiding(target string) hiding {
	if strings.HasPrefix(target, "#") {
		return markup
	}
	if scheme, _, _ := strings.Cut(target, ":"); strings.EqualFold(scheme, "mailto") {
		return mailLink
	}
	return linkTarget
}

// isEncoded reports whether text is a long block of base64.
func isEncoded(text string) bool {
	const shortest = 256
	foreign := func(r rune) bool { return r > 'z' || !isAlphanumeric(r) && !strings.ContainsRune("+/=\r\n", r) }
	return len(text) >= shortest && (strings.HasPrefix(text, "data:") || !strings.ContainsFunc(strings.TrimSpace(text), foreign))
}

// isGenerated reports whether text is a GUID, a hexadecimal key or a .NET
// assembly's name, of which Office and SharePoint store many.
func isGenerated(text string) bool {
	if strings.Contains(text, ", PublicKeyToken=") {
		return true
	}
	guid := strings.Trim(text, "{}")
	isGUID := len(guid) == 36 && strings.Count(guid, "-") == 4 && guid[8] == '-'
	return (isGUID || strings.HasPrefix(text, "0x")) && strings.Trim(guid, "0123456789abcdefABCDEFx-") == ""
}

// plainNumber writes a stored number as a cell without a format shows it.
func plainNumber(stored string) string {
	if v, err := strconv.ParseFloat(stored, 64); err == nil && strings.ContainsAny(stored, ".eE") {
		return numfmt.General(v)
	}
	return stored
}

// number reads an integer attribute; an absent or bad one is 0.
func number(value string) int {
	if value == "" {
		return 0
	}
	n, _ := strconv.Atoi(value)
	return n
}
