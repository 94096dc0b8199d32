package photo

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"
)

func segment(marker byte, body string) string {
	return string(binary.BigEndian.AppendUint16([]byte{0xFF, marker}, uint16(len(body)+2))) + body
}

func chunk(kind, body string) string {
	return string(binary.BigEndian.AppendUint32(nil, uint32(len(body)))) + kind + body + "crc."
}

// exif has a description, an orientation, a Windows author and a latitude.
const exif = "II*\x00\x08\x00\x00\x00" + "\x04\x00" +
	"\x0e\x01\x02\x00\x06\x00\x00\x00\x3e\x00\x00\x00" +
	"\x12\x01\x03\x00\x01\x00\x00\x00\x06\x00\x00\x00" +
	"\x9d\x9c\x01\x00\x06\x00\x00\x00\x44\x00\x00\x00" +
	"\x25\x88\x04\x00\x01\x00\x00\x00\x4a\x00\x00\x00" + "\x00\x00\x00\x00" +
	"Garden" + "I\x00v\x00o\x00" +
	"\x01\x00" + "\x02\x00\x05\x00\x03\x00\x00\x00\x00\x00\x00\x00"

const xmp = `<x:xmpmeta x:xmptk="Core 5.6.0.1"><rdf:Description xmpMM:DocumentID="536904399" photoshop:Headline="Deal">` +
	`<dc:creator><rdf:Seq><rdf:li>Ana</rdf:li></rdf:Seq></dc:creator></rdf:Description></x:xmpmeta>`

const scan = "\xff\xda\x00\x02pixels"

func jpegFile() []byte {
	return []byte(jpegSignature + segment(0xE1, exifHeader+exif) + segment(0xE1, "http://ns.adobe.com/xap/1.0/\x00"+xmp) +
		segment(0xED, "Photoshop 3.0\x008BIM\x04\x04\x00\x00\x00\x00\x00\x0c\x1c\x02\x78\x00\x07Caption") + segment(0xFE, "Remark") + scan)
}

func pngFile() []byte {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_, _ = w.Write([]byte("Packed"))
	_ = w.Close()
	return []byte(pngSignature + chunk("tEXt", "Software\x00Paint 5.6.0.1") + chunk("zTXt", "Comment\x00\x00"+packed.String()) +
		chunk("iTXt", "XML:com.adobe.xmp\x00\x00\x00\x00\x00"+xmp) + chunk("IDAT", "pixels") + chunk("IEND", ""))
}

func TestRead(t *testing.T) {
	for want, file := range map[string][]byte{
		"{[Garden Deal Caption Remark] [Ivo Ana] true}": jpegFile(),
		"{[Packed Deal] [Ana] false}":                   pngFile(),
		"{[Garden] [Ivo] true}":                         []byte(exif),
	} {
		if got := fmt.Sprint(Read(file)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSplitKeepsPixelsAndOrientation(t *testing.T) {
	const turned = exifHeader + "MM\x00*\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	for want, file := range map[string][]byte{
		jpegSignature + segment(0xE1, turned) + scan:               jpegFile(),
		pngSignature + chunk("IDAT", "pixels") + chunk("IEND", ""): pngFile(),
	} {
		picture, _ := Split(file)
		if _, left := Split(picture); string(picture) != want || len(left) > 0 {
			t.Errorf("got %q, want %q", picture, want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add(jpegFile())
	f.Add(pngFile())
	f.Add([]byte(exif))
	f.Fuzz(func(t *testing.T, data []byte) {
		Read(data)
		if picture, _ := Split(data); bytes.HasPrefix(picture, []byte(pngSignature)) {
			if _, left := Split(picture); len(left) > 0 {
				t.Errorf("metadata is left: %q", left)
			}
		}
	})
}

// exifOf returns an Exif block with one ASCII tag.
func exifOf(tag uint16, text string) string {
	block := binary.BigEndian.AppendUint16([]byte(exifHeader+"MM\x00*\x00\x00\x00\x08\x00\x01"), tag)
	block = binary.BigEndian.AppendUint32(append(block, 0, kindASCII), uint32(len(text)))
	return string(block) + "\x00\x00\x00\x1a\x00\x00\x00\x00" + text
}

func TestReadLosesNothingThatAPersonWrote(t *testing.T) {
	const secret, extension = "SSN 078-05-1120", "http://ns.adobe.com/xmp/extension/\x00"
	head := extension + strings.Repeat("A", 40)
	for name, segments := range map[string]string{
		"unknown tag":      segment(0xE1, exifOf(0xBEEF, secret)),
		"left in Exif":     segment(0xE1, exifOf(0x0110, "Model 5")+"\x00\x00"+secret),
		"damaged Exif":     segment(0xE1, exifHeader+secret),
		"unknown segment":  segment(0xE1, "Vendor\x00\x01"+secret),
		"second comment":   segment(0xFE, "Remark") + "\xff" + segment(0xFE, "a\x00"+secret),
		"extended XMP":     segment(0xE1, head+"<dc:title>SSN 078-") + segment(0xE1, head+"05-1120</dc:title>"),
		"damaged XMP":      segment(0xE1, "http://ns.adobe.com/xap/1.0/\x00<a></b><xmp:Label>"+secret),
		"IPTC instruction": segment(0xED, "Photoshop 3.0\x008BIM\x04\x04\x00\x00\x00\x00\x00\x14\x1c\x02\x28\x00\x0f"+secret),
		"other resource":   segment(0xED, "Photoshop 3.0\x008BIM\x04\x0b\x00\x00\x00\x00\x00\x0f"+secret),
		"percent-encoded":  segment(0xFE, "SSN%20078-05-1120"),
	} {
		if got := Read([]byte(jpegSignature + segments + scan)); !strings.Contains(fmt.Sprint(got.Texts), secret) {
			t.Errorf("%s: got %q", name, got.Texts)
		}
	}
}

func TestReadLeavesOutSerialNumbers(t *testing.T) {
	file := jpegSignature + segment(0xE1, exifOf(0xA431, "078051120")) + segment(0xE1, exifOf(0xA420, "4111111111111111")) +
		segment(0xE1, "http://ns.adobe.com/xap/1.0/\x00"+`<?xpacket id="W5M0"?><rdf:Description aux:SerialNumber="078051120"/>`)
	if got := Read([]byte(file + scan)); got.Texts != nil {
		t.Errorf("got %q", got.Texts)
	}
}

func TestReadWebP(t *testing.T) {
	file := "RIFF....WEBPVP8 \x01\x00\x00\x00x\x00XMP " + string(binary.LittleEndian.AppendUint32(nil, uint32(len(xmp)))) + xmp
	if got := fmt.Sprint(Read([]byte(file))); got != "{[Deal] [Ana] false}" {
		t.Errorf("got %s", got)
	}
}
