package sealtools_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/lacuna-mcp/lacuna/detect"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
	"github.com/lacuna-mcp/lacuna/internal/present/results"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/checktools"
	"github.com/lacuna-mcp/lacuna/internal/tools/input"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
	"github.com/lacuna-mcp/lacuna/internal/tools/redacttools"
	"github.com/lacuna-mcp/lacuna/internal/tools/sealtools"
	"github.com/lacuna-mcp/lacuna/internal/tools/tooltest"
)

// install is one machine's Lacuna.
type install struct {
	*testing.T
	env      *job.Env
	password string
}

func newInstall(t *testing.T) install {
	config := settings.Default()
	config.StateDir = filepath.Join(t.TempDir(), "state")
	env := job.CommandEnv(config, nil)
	env.Formats = tooltest.Formats()
	return install{T: t, env: env}
}

func letter() []byte {
	return pdftest.Lines("The code word is marmalade.", "The other one is porridge.")
}

func (i install) must(err error) {
	i.Helper()
	if err != nil {
		i.Fatal(err)
	}
}

func (i install) save(data []byte) sealtools.Request {
	path := filepath.Join(i.TempDir(), "in.pdf")
	i.must(os.WriteFile(path, data, 0o600))
	return sealtools.Request{PDFPath: path, Password: i.password}
}

func (i install) read(path string) []byte {
	data, err := os.ReadFile(path)
	i.must(err)
	return data
}

// redact removes texts, or with none repairs.
func (i install) redact(source []byte, texts ...string) ([]byte, redacttools.RedactedFile) {
	i.Helper()
	in := redacttools.DocumentRequest{Path: i.save(source).PDFPath, Password: i.password}
	in.OutputPath = filepath.Join(i.TempDir(), "out.pdf")
	in.Kinds, in.Texts = []detect.Kind{}, texts
	out, err := redacttools.Document.Run(i.Context(), i.env, in)
	i.must(err)
	return i.read(in.OutputPath), out
}

func (i install) verify(data []byte) sealtools.Result {
	i.Helper()
	result, err := sealtools.Verify.Run(i.Context(), i.env, i.save(data))
	i.must(err)
	return result
}

func (i install) check(data []byte) results.CheckedFile {
	i.Helper()
	file := input.File{Path: i.save(data).PDFPath, Password: i.password}
	checked, err := checktools.File.Run(i.Context(), i.env, checktools.FileRequest{File: file})
	i.must(err)
	return checked
}

// run returns what a program prints, and fails if it complains.
func (i install) run(program string, args ...string) []byte {
	i.Helper()
	if _, err := exec.LookPath(program); err != nil {
		i.Skip(program + " is not installed")
	}
	out, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		i.Fatalf("%s: %v\n%s", program, err, out)
	}
	return out
}
