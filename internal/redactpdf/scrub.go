package redact

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/diagnose"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
)

// scrubber removes what is off the page.
type scrubber struct {
	*diagnose.Survey
	record  *record
	aliases map[string]string // for names that other objects refer to
	dead    map[cos.Identity]bool
}

func (r *redaction) scrub(survey *diagnose.Survey, found *targets, plans []*plan) {
	s := &scrubber{survey, &r.record, map[string]string{}, map[cos.Identity]bool{}}
	for _, target := range found.offPage {
		s.scrubHolding(target)
	}
	s.dropTagTexts(found.holdings, plans)
	if r.round == 0 {
		s.countLeftOvers(found.holdings)
	}
	thorough := !r.onlyRepairs()
	if thorough {
		s.dropUnused(found.holdings)
		s.dropFromCatalog()
	}
	for v := range survey.PDF.Objects() {
		eachDict(v, 0, func(dict cos.Value) {
			if s.dropSignature(dict); thorough {
				s.dropExtras(dict)
			}
			s.dropEmptyAttachment(dict)
		})
	}
	s.tidy()
}

func eachDict(v cos.Value, depth int, visit func(cos.Value)) {
	if v.Kind() < cos.KindArray || depth > 0 && v.Number() != 0 || depth > 2*cos.MaxDepth {
		return
	}
	if v.Kind() != cos.KindArray {
		visit(v)
	}
	for child := range v.Children() {
		eachDict(child, depth+1, visit)
	}
}

func (s *scrubber) scrubHolding(t heldTarget) {
	switch {
	case t.IsLeftOver() || t.Dict.IsNull(): // writing a new file leaves it behind
		return
	case t.IsKey:
		t.Dict.Set(s.alias(t.Key), t.Dict.Key(t.Key))
		t.Dict.Delete(t.Key)
	case t.Value.Kind() == cos.KindName:
		replace(t.Carrier, cos.Name(s.alias(t.Value.Name())))
	case t.Class == diagnose.PictureNotes:
		dropPictureNotes(t.Value)
	case t.Value.Kind() != cos.KindString:
		s.PDF.Remove(t.Value)
	case t.Key == "URI":
		s.dead[t.Dict.Identity()] = true
		replace(t.Carrier, "")
	case isReferenced(&t.Carrier):
		replace(t.Carrier, s.alias(string(t.Value.Bytes())))
	case t.parts == nil && t.Array.IsNull() || t.Key == "RC" || t.Key == "RV":
		t.Dict.Delete(t.Key)
	case t.parts == nil:
		replace(t.Carrier, blank)
	default:
		replace(t.Carrier, without(t.Text, t.parts))
	}
	s.record.count(string(t.Class), 1)
}

// isReferenced reports whether a string is a key by which something is looked up.
func isReferenced(c *diagnose.Carrier) bool {
	return slices.Contains([]string{"Names", "Limits", "Dest", "D", "ID", "Headers"}, c.Key) || c.Key == "T" && c.Class == diagnose.Field
}

// alias returns the same new name for each use of a name.
func (s *scrubber) alias(name string) string {
	if s.aliases[name] == "" {
		s.record.aliases++
		s.aliases[name] = fmt.Sprintf("_%d", s.record.aliases)
	}
	return s.aliases[name]
}

func replace(c diagnose.Carrier, x any) {
	if !c.Array.IsNull() {
		c.Array.SetIndex(c.Index, x)
	} else if c.Dict.Has(c.Key) {
		c.Dict.Set(c.Key, x)
	}
}

func dropPictureNotes(image cos.Value) bool {
	data, codec, params, _ := image.Encoded()
	var rest []byte
	at := 0
	for start, end := range diagnose.JPEGNotes(data) {
		rest, at = append(rest, data[at:start]...), end
	}
	if at == 0 {
		return false
	}
	image.SetData(append(rest, data[at:]...))
	image.Set("Filter", cos.Name(codec))
	image.Set("DecodeParms", params)
	return true
}

// dropTagTexts removes the text of structure elements whose content was redacted.
func (s *scrubber) dropTagTexts(holdings []diagnose.Holding, plans []*plan) {
	edited := map[int]map[int]bool{}
	for _, p := range plans {
		edited[s.Pages[p.index].Number()] = p.ids
	}
	for i := range holdings {
		h := &holdings[i]
		if h.Class == diagnose.Tag && (h.Key == "T" || slices.Contains(standInKeys, h.Key)) && h.Dict.Has(h.Key) &&
			diagnose.TaggedContent(h.Dict, func(page cos.Value, id int) bool { return edited[page.Number()][id] }) {
			h.Dict.Delete(h.Key)
			s.record.count(string(diagnose.Tag), 1)
		}
	}
}

func (s *scrubber) countLeftOvers(holdings []diagnose.Holding) {
	for _, class := range []diagnose.Class{diagnose.Prior, diagnose.Orphan} {
		if slices.ContainsFunc(holdings, func(h diagnose.Holding) bool { return h.Class == class }) {
			s.record.count(string(class), 1)
		}
	}
}

// dropUnused removes forms, images and pages that nothing shows. One may be an
// unredacted copy. If a page could not be read to its end, it may draw them after all.
func (s *scrubber) dropUnused(holdings []diagnose.Holding) {
	if !s.IsWhole() {
		return
	}
	for i := range holdings {
		if h := &holdings[i]; h.Class == diagnose.Unused && h.Value.Kind() >= cos.KindDict && !s.PDF.Object(h.Value.Number()).IsNull() {
			s.PDF.Remove(h.Value)
			s.record.count(string(diagnose.Unused), 1)
		}
	}
}

// drop deletes an entry, and counts it if it was there.
func (s *scrubber) drop(dict cos.Value, key string, what diagnose.Class) {
	if dict.Has(key) {
		dict.Delete(key)
		s.record.count(string(what), 1)
	}
}

func (s *scrubber) dropFromCatalog() {
	catalog := s.PDF.Catalog()
	s.drop(s.PDF.Trailer(), "Info", diagnose.Metadata)
	s.drop(catalog, "SpiderInfo", diagnose.PrivateData)
	s.drop(catalog.Key("Names"), "JavaScript", diagnose.Script)
	s.drop(catalog.Key("AcroForm"), "XFA", diagnose.XFA)
	catalog.Delete("NeedsRendering")
}

// dropExtras removes from any dictionary what cannot be searched well enough to keep.
func (s *scrubber) dropExtras(dict cos.Value) {
	s.drop(dict, "Metadata", diagnose.Metadata)
	s.drop(dict, "PieceInfo", diagnose.PrivateData)
	s.drop(dict, "Thumb", diagnose.Thumbnail)
	s.drop(dict, "Alternates", diagnose.Unused)
	if dict.Has("JS") {
		dict.Set("JS", "")
		s.dead[dict.Identity()] = true
	}
	if dict.Has("EF") {
		dict.Set("EF", cos.Dict{})
	}
	if subtype := dict.Key("Subtype").Name(); subtype != "" && subtype != "Widget" && dict.Has("Rect") {
		s.drop(dict, "T", diagnose.Metadata) // a comment's author
	} else if subtype == "Image" && bytes.HasPrefix(dict.Raw(), []byte("\xff\xd8")) && dropPictureNotes(dict) {
		s.record.count(string(diagnose.PictureNotes), 1)
	}
}

// dropSignature removes a signature, which no rewritten file can keep and whose certificate names the signer.
func (s *scrubber) dropSignature(dict cos.Value) {
	if dict.Key("V").Has("ByteRange") {
		s.PDF.Remove(dict.Key("V"))
		dict.Delete("V")
		s.record.count(string(diagnose.Signature), 1)
	}
}

// dropEmptyAttachment clears a file specification whose file has gone, name and all.
func (s *scrubber) dropEmptyAttachment(spec cos.Value) {
	if !spec.Has("EF") {
		return
	}
	for range spec.Key("EF").Entries() {
		return
	}
	for key := range spec.Entries() {
		spec.Delete(key)
	}
	s.PDF.Remove(spec)
	s.record.count(string(diagnose.Attachment), 1)
}

// tidy removes what now points at nothing, and sorts the name trees again.
func (s *scrubber) tidy() {
	catalog := s.PDF.Catalog()
	catalog.Delete("Perms", "DSS")
	catalog.Key("AcroForm").Delete("SigFlags")
	dropAnnotations(s.Survey, func(a cos.Value) bool {
		subtype := a.Key("Subtype").Name()
		return subtype == "FileAttachment" && a.Key("FS").Len() == 0 || subtype == "Link" && s.dead[a.Key("A").Identity()]
	})
	if len(s.dead)+s.record.removed[string(diagnose.Attachment)] > 0 {
		for v := range s.PDF.Objects() {
			eachDict(v, 0, s.dropDeadEnds)
		}
	}
	for key, tree := range catalog.Key("Names").Entries() {
		if len(s.aliases) > 0 || key == "EmbeddedFiles" {
			rebuildNameTree(catalog.Key("Names"), key, tree)
		}
	}
	if root := catalog.Key("StructTreeRoot"); len(s.aliases) > 0 && root.Has("IDTree") {
		rebuildNameTree(root, "IDTree", root.Key("IDTree"))
	}
}

func (s *scrubber) dropDeadEnds(dict cos.Value) {
	for key, entry := range dict.Entries() {
		if s.dead[entry.Identity()] {
			if dict.Delete(key); entry.Has("JS") {
				s.record.count(string(diagnose.Script), 1)
			}
		} else if key == "AF" {
			if files := slices.DeleteFunc(entry.List(), func(spec cos.Value) bool { return spec.Len() == 0 }); len(files) > 0 {
				dict.Set(key, files)
			} else {
				dict.Delete(key)
			}
		}
	}
}

// rebuildNameTree writes a name tree as one sorted node, less the entries whose value has gone.
func rebuildNameTree(owner cos.Value, key string, tree cos.Value) {
	type entry struct {
		name  string
		value cos.Value
	}
	var entries []entry
	seen := map[cos.Identity]bool{}
	for nodes := []cos.Value{tree}; len(nodes) > 0; nodes = nodes[1:] {
		if node, names := nodes[0], nodes[0].Key("Names"); !seen[node.Identity()] {
			seen[node.Identity()], nodes = true, append(nodes, node.Key("Kids").List()...)
			for i := 0; i+1 < names.Len(); i += 2 {
				if value := names.Index(i + 1); value.Len() > 0 || value.Kind() == cos.KindString {
					entries = append(entries, entry{string(names.Index(i).Bytes()), value})
				}
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	var names []any
	for _, e := range entries {
		names = append(names, []byte(e.name), e.value)
	}
	if owner.Set(key, cos.Dict{"Names": names}); len(names) == 0 {
		owner.Delete(key)
	}
}
