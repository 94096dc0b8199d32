package content

import (
	"sync"
	"sync/atomic"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/colour"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font"
)

// maxKeptBytes bounds the decoded forms that a Library keeps.
const maxKeptBytes = 32 << 20

// Library holds what the pages of a document share: fonts, colour spaces,
// decoded forms and the state of layers. It is safe for concurrent use, and
// valid until the document is edited.
type Library struct {
	fonts, spaces, forms sync.Map // by cos.Identity
	keptBytes            atomic.Int64
	layers               layers
}

// NewLibrary returns an empty library for doc.
func NewLibrary(doc *cos.Document) *Library {
	return &Library{layers: readLayers(doc.Catalog().Key("OCProperties"))}
}

func once[T any](cache *sync.Map, v cos.Value, load func(cos.Value) T) T {
	key := v.Identity()
	get, ok := cache.Load(key)
	if !ok {
		get, _ = cache.LoadOrStore(key, sync.OnceValue(func() T { return load(v) }))
	}
	return get.(func() T)()
}

func (l *Library) font(dict cos.Value) *font.Font { return once(&l.fonts, dict, font.Load) }

func (l *Library) space(v cos.Value) colour.Space {
	if v.Kind() != cos.KindArray {
		return colour.Load(v)
	}
	return once(&l.spaces, v, colour.Load)
}

func (l *Library) data(stream cos.Value) ([]byte, error) {
	if data, ok := l.forms.Load(stream.Identity()); ok {
		return data.([]byte), nil
	}
	data, err := stream.Data()
	if err == nil && l.keptBytes.Add(int64(cap(data))) <= maxKeptBytes {
		l.forms.Store(stream.Identity(), data)
	}
	return data, err
}
