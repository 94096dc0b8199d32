package packaging

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/klauspost/compress/flate"
	"golang.org/x/sync/errgroup"

	"github.com/lacuna-mcp/lacuna/manifest"
)

// Pack validates contents and writes them to out as a bundle. The bytes depend
// only on the names and contents: not on times, modes, the OS or the number of
// CPUs. It returns the manifest's warnings. An error wraps [manifest.ErrInvalid]
// if the manifest is at fault.
func Pack(contents Contents, out string) (Written, manifest.Problems, error) {
	m, problems := manifest.Validate(contents.Open)
	if err := cmp.Or(problems.Err(), checkReplaceable(out)); err != nil {
		return Written{}, nil, err
	}
	text, err := contents[manifest.FileName].head(manifest.MaxSize)
	if err != nil {
		return Written{}, nil, err
	}
	contents = maps.Clone(contents)
	contents[manifest.FileName] = FromBytes(plainText(text))
	written, err := WriteFile(out, func(w io.Writer) error { return WriteZip(w, contents, m.Programs()) })
	return written, problems, err
}

// checkReplaceable keeps a mistyped argument from destroying something that is not an earlier bundle.
func checkReplaceable(out string) error {
	head, err := FromFile(out).head(2)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil || len(head) > 0 && string(head) != "PK" {
		return fmt.Errorf("%s exists and is not a bundle; choose another output", out)
	}
	return nil
}

// Written describes a finished file.
type Written struct {
	Path   string `json:"path"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

// WriteFile replaces path with what write produces, making its folder if need
// be. If anything fails, path is left as it was.
func WriteFile(path string, write func(io.Writer) error) (Written, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return Written{}, err
	}
	// The extension keeps the leftover of a killed run out of the next bundle.
	temp, err := os.OpenFile(filepath.Join(filepath.Dir(path), "."+rand.Text()+".mcpb"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return Written{}, err
	}
	defer os.Remove(temp.Name())
	hash := sha256.New()
	buffered := bufio.NewWriterSize(io.MultiWriter(temp, hash), 256<<10)
	err = cmp.Or(write(buffered), buffered.Flush())
	size, seekErr := temp.Seek(0, io.SeekCurrent)
	if err := cmp.Or(err, seekErr, temp.Close()); err != nil {
		return Written{}, err
	}
	return Written{path, size, hex.EncodeToString(hash.Sum(nil))}, os.Rename(temp.Name(), path)
}

// WriteBytes is [WriteFile] for content held in memory.
func WriteBytes(path string, parts ...[]byte) (Written, error) {
	return WriteFile(path, func(w io.Writer) error {
		for _, part := range parts {
			if _, err := w.Write(part); err != nil {
				return err
			}
		}
		return nil
	})
}

// These three decide an archive's bytes: changing one changes every checksum.
const (
	chunkSize    = 512 << 10
	deflateLevel = 4
	entryTime    = 946684800 // 2000-01-01 UTC
)

// maxWorkers bounds memory on a machine with many CPUs.
const maxWorkers = 12

// A chunk is a piece of one file. Each is deflated on its own and ends on a byte
// boundary, so the pieces of a file join into one deflate stream.
type chunk struct {
	name        string
	first, last bool
	raw         bytes.Buffer
	deflated    bytes.Buffer
	done        chan error
}

// WriteZip writes contents as a reproducible zip, compressing on every CPU in
// constant memory. A file is executable if programs names it or if it is a
// compiled program or a script. There are no folder entries, which break hosts.
func WriteZip(w io.Writer, contents Contents, programs []string) error {
	if err := checkNames(contents.Names()); err != nil {
		return err
	}
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	window := 2*workers + 1
	// A chunk goes from spare to both work and ordered, and back to spare once
	// written. Every channel can hold them all, so no send blocks.
	spare, work, ordered := make(chan *chunk, window), make(chan *chunk, window), make(chan *chunk, window)
	for range window {
		spare <- &chunk{done: make(chan error, 1)}
	}
	group, ctx := errgroup.WithContext(context.Background())
	group.Go(func() error {
		defer close(work)
		defer close(ordered)
		for _, name := range contents.Names() {
			if err := readChunks(ctx, name, contents[name], spare, func(c *chunk) { work <- c; ordered <- c }); err != nil {
				return fmt.Errorf("reading %s: %w", name, err)
			}
		}
		return nil
	})
	for range workers {
		group.Go(func() error { deflateChunks(work); return nil })
	}
	group.Go(func() error { return writeChunks(w, programs, ordered, spare) })
	return group.Wait()
}

func readChunks(ctx context.Context, name string, source Source, spare <-chan *chunk, emit func(*chunk)) error {
	file, err := source()
	if err != nil {
		return err
	}
	defer file.Close()
	for first, last := true, false; !last; first = false {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case c := <-spare:
			c.raw.Reset()
			c.raw.Grow(chunkSize + bytes.MinRead)
			_, err := io.CopyN(&c.raw, file, chunkSize)
			if last = errors.Is(err, io.EOF); err != nil && !last {
				return err
			}
			c.name, c.first, c.last = name, first, last
			emit(c)
		}
	}
	return nil
}

func deflateChunks(work <-chan *chunk) {
	deflater, _ := flate.NewWriter(nil, deflateLevel) // fails only for an invalid level
	for c := range work {
		c.deflated.Reset()
		deflater.Reset(&c.deflated)
		_, err := deflater.Write(c.raw.Bytes())
		if c.last {
			c.done <- cmp.Or(err, deflater.Close())
		} else {
			c.done <- cmp.Or(err, deflater.Flush())
		}
	}
}

func writeChunks(w io.Writer, programs []string, ordered <-chan *chunk, spare chan<- *chunk) error {
	// The zip writer sees the raw bytes only to count and checksum them. Its
	// compressor discards them, and the deflated bytes go straight to its output.
	var entry, output io.Writer
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		output = w
		return discard{}, nil
	})
	for c := range ordered {
		err := <-c.done
		if err == nil && c.first {
			header := &zip.FileHeader{Name: c.name, Method: zip.Deflate, Modified: time.Unix(entryTime, 0).UTC()}
			header.SetMode(fileMode(slices.Contains(programs, c.name) || manifest.Identify(c.raw.Bytes()).Runnable()))
			entry, err = archive.CreateHeader(header)
		}
		if err != nil {
			return err
		}
		_, countErr := entry.Write(c.raw.Bytes())
		_, writeErr := output.Write(c.deflated.Bytes())
		if err := cmp.Or(countErr, writeErr); err != nil {
			return err
		}
		spare <- c
	}
	return archive.Close()
}

type discard struct{}

func (discard) Write(p []byte) (int, error) { return len(p), nil }
func (discard) Close() error                { return nil }
