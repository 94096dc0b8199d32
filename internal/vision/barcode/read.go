package barcode

import (
	"image"
	"image/draw"
	"math"
	"slices"

	"github.com/makiuchi-d/gozxing"
	"github.com/makiuchi-d/gozxing/aztec"
	"github.com/makiuchi-d/gozxing/datamatrix"
	"github.com/makiuchi-d/gozxing/oned"
	"github.com/makiuchi-d/gozxing/qrcode"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
)

// A reader keeps state, so each reading gets its own.

func qrReaders() []gozxing.Reader { return []gozxing.Reader{qrcode.NewQRCodeReader()} }

func matrixReaders() []gozxing.Reader {
	return append(qrReaders(), datamatrix.NewDataMatrixReader(), aztec.NewAztecReader())
}

// linearReaders has those with check digits first.
func linearReaders() []gozxing.Reader {
	return []gozxing.Reader{
		oned.NewCode128Reader(), oned.NewCode93Reader(), oned.NewMultiFormatUPCEANReader(nil),
		oned.NewCode39Reader(), oned.NewITFReader(), oned.NewCodaBarReader(),
	}
}

// readMatrix returns the text of the two-dimensional code in an area, or "".
func (s *search) readMatrix(area geom.Quad, module float64, readers func() []gozxing.Reader) string {
	const pixelsPerModule, longest = 5, 1000
	width, height := area[1].Sub(area[0]).Len(), area[3].Sub(area[0]).Len()
	scale := min(pixelsPerModule/module, longest/max(width, height))
	for _, margin := range []float64{0.5, 4} { // modules; print may be close by, or perspective may move a corner out
		u, v := margin*module/width, margin*module/height
		size := image.Pt(int((1+2*u)*width*scale), int((1+2*v)*height*scale))
		if !s.spend(size.X * size.Y) {
			return ""
		}
		level := s.cutOut(area.Part(geom.Rect{X0: -u, Y0: -v, X1: 1 + u, Y1: 1 + v}), size)
		code := decode(onPaper(level, 6*pixelsPerModule), readers(), true)
		if code.Text == "" {
			code = decode(onPaper(halfInked(level, 1/((1+2*u)*(1+2*v))), 6*pixelsPerModule), readers(), false)
		}
		if code.Text != "" {
			return code.Text
		}
	}
	return ""
}

// halfInked makes black the darker half of a code, which takes a share of its picture.
// That undoes faint or heavy print.
func halfInked(gray *image.Gray, share float64) *image.Gray {
	var counts [256]int
	for _, shade := range gray.Pix {
		counts[shade]++
	}
	threshold := 0
	for darker := counts[0]; float64(darker) < share/2*float64(len(gray.Pix)); darker += counts[threshold] {
		threshold++
	}
	out := image.NewGray(gray.Rect)
	for i, shade := range gray.Pix {
		if int(shade) > threshold {
			out.Pix[i] = 255
		}
	}
	return out
}

// readBars reads the linear code from one distance beside a bar to another, at a few heights.
func (s *search) readBars(b bar, from, to float64) Code {
	const rows, pixelsPerBar, depth = 7, 4, 0.08
	scale := min(pixelsPerBar/b.thickness, pixelsPerBar)
	from, to = from-2*b.thickness, to+2*b.thickness
	size := image.Pt(int((to-from)*scale)+1, rows)
	for _, height := range []float64{0, -0.25, 0.25} {
		if !s.spend(rows * rows * size.X) {
			break
		}
		top, bottom := height-depth, height+depth
		band := geom.Quad{b.at(from, top), b.at(to, top), b.at(to, bottom), b.at(from, bottom)}
		row := meanRow(s.cutOut(band, size))
		for _, version := range []*image.Gray{row, sharpened(row, pixelsPerBar)} {
			if code := decode(onPaper(version, 16*pixelsPerBar), linearReaders(), false); code.Text != "" {
				return code
			}
		}
	}
	return Code{}
}

// sharpened sets each pixel of a row off against those a thin bar away, which blur has mixed into it.
func sharpened(row *image.Gray, distance int) *image.Gray {
	out := image.NewGray(row.Rect)
	for x, shade := range row.Pix {
		around := int(row.Pix[max(x-distance, 0)]) + int(row.Pix[min(x+distance, len(row.Pix)-1)])
		out.Pix[x] = uint8(min(max(3*int(shade)-around, 0), 255))
	}
	return out
}

// cutOut returns an area level, with its ink dark and its shades stretched from black to white.
func (m *bitmap) cutOut(area geom.Quad, size image.Point) *image.Gray {
	out := image.NewGray(image.Rectangle{Max: size})
	for y := range size.Y {
		for x := range size.X {
			at := area.At((float64(x)+0.5)/float64(size.X), (float64(y)+0.5)/float64(size.Y))
			out.Pix[y*out.Stride+x] = uint8(math.Round(m.shadeAt(at)))
		}
	}
	if len(out.Pix) == 0 {
		return out
	}
	darkest, lightest := int(slices.Min(out.Pix)), int(slices.Max(out.Pix))
	for i, shade := range out.Pix {
		out.Pix[i] = uint8(255 * (int(shade) - darkest) / max(lightest-darkest, 1))
	}
	return out
}

// meanRow averages a picture's rows, which takes out specks and gaps in the print.
func meanRow(gray *image.Gray) *image.Gray {
	row := image.NewGray(image.Rect(0, 0, gray.Rect.Dx(), 1))
	for x := range row.Pix {
		sum := 0
		for y := range gray.Rect.Dy() {
			sum += int(gray.Pix[y*gray.Stride+x])
		}
		row.Pix[x] = uint8(sum / gray.Rect.Dy())
	}
	return row
}

// onPaper gives a code its quiet zone. A single row gets one only at its ends.
func onPaper(code *image.Gray, margin int) *image.Gray {
	offset := image.Pt(margin, margin)
	if code.Rect.Dy() == 1 {
		offset.Y = 0
	}
	paper := image.NewGray(image.Rectangle{Max: code.Rect.Size().Add(offset.Mul(2))})
	for i := range paper.Pix {
		paper.Pix[i] = 255
	}
	draw.Draw(paper, code.Rect.Add(offset), code, image.Point{}, draw.Src)
	return paper
}

// decode tries the readers with one threshold for the whole code and, if its light may be uneven, with local ones.
func decode(gray *image.Gray, readers []gozxing.Reader, mayBeUneven bool) Code {
	width, height := gray.Rect.Dx(), gray.Rect.Dy()
	source, err := gozxing.NewPlanarYUVLuminanceSource(gray.Pix, width, height, 0, 0, width, height, false)
	if err != nil {
		return Code{}
	}
	binarizers := []gozxing.Binarizer{gozxing.NewGlobalHistgramBinarizer(source)}
	if mayBeUneven {
		binarizers = append(binarizers, gozxing.NewHybridBinarizer(source))
	}
	for _, binarizer := range binarizers {
		picture, err := gozxing.NewBinaryBitmap(binarizer)
		if err != nil {
			continue
		}
		for _, reader := range readers {
			if code := decodeWith(reader, picture); code.Text != "" {
				return code
			}
		}
	}
	return Code{}
}

func decodeWith(reader gozxing.Reader, picture *gozxing.BinaryBitmap) Code {
	defer func() { _ = recover() }() // a code on which the library panics is one that it cannot read
	result, err := reader.Decode(picture, nil)
	if err != nil {
		return Code{}
	}
	products := []gozxing.BarcodeFormat{
		gozxing.BarcodeFormat_EAN_13, gozxing.BarcodeFormat_EAN_8,
		gozxing.BarcodeFormat_UPC_A, gozxing.BarcodeFormat_UPC_E,
	}
	return Code{Text: result.GetText(), IsProduct: slices.Contains(products, result.GetBarcodeFormat())}
}
