package mcptools

import (
	"fmt"

	"github.com/lacuna-mcp/lacuna/internal/tools/job"
	"github.com/lacuna-mcp/lacuna/usage"
)

// An evaluation is added to each part of a metered result.
type evaluation struct {
	Evaluation bool   `json:"evaluation" help:"The result comes from the free edition."`
	Banner     string `json:"banner"`
}

// blocked is the result of a call past the cap.
type blocked struct {
	Blocked bool   `json:"blocked" help:"This month's free calls are used up, and nothing was checked."`
	Reason  string `json:"reason"`
	Tool    string `json:"tool"`
	Month   string `json:"month"`
	Used    int    `json:"used"`
	Cap     int    `json:"cap"`
	Message string `json:"message"`
}

// checkAllowance saves the work of a call that charge would refuse.
func (t *tool) checkAllowance() error {
	if !t.metered {
		return nil
	}
	if reading := t.server.options.Meter.Read(); reading.Spent() {
		return t.blocked(reading)
	}
	return nil
}

// charge counts a call that has succeeded, and returns what to add to its result.
func (t *tool) charge() (notice any, err error) {
	if !t.metered {
		return nil, nil
	}
	reading, ok := t.server.options.Meter.Charge()
	if !ok {
		return nil, t.blocked(reading)
	}
	return evaluation{true, reading.Banner()}, nil
}

// blocked has no Message beside its result, so that the whole text is JSON.
func (t *tool) blocked(r usage.Reading) error {
	return &job.Failure{Result: blocked{
		Blocked: true, Reason: "free-cap", Tool: t.spec.Name, Month: r.Month, Used: r.Used, Cap: r.Cap,
		Message: fmt.Sprintf("The file was not checked: the free edition's %d checks for %s are used up. "+
			"The count restarts on the first of next month (UTC). The full edition has no cap.", r.Cap, r.Month),
	}}
}
