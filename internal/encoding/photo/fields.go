package photo

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/lacuna-mcp/lacuna/internal/encoding/markup"
	"github.com/lacuna-mcp/lacuna/internal/encoding/percent"
	"github.com/lacuna-mcp/lacuna/internal/encoding/plaintext"
)

func (n *Notes) readXMP(packet []byte) {
	for f := range markup.All(string(packet)) {
		n.Located = n.Located || f.Name == "exif:GPSLatitude"
		switch {
		case f.Author:
			n.add([]byte(f.Text), true)
		case isProgramProperty(f), isGenerated(f.Text):
		case f.Label != "":
			n.add([]byte(f.Label+": "+f.Text), false)
		default:
			n.add([]byte(f.Text), false)
		}
	}
}

// isProgramProperty reports whether an XMP property is one of a camera's or program's own settings and ids.
func isProgramProperty(f markup.Field) bool {
	prefix, local, _ := strings.Cut(f.Name, ":")
	switch local {
	case "UserComment", "ImageDescription", "Label", "Nickname", "filePath":
		return false
	case "DocumentAncestors", "LegacyIPTCDigest":
		return true
	}
	switch prefix {
	case "x", "rdf", "xmp", "xap", "xmpMM", "xapMM", "stEvt", "stRef", "xmpG", "xmpGImg", "xmpTPg", "xmpNote",
		"crs", "aux", "exif", "exifEX", "tiff":
		return true
	}
	return f.Name == "?" && strings.HasPrefix(f.Text, "xpacket")
}

// readPhotoshop reads the IPTC record among Photoshop's resources, and searches the others.
func (n *Notes) readPhotoshop(resources []byte) {
	const longestHead = 8 // the resource's empty name and its size
	before, rest, _ := bytes.Cut(resources, []byte("8BIM\x04\x04"))
	start := max(bytes.IndexByte(rest[:min(len(rest), longestHead)], iptcMarker), 0)
	n.addStrings(before)
	n.addStrings(n.readIPTC(rest[start:]))
}

const iptcMarker = 0x1C

// readIPTC reads the application record of the IPTC's Information Interchange Model, and returns what follows it.
func (n *Notes) readIPTC(data []byte) (rest []byte) {
	const (
		headSize, application                = 5, 2
		instructions, firstDate, lastProgram = 40, 30, 70 // the sets between are dates and programs
		byLine, credit, copyright, contact   = 80, 110, 116, 118
		firstBinary                          = 200
	)
	for len(data) >= headSize && data[0] == iptcMarker {
		record, set := data[1], data[2]
		end := min(headSize+int(binary.BigEndian.Uint16(data[3:])), len(data))
		isAutomatic := set == 0 || set >= firstBinary || set >= firstDate && set <= lastProgram
		if record == application && (!isAutomatic || set == instructions) {
			n.add(data[headSize:end], set == byLine || set == credit || set == copyright || set == contact)
		}
		data = data[end:]
	}
	return data
}

// readUnknown reads a comment, or other data without a known structure.
func (n *Notes) readUnknown(data []byte) {
	text, err := plaintext.Decode(bytes.TrimRight(data, "\x00"))
	switch {
	case err != nil:
		n.addStrings(data)
	case strings.HasPrefix(text, "<"):
		n.readXMP([]byte(text))
	default:
		n.add([]byte(text), false)
	}
}

// addStrings adds the stretches of text in binary data, up to any thumbnail.
func (n *Notes) addStrings(data []byte) {
	data, _, _ = bytes.Cut(data, []byte(jpegSignature+"\xff"))
	for stretch := range bytes.SplitSeq(data, []byte{0, 0}) { // a single zero may be half of a UTF-16 unit
		for text := range strings.Lines(plaintext.Printable(stretch)) {
			n.add([]byte(text), false)
		}
	}
}

func (n *Notes) add(raw []byte, isAuthor bool) {
	text := strings.TrimSpace(strings.ReplaceAll(decodeText(raw), "\x00", " "))
	switch {
	case text == "":
	case isAuthor:
		n.Authors = append(n.Authors, text)
	case !isGenerated(text):
		n.Texts = append(n.Texts, text)
	}
}

// decodeText reads UTF-8 or Windows-1252, and undoes the percent-encoding of addresses and paths.
func decodeText(raw []byte) string {
	if !utf8.Valid(raw) {
		raw, _ = charmap.Windows1252.NewDecoder().Bytes(raw) // every byte has a meaning
	}
	if plain := percent.Decode(string(raw)); utf8.ValidString(plain) {
		return plain
	}
	return string(raw)
}

// isGenerated reports whether text is a GUID or a long run of Base64, which look like identifiers only by chance.
func isGenerated(text string) bool {
	const (
		guidLength, shortestBase64 = 36, 256
		hexDigits                  = "0123456789abcdefABCDEF"
		base64Digits               = hexDigits + "ghijklmnopqrstuvwxyzGHIJKLMNOPQRSTUVWXYZ+/=\r\n"
	)
	guid := strings.Trim(text, "{}")
	if len(guid) == guidLength && strings.Count(guid, "-") == 4 && guid[8] == '-' {
		return strings.Trim(guid, hexDigits+"-") == ""
	}
	return len(text) >= shortestBase64 && (strings.HasPrefix(text, "data:") || strings.Trim(text, base64Digits) == "")
}
