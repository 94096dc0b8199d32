package office

import (
	"bytes"
	"image"

	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
)

// pictureFill returns the colour of the picture in a pic element if it has just one, as a pasted bar
// does. Otherwise it is mixed if the picture is surely opaque, and translucent if not.
func (p *Part) pictureFill(pic *xmlscan.Node) colour {
	blip := pic.Child("blipFill", "blip")
	picture := p.target(blip.Attr("embed"))
	seeThrough := blip.Child("alphaModFix").Attr("amt") != "" || blip.Child("clrChange") != nil
	if picture == nil || seeThrough || picture.isBlanked() {
		return translucent
	}
	if picture.fill == unset {
		picture.fill = picture.readFill()
	}
	return picture.fill
}

func (p *Part) readFill() colour {
	const largestPlain, mostPixels = 32 << 10, 4 << 20 // a picture of one colour compresses to little
	var picture image.Image
	if p.Size() <= largestPlain {
		data, _ := p.Data() // reading its words reports any damage
		size, _, err := image.DecodeConfig(bytes.NewReader(data))
		if err == nil && size.Width*size.Height <= mostPixels {
			picture, _, _ = image.Decode(bytes.NewReader(data))
		}
	}
	if solid, ok := picture.(interface{ Opaque() bool }); ok && solid.Opaque() {
		return colourOf(picture)
	}
	if p.ContentType == "image/jpeg" {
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

// BlankPicture is a PNG of one grey pixel. A redaction leaves it in place of a picture that it removes.
const BlankPicture = "\x89PNG\r\n\x1a\n" +
	"\x00\x00\x00\rIHDR\x00\x00\x00\x01\x00\x00\x00\x01\b\x00\x00\x00\x00:~\x9bU" +
	"\x00\x00\x00\x0eIDATx\x9cb\xba\t\b\x00\x00\xff\xff\x00\xdf\x00\xdc\xc1YIt" +
	"\x00\x00\x00\x00IEND\xaeB`\x82"

func (p *Part) isBlanked() bool {
	if p.Size() != int64(len(BlankPicture)) {
		return false
	}
	data, _ := p.Data() // an unreadable picture is not that one
	return string(data) == BlankPicture
}
