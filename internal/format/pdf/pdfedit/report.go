package pdfedit

import (
	"fmt"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
)

// detachReport drops the report of an earlier redaction or round, before it can be counted as an attachment.
func detachReport(file *cos.Document) {
	if old := pdf.FindReport(file); old != nil {
		file.Remove(old.Spec)
		file.Remove(old.Stream)
	}
}

// attachReport needs the list of attachments to be one node, as scrubbing leaves it.
func attachReport(file *cos.Document, report []byte) {
	if file.Catalog().Key("Names").Kind() != cos.KindDict {
		file.Catalog().Set("Names", cos.Dict{})
	}
	trees := file.Catalog().Key("Names")
	stream := file.NewStream(cos.Dict{"Type": cos.Name("EmbeddedFile")}, report)
	spec := file.Add(cos.Dict{
		"Type": cos.Name("Filespec"), "F": pdf.ReportName, "UF": pdf.ReportName, "EF": cos.Dict{"F": stream},
	})
	entries := []any{pdf.ReportName, spec}
	for i, item := range trees.Key("EmbeddedFiles").Key("Names").Items() {
		if pdf.IsReportName(item) { // a repair keeps another file of that name
			item = file.New(fmt.Sprintf("_%d.%d", spec.Number(), i))
		}
		entries = append(entries, item)
	}
	rebuildNameTree(trees, "EmbeddedFiles", file.New(cos.Dict{"Names": entries}))
}
