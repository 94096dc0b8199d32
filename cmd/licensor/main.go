// Licensor makes the vendor's key and issues licences. No release contains it.
package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lacuna-mcp/lacuna/internal/audit"
	"github.com/lacuna-mcp/lacuna/internal/audit/seal"
	"github.com/lacuna-mcp/lacuna/internal/license"
	"github.com/lacuna-mcp/lacuna/internal/system/files"
)

func main() {
	if command().Execute() != nil {
		os.Exit(2)
	}
}

func command() *cobra.Command {
	root := &cobra.Command{Use: "licensor", Short: "Make the vendor's key and issue Lacuna licences", SilenceUsage: true}
	root.CompletionOptions.DisableDefaultCmd = true
	var o order
	issue := &cobra.Command{
		Use: "issue --key KEY --licensee NAME OUT", Short: "Write a signed licence", Args: cobra.ExactArgs(1),
		Example: `licensor issue --key vendor.pem --licensee "Example Ltd" --expires 2030-12-31 license.json`,
		RunE:    func(_ *cobra.Command, args []string) error { return o.issue(args[0]) },
	}
	flags := issue.Flags()
	flags.StringVar(&o.keyPath, "key", "", "the vendor's private key")
	flags.StringVar(&o.licensee, "licensee", "", "the name that redacted files will carry")
	flags.StringVar(&o.tier, "tier", license.Pro, "pro or personal")
	flags.StringVar(&o.lastDay, "expires", "", "the last valid day, as YYYY-MM-DD in UTC; never by default")
	flags.StringVar(&o.device, "device", "", `what "lacuna device-id" prints; any device by default`)
	issue.MarkFlagsOneRequired("key")
	root.AddCommand(issue, &cobra.Command{
		Use: "keygen KEY", Short: "Write a new private key, and print the public one for LACUNA_VENDOR_KEY", Args: cobra.ExactArgs(1),
		RunE: keygen,
	})
	return root
}

func keygen(cmd *cobra.Command, args []string) error {
	public, private, _ := ed25519.GenerateKey(nil) // the system's generator never fails
	key, err := seal.EncodeKey(private)
	if err == nil {
		err = files.Unconfined(nil).Write(files.Output{Path: args[0], Data: key})
	}
	if err == nil {
		_, err = fmt.Fprintln(cmd.OutOrStdout(), base64.StdEncoding.EncodeToString(public))
	}
	return err
}

type order struct{ keyPath, licensee, tier, lastDay, device string }

func (o order) terms() (license.Terms, error) {
	terms := license.Terms{Version: license.Version, ID: rand.Text(), Tier: o.tier, Licensee: strings.TrimSpace(o.licensee), Device: strings.ToLower(o.device)}
	switch device, err := hex.DecodeString(o.device); {
	case !audit.IsLicensee(terms.Licensee):
		return terms, fmt.Errorf("--licensee must be one line of 1 to %d characters", audit.MaxLicensee)
	case o.tier != license.Pro && o.tier != license.Personal:
		return terms, errors.New("--tier must be pro or personal")
	case o.device != "" && (err != nil || len(device) != license.DeviceIDSize):
		return terms, errors.New(`--device must be what "lacuna device-id" prints`)
	case o.lastDay == "":
		return terms, nil
	}
	lastDay, err := time.Parse(time.DateOnly, o.lastDay)
	if terms.ExpiresAt = lastDay.AddDate(0, 0, 1); err != nil || terms.ExpiresAt.Year() > 9999 {
		return terms, errors.New("--expires must be a date such as 2030-12-31; leave it out for no end")
	}
	return terms, nil
}

func (o order) issue(output string) error {
	terms, err := o.terms()
	if err != nil {
		return err
	}
	scope := files.Unconfined(nil)
	data, err := scope.ReadFile(o.keyPath)
	if err != nil {
		return err
	}
	key, err := seal.DecodeKey(data)
	if err != nil {
		return fmt.Errorf("%s is %w", o.keyPath, err)
	}
	signed, err := json.MarshalIndent(license.File{Terms: terms, Signature: ed25519.Sign(key, terms.Message())}, "", "  ")
	if err != nil {
		return err
	}
	return scope.Write(files.Output{Path: output, Data: append(signed, '\n')})
}
