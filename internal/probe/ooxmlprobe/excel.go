package ooxmlprobe

import (
	"encoding/binary"
	"fmt"

	"golang.org/x/text/encoding/unicode"

	"github.com/lacuna-mcp/lacuna/internal/encoding/guard"
	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
	"github.com/lacuna-mcp/lacuna/internal/probe/driver"
	"github.com/lacuna-mcp/lacuna/internal/probe/target"
)

func excel() driver.Format {
	return withCommon(driver.Format{
		Driver: "excel",
		Profiles: []driver.Profile{
			{Name: "xlsx", MIME: standardType + "spreadsheetml.sheet"},
			{Name: "xlsm", MIME: microsoftType + "excel.sheet.macroEnabled.12"},
			{Name: "xltx", MIME: standardType + "spreadsheetml.template"},
			{Name: "xltm", MIME: microsoftType + "excel.template.macroEnabled.12"},
			{Name: "xlsb", MIME: microsoftType + "excel.sheet.binary.macroEnabled.12"},
		},
		Summary: []*target.Target{target.ExcelSheetCount, target.ExcelSheetNames, target.ExcelIsTemplate, target.ExcelBinaryWorkbook},
		Paths: []driver.Path{
			driver.NewPath("excel.inventory", (*file).excelInventory, target.ExcelIsTemplate, target.ExcelBinaryWorkbook,
				target.ExcelTableCount, target.ExcelChartPartCount, target.ExcelPivotTablePartCount, target.ExcelImageCount),
			driver.NewPath("excel.workbook", (*file).workbook, target.ExcelSheetCount, target.ExcelSheetNames,
				target.ExcelHiddenSheetCount, target.ExcelDefinedNameCount),
			driver.NewPath("excel.shared_strings", (*file).sharedStrings, target.ExcelSharedStringCount),
		},
	})
}

func (f *file) isBinary() bool { return f.Profile == "xlsb" }

func (f *file) excelInventory(facts *driver.Facts) error {
	facts.Exact(target.ExcelIsTemplate, f.isTemplate(), inventorySource)
	facts.Exact(target.ExcelBinaryWorkbook, f.isBinary(), inventorySource)
	facts.Exact(target.ExcelTableCount, f.countTypes("spreadsheetml.table+xml", "ms-excel.table"), inventorySource)
	facts.Exact(target.ExcelPivotTablePartCount, f.countTypes("spreadsheetml.pivottable+xml", "ms-excel.pivottable"), inventorySource)
	facts.Exact(target.ExcelChartPartCount, f.countCharts(), inventorySource)
	facts.Exact(target.ExcelImageCount, f.countAssets("image"), inventorySource)
	return nil
}

// Record types of a binary workbook ([MS-XLSB] 2.3).
const (
	recordSharedString = 19
	recordName         = 39
	recordSheet        = 156
)

type workbook struct {
	sheets               []string
	hidden, definedNames int
}

func (f *file) workbook(facts *driver.Facts) (err error) {
	book := workbook{sheets: []string{}}
	if f.isBinary() {
		err = eachRecord(f.Main.Part, book.addRecord)
	} else {
		err = f.EachElement(f.Main.Part, book.addElement)
	}
	const source = "workbook part"
	facts.Exact(target.ExcelSheetCount, len(book.sheets), source)
	facts.Exact(target.ExcelSheetNames, book.sheets, source)
	facts.Exact(target.ExcelHiddenSheetCount, book.hidden, source)
	facts.Exact(target.ExcelDefinedNameCount, book.definedNames, source)
	return err
}

func (b *workbook) addSheet(name string, hidden bool) {
	if b.sheets = append(b.sheets, name); hidden {
		b.hidden++
	}
}

func (b *workbook) addElement(s *xmlscan.Scanner) {
	switch {
	case s.Depth() != 3:
	case s.Local == "sheet":
		state := s.Attr("state")
		b.addSheet(s.Attr("name"), state == "hidden" || state == "veryHidden")
	case s.Local == "definedName":
		b.definedNames++
	}
}

// addRecord reads a BrtBundleSh: state, tab number, relationship and name.
func (b *workbook) addRecord(kind uint64, body []byte) {
	if kind == recordName {
		b.definedNames++
	} else if kind == recordSheet && len(body) >= 8 {
		_, rest := wideString(body[8:])
		name, _ := wideString(rest)
		b.addSheet(name, binary.LittleEndian.Uint32(body) != 0)
	}
}

// wideString reads counted UTF-16. A count past the data marks a null string.
func wideString(data []byte) (text string, rest []byte) {
	if len(data) < 4 {
		return "", nil
	}
	size, data := 2*int64(binary.LittleEndian.Uint32(data)), data[4:]
	if size > int64(len(data)) {
		return "", data
	}
	decoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Bytes(data[:size])
	return string(decoded), data[size:]
}

// eachRecord walks a binary part, whose records begin with a type and a size as varints.
func eachRecord(part *ooxml.Part, visit func(kind uint64, body []byte)) error {
	data, err := part.Bytes()
	for err == nil && len(data) > 0 {
		kind, n := binary.Uvarint(data)
		size, m := binary.Uvarint(data[max(n, 0):])
		if n <= 0 || m <= 0 || size > uint64(len(data)-n-m) {
			return fmt.Errorf("%w: a workbook record is cut short", guard.ErrDamaged)
		}
		data = data[n+m:]
		visit(kind, data[:size])
		data = data[size:]
	}
	return err
}

func (f *file) sharedStrings(facts *driver.Facts) error {
	count := 0
	links, err := f.mainLinks()
	switch part := linked(links, "sharedStrings"); {
	case err != nil || part == nil:
	case f.isBinary():
		err = eachRecord(part, func(kind uint64, _ []byte) {
			if kind == recordSharedString {
				count++
			}
		})
	default:
		err = f.EachElement(part, func(s *xmlscan.Scanner) {
			if s.Local == "si" {
				count++
			}
		})
	}
	facts.Exact(target.ExcelSharedStringCount, count, "shared strings part")
	return err
}
