package markup

import "strings"

// usualPrefixes lets a name such as "dc:creator" stand for a property, whatever prefix a packet chose.
var usualPrefixes = map[string]string{
	"http://www.w3.org/1999/02/22-rdf-syntax-ns#": "rdf",
	"adobe:ns:meta/":                   "x",
	"http://purl.org/dc/elements/1.1/": "dc",
	"http://ns.adobe.com/xap/1.0/":     "xmp",
	"http://ns.adobe.com/pdf/1.3/":     "pdf",
}

// isRDF reports whether an element only wraps XMP's properties, or lists the values of one.
func isRDF(name string) bool {
	return strings.HasPrefix(name, "rdf:") || name == "x:xmpmeta" || name == "x:xapmeta"
}

// namesAuthor is the one list of the elements and attributes that hold an author's name or details.
func namesAuthor(name string) bool {
	switch name {
	case "dc:creator", "dc:contributor", "dc:rights", "dc:publisher", "pdf:Author", "xap:Author", "xmp:Author",
		"photoshop:Credit", "tiff:Artist", "tiff:Copyright", "aux:OwnerName", "exifEX:CameraOwnerName",
		"cp:lastModifiedBy", "w:author", "Iptc4xmpCore:CreatorContactInfo":
		return true
	}
	return strings.HasPrefix(name, "pdfx:_Author") || strings.HasPrefix(name, "Iptc4xmpCore:Ci")
}

// Properties returns the top-level properties of an XMP packet by Name. They may be attributes or
// elements (ISO 16684-1, 7.9.2.2). A list's items are joined, and of translations the default is taken.
func Properties(packet string) map[string]string {
	items := map[string][]string{}
	for f := range All(packet) {
		switch {
		case f.depth != 1:
		case f.language == "x-default":
			items[f.Name] = []string{f.Text}
		case f.language == "" || items[f.Name] == nil:
			items[f.Name] = append(items[f.Name], f.Text)
		}
	}
	values := map[string]string{}
	for name, list := range items {
		values[name] = strings.Join(list, "; ")
	}
	return values
}
