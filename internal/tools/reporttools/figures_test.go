package reporttools_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
	"github.com/lacuna-mcp/lacuna/internal/frontend/mcptools/mcptest"
	"github.com/lacuna-mcp/lacuna/internal/vision/barcode/barcodetest"
)

func TestAPreviewBlanksEveryBarcode(t *testing.T) {
	for _, symbology := range []barcodetest.Symbology{barcodetest.QR, barcodetest.PDF417} {
		code, content := barcodetest.Draw(t, symbology, "nothing in particular", 1), "2 0 0 -2 72 600 cm "
		for i, shade := range code.Pix {
			if shade == 0 {
				content += fmt.Sprintf("%d %d 1 1 re f ", i%code.Stride, i/code.Stride)
			}
		}
		var file pdftest.File
		file.Page(content, "", "")
		r := call(t, &file, mcptest.Args{})
		if left := ink(pictureOf(t, r)); left > 0 || len(r.Data["blanked"].([]any)) != 1 {
			t.Errorf("%s: %d pixels are left: %v", symbology, left, r.Data)
		}
	}
}

func TestAPreviewWarnsOfAMissingFont(t *testing.T) {
	var file pdftest.File
	font := file.Add(`<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<<
		/Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light
		/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>
		/FontDescriptor<</Type/FontDescriptor/FontName/STSong-Light/Flags 6>>>>]>>`)
	file.Page("BT /C 14 Tf 72 700 Td <4F60597D> Tj ET", "/Font<</C "+font+">>", "")
	if r := call(t, &file, mcptest.Args{}); !strings.Contains(fmt.Sprint(r.Data["warnings"]), "font") {
		t.Errorf("got %v", r.Text)
	}
	var plain pdftest.File
	plain.Page(pdftest.Text(72, 700, "Nothing is missing, I find."), "", "")
	if r := call(t, &plain, mcptest.Args{}); r.Data["warnings"] != nil {
		t.Errorf("got %v", r.Data)
	}
}
