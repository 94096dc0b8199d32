package ooxmlprobe

import (
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
	"github.com/lacuna-mcp/lacuna/internal/probe/driver"
	"github.com/lacuna-mcp/lacuna/internal/probe/target"
)

const inventorySource = "content types and zip directory"

func word() driver.Format {
	return withCommon(driver.Format{
		Driver: "word",
		Profiles: []driver.Profile{
			{Name: "docx", MIME: standardType + "wordprocessingml.document"},
			{Name: "docm", MIME: microsoftType + "word.document.macroEnabled.12"},
			{Name: "dotx", MIME: standardType + "wordprocessingml.template"},
			{Name: "dotm", MIME: microsoftType + "word.template.macroEnabled.12"},
		},
		Summary: []*target.Target{target.WordPageCount, target.WordWordCount, target.WordIsTemplate},
		Paths: []driver.Path{
			driver.NewPath("word.inventory", (*file).wordInventory, target.WordIsTemplate, target.WordImageCount, target.WordCommentPartCount),
			driver.NewPath("word.document", (*file).wordTables, target.WordTableCount),
		},
	}, target.WordPageCount, target.WordWordCount, target.WordCharacterCount, target.WordParagraphCount)
}

func (f *file) isTemplate() bool { return strings.Contains(f.Main.ContentType, ".template.") }

func (f *file) wordInventory(facts *driver.Facts) error {
	facts.Exact(target.WordIsTemplate, f.isTemplate(), inventorySource)
	facts.Exact(target.WordImageCount, f.countAssets("image"), inventorySource)
	facts.Exact(target.WordCommentPartCount, f.countTypes("wordprocessingml.comments+xml"), inventorySource)
	return nil
}

func (f *file) wordTables(facts *driver.Facts) error {
	tables := 0
	err := f.EachElement(f.Main.Part, func(s *xmlscan.Scanner) {
		if s.Local == "Fallback" { // repeats the content of its Choice
			s.Skip()
		} else if s.Local == "tbl" && s.Space == ooxml.Word {
			tables++
		}
	})
	facts.Exact(target.WordTableCount, tables, "main document part")
	return err
}
