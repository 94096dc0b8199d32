package probetools

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
	"github.com/lacuna-mcp/lacuna/internal/probe"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

func TestAPlanSaysWhatWouldBeRead(t *testing.T) {
	env := job.CommandEnv(settings.Default(), bytes.NewReader(pdftest.Lines("A page.")))
	got, err := Probe.Run(t.Context(), env, Request{Path: "-", Options: probe.Options{PlanOnly: true}})
	if err != nil || got.Input.SourceKind != "stdin" || !strings.Contains(got.Text(), "planned, by pdf.") {
		t.Errorf("got %+v and the error %v", got, err)
	}
}

func TestABatchOfTooManyPathsIsRefused(t *testing.T) {
	env := job.CommandEnv(settings.Default(), nil)
	_, err := Many.Run(t.Context(), env, BatchRequest{Paths: make([]string, env.Settings.MaxBatch+1)})
	failure, ok := errors.AsType[*job.Failure](err)
	if !ok || failure.Result.(probe.Envelope).Error.Code != "MCP_BATCH_TOO_LARGE" {
		t.Errorf("got %v", err)
	}
}
