// Package models holds the weights of the networks that read pictures, if `make models` ran before the build.
package models

import (
	"embed"
	"errors"
	"io/fs"
)

//go:embed files
var files embed.FS

// The files.
const (
	Detector   = "detector.onnx"
	Recogniser = "recogniser.onnx"
	Characters = "characters.txt" // the recogniser's classes, one a line
	Faces      = "faces.onnx"
)

// ErrAbsent is worded as part of the reason for a gap.
var ErrAbsent = errors.New("this build has no models to read it with (see `make models`)")

// Present reports whether the build has all the files. It reads none of them.
func Present() bool {
	for _, name := range []string{Detector, Recogniser, Characters, Faces} {
		if _, err := fs.Stat(files, "files/"+name); err != nil {
			return false
		}
	}
	return true
}

// Read returns one of the files, or nil if the build lacks it.
func Read(name string) []byte {
	data, _ := files.ReadFile("files/" + name)
	return data
}
