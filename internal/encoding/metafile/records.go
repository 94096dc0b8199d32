package metafile

import "golang.org/x/text/encoding/unicode"

// The records of [MS-EMF] 2.1.1 that can show words.
const (
	emrPolyBezier        = 2
	emrPolyBezierTo      = 5
	emrPolyPolygon       = 8
	emrComment           = 70
	emrBitBlt            = 76
	emrStretchBlt        = 77
	emrMaskBlt           = 78
	emrPlgBlt            = 79
	emrSetDIBitsToDevice = 80
	emrStretchDIBits     = 81
	emrExtTextOutA       = 83
	emrExtTextOutW       = 84
	emrPolyBezier16      = 85
	emrPolyBezierTo16    = 88
	emrPolyPolygon16     = 91
	emrPolyTextOutA      = 96
	emrPolyTextOutW      = 97
	emrSmallTextOut      = 108
	emrAlphaBlend        = 114
	emrTransparentBlt    = 116
)

// The same, of [MS-WMF] 2.1.1.1.
const (
	metaTextOut       = 0x0521
	metaPolyPolygon   = 0x0538
	metaBitBlt        = 0x0922
	metaDIBBitBlt     = 0x0940
	metaExtTextOut    = 0x0A32
	metaStretchBlt    = 0x0B23
	metaDIBStretchBlt = 0x0B41
	metaSetDIBToDev   = 0x0D33
	metaStretchDIB    = 0x0F43
)

// The options of a text record.
const (
	hasRectangle = 0x02 | 0x04
	glyphIndexes = 0x10
)

func (r *reader) enhanced(file record) {
	for len(file) >= 8 {
		rec := record(file.at(0, file.u32(4)))
		if len(rec) < 8 {
			r.err = errDamaged
			return
		}
		r.enhancedRecord(rec)
		if file = file.from(len(rec)); rec.u32(0) == 14 { // EMR_EOF
			return
		}
	}
}

func (r *reader) enhancedRecord(rec record) {
	bitmapAt := func(fields int) {
		if info := rec.at(rec.u32(fields), rec.u32(fields+4)); len(info) > 0 {
			r.addBitmap(info, rec.at(rec.u32(fields+8), rec.u32(fields+12)))
		}
	}
	switch kind := rec.u32(0); kind {
	case emrExtTextOutA, emrExtTextOutW:
		baseline, count, offset := rec.u32(40), rec.u32(44), rec.u32(48)
		switch {
		case count == 0:
		case rec.u32(52)&glyphIndexes != 0:
			r.err = errUnread
		case kind == emrExtTextOutA:
			r.addText(ansi(rec.at(offset, count)), baseline)
		default:
			text, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Bytes(rec.at(offset, 2*count)) // bad units are replaced
			r.addText(string(text), baseline)
		}
	case emrBitBlt, emrStretchBlt, emrMaskBlt, emrAlphaBlend, emrTransparentBlt:
		bitmapAt(84)
	case emrSetDIBitsToDevice, emrStretchDIBits:
		bitmapAt(48)
	case emrPolyBezier, emrPolyBezierTo, emrPolyBezier16, emrPolyBezierTo16:
		r.points += rec.u32(24)
	case emrPolyPolygon, emrPolyPolygon16:
		r.points += rec.u32(28)
	case emrPolyTextOutA, emrPolyTextOutW, emrSmallTextOut, emrPlgBlt:
		r.err = errUnread
	case emrComment:
		// Unless an EMF+ header says "dual", the picture is in records that are not read.
		const plusHeader, dual = 0x4001, 1
		if string(rec.at(12, 4)) == "EMF+" && rec.u16(16) == plusHeader && rec.u16(18)&dual == 0 {
			r.err = errUnread
		}
	}
}

func (r *reader) windows(file record) {
	const header = 18
	for file = file.from(header); len(file) >= 6 && file.u16(4) != 0; {
		rec := record(file.at(0, 2*file.u32(0)))
		if len(rec) < 6 {
			r.err = errDamaged
			return
		}
		r.windowsRecord(rec)
		file = file.from(len(rec))
	}
}

func (r *reader) windowsRecord(rec record) {
	function := rec.u16(4)
	hasBitmap := len(rec)/2 > function>>8+3 // [MS-WMF] 2.3.1
	switch function {
	case metaTextOut:
		count := rec.u16(6)
		r.addText(ansi(rec.at(8, count)), rec.u16(8+count+count%2))
	case metaExtTextOut:
		offset := 14
		if rec.u16(12)&hasRectangle != 0 {
			offset += 8
		}
		if r.addText(ansi(rec.at(offset, rec.u16(10))), rec.u16(6)); rec.u16(12)&glyphIndexes != 0 {
			r.err = errUnread
		}
	case metaDIBBitBlt, metaDIBStretchBlt:
		if hasBitmap {
			r.addPackedBitmap(rec.from(2*(function>>8) + 4))
		}
	case metaSetDIBToDev:
		r.addPackedBitmap(rec.from(24))
	case metaStretchDIB:
		r.addPackedBitmap(rec.from(28))
	case metaBitBlt, metaStretchBlt:
		if hasBitmap {
			r.err = errUnread
		}
	case metaPolyPolygon:
		r.points += len(rec) / 4
	}
}

// addPackedBitmap takes a bitmap whose pixels follow its palette.
func (r *reader) addPackedBitmap(dib record) {
	colours := dib.u32(32)
	if bits := dib.u16(14); colours == 0 && bits <= 8 {
		colours = 1 << bits
	}
	size := min(dib.u32(0)+4*colours, len(dib))
	r.addBitmap(dib[:size], dib[size:])
}
