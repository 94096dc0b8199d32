package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A fresh argument is made anew for each call, so that no cache can answer it.
// One that is a file is also the file's name.
type fresh string

const (
	newPDF      fresh = "new.pdf"
	newWord     fresh = "new.docx"
	newTextFile fresh = "new.txt"
	newMarkdown fresh = "new.md"
	newRedacted fresh = "redacted.pdf"
	newFolder   fresh = "new"
	newTokens   fresh = "new-tokens.txt"
	newMapFile  fresh = "new-tokens.json"

	newText      fresh = "text"
	newPaths     fresh = "paths"
	newSession   fresh = "session"
	newTokenText fresh = "tokens"
	newTokenMap  fresh = "map"
	newRegions   fresh = "regions"
)

func (b *bench) freshValue(s *server, kind fresh, pages int) (any, error) {
	b.seed++
	switch text, values := tokens(linesOnPage * pages); kind {
	case newText:
		return string(plain(prose(b.seed, pages))), nil
	case newTokenText:
		return text, nil
	case newTokenMap:
		return values, nil
	case newSession:
		result, _, err := s.call("protect", object{"text": strings.Join(slices.Collect(maps.Values(values)), "\n")})
		return result["session_id"], err
	case newPaths:
		return []fresh{newWord, newPDF}, errors.Join(b.freshFile(newWord, pages), b.freshFile(newPDF, pages))
	case newRegions:
		var regions []object
		for page := range pages {
			regions = append(regions, object{"page": page, "x": 50, "y": 656, "width": 500, "height": 15})
		}
		return regions, nil
	}
	return kind, b.freshFile(kind, pages)
}

// freshFile writes the file of that name, if it is a fresh one.
func (b *bench) freshFile(kind fresh, pages int) error {
	b.seed++
	var data []byte
	path := b.path(string(kind))
	switch kind {
	case newPDF, newWord, newTextFile:
		data = document(filepath.Ext(path), b.seed, pages)
	case newMarkdown:
		data = bytes.ReplaceAll(plain(prose(b.seed, pages)), []byte("\nQuestions"), []byte("\n\nQuestions"))
	case newTokens:
		text, _ := tokens(linesOnPage * pages)
		data = []byte(text)
	case newMapFile:
		_, values := tokens(linesOnPage * pages)
		data, _ = json.Marshal(values) // strings always encode
	case newFolder:
		b.seed += uint64(pages)
		return errors.Join(os.RemoveAll(path), b.writeFolder(string(kind), max(pages/5, 1)))
	case newRedacted:
		old, _ := filepath.Glob(b.path("redacted.*"))
		for _, path := range old {
			_ = os.Remove(path) // redact refuses one that stays
		}
		return errors.Join(b.freshFile(newPDF, pages), exec.Command("lacuna", "redact", "-o", path, b.path(string(newPDF))).Run())
	default:
		return nil
	}
	return os.WriteFile(path, data, 0o600)
}
