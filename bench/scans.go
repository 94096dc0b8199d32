package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"golang.org/x/sys/cpu"

	"github.com/lacuna-mcp/lacuna/internal/vision/models"
)

// A scanReader is a row of the table of scans.
type scanReader struct {
	name string
	// target is the most of Tesseract's CPU time that it may take, or 0.
	target float64
	// cpu returns the time that it takes over some files.
	cpu func(files []string) (time.Duration, error)
}

// readScans compares CPU time, since Lacuna reads one picture on every core and its peers are held to one.
func (b *bench) readScans() {
	row := b.table("Scans", "Reader", "CPU a page", "Of Tesseract's", "Target")
	tesseract := func(file string) []string { return []string{"tesseract", file, "-"} }
	lacuna := func(file string) []string { return []string{"lacuna", "text", "--raw", file} }
	baseline := processEach(tesseract, "OMP_THREAD_LIMIT=1")
	readers := []scanReader{{"Lacuna", 0, processEach(lacuna, "")}}
	if cpu.X86.HasAVX2 {
		readers = []scanReader{{"Lacuna, AVX2", 0.5, processEach(lacuna, "GODEBUG=cpu.avx512f=off")}}
	}
	if cpu.X86.HasAVX512F {
		readers = append(readers, scanReader{"Lacuna, AVX-512", 0.4, processEach(lacuna, "")})
	}
	readers = append(readers, scanReader{"onnxruntime, without start-up or word boxes", 0, b.onnxruntime})
	for _, reader := range readers {
		row(reader.name, func() ([]string, error) { return b.besideTesseract(reader, baseline) })
	}
}

// besideTesseract takes turns over batches of files, so that both meet the same load on the machine.
func (b *bench) besideTesseract(r scanReader, tesseract func([]string) (time.Duration, error)) ([]string, error) {
	const batch = 9
	files, _ := filepath.Glob(b.shared("scans/*.[pj][np]g")) // the pattern is valid
	if len(files) == 0 {
		return nil, missing("pictures in `$SHARED/scans`")
	}
	if _, err := os.Stat(filepath.Join(b.modelFolder(), models.Detector)); err != nil {
		return nil, missing("the models (`make models`)")
	}
	var ours, theirs time.Duration
	for start := 0; start < len(files); start += batch {
		some := files[start:min(start+batch, len(files))]
		took, err := r.cpu(some)
		if err != nil {
			return nil, err
		}
		baseline, err := tesseract(some)
		if err != nil {
			return nil, err
		}
		ours, theirs = ours+took, theirs+baseline
	}
	share, pages, target := ours.Seconds()/theirs.Seconds(), time.Duration(len(files)), ""
	if r.target > 0 {
		target = verdict(share <= r.target, "%.0f%%", 100*r.target)
	}
	return []string{duration(ours / pages), fmt.Sprintf("%.0f%% of %s", 100*share, duration(theirs/pages)), target}, nil
}

func (b *bench) modelFolder() string {
	return filepath.Join(b.root, "internal/vision/models/files")
}

// processEach times a whole process for each file.
func processEach(arguments func(file string) []string, setting string) func([]string) (time.Duration, error) {
	return func(files []string) (total time.Duration, err error) {
		const incomplete = 3 // Lacuna's exit code for a file with a gap
		for _, file := range files {
			args := arguments(file)
			if err := need(args[0]); err != nil {
				return 0, err
			}
			cmd := exec.Command(args[0], args[1:]...)
			cmd.Env = append(os.Environ(), setting)
			text, err := cmd.Output()
			isBlank := len(bytes.TrimSpace(text)) == 0 && args[0] != "tesseract" // which does miss a whole receipt
			if isBlank || err != nil && cmd.ProcessState.ExitCode() != incomplete {
				return 0, errors.Join(fmt.Errorf("%s read nothing in %s", args[0], filepath.Base(file)), err)
			}
			total += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		}
		return total, nil
	}
}

func (b *bench) onnxruntime(files []string) (time.Duration, error) {
	python := cmp.Or(os.Getenv("ONNXRUNTIME_PYTHON"), "python3")
	if exec.Command(python, "-c", "import cv2, onnxruntime").Run() != nil {
		return 0, missing("onnxruntime (`pip install onnxruntime opencv-python-headless`, and `ONNXRUNTIME_PYTHON`)")
	}
	args := append([]string{filepath.Join(b.root, "bench", "ocr.py"), b.modelFolder()}, files...)
	output, err := exec.Command(python, args...).Output()
	if err != nil {
		return 0, fmt.Errorf("ocr.py: %w", err)
	}
	lines := bytes.Fields(output)
	return time.ParseDuration(string(lines[len(lines)-1]))
}
