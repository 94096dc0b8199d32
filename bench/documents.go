package main

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/format/office/officetest"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
)

const (
	linesOnPage = 44
	// megabyte is the pages of prose that make one.
	megabyte = 320
	// client is a word on every tenth page of prose, from the first.
	client = "Quillmere"
)

// A writer invents text from a seed.
type writer struct{ *rand.Rand }

func newWriter(seed uint64) writer { return writer{rand.New(rand.NewPCG(seed, 0))} }

func (w writer) pick(choices string) string {
	list := strings.Split(choices, "|")
	return list[w.IntN(len(list))]
}

func (w writer) person() string {
	return w.pick("Alice|Omar|Priya|Thomas|Grace|Daniel|Sofia|Henry|Amara|Lucas") + " " +
		w.pick("Hartley|Okafor|Lindqvist|Moreno|Whitfield|Nakamura|Brennan|Kowalski|Ashworth|Devlin")
}

func (w writer) email() string {
	return fmt.Sprintf("%s%d@example.org", strings.ReplaceAll(strings.ToLower(w.person()), " ", "."), w.IntN(1e6))
}

func (w writer) identifier() string {
	switch w.IntN(3) {
	case 0:
		return "email " + w.email()
	case 1:
		return fmt.Sprintf("phone (415) %d-%04d", 620+w.IntN(80), w.IntN(1e4))
	}
	return fmt.Sprintf("SSN %d-%d-%d", 100+w.IntN(560), 10+w.IntN(90), 1000+w.IntN(9000))
}

func (w writer) sentence() string {
	return strings.Join([]string{
		w.pick("The committee|Each supplier|Our auditor|The second witness|A later review|The tenant|Neither party|The board"),
		w.pick("has approved|did not dispute|will examine|asked about|set aside|relied upon|must return|commented on"),
		w.pick("the revised schedule|all 14 invoices|section 7.2|the survey of the site|these payments|the draft agreement"),
		w.pick("before the hearing.|within thirty days.|at some length.|as the contract requires.|in writing.|for the third quarter."),
	}, " ")
}

// prose returns pages of about 3 KB, each with two names and two identifiers.
func prose(seed uint64, count int) [][]string {
	w, pages := newWriter(seed), make([][]string, count)
	for i := range pages {
		for line := range linesOnPage {
			text := w.sentence()
			if line%22 == 5 {
				text = fmt.Sprintf("Questions go to %s, %s.", w.person(), w.identifier())
			} else if line == 10 && i%10 == 0 {
				text = "The work was done for " + client + " in the spring."
			}
			pages[i] = append(pages[i], text)
		}
	}
	return pages
}

// findings returns short lines with an identifier in each.
func findings(count int) []string {
	w, lines := newWriter(1), make([]string, count)
	for i := range lines {
		lines[i] = "reach them by " + w.identifier()
	}
	return lines
}

func plain(pages [][]string) []byte {
	return []byte(strings.Join(slices.Concat(pages...), "\n") + "\n")
}

func wordFile(pages [][]string) []byte {
	var body strings.Builder
	for _, line := range slices.Concat(pages...) {
		body.WriteString(officetest.Paragraph(officetest.Run(line)))
	}
	return officetest.Docx(body.String()).Bytes()
}

// workbook has a name and an email address in every row.
func workbook(seed uint64, rows int) []byte {
	w := newWriter(seed)
	number := func(limit int) string { return fmt.Sprintf("<c><v>%d</v></c>", w.IntN(limit)) }
	var body strings.Builder
	body.WriteString(officetest.Row("Name", "Email", "Status", "Quantity", "Amount"))
	for range rows {
		body.WriteString(officetest.Row(w.person(), w.email(), w.pick("open|paid|overdue"), number(50), number(1e5)))
	}
	return officetest.Xlsx("", officetest.Sheet{Name: "Orders", Rows: body.String()}).Bytes()
}

// policy lists the client and invented companies.
func policy(terms int) []byte {
	const syllables = "bar|cor|del|fen|gal|hol|kir|lum|mor|nex|pol|ros|tav|ul|ven|wyn"
	w, out := newWriter(1), []byte("preverification: enabled\nprotected:\n  - entity: "+client+"\n")
	for range terms - 1 {
		name := w.pick("Al|Bre|Ca|Dor|El|Fa|Gri|Ha|Is|Jo|Ke|Lo") + w.pick(syllables) + w.pick(syllables) + w.pick(syllables)
		out = fmt.Appendf(out, "  - entity: %s %s\n", name, w.pick("Holdings|Labs|Group|Partners"))
	}
	return out
}

// tokens returns a text with that many distinct tokens, and their values.
func tokens(count int) (string, map[string]string) {
	w, values := newWriter(1), map[string]string{}
	var text strings.Builder
	for i := range count {
		token := fmt.Sprintf("[EMAIL_%d]", i+1)
		values[token] = w.email()
		fmt.Fprintf(&text, "The reply about the revised schedule should go to %s.\n", token)
	}
	return text.String(), values
}

func shown(lines []string) string {
	var content strings.Builder
	for i, line := range lines {
		content.WriteString(pdftest.Text(54, 740-16*float64(i), line))
	}
	return content.String()
}

func textPDF(pages [][]string) []byte {
	var f pdftest.File
	for _, lines := range pages {
		f.Page(shown(lines), "", "")
	}
	return f.Bytes()
}

// poster is one very large page with the lines in columns.
func poster(lines []string) []byte {
	const rows = 800
	var content strings.Builder
	for i, line := range lines {
		content.WriteString(pdftest.Text(float64(50+i/rows*400), float64(12900-i%rows*16), line))
	}
	var f pdftest.File
	f.Page(content.String(), "", "/MediaBox[0 0 13000 13000]")
	return f.Bytes()
}

// drawing is a page of prose over pale lines, as on a map.
func drawing(paths, segments int) []byte {
	w, content := newWriter(1), []byte("0.8 G 0.1 w\n")
	for range paths {
		x, y := 612*w.Float64(), 792*w.Float64()
		content = fmt.Appendf(content, "%.2f %.2f m\n", x, y)
		for range segments {
			x, y = min(max(x+4*w.Float64()-2, 0), 612), min(max(y+4*w.Float64()-2, 0), 792)
			content = fmt.Appendf(content, "%.2f %.2f l\n", x, y)
		}
		content = append(content, "S\n"...)
	}
	var f pdftest.File
	form := f.Stream("/Subtype/Form/BBox[0 0 612 792]/Filter/FlateDecode", deflate(content, zlib.BestSpeed))
	f.Page("/Map Do\n"+shown(prose(1, 1)[0]), "/XObject<</Map "+form+">>", "")
	return f.Bytes()
}

// photographs has pages of prose above a picture that takes 1 MB.
func photographs(count int) []byte {
	const side = 578
	w, pixels := newWriter(1), make([]byte, 3*side*side)
	for i := range pixels {
		pixels[i] = byte(i/(3*side)/3 + w.IntN(8))
	}
	packed := deflate(pixels, zlib.NoCompression)
	var f pdftest.File
	for _, lines := range prose(1, count) {
		picture := f.Stream(imageEntries(side, side, "DeviceRGB", "FlateDecode"), packed)
		f.Page(shown(lines[:22])+"300 0 0 300 150 50 cm /Im Do", "/XObject<</Im "+picture+">>", "")
	}
	return f.Bytes()
}

func deflate(data []byte, level int) string {
	var packed strings.Builder
	deflater, _ := zlib.NewWriterLevel(&packed, level) // the level is valid
	_, _ = deflater.Write(data)                        // a Builder does not fail
	_ = deflater.Close()
	return packed.String()
}

func imageEntries(width, height int, space, filter string) string {
	return fmt.Sprintf("/Subtype/Image/Width %d/Height %d/BitsPerComponent 8/ColorSpace/%s/Filter/%s", width, height, space, filter)
}

// scan has a 200 dpi JPEG on each page, and if layered an invisible text layer
// as OCR leaves it. Ten pictures repeat, each time as an object of its own.
func (b *bench) scan(count int, layered bool) ([]byte, error) {
	const distinct = 10
	err := need("pdftoppm")
	if !layered {
		err = errors.Join(err, need("tesseract"))
	}
	if err != nil {
		return nil, err
	}
	pages := prose(1, distinct)
	draw := exec.Command("pdftoppm", "-gray", "-jpeg", "-jpegopt", "quality=50", "-r", "200", "-", b.path("scanned"))
	draw.Stdin = bytes.NewReader(textPDF(pages))
	if err := draw.Run(); err != nil {
		return nil, fmt.Errorf("pdftoppm: %w", err)
	}
	var f pdftest.File
	for i := range count {
		data, err := os.ReadFile(b.path(fmt.Sprintf("scanned-%02d.jpg", 1+i%distinct)))
		if err != nil {
			return nil, err
		}
		config, err := jpeg.DecodeConfig(bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		content := "q 612 0 0 792 0 0 cm /Im Do Q\n"
		if layered {
			content += "3 Tr\n" + shown(pages[i%distinct])
		}
		picture := f.Stream(imageEntries(config.Width, config.Height, spaceOf(config), "DCTDecode"), string(data))
		f.Page(content, "/XObject<</Im "+picture+">>", "")
	}
	return f.Bytes(), nil
}

func spaceOf(config image.Config) string {
	if config.ColorModel == color.GrayModel {
		return "DeviceGray"
	}
	return "DeviceRGB"
}
