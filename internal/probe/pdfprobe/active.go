package pdfprobe

import (
	"bytes"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/probe/driver"
	"github.com/lacuna-mcp/lacuna/internal/probe/target"
)

// survey is what a file's objects hold, wherever they hang. Actions can be
// attached in too many places for a walk of the known ones to prove absence.
type survey struct {
	javaScript, launch, transfer, media, external bool
	attachments, signatures                       int
}

func (f *file) activeContent(facts *driver.Facts) error {
	catalog, err := f.catalog()
	if err == nil && f.ranged != nil {
		err = f.ranged.LoadAll()
	}
	if err != nil {
		return err
	}
	var s survey
	for object := range f.doc.Objects() {
		s.visit(object)
	}
	for _, packet := range catalog.Key("AcroForm").Key("XFA").List() {
		data, err := f.streamData(packet)
		if err != nil {
			return err
		}
		s.javaScript = s.javaScript || bytes.Contains(data, []byte("application/x-javascript"))
	}
	confidence, source := target.Exact, "every object in use"
	if len(f.doc.Damaged()) > 0 {
		confidence, source = target.Medium, "the objects that could be read; some could not"
	}
	for t, value := range map[*target.Target]any{
		target.HasJavaScript:            s.javaScript,
		target.ActiveContentRisk:        target.Risk(s.javaScript || s.launch, s.transfer || s.media, s.external || s.attachments > 0),
		target.HasExternalRelationships: s.external || s.launch || s.transfer,
		target.HasEmbeddedFiles:         s.attachments > 0,
		target.PDFAttachmentCount:       s.attachments,
		target.HasDigitalSignature:      s.signatures > 0,
		target.SignatureCount:           s.signatures,
	} {
		facts.Set(t, value, confidence, source)
	}
	return nil
}

// visit looks at an object and the direct objects inside it.
func (s *survey) visit(v cos.Value) {
	for _, item := range v.Items() {
		if item.Number() == 0 {
			s.visit(item)
		}
	}
	if v.Kind() != cos.KindDict && v.Kind() != cos.KindStream {
		return
	}
	for key, entry := range v.Entries() {
		s.note(v, key, entry)
		if entry.Number() == 0 {
			s.visit(entry)
		}
	}
}

func (s *survey) note(dict cos.Value, key string, entry cos.Value) {
	switch key {
	case "S": // the type of an action (ISO 32000-2, 12.6.4)
		switch entry.Name() {
		case "JavaScript":
			s.javaScript = true
		case "Launch":
			s.launch = true
		case "SubmitForm", "ImportData":
			s.transfer = true
		case "Sound", "Movie", "Rendition", "RichMediaExecute":
			s.media = true
		case "URI", "GoToR", "GoToE":
			s.external = true
		}
	case "Subtype":
		switch entry.Name() {
		case "Sound", "Movie", "Screen", "RichMedia", "3D":
			s.media = true
		}
	case "JS", "OnInstantiate": // the second is a 3D stream's script
		s.javaScript = s.javaScript || entry.Kind() == cos.KindString || entry.Kind() == cos.KindStream
	case "FS":
		s.external = s.external || entry.Name() == "URL"
	case "F": // a stream whose data is in another file
		s.external = s.external || dict.Kind() == cos.KindStream && (entry.Kind() == cos.KindString || entry.Kind() == cos.KindDict)
	case "EF":
		if entry.Kind() == cos.KindDict && entry.Len() > 0 {
			s.attachments++
		}
	case "ByteRange":
		if dict.Has("Contents") {
			s.signatures++
		}
	}
}
