package files

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"strings"
	"sync"
	"time"
)

// A draft is a complete file on disk that does not have its name yet.
type draft interface {
	// publish gives the draft a name in its folder, unless that name is taken.
	publish(name string) error
	// discard releases the draft. A published file stays.
	discard()
}

// newDraft prefers a file without a name, which no crash can leave behind.
func newDraft(dir directory, data []byte) (draft, error) {
	d, err := newUnnamedDraft(dir, data)
	if errors.Is(err, errors.ErrUnsupported) {
		return newNamedDraft(dir, data)
	}
	return d, err
}

func fill(f *os.File, data []byte) error {
	if _, err := f.Write(data); err != nil {
		return err
	}
	return f.Sync()
}

const (
	draftPrefix = ".lacuna-draft-"
	// No draft stands still for this long unless its writer was killed.
	abandonedAfter = 10 * time.Minute
)

// A namedDraft is a hidden temporary file.
type namedDraft struct {
	dir  directory
	name string
}

func newNamedDraft(dir directory, data []byte) (draft, error) {
	removeAbandoned(dir)
	d := &namedDraft{dir, draftPrefix + rand.Text()}
	f, err := dir.OpenFile(d.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(fill(f, data), f.Close()); err != nil {
		d.discard()
		return nil, err
	}
	return d, nil
}

func (d *namedDraft) publish(name string) error {
	err := d.dir.Link(d.name, name)
	if err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	// FAT and many network shares have no hard links: claim the name, then move in.
	claim, err := d.dir.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	claim.Close()
	if err = d.dir.Rename(d.name, name); err != nil {
		_ = d.dir.Remove(name)
	}
	return err
}

func (d *namedDraft) discard() { _ = d.dir.Remove(d.name) }

// swept holds the folders that this process has cleared, so that writing many
// files into one does not list it each time.
var swept sync.Map

// removeAbandoned deletes the drafts of writers that were killed.
func removeAbandoned(dir directory) {
	if _, done := swept.LoadOrStore(dir.Name(), true); done {
		return
	}
	for _, name := range namesIn(dir, -1) {
		if !strings.HasPrefix(name, draftPrefix) {
			continue
		}
		if info, err := dir.Lstat(name); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = dir.Remove(name)
		}
	}
}
