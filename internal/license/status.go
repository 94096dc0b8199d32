package license

import (
	"time"

	"github.com/lacuna-mcp/lacuna/internal/system/settings"
)

// The states of an install.
const (
	StateLicensed     = "licensed"
	StateTrial        = "trial"
	StateTrialExpired = "trial_expired"
	StateInvalid      = "invalid"
)

// renewalDays is how long before its end a licence asks to be renewed.
const renewalDays = 30

// Status is where an install stands, as check_license gives it.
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

// CurrentStatus says where this install stands now.
func CurrentStatus(config *settings.Settings) Status {
	if vendorKey == "" {
		return Status{State: StateLicensed, CanRedact: true, Tier: new(Standard)}
	}
	s := resolve(config)
	status := Status{State: StateLicensed, CanRedact: s.trialEnd == nil, ProvenanceAvailable: s.isLicensed()}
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
		status.State = StateInvalid
	case s.trialEnd != nil:
		status.State = StateTrialExpired
	case s.trialStarted:
		status.State, status.Reason = StateTrial, nil
	default:
		status.State, status.Reason = StateTrial, new("the trial starts with the first redaction")
	}
	return status
}
