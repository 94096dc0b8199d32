package iwork

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/snappy"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/lacuna-mcp/lacuna/internal/encoding/guard"
	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
	"github.com/lacuna-mcp/lacuna/internal/probe/driver"
	"github.com/lacuna-mcp/lacuna/internal/probe/target"
)

// Objects with fixed identifiers.
const rootID, packageMetadataID = 1, 2

// Message types. Those below 200 mean different things in each program.
const (
	typeDocument      = 1
	typeFormSheet     = 3 // Numbers
	typeTableInfo     = 6000
	typeTextTableInfo = 6007
	typePagesDocument = 10000
	typePagesLayout   = 10131
)

type object struct {
	kind int
	message
}

// store holds the objects of the archives decoded so far.
type store struct {
	objects  map[uint64]object
	order    []uint64    // identifiers, as stored
	messages map[int]int // by type; an object may have several
	loaded   map[*ooxml.Part]bool
	complete bool
	broken   int // archives that failed to decode
}

func (f *file) archives() (archives []*ooxml.Part) {
	for _, part := range f.index.Parts {
		if strings.HasSuffix(part.Name, ".iwa") && !strings.HasPrefix(part.Name, "__MACOSX/") {
			archives = append(archives, part)
		}
	}
	return archives
}

// load decodes one IWA archive: Snappy blocks around a stream of objects.
func (f *file) load(part *ooxml.Part) error {
	if f.loaded[part] {
		return nil
	}
	data, err := part.Bytes()
	if err != nil {
		return err
	}
	// The log of a shared document's edits is LZFSE, and holds none of its objects.
	if !bytes.HasPrefix(data, []byte("bvx")) {
		if data, err = f.decompress(data); err == nil {
			err = f.addObjects(data)
		}
	}
	f.loaded[part] = err == nil
	return err
}

func (f *file) decompress(data []byte) (out []byte, err error) {
	const headerSize = 4 // a zero, then 24 bits of length
	errBlock := fmt.Errorf("%w: an IWA block does not decompress", errDamaged)
	for len(data) > 0 {
		if len(data) < headerSize || data[0] != 0 {
			return nil, errBlock
		}
		end := headerSize + (int(data[1]) | int(data[2])<<8 | int(data[3])<<16)
		block := data[headerSize:min(end, len(data))]
		size, err := snappy.DecodedLen(block)
		// No Snappy element yields more than 64 bytes from 3.
		if err != nil || end > len(data) || size/22 > len(block) {
			return nil, errBlock
		}
		if err := f.Expand(int64(size)); err != nil {
			return nil, err
		}
		out = slices.Grow(out, size)
		if _, err := snappy.Decode(out[len(out):len(out)+size], block); err != nil {
			return nil, errBlock
		}
		out, data = out[:len(out)+size], data[end:]
	}
	return out, nil
}

// addObjects reads each TSP.ArchiveInfo and the messages that it announces.
// The first message is the object; any others are patches for older programs.
func (f *file) addObjects(data []byte) error {
	const identifier, messageInfos, messageType, messageLength = 1, 2, 1, 3
	errObject := fmt.Errorf("%w: an IWA object does not decode", errDamaged)
	for n := 1; len(data) > 0; n++ {
		if n%1024 == 0 && f.Check() != nil {
			return f.Err()
		}
		header, size := protowire.ConsumeBytes(data)
		if size < 0 || !message(header).valid() {
			return errObject
		}
		data = data[size:]
		id := message(header).last(identifier).bits
		for info := range message(header).all(messageInfos) {
			kind, length := info.bytes.int(messageType), info.bytes.int(messageLength)
			if length > len(data) || !message(data[:length]).valid() {
				return errObject
			}
			f.messages[kind]++
			if _, known := f.objects[id]; !known {
				f.objects[id], f.order = object{kind, data[:length]}, append(f.order, id)
			}
			data = data[length:]
		}
	}
	return nil
}

func isDamage(err error) bool {
	return errors.Is(err, errDamaged) || errors.Is(err, guard.ErrDamaged)
}

// loadAll decodes every archive. It returns errBroken if some are damaged.
func (f *file) loadAll() error {
	if !f.complete {
		for _, part := range f.archives() {
			err := f.load(part)
			if f.Err() == nil && isDamage(err) {
				f.broken++
			} else if err != nil {
				return err
			}
		}
		f.complete = true
	}
	if f.broken > 0 {
		return errBroken
	}
	return nil
}

// follow returns the object that a reference names. Only if the archives read
// so far lack it are the others decoded.
func (f *file) follow(reference message) (object, error) {
	id := reference.id()
	if _, known := f.objects[id]; !known {
		if err := f.loadAll(); err != nil && !errors.Is(err, errBroken) {
			return object{}, err
		}
	}
	found, known := f.objects[id]
	if !known {
		return object{}, errBroken
	}
	return found, f.Check()
}

// ofType returns all objects of the given types, as stored.
func (f *file) ofType(kinds ...int) (found []object, err error) {
	err = f.loadAll()
	for _, id := range f.order {
		if o := f.objects[id]; slices.Contains(kinds, o.kind) {
			found = append(found, o)
		}
	}
	return found, err
}

func (f *file) integrity(facts *driver.Facts) error {
	if err := f.loadAll(); err != nil && !errors.Is(err, errBroken) {
		return err
	}
	const source = "decoding of every IWA archive"
	facts.Exact(target.Corrupted, f.broken > 0, source)
	facts.Exact(target.IWorkAllIWAValid, f.broken == 0, source)
	messages, objects := map[string]int{}, map[string]int{}
	for kind, n := range f.messages {
		messages[strconv.Itoa(kind)] = n
	}
	for _, o := range f.objects {
		objects[objectKind(o.kind)]++
	}
	confidence := target.Exact
	if f.broken > 0 {
		confidence = target.Low
	}
	facts.Set(target.IWorkArchiveObjectCount, len(f.objects), confidence, source)
	facts.Set(target.IWorkMessageTypeCounts, messages, confidence, source)
	facts.Set(target.IWorkObjectTypeCounts, objects, confidence, source)
	return nil
}

// objectKind names the types that the three programs share and that a reader would recognise.
func objectKind(messageType int) string {
	switch messageType {
	case 2001, 2005:
		return "text_storage"
	case 2011, 3004:
		return "shape"
	case 2032:
		return "hyperlink"
	case 3005:
		return "image"
	case 3007:
		return "movie"
	case 3008:
		return "group"
	case 3056:
		return "comment"
	case 5000, 5021:
		return "chart"
	case typeTableInfo, typeTextTableInfo:
		return "table"
	}
	return "other"
}
