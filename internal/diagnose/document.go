// Package diagnose finds values in a PDF and judges its redactions. It is all
// that the free edition does, and it changes nothing.
//
// A document is first surveyed: every page is read once and only its text and a
// few facts are kept. Pages on which something is then found are read again for
// its geometry, so memory does not grow with the number of glyphs.
package diagnose

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/content"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/layout"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/raster"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/sight"
	"github.com/lacuna-mcp/lacuna/internal/system/heap"
	"github.com/lacuna-mcp/lacuna/internal/system/parallel"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// Document is an open PDF. It is safe for concurrent use until it is edited.
type Document struct {
	PDF      *cos.Document
	Pages    []cos.Page
	Library  *content.Library
	Pictures *sight.Pictures

	data   []byte
	reader *sight.Reader
	nest   *nest // set if it is inside another file
}

// Open opens a PDF that is in memory.
func Open(env *job.Env, data []byte, password string) (*Document, error) {
	// Opening copies the file for a moment, which must not add to an earlier copy or a later one.
	heap.Release(len(data))
	doc, err := cos.OpenBytes(data, password)
	if err != nil {
		return nil, err
	}
	heap.Release(len(data))
	pages, err := doc.Pages()
	if err != nil {
		return nil, err
	}
	return &Document{
		PDF: doc, Pages: pages, data: data, Library: content.NewLibrary(doc),
		Pictures: &sight.Pictures{Codec: job.Lookup[raster.Codec](env)},
		reader:   PictureReader(env),
	}, nil
}

// Depth is how closely a page is read.
type Depth uint8

// The depths. Each includes those before it.
const (
	Glyphs   Depth = iota // the text layer, seen or not
	Sight                 // which of it is hidden
	Scans                 // the words in a page that has next to no text layer
	Pictures              // the words in every picture
)

func (d Depth) detail() content.Detail {
	if d == Glyphs {
		return content.TextOnly
	}
	return content.Graphics
}

// isBareScan reports whether a page has no text, or is mostly picture with no more text than a stamp.
func isBareScan(scene *content.Scene) bool {
	const stampGlyphs = 200
	pictured := 0.0
	for i := range scene.Paints {
		if scene.Paints[i].Kind == content.Image {
			pictured += scene.Paints[i].Bounds.Area()
		}
	}
	return len(scene.Glyphs) == 0 || len(scene.Glyphs) <= stampGlyphs && pictured > scene.Page.CropBox.Area()/2
}

// Page is a page that has been read. It is valid only during the call that receives it.
type Page struct {
	*layout.Page
	*sight.View
	Index int
	// Pictured says that some of the words were read from pictures.
	Pictured bool
}

// Each reads the given pages in parallel and calls visit, concurrently, with each.
func (d *Document) Each(ctx context.Context, env *job.Env, pages []int, depth func(page int) Depth, visit func(*Page) error) error {
	var next, done atomic.Int64
	total := effort{fileSize: len(d.data)}
	group, ctx := errgroup.WithContext(ctx)
	for range min(runtime.GOMAXPROCS(0), len(pages)) {
		group.Go(func() (err error) {
			defer parallel.Recover(&err)
			interpreter, builder := content.NewInterpreter(d.Library), new(layout.Builder)
			for i := int(next.Add(1)) - 1; i < len(pages) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				scene, err := total.interpret(interpreter, d.Pages[pages[i]], depth(pages[i]).detail())
				if err != nil {
					return err
				}
				if err := visit(d.read(ctx, scene, builder, pages[i], depth(pages[i]))); err != nil {
					return err
				}
				env.Progress(int(done.Add(1)), len(pages))
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

func (d *Document) read(ctx context.Context, scene *content.Scene, builder *layout.Builder, index int, depth Depth) *Page {
	if scene.Exceeded { // what would hide its text may lie beyond the limit
		scene.Glyphs, scene.Runs, depth = scene.Glyphs[:0], scene.Runs[:0], Glyphs
	}
	drawn, problems := len(scene.Glyphs), scene.Problems
	if depth == Pictures || depth == Scans && isBareScan(scene) {
		problems = append(problems, d.reader.AddWords(ctx, scene, d.Pictures)...)
	}
	page := &Page{Page: builder.Build(scene), View: &sight.View{}, Index: index, Pictured: len(scene.Glyphs) > drawn}
	if depth > Glyphs {
		page.View = sight.Judge(page.Page, d.Pictures)
	}
	if page.Problems = append(problems, page.Problems...); page.Unreadable > 0 {
		page.Problems = append(page.Problems, unreadableFont)
	}
	return page
}

const unreadableFont = "a font does not say which characters its glyphs are"

// AllPages returns the index of every page.
func (d *Document) AllPages() []int {
	pages := make([]int, len(d.Pages))
	for i := range pages {
		pages[i] = i
	}
	return pages
}
