package pdf

import (
	"bytes"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"

	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/doc"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
)

// ReportName is the name of the attachment in which a PDF carries its audit report.
const ReportName = "lacuna-audit.json"

// maxReportBytes allows for a million regions.
const maxReportBytes = 64 << 20

// Report is the audit report inside a PDF, with the two objects that hold it.
type Report struct {
	*audit.Embedded
	Spec, Stream cos.Value
	Data         []byte
}

// FindReport returns a file's report if it is well-formed and its objects
// hold nothing else. Anything less is an attachment like any other.
func FindReport(file *cos.Document) *Report {
	names := file.Catalog().Key("Names").Key("EmbeddedFiles").Key("Names")
	for i := 0; i+1 < names.Len(); i += 2 {
		if IsReportName(names.Index(i)) {
			return readReport(names.Index(i + 1))
		}
	}
	return nil
}

// IsReportName reports whether v is the string ReportName.
func IsReportName(v cos.Value) bool {
	return v.Kind() == cos.KindString && string(v.Bytes()) == ReportName
}

func readReport(spec cos.Value) *Report {
	stream := spec.Key("EF").Key("F")
	if spec.Kind() != cos.KindDict || spec.Number() == 0 || stream.Kind() != cos.KindStream {
		return nil
	}
	if !holdsOnly(spec, isReportSpecEntry) || !holdsOnly(stream, isReportStreamEntry) {
		return nil
	}
	data := stream.Raw()
	if stream.Has("Filter") {
		data = inflateWhole(data)
	}
	report := audit.ParseEmbedded(data)
	if report == nil {
		return nil
	}
	return &Report{report, spec, stream, data}
}

func isReportSpecEntry(key string, v cos.Value) bool {
	switch key {
	case "Type":
		return v.Name() == "Filespec"
	case "F", "UF":
		return IsReportName(v)
	}
	return key == "EF" && v.Kind() == cos.KindDict && v.Len() == 1
}

func isReportStreamEntry(key string, v cos.Value) bool {
	switch key {
	case "Type":
		return v.Name() == "EmbeddedFile"
	case "Filter":
		return v.Name() == "FlateDecode"
	}
	return key == "Length" && v.IsNumber()
}

// holdsOnly reports whether every entry is direct and allowed.
func holdsOnly(dict cos.Value, allowed func(key string, v cos.Value) bool) bool {
	for key, v := range dict.Entries() {
		if v.Number() != 0 || !allowed(key, v) {
			return false
		}
	}
	return true
}

// inflateWhole returns nil unless raw is one sound zlib stream with nothing after it.
func inflateWhole(raw []byte) []byte {
	rest := bytes.NewReader(raw)
	inflater, err := zlib.NewReader(rest)
	if err != nil {
		return nil
	}
	data, err := io.ReadAll(io.LimitReader(inflater, maxReportBytes))
	if err != nil || rest.Len() > 0 {
		return nil
	}
	return data
}

// sealing is the report and the seal that a redaction left in a file, so far as
// they hold nothing else. They are not read as text, since their fixed words and
// random characters are no part of the document.
type sealing struct {
	report *Report
	line   []byte // of the seal, without its line feed
}

func findSealing(data []byte, strayLines [][]byte, report *Report) (s sealing) {
	looksLikeSeal := func(line []byte) bool { return bytes.HasPrefix(line, []byte(audit.SealPrefix)) }
	if slices.ContainsFunc(strayLines, looksLikeSeal) {
		// Text in place of a key or a signature would not verify.
		if seal := audit.LastSeal(data); seal != nil && seal.Signs(data) {
			s.line = data[seal.Start : seal.End-1]
		}
	}
	if report != nil && (report.LicensedTo == nil || s.line != nil) {
		s.report = report
	}
	return s
}

// isReportName reports whether e is the report's name in the list of attachments.
func (s sealing) isReportName(e Item) bool {
	return e.Class == doc.Attachment && e.Key == "Names" && IsReportName(e.Value) &&
		e.Array.Index(e.Index+1).Identity() == s.report.Spec.Identity()
}

func (s sealing) isSeal(line []byte) bool { return s.line != nil && bytes.Equal(line, s.line) }

// licensee returns the report's one free text, which is read like any other string.
func (s sealing) licensee() string {
	if s.report == nil || s.report.LicensedTo == nil {
		return ""
	}
	return *s.report.LicensedTo
}
