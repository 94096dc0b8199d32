package program

// ReadIndex returns the items of the CFF INDEX at an offset, and the offset that follows it.
func ReadIndex(data []byte, at int) (items [][]byte, end int, err error) {
	if at < 0 || at+2 > len(data) {
		return nil, 0, ErrDamaged
	}
	count, size := U16(data, at), uintAt(data, at+2, 1)
	if count == 0 {
		return nil, at + 2, nil
	}
	base := at + 2 + (count+1)*size
	if size < 1 || size > 4 || base >= len(data) {
		return nil, 0, ErrDamaged
	}
	items = make([][]byte, count)
	end = base + uintAt(data, at+3, size)
	for i := range items {
		start := end
		end = base + uintAt(data, at+3+(i+1)*size, size)
		if end < start || end > len(data) {
			return nil, 0, ErrDamaged
		}
		items[i] = data[start:end:end]
	}
	return items, end, nil
}

// Dict is a CFF DICT.
type Dict []DictEntry

// DictEntry is an operator with its operands.
type DictEntry struct {
	Op       int
	Operands []int  // real numbers read as 0
	Raw      []byte // the operands and the operator as written
}

// Int returns an operator's operand, or 0.
func (d Dict) Int(op, operand int) int {
	for _, entry := range d {
		if entry.Op == op && operand < len(entry.Operands) {
			return entry.Operands[operand]
		}
	}
	return 0
}

// ReadDict splits a CFF DICT into its entries.
func ReadDict(b []byte) Dict {
	var dict Dict
	var operands []int
	for start, at := 0, 0; at < len(b); {
		if n, size := dictNumber(b[at:]); size > 0 {
			operands, at = append(operands, n), at+size
			continue
		}
		op := int(b[at])
		if at++; op == 12 && at < len(b) {
			op, at = 1200+int(b[at]), at+1
		}
		dict = append(dict, DictEntry{op, operands, b[start:at]})
		operands, start = nil, at
	}
	return dict
}

func dictNumber(b []byte) (n, size int) {
	switch b[0] {
	case 29:
		return int(int32(U32(b, 1))), 5
	case 30:
		for size = 1; size < len(b) && b[size]&15 != 15; {
			size++
		}
		return 0, size + 1
	case 255:
		return 0, 0
	}
	return CharStringNumber(b)
}

// CharStringNumber reads the number that starts a Type 2 charstring, less any fraction. Its size is
// 0 if b starts with an operator or ends within the number.
func CharStringNumber(b []byte) (n, size int) {
	switch first := uintAt(b, 0, 1); {
	case first == 28:
		n, size = int(int16(U16(b, 1))), 3
	case first < 32:
	case first <= 246:
		n, size = first-139, 1
	case first <= 250:
		n, size = (first-247)*256+uintAt(b, 1, 1)+108, 2
	case first <= 254:
		n, size = -(first-251)*256-uintAt(b, 1, 1)-108, 2
	default:
		n, size = int(int16(U16(b, 1))), 5
	}
	if size > len(b) {
		return 0, 0
	}
	return n, size
}
