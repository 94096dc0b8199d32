package license

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
)

// The states of an install.
const (
	stateLicensed     = "licensed"
	stateTrial        = "trial"
	stateTrialExpired = "trial_expired"
	stateInvalid      = "invalid"
)

// renewalDays is how long before its end a licence asks to be renewed.
const renewalDays = 30

// Status is the result of check_license.
type Status struct {
	State               string  `json:"state" enum:"licensed,trial,trial_expired,invalid"`
	CanRedact           bool    `json:"canRedact" help:"no other tool needs a licence"`
	Tier                *string `json:"tier" help:"pro, personal, or standard for a build that is never limited"`
	DaysLeft            *int    `json:"daysLeft" help:"of the licence if it is valid, and otherwise of the trial"`
	LicensedTo          *string `json:"licensedTo"`
	ExpiresAt           *string `json:"expiresAt"`
	DeviceBound         bool    `json:"deviceBound"`
	ProvenanceAvailable bool    `json:"provenanceAvailable" help:"whether redacted files name the licensee"`
	ResolutionStep      *string `json:"resolutionStep" help:"what to do to be licensed"`
	RenewalNotice       *string `json:"renewalNotice"`
	Reason              *string `json:"reason"`
}

// Check is the tool check_license.
var Check = job.Job[struct{}, Status]{
	Name: "check_license", Title: "Show the licence state", Toolset: settings.PDF,
	Description: "Say whether this install is licensed or on trial, and what to do if redaction is refused. Only redaction needs a licence.",
	Verb:        &job.Verb{Name: "license", Example: "lacuna license"},
	Run: func(_ context.Context, env *job.Env, _ struct{}) (Status, error) {
		if vendorKey == "" {
			return Status{State: stateLicensed, CanRedact: true, Tier: new(Standard)}, nil
		}
		return resolve(env.Settings).status(env.Settings), nil
	},
}

// Device prints the device's fingerprint. It is a verb alone, so no model sees it.
var Device = job.Command[struct{}]{
	Verb: job.Verb{Name: "device-id", Short: "Print the identifier to which a licence can be bound", Example: "lacuna device-id"},
	Run: func(_ context.Context, _ *job.Env, _ struct{}, console *job.Console) error {
		id, err := deviceID()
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

func (s standing) status(config *settings.Settings) Status {
	status := Status{State: stateLicensed, CanRedact: s.trialEnd == nil, ProvenanceAvailable: s.isLicensed()}
	if t := s.terms; t != nil {
		status.Tier, status.LicensedTo, status.DeviceBound = &t.Tier, &t.Licensee, t.Device != ""
		if !t.ExpiresAt.IsZero() {
			status.ExpiresAt = new(t.ExpiresAt.UTC().Format(time.RFC3339))
		}
	}
	if s.isLicensed() {
		if status.ExpiresAt != nil {
			if status.DaysLeft = new(wholeDays(s.terms.ExpiresAt.Sub(now()))); *status.DaysLeft <= renewalDays {
				status.RenewalNotice = new("the licence ends at " + *status.ExpiresAt + ": ask the vendor to renew it")
			}
		}
		return status
	}
	status.DaysLeft, status.ResolutionStep, status.Reason = &s.trialDays, new(nextStep(config)), new(s.reason())
	switch {
	case s.problem != nil:
		status.State = stateInvalid
	case s.trialEnd != nil:
		status.State = stateTrialExpired
	case s.trialStarted:
		status.State, status.Reason = stateTrial, nil
	default:
		status.State, status.Reason = stateTrial, new("the trial starts with the first redaction")
	}
	return status
}

// ExitCode implements job.ExitCoder.
func (s Status) ExitCode() int {
	if s.State == stateInvalid || !s.CanRedact {
		return job.ExitFound
	}
	return job.ExitOK
}

// Text implements job.Texter.
func (s Status) Text() string {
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
