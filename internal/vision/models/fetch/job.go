package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	maxDownload = 32 << 20 // the largest file has 4.5 MB
	patience    = 2 * time.Minute
)

type job struct {
	hub, downloads, into string
	sources              []source
	from                 string
	optional, official   bool
}

// run changes the embedded folder only once it has every file.
func (j job) run(log io.Writer) error {
	mayLack := j.optional && j.from == ""
	if mayLack && !slices.ContainsFunc(j.sources, j.isMissing) {
		return nil
	}
	files := map[string][]byte{}
	for _, s := range j.sources {
		data, err := j.get(s, log)
		if err != nil && mayLack {
			fmt.Fprintln(log, "models:", err)
			fmt.Fprintln(log, "models: this build has no models, and will read pictures with Tesseract")
			return nil
		}
		if err != nil {
			return err
		}
		files[s.name] = data
	}
	for name, data := range files {
		path := filepath.Join(j.into, name)
		if old, _ := os.ReadFile(path); bytes.Equal(old, data) {
			continue
		}
		if err := os.WriteFile(path, data, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func (j job) isMissing(s source) bool {
	_, err := os.Stat(filepath.Join(j.into, s.name))
	return err != nil
}

// get returns a file as it is to be embedded.
func (j job) get(s source, log io.Writer) ([]byte, error) {
	find := j.download
	if j.from != "" {
		find = j.lookUp
	}
	path, data, err := find(s)
	switch {
	case err != nil:
		return nil, err
	case !s.matches(data) && j.official:
		return nil, fmt.Errorf("%s is not its makers' file, and must not be published", path)
	case !s.matches(data):
		fmt.Fprintf(log, "models: %s is not its makers' file: use this build only for tests\n", path)
	}
	if strings.HasSuffix(path, ".yml") {
		return charactersOf(data)
	}
	return data, nil
}

func (s source) matches(data []byte) bool { return fmt.Sprintf("%x", sha256.Sum256(data)) == s.sha256 }

func (j job) lookUp(s source) (path string, data []byte, err error) {
	names := append(slices.Clone(s.aliases), s.name)
	for _, name := range names {
		path = filepath.Join(j.from, name)
		data, err = os.ReadFile(path)
		if !os.IsNotExist(err) {
			return path, data, err
		}
	}
	return "", nil, fmt.Errorf("%s has none of %s", j.from, strings.Join(names, ", "))
}

// download keeps what it fetches, and so asks for each file once.
func (j job) download(s source) (path string, data []byte, err error) {
	path = filepath.Join(j.downloads, s.aliases[0])
	if kept, _ := os.ReadFile(path); s.matches(kept) {
		return path, kept, nil
	}
	address := strings.Join([]string{j.hub, s.repository, "resolve", s.revision, s.file}, "/")
	data, err = request(address)
	if err != nil {
		return "", nil, fmt.Errorf("%w; MODELS=DIR takes the files from a folder", err)
	}
	if !s.matches(data) {
		return "", nil, fmt.Errorf("%s does not have the pinned SHA-256", address)
	}
	if err := os.MkdirAll(j.downloads, 0o755); err != nil {
		return "", nil, err
	}
	return path, data, os.WriteFile(path, data, 0o644)
}

func request(address string) ([]byte, error) {
	response, err := (&http.Client{Timeout: patience}).Get(address)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", address, response.Status)
	}
	return io.ReadAll(io.LimitReader(response.Body, maxDownload))
}
