package detect

import (
	"slices"
	"strings"
	"testing"
)

func TestParseKinds(t *testing.T) {
	if got, err := ParseKinds([]string{"SSN, email", "ssn"}); err != nil || !slices.Equal(got, []Kind{Email, SSN}) {
		t.Errorf("got %v, %v", got, err)
	}
	if got, _ := ParseKinds([]string{"all"}); !slices.Equal(got, AllKinds()) {
		t.Errorf("all: got %v", got)
	}
	if _, err := ParseKinds([]string{"emial"}); err == nil || !strings.Contains(err.Error(), `"emial"`) {
		t.Errorf("got %v", err)
	}
}

func TestPackKinds(t *testing.T) {
	got, err := PackKinds([]string{"UK"})
	if err != nil || !slices.Contains(got, NHS) || !slices.Contains(got, Email) || slices.Contains(got, SSN) || slices.Contains(got, TFN) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := PackKinds([]string{"us", "eu"}); err == nil || !strings.Contains(err.Error(), `"eu"`) {
		t.Errorf("got %v", err)
	}
}

func TestEveryKindHasARule(t *testing.T) {
	for _, kind := range AllKinds() {
		needsNoRule := slices.Contains([]Kind{Org, Location, Face, Barcode}, kind)
		if !needsNoRule && !slices.ContainsFunc(rules().all, func(r *rule) bool { return r.kind == kind }) {
			t.Errorf("no rule finds %s", kind)
		}
	}
}
