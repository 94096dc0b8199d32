// Package licensetools declares the tool and verbs that show the licence.
package licensetools

import (
	"context"
	"fmt"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/license"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// Check is the tool check_license.
var Check = job.Job[struct{}, status]{
	Name: "check_license", Title: "Show the licence state", Toolset: settings.PDF,
	Description: "Say whether this install is licensed or on trial, and what to do if redaction is refused. Only redaction needs a licence.",
	Verb:        &job.Verb{Name: "license", Example: "lacuna license"},
	Run: func(_ context.Context, env *job.Env, _ struct{}) (status, error) {
		return status{license.CurrentStatus(env.Settings)}, nil
	},
}

// Device prints the device's fingerprint. It is a verb alone, so no model sees it.
var Device = job.Command[struct{}]{
	Verb: job.Verb{Name: "device-id", Short: "Print the identifier to which a licence can be bound", Example: "lacuna device-id"},
	Run: func(_ context.Context, _ *job.Env, _ struct{}, console *job.Console) error {
		id, err := license.DeviceID()
		if err == nil {
			console.Print(device{id})
		}
		return err
	},
}

type device struct {
	ID string `json:"device"`
}

func (d device) Text() string { return d.ID + "\n" }

type status struct{ license.Status }

// ExitCode implements job.ExitCoder.
func (s status) ExitCode() int {
	if s.State == license.StateInvalid || !s.CanRedact {
		return job.ExitFound
	}
	return job.ExitOK
}

// Text implements job.Texter.
func (s status) Text() string {
	var text strings.Builder
	row := func(label string, value *string) {
		if value != nil {
			fmt.Fprintf(&text, "%-12s %s\n", label+":", *value)
		}
	}
	row("State", new(strings.ReplaceAll(s.State, "_", " ")))
	row("Tier", s.Tier)
	row("Licensed to", s.LicensedTo)
	row("Expires", s.ExpiresAt)
	if s.DaysLeft != nil {
		row("Days left", new(fmt.Sprint(*s.DaysLeft)))
	}
	row("Note", s.Reason)
	row("Renewal", s.RenewalNotice)
	row("Next step", s.ResolutionStep)
	return text.String()
}
