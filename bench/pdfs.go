package main

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"os"
	"os/exec"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
)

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
