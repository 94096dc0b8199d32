package office

import (
	"bytes"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/richardlehane/mscfb"

	model "github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/encoding/guard"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/format/office/container"
	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
)

// binary reads a part that is not XML, or says why it cannot.
func (r *reader) binary() error {
	switch {
	case r.removal == RemovedThumbnail:
		r.flagged = thumbnail
		r.gap(finding.Review, "the preview picture is not read")
	case r.removal == RemovedMacros, strings.Contains(r.contentType, "vbaproject"):
		r.removal = RemovedMacros
		r.gap(finding.Incomplete, "macros are not read; save the file without them")
	case r.kind == "":
		r.removal = RemovedUnknown
		r.gap(finding.Incomplete, "nothing in the document refers to it, and its format is not read")
	case r.isPicture() && r.isBlanked():
		r.blanked = true
	case r.isPicture():
		r.pack.pictures = append(r.pack.pictures, r.part)
	case r.isRecording():
		r.gap(finding.Review, "sound and video are not read")
	case r.kind == "font", r.kind == "printerSettings":
	case r.kind == "activeXControlBinary":
		r.from.removal = RemovedEmbedding
		r.gap(finding.Incomplete, "the saved state of a control is not read")
	case r.isEmbedding():
		return r.embedding()
	default:
		r.removal = RemovedUnknown
		r.gap(finding.Incomplete, "it has a part in a format that is not read")
	}
	return nil
}

func (p *part) isPicture() bool {
	return p.kind == "image" || p.kind == "hdphoto" || p.kind != "" && strings.HasPrefix(p.contentType, "image/")
}

// isBlanked reports whether the part is the picture that Redact leaves in place of one that it removes.
func (p *part) isBlanked() bool {
	blank := blankPicture()
	if p.Size() != int64(len(blank)) {
		return false
	}
	data, _ := p.Bytes() // an unreadable picture is not that one
	return bytes.Equal(data, blank)
}

func (p *part) isRecording() bool { return p.kind == "video" || p.kind == "audio" || p.kind == "media" }

func (p *part) isEmbedding() bool {
	return p.kind == "package" || p.kind == "oleObject" || p.kind == "aFChunk"
}

// embedding reads an embedded file. Only an Office package stored as it is can be written back.
func (r *reader) embedding() error {
	r.removal = RemovedEmbedding
	if r.kind != "aFChunk" {
		r.flagged = embedded
	}
	if err := r.pack.doc.charge(r.Size()); err != nil {
		return err
	}
	data, err := r.Bytes()
	if err != nil {
		return err
	}
	return r.embeddedFile(data, false)
}

func (r *reader) embeddedFile(data []byte, wrapped bool) error {
	doc := r.pack.doc
	file, err := container.Identify(bytes.NewReader(data), int64(len(data)), Limits())
	switch {
	case err != nil:
		return err
	case r.pack.depth == MaxEmbedding:
		r.gap(finding.Incomplete, "files are embedded too deeply to be read")
	case isReadable(file):
		r.embedded, err = doc.readPack(file, r.part)
		if !wrapped && err == nil {
			r.removal = ""
		}
		return err
	case !container.Sniff(data) && bytes.Contains(data[:min(len(data), 1024)], []byte("%PDF-")) && doc.options.PDF != nil:
		r.embeddedPDF(data)
	case file.Compound != nil && len(file.Compound.File) == 1: // empty, as Redact leaves it
		r.flagged, r.removal = plainSight, ""
	case file.Compound != nil && file.Kind == model.Other && !wrapped:
		return r.wrapper(file.Compound)
	default:
		r.gap(finding.Incomplete, "its format is not read")
	}
	return nil
}

// wrapper reads the file inside an OLE object.
func (r *reader) wrapper(object *mscfb.Reader) error {
	for _, stream := range object.File {
		if len(stream.Path) == 0 && (stream.Name == "Package" || stream.Name == "CONTENTS") {
			if err := r.pack.doc.charge(stream.Size); err != nil {
				return err
			}
			data, err := io.ReadAll(stream)
			if err != nil {
				return errors.Join(guard.ErrDamaged, err)
			}
			return r.embeddedFile(data, true)
		}
	}
	r.gap(finding.Incomplete, "its format is not read")
	return nil
}

func (r *reader) embeddedPDF(data []byte) {
	text, outcome, err := r.pack.doc.options.PDF(data)
	if err != nil || outcome == finding.Incomplete {
		r.gap(finding.Incomplete, "not all of this PDF could be inspected")
	}
	r.leaks = outcome == finding.Leak
	r.note(embedded, 0, "", run{text: text, source: source{form: asPart}})
}

// partName adds the segments of a part's name that are not the usual ones for its type.
func (r *reader) partName() {
	for _, segment := range r.chosenSegments() {
		r.note(markup, 0, "", run{text: segment, source: source{form: asPartName}})
	}
	r.note(markup, 0, "", run{text: asValidUTF8([]byte(r.File.Comment)), source: source{form: asLost}})
	if r.part == r.pack.main {
		r.note(markup, 0, "", run{text: asValidUTF8([]byte(r.pack.archive.Comment)), source: source{form: asLost}})
	}
}

func (p *part) chosenSegments() (chosen []string) {
	if p.owner != nil || strings.EqualFold(p.Name, ooxml.ContentTypesPart) {
		return nil
	}
	usual := strings.ToLower(p.contentType + " " + p.kind)
	name, _ := unpercent(strings.TrimSuffix(p.Name, path.Ext(p.Name)))
	for segment := range strings.SplitSeq(name, "/") {
		stem := strings.TrimRight(strings.ToLower(segment), "0123456789")
		switch stem {
		case "word", "xl", "workbook", "ppt", "docprops", "customxml", "media", "embeddings", "item", "itemprops", "quickstyle":
		default:
			if len(segment)-len(stem) > 4 || !strings.Contains(usual, strings.TrimSuffix(stem, "s")) {
				chosen = append(chosen, segment)
			}
		}
	}
	return chosen
}
