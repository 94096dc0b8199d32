package ccitt

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"testing"

	reference "golang.org/x/image/ccitt"
)

// randomBitmap has rows that resemble the row above, so that every mode is used.
func randomBitmap(rng *rand.Rand, columns, rows int) []byte {
	stride := (columns + 7) / 8
	bitmap := make([]byte, stride*rows)
	for y := range rows {
		row := bitmap[y*stride:][:stride]
		if y > 0 && rng.IntN(5) > 0 {
			copy(row, bitmap[(y-1)*stride:])
		}
		for range rng.IntN(6) {
			from := rng.IntN(columns)
			flip := make([]byte, stride)
			line{from, min(from+1+rng.IntN(1<<rng.IntN(13)), columns)}.draw(flip, columns)
			for i := range row {
				row[i] ^= flip[i]
			}
		}
	}
	return bitmap
}

func TestEncodeIsReadByUsAndByAnotherDecoder(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		columns, rows := 8*(1+rng.IntN(700)), 1+rng.IntN(30)
		want := randomBitmap(rng, columns, rows)
		data := Encode(want, columns, rows)
		ours, err := Decode(data, Params{K: -1, Columns: columns, Rows: rows})
		theirs, theirErr := io.ReadAll(reference.NewReader(bytes.NewReader(data), reference.MSB, reference.Group4, columns, rows, nil))
		if err != nil || theirErr != nil || !bytes.Equal(ours, want) || !bytes.Equal(theirs, want) {
			t.Fatalf("%d by %d changed: %v, %v", columns, rows, err, theirErr)
		}
	}
}

func encodeT4(bitmap []byte, p Params) []byte {
	e := encoder{codebooks: loadCodebooks(), width: p.Columns}
	var above line
	for y := range p.Rows {
		row := changes(nil, bitmap[y*p.Columns/8:][:p.Columns/8], p.Columns)
		switch {
		case p.EndOfLine && p.ByteAlign:
			e.write(word{1, 12 + (12-e.count)%8})
		case p.EndOfLine:
			e.write(word{1, 12})
		case p.ByteAlign:
			e.write(word{0, (8 - e.count) % 8})
		}
		oneDimensional := p.K == 0 || p.K > 0 && y%p.K == 0
		if p.K > 0 && oneDimensional {
			e.write(word{1, 1})
		} else if p.K > 0 {
			e.write(word{0, 1})
		}
		for i, x := 0, 0; oneDimensional && x < p.Columns; i++ {
			e.run(row.at(i, p.Columns)-x, i&1)
			x = row.at(i, p.Columns)
		}
		if !oneDimensional {
			e.row(row, above)
		}
		above = row
	}
	e.write(word{0, 7})
	return e.out
}

func TestEveryParameter(t *testing.T) {
	want := randomBitmap(rand.New(rand.NewPCG(2, 2)), 4000, 200)
	for _, k := range []int{-1, 0, 4} {
		for flags := range 8 {
			p := Params{K: k, Columns: 4000, Rows: 200, EndOfLine: flags&1 != 0, ByteAlign: flags&2 != 0, BlackIs1: flags&4 != 0}
			got, err := Decode(encodeT4(want, p), p)
			for i := 0; p.BlackIs1 && i < len(got); i++ {
				got[i] ^= 0xFF
			}
			if err != nil || !bytes.Equal(got, want) {
				t.Errorf("%+v: wrong bitmap, error %v", p, err)
			}
		}
	}
}

func TestShortDataIsWhiteAndDamageIsAnError(t *testing.T) {
	p := Params{K: -1, Columns: 800, Rows: 200}
	want := randomBitmap(rand.New(rand.NewPCG(3, 3)), p.Columns, p.Rows)
	data := Encode(want, p.Columns, p.Rows)
	got, err := Decode(data[:len(data)/2], p)
	if err != nil || !bytes.Equal(got[:2000], want[:2000]) || bytes.Count(got[18000:], []byte{0xFF}) != 2000 {
		t.Errorf("half of the data gave the wrong rows, error %v", err)
	}
	copy(data[100:], bytes.Repeat([]byte{0x01}, 20))
	if _, err := Decode(data, p); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v, want ErrDamaged", err)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(Encode(randomBitmap(rand.New(rand.NewPCG(4, 4)), 61, 9), 61, 9), int8(-1), false)
	f.Fuzz(func(t *testing.T, data []byte, k int8, align bool) {
		bitmap, err := Decode(data, Params{K: int(k), Columns: 61, Rows: 9, ByteAlign: align})
		if err != nil {
			return
		}
		if again, err := Decode(Encode(bitmap, 61, 9), Params{K: -1, Columns: 61, Rows: 9}); err != nil || !bytes.Equal(again, bitmap) {
			t.Fatalf("the bitmap changed, error %v", err)
		}
	})
}
