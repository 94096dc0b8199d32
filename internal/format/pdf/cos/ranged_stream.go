package cos

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// StreamData reads, decrypts and decodes a stream, within the file's limits.
func (r *Ranged) StreamData(v Value) ([]byte, error) {
	at, ok := r.places[v.number]
	if !ok {
		return nil, cmp.Or(r.Failure(), ErrNeedsRepair)
	}
	encrypt := r.Trailer().Key("Encrypt")
	if flag := encrypt.Key("EncryptMetadata"); encrypt.IsNull() || v.Key("Type").Name() == "Metadata" && flag.Kind() == KindBool && !flag.Bool() {
		return r.readStream(v, at.offset, nil)
	}
	if r.cipher == nil {
		return nil, cmp.Or(r.Locked, ErrNeedsRepair)
	}
	return r.readStream(v, at.offset, func(data []byte) []byte {
		return r.cipher.apply(r.cipher.streams, v.number, at.generation, data, decryptAES)
	})
}

func (r *Ranged) readStream(v Value, offset int64, decrypt func([]byte) []byte) ([]byte, error) {
	length := int64(v.Key("Length").Int())
	if length < 0 || length > r.file.Size()-offset {
		return nil, ErrNeedsRepair
	}
	err := r.parseWindow(offset+length, func(l *Lexer) error {
		if !bytes.HasPrefix(l.Source(l.Next()), []byte("endstream")) {
			return ErrNeedsRepair
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	data := make([]byte, length)
	if n, err := r.file.ReadAt(data, offset); n < len(data) {
		return nil, err
	}
	if decrypt != nil {
		data = decrypt(data)
	}
	return decodeMetered(r.file, v, data)
}

// DataWithin is Data for a stream of a fully read file, charged to that file's limits.
func (v Value) DataWithin(file Metered) ([]byte, error) { return decodeMetered(file, v, v.Raw()) }

func decodeMetered(file Metered, v Value, data []byte) (_ []byte, err error) {
	params := v.Key("DecodeParms").List()
	for i, name := range v.Key("Filter").List() {
		var own Value
		if i < len(params) {
			own = params[i]
		}
		if name.Name() == "Crypt" || len(data) == 0 {
			continue
		}
		// A stream that index or metadata needs is never larger, and pdfcpu's peak is four times this.
		limit := min(file.Expandable(), 64<<20)
		data, err = applyFilter(nil, FullFilterName(name.Name()), own, data, int(limit)+1)
		switch {
		case errors.Is(err, ErrStreamTooLarge) || int64(len(data)) > limit:
			return nil, cmp.Or(file.Expand(limit+1), fmt.Errorf("a stream expands past %d MiB", limit>>20))
		case err != nil:
			return nil, ErrNeedsRepair
		}
		if err := file.Expand(int64(len(data))); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// unlock finds the file's key. pdfcpu derives keys only while it reads a whole
// file, so it is given an empty one with the same /Encrypt and /ID.
func (r *Ranged) unlock(password string) {
	var file bytes.Buffer
	file.WriteString("%PDF-1.7\n")
	rows := "0000000000 65535 f \n"
	for i, object := range []string{
		"<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Count 0/Kids[]>>",
		string(Formatter{}.Append(nil, inlined(r.Trailer().Key("Encrypt"), 3))),
	} {
		rows += fmt.Sprintf("%010d 00000 n \n", file.Len())
		fmt.Fprintf(&file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	id := r.Trailer().Key("ID").Index(0).Bytes()
	fmt.Fprintf(&file, "xref\n0 4\n%strailer\n<</Size 4/Root 1 0 R/Encrypt 3 0 R/ID[<%x><%[2]x>]>>\nstartxref\n%d\n%%%%EOF\n", rows, id, file.Len())
	empty, err := OpenBytes(file.Bytes(), "")
	if r.NeedsPassword = errors.Is(err, ErrPasswordNeeded); r.NeedsPassword && password != "" {
		empty, err = OpenBytes(file.Bytes(), password)
	}
	switch {
	case err == nil:
		r.cipher = empty.cipher
	case r.NeedsPassword:
		r.Locked = err
	default:
		r.Locked = ErrEncryption
	}
}

// inlined copies a dictionary with its references replaced, to the given depth.
func inlined(v Value, depth int) Value {
	const widest = 64 // far more than any encryption dictionary; it bounds the copy
	if v.Kind() != KindDict {
		return v.Direct()
	}
	dict := types.Dict{}
	if depth > 0 && v.Len() <= widest {
		for key, entry := range v.Entries() {
			dict[key] = inlined(entry, depth-1).obj
		}
	}
	return v.doc.value(dict)
}

// decryptStrings decrypts, in place, the strings of one indirect object.
func (r *Ranged) decryptStrings(obj types.Object, number, generation int) types.Object {
	if r.cipher == nil {
		return obj
	}
	switch o := obj.(type) {
	case byteString:
		return byteString(r.cipher.apply(r.cipher.strings, number, generation, []byte(o), decryptAES))
	case types.Array:
		for i, item := range o {
			o[i] = r.decryptStrings(item, number, generation)
		}
	case types.Dict:
		for key, entry := range o {
			o[key] = r.decryptStrings(entry, number, generation)
		}
	}
	return obj
}
