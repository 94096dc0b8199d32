package ooxml

import "github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"

// Namespaces, as the scanner reports them for strict and transitional parts alike.
const (
	Word          = xmlscan.TransitionalRoot + "wordprocessingml/2006/main"
	Sheet         = xmlscan.TransitionalRoot + "spreadsheetml/2006/main"
	Presentation  = xmlscan.TransitionalRoot + "presentationml/2006/main"
	Drawing       = xmlscan.TransitionalRoot + "drawingml/2006/main"
	Chart         = xmlscan.TransitionalRoot + "drawingml/2006/chart"
	Math          = xmlscan.TransitionalRoot + "officeDocument/2006/math"
	Relationships = xmlscan.TransitionalRoot + "officeDocument/2006/relationships"
)
