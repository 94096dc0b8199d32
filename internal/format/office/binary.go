package office

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/richardlehane/mscfb"

	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/encoding/guard"
	"github.com/lacuna-mcp/lacuna/internal/format/office/container"
)

// readBinary reads a part that is not XML, or says why it cannot.
func (p *Part) readBinary() error {
	switch {
	case p.Removal == RemovedThumbnail:
		p.flagged = doc.Thumbnail
		p.gapInPlainSight("the preview picture is not read")
	case p.Removal == RemovedMacros, strings.Contains(p.ContentType, "vbaproject"):
		p.Removal = RemovedMacros
		p.gap("macros are not read; save the file without them")
	case p.Role == "":
		p.Removal = RemovedUnknown
		p.gap("nothing in the document refers to it, and its format is not read")
	case p.IsPicture() && p.isBlanked():
		p.blanked = true
	case p.IsPicture():
		p.pkg.pictures = append(p.pkg.pictures, p)
	case p.IsRecording():
		p.gapInPlainSight("sound and video are not read")
	case p.Role == "font", p.Role == "printerSettings":
	case p.Role == "activeXControlBinary":
		p.From.Removal = RemovedEmbedding
		p.gap("the saved state of a control is not read")
	case p.IsEmbedding():
		return p.readEmbedding()
	default:
		p.Removal = RemovedUnknown
		p.gap("it has a part in a format that is not read")
	}
	return nil
}

// readEmbedding hands an embedded file on. One in an OLE container cannot be written back, so it always goes.
func (p *Part) readEmbedding() error {
	p.Removal = RemovedEmbedding
	data, err := p.Bytes()
	if err != nil {
		return err
	}
	isWrapped := bytes.HasPrefix(data, []byte(container.CompoundSignature))
	if isWrapped {
		data, err = p.unwrap(data)
	}
	if err != nil {
		return err
	}
	if !isWrapped || data == nil {
		p.Removal = ""
	}
	if data != nil {
		// A PDF is embedded whole, to be opened. Its preview is its first page, and not a chosen extract.
		isIcon := p.isIcon || isWrapped && bytes.HasPrefix(data, []byte("%PDF-"))
		file := &doc.Embedded{Place: p.Place, Hiding: doc.EmbeddedObject, Icon: isIcon, Data: data, Native: p}
		p.pkg.embedded = append(p.pkg.embedded, file)
	}
	return nil
}

// unwrap returns the file inside an OLE object, or else the object's own bytes.
// It returns nil for an empty object, as a redaction leaves one.
func (p *Part) unwrap(own []byte) ([]byte, error) {
	object, err := mscfb.New(bytes.NewReader(own))
	if err != nil {
		return nil, errors.Join(guard.ErrDamaged, err)
	}
	if len(object.File) == 1 { // only the root
		return nil, nil
	}
	if kind, _ := container.KindOfCompound(object); kind != doc.Other {
		return own, nil
	}
	for _, stream := range object.File {
		holdsFile := stream.Name == "Package" || stream.Name == "CONTENTS"
		if !holdsFile || len(stream.Path) > 0 {
			continue
		}
		if err := p.pkg.budget.Spend(stream.Size); err != nil {
			return nil, err
		}
		data, err := io.ReadAll(stream)
		if err != nil {
			return nil, errors.Join(guard.ErrDamaged, err)
		}
		return data, nil
	}
	return own, nil
}
