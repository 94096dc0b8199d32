package pixmap

import (
	"bytes"
	"image"
	"image/jpeg"

	"github.com/lacuna-mcp/lacuna/internal/encoding/photo"
)

func (f *File) readJPEG() (end int, err error) {
	frame, err := jpegFrame(f.Data)
	if err != nil {
		return 0, err
	}
	f.Frames = []Frame{frame}
	segments, end := photo.JPEGSegments(f.Data)
	for _, s := range segments {
		switch {
		case s.IsLabelled("Exif\x00"):
			f.addExif(s.Body)
		case s.IsLabelled("JFXX\x00"), s.IsLabelled("Photoshop 3.0\x00"):
			f.addThumbnail(s.Body[max(bytes.Index(s.Body, []byte("\xff\xd8\xff")), 0):])
		}
	}
	return end, nil
}

func jpegFrame(data []byte) (Frame, error) {
	config, err := jpeg.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return Frame{}, ErrFormat
	}
	decode := func() (image.Image, error) { return jpeg.Decode(bytes.NewReader(data)) }
	return Frame{Size: image.Pt(config.Width, config.Height), decode: decode}, nil
}

// addExif follows the reading of the frames. Viewers obey a file's first orientation.
func (f *File) addExif(block []byte) {
	orientation, thumbnail := photo.Exif(block)
	for i := range f.Frames {
		if f.Frames[i].Orientation == 0 {
			f.Frames[i].Orientation = Orientation(orientation)
		}
	}
	f.addThumbnail(thumbnail)
}

// addThumbnail leaves out one that no viewer could show.
func (f *File) addThumbnail(data []byte) {
	frame, err := jpegFrame(data)
	if err == nil && frame.Size.X > 0 && frame.Size.Y > 0 {
		f.Thumbnails = append(f.Thumbnails, frame)
	}
}
