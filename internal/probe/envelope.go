package probe

import (
	"errors"
	"maps"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/encoding/guard"
	"github.com/lacuna-mcp/lacuna/internal/probe/driver"
	"github.com/lacuna-mcp/lacuna/internal/version"
)

const schemaVersion = 2

// The statuses of an envelope.
const (
	StatusOK      = "ok"
	StatusPartial = "partial"
	StatusError   = "error"
)

// Head begins every result.
type Head struct {
	SchemaVersion int    `json:"schema_version"`
	ToolVersion   string `json:"tool_version"`
	Status        string `json:"status" enum:"ok,partial,error" help:"It is partial if a requested target has no value, or too little confidence."`
}

func head(status string) Head { return Head{schemaVersion, version.Version, status} }

// Envelope is the outcome for one file: a report, its values alone, or an error.
type Envelope struct {
	Head
	Path   string      `json:"path,omitempty" help:"As given; in a batch, and in an error."`
	View   string      `json:"view,omitempty" enum:"values"`
	Input  *InputInfo  `json:"input,omitempty"`
	Driver *DriverInfo `json:"driver,omitempty"`

	Results   map[string]Evidence `json:"results,omitzero"`
	Execution *Execution          `json:"execution,omitempty"`

	Values     map[string]any `json:"values,omitzero"`
	Unresolved []string       `json:"unresolved_targets,omitzero"`
	Piggyback  []string       `json:"piggyback_targets,omitzero"`

	Diagnostics []Diagnostic `json:"diagnostics,omitzero"`
	Error       *Error       `json:"error,omitempty"`
}

// InputInfo describes the file.
type InputInfo struct {
	DisplayName string `json:"display_name"`
	SourceKind  string `json:"source_kind" enum:"local_file,stdin"`
	FileSize    int64  `json:"file_size"`
}

// DriverInfo names the reader that the content chose.
type DriverInfo struct {
	ID      string `json:"id"`
	Profile string `json:"profile"`
}

// The statuses of Evidence.
const (
	resolved       = "resolved"
	estimated      = "estimated"
	Planned        = "planned"
	unknown        = "unknown"
	unsupported    = "unsupported"
	budgetExceeded = "budget_exceeded"
)

// Evidence is one target's value and where it came from, or why it has none.
type Evidence struct {
	Target     string  `json:"target"`
	Status     string  `json:"status" enum:"resolved,estimated,planned,unknown,unsupported,budget_exceeded"`
	Value      any     `json:"value,omitzero"`
	Confidence string  `json:"confidence" enum:"none,low,medium,high,exact"`
	Score      float64 `json:"confidence_score"`
	Path       string  `json:"path"`
	Source     string  `json:"source"`
}

// Execution says what the probe did.
type Execution struct {
	Level         string     `json:"probe_level" enum:"header,metadata,deep"`
	Paths         []string   `json:"paths"`
	EstimatedCost int        `json:"estimated_cost" help:"Relative: 1, 10 or 100 for each path, by its level."`
	ActualCost    ActualCost `json:"actual_cost"`
	Unresolved    []string   `json:"unresolved_targets"`
	Piggyback     []string   `json:"piggyback_targets,omitempty"`
}

// ActualCost is measured.
type ActualCost struct {
	driver.Cost
	ElapsedMS *float64 `json:"elapsed_ms,omitempty" help:"Only with telemetry."`
}

// Diagnostic explains why a report is partial.
type Diagnostic struct {
	Level   string `json:"level" enum:"warning"`
	Code    string `json:"code" enum:"UNRESOLVED_TARGET,INSUFFICIENT_CONFIDENCE,UNSUPPORTED_TARGET_AT_REQUESTED_LEVEL"`
	Message string `json:"message"`
}

// Error is why there is no report.
type Error struct {
	Code     string `json:"code"`
	Message  string `json:"message"`
	ExitCode int    `json:"exit_code" help:"The class of the error, from 1 to 6."`
	Origin   string `json:"origin,omitempty" enum:"mcp-server"`
}

func (e *Error) Error() string { return e.Message }

// classify gives an error its code, and advice.
func classify(err error) *Error {
	if classified, ok := errors.AsType[*Error](err); ok {
		return classified
	}
	limit, limited := errors.AsType[*guard.LimitError](err)
	switch message := err.Error(); {
	case errors.Is(err, driver.ErrIO):
		return &Error{Code: "SOURCE_IO", ExitCode: 2, Message: message}
	case errors.Is(err, driver.ErrUnsupported):
		return &Error{Code: "UNSUPPORTED_FORMAT", ExitCode: 3, Message: message}
	case limited && strings.Contains(limit.What, "XML"): // no budget lifts these
		return &Error{Code: "BUDGET_EXCEEDED", ExitCode: 4, Message: message}
	case limited || errors.Is(err, driver.ErrBudget):
		return &Error{Code: "BUDGET_EXCEEDED", ExitCode: 4, Message: message + budgetAdvice}
	default:
		return &Error{Code: "MALFORMED_INPUT", ExitCode: 4, Message: message}
	}
}

const budgetAdvice = "; ask for fewer targets, a deeper level or a larger budget"

// ErrorEnvelope returns the outcome for a file that got no report.
func ErrorEnvelope(path string, err error) Envelope {
	return Envelope{Head: head(StatusError), Path: path, Error: classify(err)}
}

// ByTarget returns the values of a report in either view.
func (e Envelope) ByTarget() map[string]any {
	values := map[string]any{}
	maps.Copy(values, e.Values)
	for id, evidence := range e.Results {
		if evidence.Value != nil {
			values[id] = evidence.Value
		}
	}
	return values
}

// valuesView drops a report's evidence.
func (e Envelope) valuesView() Envelope {
	e.View, e.Values = "values", e.ByTarget()
	e.Unresolved, e.Piggyback = e.Execution.Unresolved, append([]string{}, e.Execution.Piggyback...)
	e.Results, e.Execution = nil, nil
	return e
}
