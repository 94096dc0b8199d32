package iwork

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
	"github.com/lacuna-mcp/lacuna/internal/probe/driver"
	"github.com/lacuna-mcp/lacuna/internal/probe/target"
)

// oldSuffix marks the profiles of iWork '09, whose document is one XML part.
const oldSuffix = "09"

func oldFormat(program, extension string, own ...*target.Target) driver.Format {
	format := packageFormat(program, extension+oldSuffix, extension)
	format.Support = "iWork '09: title, author, previews, slides and sheets"
	format.Summary = append(format.Summary, own...)
	format.Paths = append(format.Paths, driver.NewPath("iwork.xml_index", (*file).oldDocument, append(own, target.Title, target.Author)...))
	return format
}

func (f *file) oldProfile() (string, error) {
	f.evidence = "root element"
	if f.oldIndex = cmp.Or(f.part("index.apxl"), f.part("index.xml")); f.oldIndex == nil {
		return "", fmt.Errorf("%w: it has no document archive", errDamaged)
	}
	root, err := f.RootElement(f.oldIndex)
	if err != nil {
		return "", err
	}
	const apple = "http://developer.apple.com/namespaces/"
	if profile, ok := map[string]string{apple + "keynote2": keynote, apple + "ls": numbers, apple + "sl": pages}[root.Space]; ok {
		return profile + oldSuffix, nil
	}
	return "", fmt.Errorf("%w: not a Keynote, Numbers or Pages document", driver.ErrUnsupported)
}

func (f *file) oldDocument(facts *driver.Facts) error {
	index, err := f.oldIndex.XML()
	if err != nil {
		return err
	}
	const source = "XML index"
	err = within(index, "metadata", func(s *xmlscan.Scanner) {
		if t := map[string]*target.Target{"title": target.Title, "authors": target.Author}[s.Ancestor(1)]; t != nil {
			facts.Text(t, s.Attr("string"), source)
		}
	})
	// Slides are most of an index, and Keynote always writes these tags in the same way.
	for t, tag := range map[*target.Target]string{target.KeynoteSlideCount: "<key:slide ", target.KeynoteMasterSlideCount: "<key:master-slide "} {
		if facts.Wants(t) {
			facts.Saved(t, strings.Count(index, tag), source)
		}
	}
	if err != nil || !facts.Wants(target.NumbersSheetCount, target.NumbersSheetNames) {
		return err
	}
	var sheets []string
	err = within(index, "workspace-array", func(s *xmlscan.Scanner) {
		if s.Local == "workspace" {
			sheets = append(sheets, s.Attr("workspace-name"))
		}
	})
	if sheets != nil {
		facts.Exact(target.NumbersSheetCount, len(sheets), source)
		facts.Exact(target.NumbersSheetNames, sheets, source)
	}
	return err
}

// within visits the start tags inside the first element with that local name.
// Most of an index is styles, which a search skips far faster than a scan.
func within(index, local string, visit func(*xmlscan.Scanner)) error {
	for from := 0; ; {
		at := strings.Index(index[from:], ":"+local)
		if at < 0 {
			return nil
		}
		tag := strings.LastIndexByte(index[from:from+at], '<')
		if s := xmlscan.NewScanner(index[from+max(tag, 0):]); tag >= 0 && s.Next() && s.Opens(local) {
			for s.Next() && s.Depth() > 0 {
				if s.Kind == xmlscan.StartTag {
					visit(s)
				}
			}
			return s.Err()
		}
		from += at + 1
	}
}
