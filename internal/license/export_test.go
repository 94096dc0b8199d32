package license

import (
	"testing"
	"time"
)

// Release makes the build a release, on the given clock and machine, until the test ends.
func Release(t testing.TB, key string, clock *time.Time, machine *string) {
	oldKey, oldNow, oldID := vendorKey, now, machineID
	t.Cleanup(func() { vendorKey, now, machineID = oldKey, oldNow, oldID })
	vendorKey, now, machineID = key, func() time.Time { return *clock }, func() (string, error) { return *machine, nil }
}

var ParseTerms = parseTerms
