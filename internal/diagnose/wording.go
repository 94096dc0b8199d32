package diagnose

import (
	"sync"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/finding"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/sight"
)

const (
	repairFix = "delete it from the file; a repair does"
	reviewFix = "decide whether it may go out; if not, redact it"

	// RepairAdvice follows a leak.
	RepairAdvice = "Do not send this file. To write a repaired copy, call redact_by_entity with kinds: [], " +
		"or run lacuna redact --repair -o OUT FILE; both are in the full edition."
)

func describeCause(cause doc.Hiding) finding.Unseen {
	wording := [...]struct{ class, how string }{
		doc.SwitchedOff:        {"hidden-layer", "text is in a layer or annotation that is switched off"},
		doc.OffPage:            {"off-page", "text lies outside the visible page"},
		doc.Clipped:            {"clipped", "text is clipped out of view"},
		doc.Tiny:               {"tiny", "text is too small to notice"},
		doc.Overlapped:         {"overlapped", "words in a picture lie behind other artwork, or under its mask"},
		doc.Invisible:          {"invisible", "text is transparent or in the colour of the page"},
		doc.Covered:            {"covered", "text is only painted over, and can be copied out"},
		doc.SameColour:         {"same-colour", "text is in the colour of the mark behind it, and can be copied out"},
		doc.OCRLayer:           {"ocr-layer", "the scan is blacked out, but its searchable text is not"},
		doc.UnappliedRedaction: {"unapplied-redaction", "text is marked for redaction, but the redaction was never applied"},
	}[cause]
	return finding.Unseen{Preview: detect.Preview(detect.Hidden, ""), Class: wording.class, How: wording.how, Fix: repairFix}
}

func describeCover(cover sight.Cover) finding.Unseen {
	unseen := finding.Unseen{
		Kind: string(detect.Hidden), Preview: detect.Preview(detect.Hidden, ""), Severity: finding.Leak,
		Class: "covered-picture", How: "a picture is only painted over, and is whole underneath", Fix: repairFix,
	}
	if cover.Outlines {
		unseen.Class, unseen.How = "covered-outlines", "letters drawn as shapes are only hidden by a mark"
	}
	return unseen
}

func describeClass(class Class) string { return classWording()[class] }

var classWording = sync.OnceValue(func() map[Class]string {
	return map[Class]string{
		Metadata: "the document's properties", Bookmark: "a bookmark", Field: "a form field", XFA: "XFA form data",
		Comment: "a comment", Link: "a link's target", Tag: "an accessibility tag", Script: "a script",
		Attachment: "an attachment", Thumbnail: "a thumbnail", PrivateData: "an editor's private data",
		Signature: "a signature", Destination: "the name of a destination", Unused: "content that no page draws",
		PageData: "a page's data", PictureNotes: "a picture's metadata", Other: "the file's structure",
		Orphan: "an object that nothing refers to", Prior: "an earlier revision", Residue: "bytes between or after the objects",
		Licensee: "the licensee's name in the audit report",
	}
})

// DescribeOutcome says what an outcome means, in one sentence.
func DescribeOutcome(outcome finding.Outcome) string {
	switch outcome {
	case finding.Leak:
		return "LEAK: content that was meant to be gone or hidden can be recovered."
	case finding.Incomplete:
		return "INCOMPLETE: no leak was found, but part of the file could not be inspected."
	case finding.Review:
		return "REVIEW: no leak, but there are identifiers in plain sight, author details or other hidden text."
	}
	return "CLEAN: nothing is hidden, and no identifier was found."
}
