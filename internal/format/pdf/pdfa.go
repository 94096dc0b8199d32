package pdf

import (
	"bytes"
	"slices"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/encoding/markup"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
)

// A Claim is the part and level of PDF/A (ISO 19005) that a file says it conforms to, such as "2" and "B".
// The zero Claim is none.
type Claim struct{ Part, Level string }

// claimLevels has the levels of each part. Part 4 needs none.
var claimLevels = map[string][]string{
	"1": {"A", "B"}, "2": {"A", "B", "U"}, "3": {"A", "B", "U"}, "4": {"", "E", "F"},
}

// ClaimIn returns the claim in a stream of XMP. The standard fixes the prefix of its two properties.
func ClaimIn(metadata cos.Value) Claim {
	data, _ := metadata.Data() // what can be decoded is enough
	if !bytes.Contains(data, []byte("pdfaid")) {
		return Claim{}
	}
	properties := markup.Properties(string(data))
	claim := Claim{properties["pdfaid:part"], strings.ToUpper(properties["pdfaid:conformance"])}
	if !slices.Contains(claimLevels[claim.Part], claim.Level) {
		return Claim{}
	}
	return claim
}

// Packet returns XMP that makes the claim and says nothing else.
func (c Claim) Packet() []byte {
	properties := "<pdfaid:part>" + c.Part + "</pdfaid:part>"
	if c.Part == "4" {
		properties += "<pdfaid:rev>2020</pdfaid:rev>"
	}
	if c.Level != "" {
		properties += "<pdfaid:conformance>" + c.Level + "</pdfaid:conformance>"
	}
	return []byte("<?xpacket begin=\"\uFEFF\" id=\"W5M0MpCehiHzreSzNTczkc9d\"?>\n" +
		`<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">` +
		`<rdf:Description rdf:about="" xmlns:pdfaid="http://www.aiim.org/pdfa/ns/id/">` + properties +
		"</rdf:Description></rdf:RDF></x:xmpmeta>\n<?xpacket end=\"w\"?>")
}

// IsBareClaim reports whether a stream is a claim's Packet, byte for byte, and holds nothing else.
// Like the audit report, it is then no part of the document's text.
func IsBareClaim(metadata cos.Value) bool {
	data := exactData(metadata, isMetadataEntry)
	for part, levels := range claimLevels {
		for _, level := range levels {
			if data != nil && bytes.Equal(data, Claim{part, level}.Packet()) {
				return true
			}
		}
	}
	return false
}

func isMetadataEntry(key string, v cos.Value) bool {
	switch key {
	case "Type":
		return v.Name() == "Metadata"
	case "Subtype":
		return v.Name() == "XML"
	}
	return key == "Length" && v.IsNumber()
}
