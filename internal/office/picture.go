package office

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/png"
	"sync"

	"github.com/lacuna-mcp/lacuna/internal/encoding/photo"
	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
)

// addNotes adds what a picture says about itself.
func (r *reader) addNotes(notes photo.Notes) {
	from := source{form: asPart}
	if r.annotated {
		from.form = asLost
	}
	for _, text := range notes.Texts {
		if text, _ = unpercent(text); !isEncoded(text) && !isGenerated(text) {
			r.note(pictureNotes, 0, "", run{text: text, source: from})
		}
	}
	for _, name := range notes.Authors {
		r.note(authorship, 0, "", run{text: asValidUTF8([]byte(name)), source: from})
	}
}

// pictureFill returns the colour of the picture in a pic element if it has just one, as a pasted bar
// does. Otherwise it is mixed if the picture is surely opaque, and translucent if not.
func (p *part) pictureFill(pic *xmlscan.Node) colour {
	blip := pic.Child("blipFill", "blip")
	picture := p.target(blip.Attr("embed"))
	if picture == nil || blip.Child("alphaModFix").Attr("amt") != "" || blip.Child("clrChange") != nil || picture.isBlanked() {
		return translucent
	}
	if picture.fill == unset {
		picture.fill = picture.readFill()
	}
	return picture.fill
}

func (p *part) readFill() colour {
	const largestPlain, mostPixels = 32 << 10, 4 << 20 // a picture of one colour compresses to little
	var picture image.Image
	if p.Size() <= largestPlain {
		data, _ := readBinary(p.Part) // reading its words reports any damage
		if size, _, err := image.DecodeConfig(bytes.NewReader(data)); err == nil && size.Width*size.Height <= mostPixels {
			picture, _, _ = image.Decode(bytes.NewReader(data))
		}
	}
	if solid, ok := picture.(interface{ Opaque() bool }); ok && solid.Opaque() {
		return colourOf(picture)
	}
	if p.contentType == "image/jpeg" {
		return mixed
	}
	return translucent
}

// colourOf returns the one colour of a picture, or mixed.
func colourOf(picture image.Image) colour {
	const noise = 8
	pixel := func(x, y int) colour {
		r, g, b, _ := picture.At(x, y).RGBA()
		return known | colour(r>>8<<16|g>>8<<8|b>>8)
	}
	box := picture.Bounds()
	first := pixel(box.Min.X, box.Min.Y)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if pixel(x, y).distance(first) > noise {
				return mixed
			}
		}
	}
	return first
}

// blankPicture returns a PNG of one grey pixel, which shows where a picture was.
var blankPicture = sync.OnceValue(func() []byte {
	var b bytes.Buffer
	grey := &image.Gray{Pix: []byte{0xD9}, Stride: 1, Rect: image.Rect(0, 0, 1, 1)}
	_ = png.Encode(&b, grey) // writing to memory cannot fail
	return b.Bytes()
})

// emptyObject returns a compound file with no streams ([MS-CFB] 2.2 to 2.6):
// a header, one FAT sector and one directory sector.
func emptyObject() []byte {
	const sector, entry, free, endOfChain, fatSector = 512, 128, 0xFFFFFFFF, 0xFFFFFFFE, 0xFFFFFFFD
	file := make([]byte, 3*sector)
	put := func(at int, values ...uint32) {
		for i, v := range values {
			binary.LittleEndian.PutUint32(file[at+4*i:], v)
		}
	}
	copy(file[76:], bytes.Repeat([]byte{0xFF}, 2*sector-76))
	copy(file, "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1")
	copy(file[24:], "\x3e\x00\x03\x00\xfe\xff\x09\x00\x06\x00") // version, byte order and sector sizes
	put(44, 1, 1, 0, 4096, endOfChain, 0, endOfChain, 0, 0)
	put(sector, fatSector, endOfChain)
	for at := 2 * sector; at < len(file); at += entry {
		put(at+68, free, free, free) // no siblings and no child
	}
	copy(file[2*sector:], "R\x00o\x00o\x00t\x00 \x00E\x00n\x00t\x00r\x00y\x00")
	copy(file[2*sector+64:], "\x16\x00\x05\x01") // name length, root storage, black
	put(2*sector+116, endOfChain)
	return file
}
