// Package barcodetest draws barcodes for tests, with another library than the one that reads them.
package barcodetest

import (
	"image"
	"image/color"
	"testing"

	"github.com/boombuler/barcode/aztec"
	"github.com/boombuler/barcode/code128"
	"github.com/boombuler/barcode/code39"
	"github.com/boombuler/barcode/datamatrix"
	"github.com/boombuler/barcode/ean"
	"github.com/boombuler/barcode/pdf417"
	"github.com/boombuler/barcode/qr"
	"github.com/boombuler/barcode/twooffive"
)

// A Symbology is a sort of barcode.
type Symbology string

// The symbologies.
const (
	QR         Symbology = "QR"
	DataMatrix Symbology = "Data Matrix"
	Aztec      Symbology = "Aztec"
	PDF417     Symbology = "PDF417"
	Code128    Symbology = "Code 128"
	Code39     Symbology = "Code 39"
	ITF        Symbology = "ITF"
	EAN        Symbology = "EAN"
)

// Draw returns a code without a quiet zone, with so many pixels to a module.
func Draw(t testing.TB, symbology Symbology, text string, module int) *image.Gray {
	t.Helper()
	code, err := encode(symbology, text)
	if err != nil {
		t.Fatal(err)
	}
	const barLength = 30 // modules
	size, down := code.Bounds().Size(), module
	if size.Y == 1 {
		down *= barLength
	}
	gray := image.NewGray(image.Rect(0, 0, size.X*module, size.Y*down))
	for i := range gray.Pix {
		gray.Pix[i] = color.GrayModel.Convert(code.At(i%gray.Stride/module, i/gray.Stride/down)).(color.Gray).Y
	}
	return gray
}

func encode(symbology Symbology, text string) (image.Image, error) {
	switch symbology {
	case DataMatrix:
		return datamatrix.Encode(text)
	case Aztec:
		return aztec.Encode([]byte(text), aztec.DEFAULT_EC_PERCENT, aztec.DEFAULT_LAYERS)
	case PDF417:
		return pdf417.Encode(text, 3)
	case Code128:
		return code128.Encode(text)
	case Code39:
		return code39.Encode(text, false, false)
	case ITF:
		return twooffive.Encode(text, true)
	case EAN:
		return ean.Encode(text)
	}
	return qr.Encode(text, qr.M, qr.Auto)
}
