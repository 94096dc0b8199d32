package xmlscan

import "strings"

// Office Open XML spells each of its namespaces in two ways, under these roots.
// The scanner reports both as the transitional one, so that readers need only know that.
const (
	TransitionalRoot = "http://schemas.openxmlformats.org/"
	StrictRoot       = "http://purl.oclc.org/ooxml/"
)

const xmlNamespace = "http://www.w3.org/XML/1998/namespace"

// transitional returns the transitional twin of a strict namespace, and any other unchanged.
func transitional(uri string) string {
	rest, strict := strings.CutPrefix(uri, StrictRoot)
	if !strict {
		return uri
	}
	area, name, _ := strings.Cut(rest, "/")
	return TransitionalRoot + area + "/2006/" + TransitionalName(name)
}

// TransitionalName returns the transitional spelling of a namespace's last segment.
func TransitionalName(name string) string {
	switch name {
	case "extendedProperties":
		return "extended-properties"
	case "customProperties":
		return "custom-properties"
	}
	return name
}
