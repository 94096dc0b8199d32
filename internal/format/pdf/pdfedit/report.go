package pdfedit

import (
	"github.com/lacuna-mcp/lacuna/internal/format/pdf"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
)

// dropReport removes the report of an earlier redaction or round, before it can be counted as content.
func dropReport(file *cos.Document) {
	if old := pdf.FindReport(file); old != nil && !old.Spec.IsNull() {
		file.Remove(old.Spec)
		file.Remove(old.Stream)
	}
	file.Catalog().Delete(pdf.ReportKey)
}

// addReport does not attach the report: courts refuse a file with attachments, and PDF/A-1 and 2 forbid this one.
func addReport(file *cos.Document, report []byte) {
	file.Catalog().Set(pdf.ReportKey, file.NewStream(cos.Dict{}, report))
}
