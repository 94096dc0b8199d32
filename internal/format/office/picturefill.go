package office

import (
	"bytes"
	"image"
	"image/color"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/encoding/pixmap"
	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
)

// pictureFill returns the colour of the picture in a pic element if it has just one, as a pasted bar
// does. Otherwise it is mixed if the picture is opaque, and translucent if not.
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
	const largestPlain = 32 << 10 // a picture of one colour compresses to little
	data, _ := p.Data()           // reading its words reports any damage
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return translucent
	}
	withoutAlpha := []color.Model{color.GrayModel, color.RGBAModel, color.YCbCrModel, color.CMYKModel}
	if _, isPalette := size.ColorModel.(color.Palette); !isPalette {
		if len(data) > largestPlain && slices.Contains(withoutAlpha, size.ColorModel) {
			return mixed
		}
	}
	file, err := pixmap.Open(data)
	if err != nil {
		return translucent
	}
	picture, err := file.Frames[0].Decode()
	if err != nil || !isMostlyOpaque(picture) {
		return translucent
	}
	return colourOf(picture)
}

// isMostlyOpaque allows for the round corners and the shadow of a screenshot.
func isMostlyOpaque(picture image.Image) bool {
	const side, leastShare, nearlyOpaque = 32, 0.8, 0xF000 // of a grid of samples
	box, opaque := picture.Bounds(), 0
	for i := range side * side {
		_, _, _, alpha := picture.At(box.Min.X+i%side*box.Dx()/side, box.Min.Y+i/side*box.Dy()/side).RGBA()
		if alpha >= nearlyOpaque {
			opaque++
		}
	}
	return float64(opaque) > leastShare*side*side
}

// chartFill returns mixed for a frame with a chart that has an opaque background, and otherwise translucent.
func (p *Part) chartFill(frame *xmlscan.Node) colour {
	reference := frame.Child("graphic", "graphicData", "chart")
	if reference == nil {
		return translucent
	}
	chart := p.target(relationshipID(reference))
	fill := p.colours().fillIn(chart.root().Child("spPr"))
	if fill.isOpaque() || fill == unset && p.pkg.book != nil { // only Excel fills a chart unasked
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
