// Command generate packs Adobe's CMap resources into the archive that package cmap embeds.
//
//	go run ./generate CMAP_FOLDER OUTPUT
//
// The folder has a subfolder for each character collection, as in Debian's poppler-data. Only files
// that carry Adobe's BSD licence are taken.
package main

import (
	"archive/zip"
	"bytes"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/font/cmap"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: generate CMAP_FOLDER OUTPUT")
	}
	if err := generate(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func generate(folder, output string) error {
	paths, err := filepath.Glob(filepath.Join(folder, "Adobe-*", "*"))
	if err != nil {
		return err
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, path := range paths {
		if !wanted(filepath.Base(filepath.Dir(path)), filepath.Base(path)) {
			continue
		}
		if err := add(archive, path); err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return os.WriteFile(output, packed.Bytes(), 0o644)
}

// wanted keeps each collection's map to Unicode and its encodings, less the UTF-8 and UTF-32 ones,
// which PDF does not predefine.
func wanted(collection, name string) bool {
	if strings.HasPrefix(name, "Adobe-") {
		return name == collection+"-UCS2"
	}
	encoding := strings.HasSuffix("-"+name, "-H") || strings.HasSuffix("-"+name, "-V")
	return encoding && !strings.Contains(name, "UTF8") && !strings.Contains(name, "UTF32")
}

func add(archive *zip.Writer, path string) error {
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if !bytes.Contains(source, []byte("Neither the name of Adobe")) {
		log.Printf("leaving out %s: it lacks Adobe's licence", path)
		return nil
	}
	file, err := archive.Create(filepath.Base(path))
	if err != nil {
		return err
	}
	_, err = file.Write(cmap.Parse(source, nil).Pack())
	return err
}
