package seal

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/lacuna-mcp/lacuna/internal/system/files"
)

const originVersion = 1

// Origin is what a sealed file was made from. It stays in the state folder,
// since the source's name or hash could confirm a guess at what was removed.
type Origin struct {
	Version        int    `json:"version"`
	SourceFilename string `json:"sourceFilename"`
	InputSHA256    string `json:"inputSha256"`
	OutputFilename string `json:"outputFilename"`
	LicenseID      string `json:"licenseId,omitempty"`
}

func originPath(stateDir, outputSHA256 string) string {
	return filepath.Join(stateDir, "origins", outputSHA256+".json")
}

// Keep stores the origin of the file that has the given hash.
func (o Origin) Keep(stateDir, outputSHA256 string) error {
	o.Version = originVersion
	return files.Update(originPath(stateDir, outputSHA256), func([]byte) ([]byte, error) { return json.Marshal(o) })
}

// FindOrigin returns nil unless this install made the file.
func FindOrigin(stateDir, outputSHA256 string) *Origin {
	var o Origin
	data, err := os.ReadFile(originPath(stateDir, outputSHA256))
	if err != nil || json.Unmarshal(data, &o) != nil || o.Version != originVersion {
		return nil
	}
	return &o
}
