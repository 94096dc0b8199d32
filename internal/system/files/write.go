package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// An Output is a file to write.
type Output struct {
	Path string
	Data []byte
}

// CheckNew returns the error that Write would give for these paths as things
// stand, so that a job can fail before it does the work.
func (s *Scope) CheckNew(paths ...string) error {
	for _, path := range paths {
		dir, _, err := s.vacancy(path)
		if err != nil {
			return err
		}
		dir.Close()
	}
	return nil
}

// vacancy opens the folder of a file that does not exist yet.
func (s *Scope) vacancy(path string) (directory, string, error) {
	if path == "-" {
		return nil, "", errors.New("the output cannot be standard output: name a new file")
	}
	noFolder := refusal(fs.ErrNotExist, "the folder for %s does not exist: choose one that does", path)
	dir, name, err := s.parent(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, "", noFolder
	} else if err != nil {
		return nil, "", err
	}
	if _, err = dir.Stat("."); errors.Is(err, fs.ErrNotExist) {
		err = noFolder
	} else if _, err = dir.Lstat(name); errors.Is(err, fs.ErrNotExist) {
		return dir, name, nil
	} else if err == nil {
		err = fs.ErrExist
	}
	dir.Close()
	return nil, "", describe(path, err)
}

// Write creates new files with mode 0600: all of them, complete, or none. It
// never replaces a file. Give the main output first: it appears last, so whoever
// sees it also sees its companions.
func (s *Scope) Write(outputs ...Output) error {
	type pending struct {
		draft
		dir        directory
		name, path string
	}
	var files []pending
	for _, output := range slices.Backward(outputs) {
		dir, name, err := s.vacancy(output.Path)
		if err != nil {
			return err
		}
		defer dir.Close()
		d, err := newDraft(dir, output.Data)
		if err != nil {
			return fmt.Errorf("cannot write %w", describe(output.Path, err))
		}
		defer d.discard()
		files = append(files, pending{d, dir, name, output.Path})
	}
	for i, f := range files {
		if err := f.publish(f.name); err != nil {
			for _, published := range files[:i] {
				_ = published.dir.Remove(published.name)
			}
			return describe(f.path, err)
		}
	}
	return nil
}

// MkdirAll creates a folder and any missing parents, with mode 0700.
func (s *Scope) MkdirAll(path string) error {
	if !s.confined {
		if err := os.MkdirAll(path, 0o700); err != nil {
			return describe(path, err)
		}
		return nil
	}
	target, err := s.Abs(path)
	if err != nil || s.IsDir(target) {
		return err
	}
	if err := s.MkdirAll(filepath.Dir(target)); err != nil {
		return err
	}
	dir, name, err := s.parent(target)
	if err != nil {
		return err
	}
	defer dir.Close()
	if err := dir.Mkdir(name, 0o700); err != nil && !s.IsDir(target) {
		return describe(path, err)
	}
	return nil
}
