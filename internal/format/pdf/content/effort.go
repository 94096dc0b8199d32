package content

// Effort measures the work that a page took: the bytes interpreted, with each
// glyph and paint counted as the bytes that take about as long.
func (s *Scene) Effort() int {
	if s.Exceeded {
		return MaxPageBytes
	}
	const perGlyph, perPaint = 64, 128
	effort := perGlyph*len(s.Glyphs) + perPaint*len(s.Paints)
	for i := range s.Streams {
		effort += len(s.Streams[i].Data) + streamCost
	}
	return effort
}
