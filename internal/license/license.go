// Package license decides whether this install may redact, and under what name.
// It works offline, and reads the licence afresh each time.
package license

import (
	"errors"
	"fmt"
	"time"

	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
)

// vendorKey is the vendor's Ed25519 public key in base64, which a release sets
// with -ldflags -X. A build without one is never limited.
var vendorKey string

var now = time.Now

// standing is where an install stands at one moment.
type standing struct {
	terms   *Terms // nil unless the vendor signed the licence file
	problem error  // why the licence file does not count

	trialStarted bool
	trialDays    int
	trialEnd     error // why there is no trial left
}

func (s standing) isLicensed() bool { return s.terms != nil && s.problem == nil }

// resolve also notes the time in the state folder, if that can be written.
func resolve(config *settings.Settings) (s standing) {
	at := now()
	known, ledgerErr := readLedger(config.StateDir)
	if s.terms, s.problem = readTerms(config.LicenseFile); s.terms != nil {
		s.problem = s.terms.check(at, known)
	}
	if s.isLicensed() {
		return s
	}
	if s.trialEnd = ledgerErr; ledgerErr == nil {
		s.trialStarted = !known.TrialStarted.IsZero()
		s.trialDays, s.trialEnd = known.daysLeft(at)
	}
	if expired := errors.Is(s.problem, errExpired); expired || s.trialStarted {
		_ = updateLedger(config.StateDir, func(l *ledger) {
			if expired {
				l.Expired = s.terms.ID
			}
			if s.trialStarted {
				l.see(at)
			}
		})
	}
	return s
}

var errExpired = errors.New("the licence has expired")

func (t *Terms) check(at time.Time, known ledger) error {
	if !t.ExpiresAt.IsZero() && (!at.Before(t.ExpiresAt) || known.Expired == t.ID) {
		return errExpired
	}
	if t.Device == "" {
		return nil
	}
	device, err := DeviceID()
	if err == nil && device != t.Device {
		return errors.New("the licence is bound to another device")
	}
	return err
}

// A Grant is leave to redact once.
type Grant struct {
	// Label is the audit's name for it: audit.Standard, audit.Licensed or audit.Evaluation.
	Label      string
	LicensedTo *string
	LicenseID  string
	// Notice is a sentence for the result of a trial's redaction, and otherwise empty.
	Notice string

	startsTrialIn string // the state folder
}

// Authorize is called before a redaction, and refuses it if there is neither a
// licence nor any trial left. It does not start the trial: [Grant.Used] does.
func Authorize(config *settings.Settings) (Grant, error) {
	if vendorKey == "" {
		return Grant{Label: audit.Standard}, nil
	}
	s := resolve(config)
	if s.isLicensed() {
		return Grant{Label: audit.Licensed, LicensedTo: &s.terms.Licensee, LicenseID: s.terms.ID}, nil
	}
	if s.trialEnd != nil {
		return Grant{}, fmt.Errorf("redaction needs a licence: %s; %s; every other tool still works", s.reason(), nextStep(config))
	}
	grant := Grant{Label: audit.Evaluation, Notice: fmt.Sprintf("This is evaluation output, with %d of the trial's %d days left.", s.trialDays, trialDays)}
	if s.problem != nil {
		grant.Notice += fmt.Sprintf(" The licence was not used: %v.", s.problem)
	}
	if s.trialStarted {
		return grant, nil
	}
	grant.startsTrialIn = config.StateDir
	// A trial whose start cannot be kept would never end. Say so before the work is done.
	if err := updateLedger(grant.startsTrialIn, func(l *ledger) { l.TrialSeen = now().UTC() }); err != nil {
		return Grant{}, fmt.Errorf("the trial cannot start: %w", err)
	}
	return grant, nil
}

// Used is called once the redacted file is written. The first time starts the trial.
func (g Grant) Used() {
	if g.startsTrialIn == "" {
		return
	}
	// Authorize could write here. If that has changed, the next redaction is told.
	_ = updateLedger(g.startsTrialIn, func(l *ledger) {
		if l.TrialStarted.IsZero() {
			l.TrialStarted = now().UTC().Truncate(time.Minute)
			l.TrialSeen = l.TrialStarted
		}
	})
}

// reason says what is amiss, or is empty.
func (s standing) reason() string {
	switch {
	case s.problem != nil && s.trialEnd != nil:
		return fmt.Sprintf("%v, and %v", s.problem, s.trialEnd)
	case s.problem != nil:
		return s.problem.Error()
	case s.trialEnd != nil:
		return s.trialEnd.Error()
	}
	return ""
}

func nextStep(config *settings.Settings) string {
	return fmt.Sprintf("save a valid licence as %s, which takes effect at once, or name its file in the extension's settings or LACUNA_LICENSE_FILE", config.LicenseFile)
}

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
