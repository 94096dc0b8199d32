package dct

// A scanPart is one component's share of a scan.
type scanPart struct {
	*component
	dc, ac     *decodeTable
	prediction int
}

type scanner struct {
	bitReader
	parts       []scanPart
	progressive bool
	first, last int  // the band of coefficients
	refining    bool // adds one bit to coefficients that an earlier scan began
	shift       int
	emptyBlocks int // blocks left in an end-of-band run
}

func (r *reader) scan(header []byte) error {
	s, ok := r.newScanner(header)
	if r.scans++; !ok || r.scans > maxScans {
		return ErrDamaged
	}
	f := &r.frame
	across, down := f.mcus()
	if c := s.parts[0]; len(s.parts) == 1 {
		across, down = ceilDiv(f.Width*c.h, 8*f.maxH), ceilDiv(f.Height*c.v, 8*f.maxV)
	}
	interval := r.interval
	if interval == 0 {
		interval = across * down
	}
	for n := 0; n*interval < across*down; n++ {
		if n > 0 {
			lost, ok := s.restart(n - 1)
			if !ok {
				break
			}
			n += lost
		}
		for i := n * interval; i < min((n+1)*interval, across*down) && s.count >= 0; i++ {
			s.mcu(i%across, i/across)
		}
	}
	r.data = s.data
	return nil
}

func (r *reader) newScanner(header []byte) (*scanner, bool) {
	if len(header) < 6 || header[0] == 0 || len(header) < 4+2*int(header[0]) {
		return nil, false
	}
	s := &scanner{bitReader: bitReader{data: r.data}, progressive: r.progressive, last: 63}
	if band := header[1+2*int(header[0]):]; r.progressive {
		s.first, s.last = int(band[0]), min(int(band[1]), 63)
		s.refining, s.shift = band[2]>>4 != 0, int(band[2]&15)
	}
	// A scan lists components in the frame's order, which settles repeated identifiers.
	rest := r.frame.components
	for i := range int(header[0]) {
		id, tables := header[1+2*i], header[2+2*i]
		for len(rest) > 0 && rest[0].id != id {
			rest = rest[1:]
		}
		if len(rest) == 0 {
			return nil, false
		}
		part := scanPart{component: &rest[0], dc: r.huffman[0][tables>>4&3], ac: r.huffman[1][tables&3]}
		if part.quant == [64]uint16{} {
			part.quant = r.quant[part.table]
		}
		if part.dc == nil && s.first == 0 && !s.refining || part.ac == nil && s.last > 0 || part.quant[0] == 0 {
			return nil, false
		}
		s.parts, rest = append(s.parts, part), rest[1:]
	}
	return s, true
}

// restart moves past the marker that ends interval n, and tells from the marker's
// number how many intervals were lost to damage.
func (s *scanner) restart(n int) (lost int, ok bool) {
	data := nextMarker(s.data)
	if data == nil || data[1] < markerRestart0 || data[1] > markerRestart7 {
		return 0, false
	}
	s.bitReader, s.emptyBlocks = bitReader{data: data[2:]}, 0
	for i := range s.parts {
		s.parts[i].prediction = 0
	}
	if lost = (int(data[1]) - n) & 7; lost > 2 {
		lost = 0 // more likely a wrong number
	}
	return lost, true
}

func (s *scanner) mcu(x, y int) {
	if p := &s.parts[0]; len(s.parts) == 1 {
		s.block(p, &p.blocks[y*p.stride+x])
		return
	}
	for i := range s.parts {
		p := &s.parts[i]
		for row := y * p.v; row < (y+1)*p.v; row++ {
			for column := x * p.h; column < (x+1)*p.h; column++ {
				s.block(p, &p.blocks[row*p.stride+column])
			}
		}
	}
}

func (s *scanner) block(p *scanPart, b *block) {
	switch {
	case s.first > 0:
	case !s.refining:
		p.prediction += s.signed(s.symbol(p.dc) & 15)
		b[0] = int16(p.prediction << s.shift)
	case s.bit():
		b[0] |= 1 << s.shift
	}
	switch {
	case s.last == 0:
	case s.refining:
		s.refineBand(p.ac, b)
	case s.emptyBlocks > 0:
		s.emptyBlocks--
	default:
		s.readBand(p.ac, b)
	}
}

// readBand follows T.81 F.2.2.2 and G.1.2.2.
func (s *scanner) readBand(table *decodeTable, b *block) {
	for k := max(s.first, 1); k <= s.last; k++ {
		symbol := s.symbol(table)
		zeros, size := symbol>>4, symbol&15
		if size == 0 && zeros < 15 {
			if s.progressive {
				s.emptyBlocks = 1<<zeros + s.take(zeros) - 1
			}
			return
		}
		k += zeros
		if size > 0 {
			b[zigzag[min(k, 63)]&63] = int16(s.signed(size) << (s.shift & 15))
		}
	}
}

// refineBand follows T.81 G.1.2.3.
func (s *scanner) refineBand(table *decodeTable, b *block) {
	k := max(s.first, 1)
	for ; s.emptyBlocks == 0 && k <= s.last; k++ {
		symbol := s.symbol(table)
		zeros, value := symbol>>4, 0
		if symbol&15 != 0 {
			value = s.signed(1) << s.shift
		} else if zeros < 15 {
			s.emptyBlocks = 1<<zeros + s.take(zeros)
			break
		}
		if k = s.refineUntil(b, k, zeros); k <= s.last {
			b[zigzag[k]] = int16(value)
		}
	}
	if s.emptyBlocks > 0 {
		s.refineUntil(b, k, len(b))
		s.emptyBlocks--
	}
}

// refineUntil adds a bit to each non-zero coefficient from k on. It passes the
// given number of zero coefficients and returns the place of the next.
func (s *scanner) refineUntil(b *block, k, zeros int) int {
	for ; k <= s.last; k++ {
		switch c := &b[zigzag[k]]; {
		case *c == 0:
			if zeros--; zeros < 0 {
				return k
			}
		case !s.bit():
		case *c > 0:
			*c += 1 << s.shift
		default:
			*c -= 1 << s.shift
		}
	}
	return k
}
