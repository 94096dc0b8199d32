package pixmapedit

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/png"
	"math"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/encoding/pixmap"
)

type pngWriter struct {
	source *pixmap.File
	chunks []pixmap.Chunk
	// Of an animation: how many frames there are, and how many chunks with a sequence number.
	frames, numbered uint32
}

// withAlpha has the encoder give every frame of an animation the same type.
type withAlpha struct{ *image.NRGBA }

func (withAlpha) Opaque() bool { return false }

func (w *pngWriter) add(frame pixmap.Frame, picture image.Image) error {
	if w.source.Animated {
		picture = withAlpha{pixmap.ToNRGBA(picture)}
	}
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		return err
	}
	chunks, _ := pixmap.PNGChunks(file.Bytes())
	header, pixels, isFirst := chunks[0], chunks[1:len(chunks)-1], w.chunks == nil
	if isFirst {
		w.chunks = append([]pixmap.Chunk{header}, w.appearance(header)...)
	}
	if w.source.Animated && !frame.Poster {
		const milliseconds = 1000
		control := append(slices.Clone(header.Body[:8]), make([]byte, 8)...) // the whole size, at the corner
		control = binary.BigEndian.AppendUint16(control, uint16(min(frame.Milliseconds, math.MaxUint16)))
		control = binary.BigEndian.AppendUint16(control, milliseconds)
		w.addNumbered("fcTL", append(control, 0, 0)) // it stays, and replaces what was there
		w.frames++
	}
	if isFirst {
		w.chunks = append(w.chunks, pixels...)
		return nil
	}
	for _, c := range pixels {
		w.addNumbered("fdAT", c.Body)
	}
	return nil
}

func (w *pngWriter) addNumbered(kind string, body []byte) {
	body = append(binary.BigEndian.AppendUint32(nil, w.numbered), body...)
	w.chunks = append(w.chunks, pixmap.Chunk{Kind: kind, Body: body})
	w.numbered++
}

// appearance returns the source's chunks that give its size and its colours.
func (w *pngWriter) appearance(header pixmap.Chunk) []pixmap.Chunk {
	const typeAt, inColour = 9, 2
	chunks, _ := pixmap.PNGChunks(w.source.Data)
	kinds := []string{"pHYs", "gAMA", "cHRM", "sRGB", "cICP"}
	if profileFits := (chunks[0].Body[typeAt]^header.Body[typeAt])&inColour == 0; profileFits {
		kinds = append(kinds, "iCCP")
	}
	return slices.DeleteFunc(chunks, func(c pixmap.Chunk) bool { return !slices.Contains(kinds, c.Kind) })
}

func (w *pngWriter) finish() ([]byte, error) {
	if w.source.Animated {
		body := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, w.frames), uint32(w.source.Plays))
		w.chunks = slices.Insert(w.chunks, 1, pixmap.Chunk{Kind: "acTL", Body: body})
	}
	return pixmap.JoinPNG(w.chunks), nil
}
