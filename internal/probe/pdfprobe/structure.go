package pdfprobe

import (
	"errors"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/probe/driver"
	"github.com/lacuna-mcp/lacuna/internal/probe/target"
)

// The page tree is walked, rather than believed, when that is this cheap.
const fewPages, smallFile = 32, 512 << 10

func (f *file) pageCount(facts *driver.Facts) error {
	err := f.try((*file).countPages, facts)
	if pages := f.linearization.Key("N").Int(); err != nil && errors.Is(err, f.locked) && pages > 0 {
		facts.Saved(target.PDFPageCount, pages, "linearization dictionary")
		return nil
	}
	return err
}

func (f *file) countPages(facts *driver.Facts) error {
	catalog, err := f.catalog()
	if err != nil {
		return err
	}
	root := catalog.Key("Pages")
	if root.Kind() != cos.KindDict {
		return cos.ErrNeedsRepair
	}
	count := root.Key("Count").Int()
	plausible := count >= root.Key("Kids").Len() && int64(count) < f.Size()
	cheap := count <= fewPages || f.Size() <= smallFile || f.ranged == nil
	if plausible && !cheap && facts.Level < target.Deep && facts.Wanted[target.PDFPageCount] < target.Exact {
		facts.Saved(target.PDFPageCount, count, "/Count of the page tree")
		return nil
	}
	pages, err := f.doc.Pages()
	facts.Exact(target.PDFPageCount, len(pages), "walk of the page tree")
	return err
}

func (f *file) objectCount(facts *driver.Facts) error {
	if f.ranged != nil {
		count, err := f.ranged.ObjectCount()
		facts.Exact(target.PDFObjectCount, count, "cross-reference entries in use")
		return err
	}
	if f.doc == nil {
		return f.locked
	}
	count := 0
	for range f.doc.Objects() {
		count++
	}
	facts.Saved(target.PDFObjectCount, count, "objects recovered by repair")
	return nil
}

func (f *file) annotations(facts *driver.Facts) error {
	if _, err := f.catalog(); err != nil {
		return err
	}
	pages, err := f.doc.Pages()
	count := 0
	for _, page := range pages {
		count += page.Key("Annots").Len()
	}
	facts.Exact(target.PDFAnnotationCount, count, "/Annots of every page")
	return err
}

// formFields counts terminal fields: those whose kids, if any, are only widgets (ISO 32000-2, 12.7.4).
func (f *file) formFields(facts *driver.Facts) error {
	catalog, err := f.catalog()
	count, seen := 0, map[int]bool{}
	kids := func(list cos.Value) []cos.Value {
		if list.Number() != 0 && seen[list.Number()] {
			return nil
		}
		seen[list.Number()] = true
		return list.List()
	}
	for queue := kids(catalog.Key("AcroForm").Key("Fields")); len(queue) > 0; queue = queue[1:] {
		field := queue[0]
		if field.Kind() != cos.KindDict || field.Number() != 0 && seen[field.Number()] {
			continue
		}
		seen[field.Number()] = true
		waiting := len(queue)
		for _, kid := range kids(field.Key("Kids")) {
			if kid.Has("T") || kid.Has("Kids") {
				queue = append(queue, kid)
			}
		}
		if len(queue) == waiting {
			count++
		}
	}
	facts.Exact(target.PDFFormFieldCount, count, "form field tree")
	return err
}
