package pixmapedit

import (
	"image"
	"slices"

	"github.com/lacuna-mcp/lacuna/internal/encoding/pixmap"
)

type webpWriter struct {
	source *pixmap.File
	size   image.Point
	flags  byte
	chunks []pixmap.Chunk
}

func (w *webpWriter) add(frame pixmap.Frame, picture image.Image) error {
	const longestSide, replaces = 1 << 14, 2
	if max(frame.Size.X, frame.Size.Y) > longestSide {
		return pixmap.ErrTooLarge
	}
	w.size = frame.Size
	if !pixmap.IsOpaque(picture) {
		w.flags |= pixmap.WebPAlpha
	}
	chunk := pixmap.Chunk{Kind: "VP8L", Body: encodeLossless(pixmap.ToNRGBA(picture))}
	if w.source.Animated {
		head := append(pixmap.AppendUint24(nil, 0, 0, w.size.X-1, w.size.Y-1, frame.Milliseconds), replaces)
		chunk = pixmap.Chunk{Kind: "ANMF", Body: pixmap.AppendRIFF(head, chunk)}
	}
	w.chunks = append(w.chunks, chunk)
	return nil
}

func (w *webpWriter) finish() ([]byte, error) {
	var first []pixmap.Chunk
	chunks, _ := pixmap.WebPChunks(w.source.Data)
	if i := slices.IndexFunc(chunks, func(c pixmap.Chunk) bool { return c.Kind == "ICCP" }); i >= 0 {
		first, w.flags = append(first, chunks[i]), w.flags|pixmap.WebPProfile
	}
	if w.source.Animated {
		body := []byte{0, 0, 0, 0, byte(w.source.Plays), byte(w.source.Plays >> 8)} // a clear background comes first
		first, w.flags = append(first, pixmap.Chunk{Kind: "ANIM", Body: body}), w.flags|pixmap.WebPAnimation
	}
	if len(first) == 0 { // the simple form, which every decoder reads
		body := pixmap.AppendRIFF([]byte("WEBP"), w.chunks...)
		return pixmap.AppendRIFF(nil, pixmap.Chunk{Kind: "RIFF", Body: body}), nil
	}
	return pixmap.JoinWebP(w.size, w.flags, append(first, w.chunks...)), nil
}
