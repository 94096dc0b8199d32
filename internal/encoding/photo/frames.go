package photo

import "bytes"

const gifSignature = "GIF8"

// HasFrames reports whether a GIF, PNG or TIFF file has more frames or pages than its first.
func HasFrames(data []byte) bool {
	switch {
	case bytes.HasPrefix(data, []byte(gifSignature)):
		frames, _ := walkGIF(data)
		return frames > 1
	case bytes.HasPrefix(data, []byte(pngSignature)):
		head, _, _ := bytes.Cut(data, []byte("IDAT"))
		return bytes.Contains(head, []byte("\x00\x00\x00\x08acTL")) // the chunk that makes it an animation
	}
	t, first := openTIFF(data)
	_, next := t.directory(first)
	second, _ := t.directory(next)
	return len(second) > 0
}

// walkGIF counts the frames of a GIF file, and returns its comments.
func walkGIF(data []byte) (frames int, comments [][]byte) {
	const (
		fileHead, screenFlags, frameHead = 13, 10, 10 // in bytes
		extension, frame, commentLabel   = 0x21, 0x2C, 0xFE
	)
	if len(data) < fileHead {
		return 0, nil
	}
	for at := fileHead + paletteSize(data[screenFlags]); at+1 < len(data); {
		isComment := data[at] == extension && data[at+1] == commentLabel
		switch {
		case data[at] == extension:
			at += 2
		case data[at] == frame && at+frameHead < len(data):
			frames++
			at += frameHead + paletteSize(data[at+frameHead-1]) + 1
		default:
			return frames, comments
		}
		var text []byte
		for at < len(data) && data[at] > 0 { // each piece begins with its length
			end := min(at+1+int(data[at]), len(data))
			if isComment {
				text = append(text, data[at+1:end]...)
			}
			at = end
		}
		at++
		if isComment {
			comments = append(comments, text)
		}
	}
	return frames, comments
}

// paletteSize returns the bytes in the colour table that a GIF's flags announce.
func paletteSize(flags byte) int {
	const hasTable, sizeBits = 0x80, 0x07
	if flags&hasTable == 0 {
		return 0
	}
	return 3 << (flags&sizeBits + 1)
}

func (n *Notes) readGIF(data []byte) {
	_, comments := walkGIF(data)
	for _, comment := range comments {
		n.add(comment, false)
	}
}
