package license

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"

	"github.com/denisbrodbeck/machineid"
)

// DeviceIDSize is the number of bytes that a fingerprint gives in hexadecimal.
const DeviceIDSize = 16

var machineID = machineid.ID

// DeviceID returns the fingerprint to which a licence can be bound. It is a
// hash, so the vendor does not learn the system's own identifier.
func DeviceID() (string, error) {
	id, err := machineID()
	if err != nil || id == "" {
		return "", errors.New("this system has no machine identifier, so it needs a licence that is bound to no device")
	}
	sum := sha256.Sum256([]byte("lacuna device\n" + id))
	return hex.EncodeToString(sum[:DeviceIDSize]), nil
}
