package pixmap

import (
	"bytes"
	"cmp"
	"image"
	"math/bits"
	"slices"

	"github.com/hhrutter/tiff"

	"github.com/lacuna-mcp/lacuna/internal/encoding/ccitt"
	"github.com/lacuna-mcp/lacuna/internal/encoding/photo"
)

// The tags of TIFF 6.0, and the one for Photoshop's layers.
const (
	TagSubfileType    = 254
	TagWidth          = 256
	TagHeight         = 257
	TagBitsPerSample  = 258
	TagCompression    = 259
	TagPhotometric    = 262
	TagOrientation    = 274
	TagSamples        = 277
	TagRowsPerStrip   = 278
	TagXResolution    = 282
	TagYResolution    = 283
	TagResolutionUnit = 296
	TagPredictor      = 317
	TagExtraSamples   = 338

	tagFillOrder, tagPlanar, tagT4Options = 266, 284, 292
	tagTileWidth, tagTileHeight           = 322, 323
	tagSubDirectories, tagLayers          = 330, 37724
)

// The fax codings among the values of TagCompression.
const (
	compressionRuns = 2
	compressionT4   = 3
	CompressionT6   = 4
)

func (f *File) readTIFF() (end int, err error) {
	pages, isWhole := photo.Directories(f.Data, MaxFrames+1)
	switch {
	case len(pages) > MaxFrames:
		return 0, ErrTooLong
	case !isWhole:
		return 0, ErrFormat
	}
	for _, page := range pages {
		frame := Frame{
			Size:        image.Pt(page.Number(TagWidth), page.Number(TagHeight)),
			Orientation: Orientation(page.Number(TagOrientation)),
			Resolution:  resolutionOf(page),
		}
		frame.decode = func() (image.Image, error) { return decodePage(f.Data, page, frame.Size) }
		isReduced := page.Number(TagSubfileType)&1 != 0
		if isReduced && len(f.Frames) > 0 {
			f.Thumbnails = append(f.Thumbnails, frame)
		} else {
			f.Frames = append(f.Frames, frame)
		}
		f.HasLayers = f.HasLayers || page.Has(tagSubDirectories) || page.Has(tagLayers)
		end = max(end, int(page.End()))
	}
	return end, nil
}

func resolutionOf(page photo.Directory) []uint32 {
	const inch = 2
	across, down := page.Numbers(TagXResolution), page.Numbers(TagYResolution)
	if len(across) != 2 || len(down) != 2 {
		return nil
	}
	return slices.Concat(across, down, []uint32{uint32(cmp.Or(page.Number(TagResolutionUnit), inch))})
}

func decodePage(data []byte, page photo.Directory, size image.Point) (image.Image, error) {
	const separatePlanes = 2
	compression := page.Number(TagCompression)
	switch {
	case page.Number(tagPlanar) == separatePlanes && page.Number(TagSamples) > 1: // the library would jumble them
		return nil, ErrFormat
	case page.Number(tagTileWidth) > MaxPixels/max(page.Number(tagTileHeight), 1):
		return nil, ErrTooLarge
	case compression >= compressionRuns && compression <= CompressionT6 && page.Has(photo.TagStrips):
		return decodeFax(page, size)
	}
	return tiff.DecodeAt(bytes.NewReader(data), int64(page.Offset))
}

// decodeFax reads two-dimensional Group 3 too, and steps over damaged lines, which the library does not.
func decodeFax(page photo.Directory, size image.Point) (image.Image, error) {
	const lowBitFirst, blackIsZero = 2, 1
	params := ccitt.Params{Columns: size.X, BlackIs1: page.Number(TagPhotometric) == blackIsZero}
	switch page.Number(TagCompression) {
	case compressionRuns:
		params.ByteAlign = true
	case compressionT4:
		params.K = page.Number(tagT4Options) & 1
	case CompressionT6:
		params.K = -1
	}
	strips, _ := page.Pieces(photo.TagStrips, photo.TagStripLengths)
	rows, stride := cmp.Or(page.Number(TagRowsPerStrip), size.Y), (size.X+7)/8
	isReversed, gray := page.Number(tagFillOrder) == lowBitFirst, image.NewGray(image.Rectangle{Max: size})
	for top := 0; top < size.Y; top += rows {
		if top/rows >= len(strips) {
			return nil, ErrFormat
		}
		params.Rows = min(rows, size.Y-top)
		strip := strips[top/rows]
		if isReversed {
			const mostBytesPerPixel = 2 // of any coding; strips that claim more may overlap, and take quadratic time
			strip = reversedBits(strip[:min(len(strip), mostBytesPerPixel*(size.X+8)*params.Rows)])
		}
		bitmap, err := ccitt.Decode(strip, params)
		if err != nil {
			return nil, err
		}
		for y := range params.Rows {
			row := gray.Pix[(top+y)*size.X:][:size.X]
			for x := range row {
				row[x] = -(bitmap[y*stride+x/8] >> (7 - x%8) & 1)
			}
		}
	}
	return gray, nil
}

func reversedBits(data []byte) []byte {
	reversed := make([]byte, len(data))
	for i, b := range data {
		reversed[i] = bits.Reverse8(b)
	}
	return reversed
}
