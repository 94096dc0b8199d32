package doc

// A Cell says where some of a part's text stands in a table, or on a page.
// The paragraphs of one cell, and its other readings, are Cells with the same Position.
type Cell struct {
	Span
	Position
}

// A Position is a box whose coordinates grow rightward and downward. In a grid they count rows and
// columns, and a merged cell is more than 1 high or wide. Row 0 is the paragraph before the table.
// On a page they are points.
//
// The cells of one row have the same Top. A part lists a table's cells by Top, and then by Left.
type Position struct {
	// Table tells apart the tables of a document, which may lie in several parts. It is from 1.
	// On a page, it is the page's number.
	Table                    int32
	Top, Bottom, Left, Right float32
}

// FieldTable is the Table of the form fields of a page whose values the page's own text has too.
func FieldTable(page int) int32 { return -int32(page) }
