// Package render draws pages, and decodes JBIG2 and JPEG 2000, with PDFium compiled
// to WebAssembly. PDFium sees no files and cannot print. It is compiled on first
// use, which takes seconds once and is then cached for the user.
package render

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/adrg/xdg"
	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const maxMemoryPages = 2 << 30 >> 16 // 2 GiB for one instance

var sharedPool = sync.OnceValues(func() (pdfium.Pool, error) {
	return newPool(filepath.Join(xdg.CacheHome, "lacuna", "pdfium"))
})

// newPool works without the cache if that cannot be created, read or written.
func newPool(cacheDir string) (pdfium.Pool, error) {
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(maxMemoryPages)
	if cache, err := wazero.NewCompilationCacheWithDir(cacheDir); err == nil {
		config = config.WithCompilationCache(cache)
		if pool, err := startPool(config); err == nil {
			return pool, nil
		}
	}
	return startPool(config.WithCompilationCache(wazero.NewCompilationCache()))
}

// startPool never reuses an instance, so that no document's memory outlives its use.
func startPool(config wazero.RuntimeConfig) (pdfium.Pool, error) {
	return webassembly.Init(webassembly.Config{
		Context:       experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0)),
		RuntimeConfig: config,
		MaxTotal:      -1,
		FSConfig:      wazero.NewFSConfig(), // the default mounts the whole disk
		Stdout:        io.Discard,
		Stderr:        io.Discard,
	})
}

func newInstance() (pdfium.Pdfium, error) {
	pool, err := sharedPool()
	if err != nil {
		return nil, fmt.Errorf("the page renderer could not start: %w", err)
	}
	return pool.GetInstanceWithContext(context.Background())
}
