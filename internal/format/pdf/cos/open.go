package cos

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/pdfcpu/pdfcpu/pkg/filter"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/model"
	"github.com/pdfcpu/pdfcpu/pkg/pdfcpu/types"
)

// The reasons why a file cannot be opened. pdfcpu's own messages may quote the
// file, so they are never passed on.
var (
	ErrEmpty          = errors.New("the file is empty")
	ErrNotPDF         = errors.New("the file is not a PDF: it has no %PDF- header")
	ErrTruncated      = errors.New("the PDF is truncated: its end is missing, so copy or download it again")
	ErrDamaged        = errors.New("the PDF is damaged beyond repair: export it again from its source")
	ErrPasswordNeeded = errors.New("the PDF needs a password: pass it as password")
	ErrWrongPassword  = errors.New("the password is wrong for this PDF")
	ErrEncryption     = errors.New("the PDF uses a kind of encryption that is not supported: save a copy without it")
)

// smallFile is the size up to which one read beats pdfcpu's many small ones.
const smallFile = 32 << 20

// Open reads a whole file. Only History reads from r afterwards.
func Open(r io.ReaderAt, size int64, password string) (*Document, error) {
	if size == 0 {
		return nil, ErrEmpty
	}
	source := io.NewSectionReader(r, 0, size)
	if !bytes.Contains(readRange(source, 0, 1024), []byte("%PDF-")) {
		return nil, ErrNotPDF
	}
	if _, inMemory := r.(*bytes.Reader); !inMemory && size <= smallFile {
		source = io.NewSectionReader(bytes.NewReader(readRange(source, 0, size)), 0, size)
	}
	return read(source, password)
}

// OpenBytes opens a file that is in memory, and must stay unchanged there.
func OpenBytes(data []byte, password string) (*Document, error) {
	d, err := Open(bytes.NewReader(data), int64(len(data)), password)
	if err != nil || d.cipher != nil {
		return d, err
	}
	for _, p := range d.payload { // so that pdfcpu's copies can be freed
		if p.end <= int64(len(data)) {
			p.stream.raw = data[p.start:p.end:p.end]
		}
	}
	return d, nil
}

// readRange returns the bytes of r from start to end, or those of them that exist.
func readRange(r *io.SectionReader, start, end int64) []byte {
	start = max(start, 0)
	data := make([]byte, max(min(end, r.Size())-start, 0))
	n, _ := r.ReadAt(data, start)
	return data[:n]
}

func configuration(password string) *model.Configuration {
	conf := model.NewStatelessConfiguration()
	conf.Offline = true
	// Revision 6 takes an owner password only as OwnerPW.
	conf.UserPW, conf.OwnerPW = password, password
	conf.Limits.MaxStreamBytes = 2 << 30
	conf.Limits.MaxDecodeBytes = MaxStreamBytes / 2 // pdfcpu's peak is four times this
	conf.Limits.MaxObjectCount, conf.Limits.MaxXRefEntries = MaxObjects, MaxObjects
	return conf
}

// read opens the file by its own index and, where that misleads, by one made afresh.
func read(source *io.SectionReader, password string) (*Document, error) {
	d, err := readIndexed(source, password)
	ciphertext := err == nil && d.missesEncryption()
	if ciphertext || errors.Is(err, ErrDamaged) || err == nil && !d.indexHolds() {
		if rebuilt, rebuildErr := readReindexed(source, password); ciphertext || !errors.Is(rebuildErr, ErrDamaged) {
			d, err = rebuilt, rebuildErr
		}
	}
	if (errors.Is(err, ErrDamaged) || err == nil) && lacksEnd(source) && (err != nil || d.lacksObjects()) {
		return nil, ErrTruncated
	}
	return d, err
}

func readIndexed(source *io.SectionReader, password string) (*Document, error) {
	d, table, err := load(source, password)
	if err != nil {
		return nil, err
	}
	d.unpack(func(number, container int) bool {
		entry := table[number]
		return entry != nil && !entry.Free && entry.ObjectStream != nil && *entry.ObjectStream == container
	})
	for number, entry := range table {
		if d.at(number).offset == 0 && entry != nil && !entry.Free && entry.ObjectStream != nil {
			d.Damaged = append(d.Damaged, number)
		}
	}
	return d, d.requirePages()
}

func (d *Document) requirePages() error {
	if d.Expansion() >= MaxExpansion { // by object streams alone
		return ErrExpansion
	}
	slices.Sort(d.Damaged)
	if d.Catalog().Key("Pages").Kind() != KindDict {
		return ErrDamaged
	}
	return nil
}

// load has pdfcpu read the file, and takes over all but the members of object streams.
func load(source *io.SectionReader, password string) (d *Document, table map[int]*model.XRefTableEntry, err error) {
	defer func() {
		if recover() != nil {
			d, table, err = nil, nil, ErrDamaged
		}
	}()
	ctx, err := pdfcpu.Read(context.Background(), io.NewSectionReader(source, 0, source.Size()), configuration(password))
	if err != nil {
		return nil, nil, explain(err, password)
	}
	d = &Document{
		Version: ctx.HeaderVersion.String(), source: source, trailer: types.Dict{}, containers: map[int]*stream{},
		table: make([]slot, 1, min(ctx.MaxObjNr, MaxObjects)+64),
	}
	for key, ref := range map[string]*types.IndirectRef{"Root": ctx.Root, "Info": ctx.Info, "Encrypt": ctx.Encrypt} {
		if ref != nil {
			d.trailer[key] = *ref
		}
	}
	if len(ctx.ID) > 0 {
		d.trailer["ID"] = ctx.ID
	}
	for number, entry := range ctx.Table {
		if entry != nil && !entry.Free && 0 < number && number <= MaxObjects && entry.ObjectStream == nil {
			d.adopt(number, entry)
		}
	}
	if ctx.EncKey != nil {
		d.cipher = newCipher(d.Trailer().Key("Encrypt"), ctx.EncKey)
	}
	d.correctLengths()
	return d, ctx.Table, nil
}

func explain(err error, password string) error {
	switch {
	case errors.Is(err, pdfcpu.ErrWrongPassword) && password == "":
		return ErrPasswordNeeded
	case errors.Is(err, pdfcpu.ErrWrongPassword):
		return ErrWrongPassword
	case errors.Is(err, pdfcpu.ErrUnsupportedEncryptionFeature):
		return ErrEncryption
	case errors.Is(err, filter.ErrDecodeLimitExceeded):
		return ErrStreamTooLarge
	}
	return ErrDamaged
}

func (d *Document) adopt(number int, entry *model.XRefTableEntry) {
	var sd types.StreamDict
	placed := entry.Offset != nil && *entry.Offset > 0
	if placed {
		d.slot(number).offset = *entry.Offset
		d.topLevel = append(d.topLevel, number)
	}
	switch o := entry.Object.(type) {
	case types.StreamDict:
		sd = o
	case types.ObjectStreamDict:
		sd = o.StreamDict
	case types.XRefStreamDict:
		sd = o.StreamDict
	case nil:
		if placed && !d.isNullAt(*entry.Offset) { // pdfcpu makes null of what it cannot parse
			d.Damaged = append(d.Damaged, number)
		}
		return
	default:
		d.slot(number).obj = o
		return
	}
	s := &stream{Dict: sd.Dict, raw: sd.Raw}
	d.payload = append(d.payload, extent{sd.StreamOffset, sd.StreamOffset + int64(len(sd.Raw)), s, number, *cmp.Or(entry.Generation, new(0))})
	switch d.value(s).Key("Type").Name() {
	case "ObjStm":
		d.containers[number] = s
	case "XRef":
	default:
		d.slot(number).obj = s
	}
}
