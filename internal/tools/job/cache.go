package job

import (
	"crypto/sha256"
	"reflect"
	"slices"
	"sync"
)

// The most that the cache holds.
const (
	CacheBytes   = 96 << 20
	cacheEntries = 16
)

// Cached returns what build made of the same content before, or else calls it.
// variant holds whatever else the value depends on, such as a password or a page
// range. build also returns roughly how many bytes its value keeps alive. Errors
// are not kept. Callers share the value, so they must not change it.
func Cached[T any](env *Env, content []byte, variant string, build func() (T, int, error)) (T, error) {
	if env.cache == nil {
		value, _, err := build()
		return value, err
	}
	key := cacheKey{reflect.TypeFor[T](), sha256.Sum256(content), variant}
	if value, ok := env.cache.get(key); ok {
		typed, _ := value.(T)
		return typed, nil
	}
	value, size, err := build()
	if err == nil {
		env.cache.put(cacheEntry{key, value, size})
	}
	return value, err
}

type cacheKey struct {
	of      reflect.Type
	content [sha256.Size]byte
	variant string
}

type cacheEntry struct {
	key   cacheKey
	value any
	size  int
}

type cache struct {
	mu      sync.Mutex
	entries []cacheEntry // least recently used first
}

func (c *cache) get(key cacheKey) (any, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	i := slices.IndexFunc(c.entries, func(e cacheEntry) bool { return e.key == key })
	if i < 0 {
		return nil, false
	}
	entry := c.entries[i]
	c.entries = append(slices.Delete(c.entries, i, i+1), entry)
	return entry.value, true
}

func (c *cache) put(entry cacheEntry) {
	if entry.size > CacheBytes {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries = append(slices.DeleteFunc(c.entries, func(e cacheEntry) bool { return e.key == entry.key }), entry)
	total := 0
	for i, e := range slices.Backward(c.entries) {
		if total += e.size; total > CacheBytes || len(c.entries)-i > cacheEntries {
			c.entries = slices.Delete(c.entries, 0, i+1)
			break
		}
	}
}
