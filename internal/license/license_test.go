package license_test

import (
	"bytes"
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
	"github.com/lacuna-mcp/lacuna/internal/frontend/mcptools"
	"github.com/lacuna-mcp/lacuna/internal/frontend/mcptools/mcptest"
	"github.com/lacuna-mcp/lacuna/internal/license"
	"github.com/lacuna-mcp/lacuna/internal/system/settings"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
	"github.com/lacuna-mcp/lacuna/internal/tools/licensetools"
	"github.com/lacuna-mcp/lacuna/internal/tools/redacttools"
	"github.com/lacuna-mcp/lacuna/internal/tools/sealtools"
	"github.com/lacuna-mcp/lacuna/internal/tools/tooltest"
)

const day = 24 * time.Hour

func key(seed byte) ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize))
}

func vendorKey() string {
	return base64.StdEncoding.EncodeToString(key(1).Public().(ed25519.PublicKey))
}

func terms() license.Terms {
	return license.Terms{Version: license.Version, ID: "first", Tier: license.Pro, Licensee: "Zoë Marlowe Ltd"}
}

func signed(key ed25519.PrivateKey, terms license.Terms) []byte {
	data, _ := json.MarshalIndent(license.File{Terms: terms, Signature: ed25519.Sign(key, terms.Message())}, "", " ")
	return data
}

// server is one running server, which no test restarts.
type server struct {
	*testing.T
	*mcptest.Client
	config  *settings.Settings
	clock   time.Time
	machine string
	outputs int
}

func serve(t *testing.T, vendorKey string) *server {
	s := &server{T: t, config: mcptest.Settings(t), clock: time.Date(2030, 3, 1, 12, 0, 30, 0, time.UTC), machine: "this"}
	s.config.LicenseFile = filepath.Join(t.TempDir(), "license.json")
	license.Release(t, vendorKey, &s.clock, &s.machine)
	s.write(filepath.Join(s.config.AllowedDirs[0], "in.pdf"), pdftest.Lines("The code word is marmalade.", "Ask Marlowe about it."))
	program := &job.Program{Name: "test", Formats: tooltest.Formats(), Entries: []job.Entry{licensetools.Check, redacttools.ByEntity, sealtools.Verify}}
	s.Client = mcptest.Serve(t, program, s.config, mcptools.Options{InProcess: true})
	return s
}

func (s *server) write(path string, data []byte) {
	if err := os.WriteFile(path, data, 0o600); err != nil {
		s.Fatal(err)
	}
}

func (s *server) pass(d time.Duration) { s.clock = s.clock.Add(d) }

func (s *server) output() string { return fmt.Sprintf("out%d.pdf", s.outputs) }

func (s *server) redact(text string) mcptest.Result {
	s.outputs++
	return s.Call("redact_by_entity", mcptest.Args{"pdfPath": "in.pdf", "outputPath": s.output(), "texts": []string{text}})
}

func (s *server) verify() mcptest.Result {
	return s.Call("verify_seal", mcptest.Args{"pdfPath": s.output()})
}

func (s *server) want(result mcptest.Result, parts ...string) {
	s.Helper()
	for _, part := range parts {
		if !strings.Contains(result.Text, part) {
			s.Errorf("no %s in %s", part, result.Text)
		}
	}
}

func (s *server) wantStatus(parts ...string) {
	s.Helper()
	s.want(s.Call("check_license", nil), parts...)
}

func (s *server) wantRefusal(reason string) {
	s.Helper()
	s.want(s.redact("marmalade"), "redaction needs a licence", reason, "LACUNA_LICENSE_FILE")
	if _, err := os.Stat(filepath.Join(s.config.AllowedDirs[0], s.output())); err == nil {
		s.Error("a refused redaction wrote a file")
	}
}

func TestABuildFromSourceIsNeverLimited(t *testing.T) {
	s := serve(t, "")
	s.write(s.config.LicenseFile, []byte("nonsense"))
	s.redact("marmalade")
	s.pass(1000 * day)
	s.wantStatus(`"state":"licensed"`, `"tier":"standard"`, `"daysLeft":null`)
	s.want(s.redact("marmalade"), `"license":"standard"`)
}

func TestTheTrialRunsFromTheFirstFileWritten(t *testing.T) {
	s := serve(t, vendorKey())
	s.wantStatus(`"state":"trial"`, `"daysLeft":14`)
	s.want(s.redact("absent"), `"output":null`)
	if !s.Call("redact_by_entity", mcptest.Args{"pdfPath": "missing.pdf", "outputPath": "never.pdf"}).IsError {
		t.Fatal("a missing file was redacted")
	}
	s.pass(100 * day)
	s.wantStatus(`"state":"trial"`, `"daysLeft":14`)

	s.want(s.redact("marmalade"), `"verdict":"pass"`, `"license":"evaluation"`, "evaluation output")
	s.want(s.verify(), `"verdict":"verified"`, `"license":"evaluation"`, "evaluation: ")
	s.pass(14*day - time.Hour)
	s.wantStatus(`"state":"trial"`, `"daysLeft":1`)
	s.want(s.redact("marmalade"), `"verdict":"pass"`)
	s.pass(time.Hour)
	s.wantStatus(`"state":"trial_expired"`, `"daysLeft":0`, `"canRedact":false`)
	s.want(s.verify(), `"verdict":"verified"`)
	s.wantRefusal("trial has ended")
}

func TestAClockSetBackGainsNothing(t *testing.T) {
	s := serve(t, vendorKey())
	s.redact("marmalade")
	s.pass(10*day + 6*time.Hour)
	s.wantStatus(`"daysLeft":4`)
	s.pass(-12 * time.Hour)
	s.wantStatus(`"state":"trial"`, `"daysLeft":4`)
	s.pass(-5 * day)
	s.wantRefusal("clock")
	s.pass(6 * day)
	s.wantStatus(`"state":"trial"`, `"daysLeft":4`)
	s.pass(4 * day)
	s.wantRefusal("trial has ended")
	s.pass(-14 * day)
	s.wantRefusal("trial has ended")
}

func TestATrialNeedsItsRecord(t *testing.T) {
	s := serve(t, vendorKey())
	if err := os.MkdirAll(filepath.Join(s.config.StateDir, ".next"), 0o700); err != nil { // which stops even root from saving there
		t.Fatal(err)
	}
	s.want(s.redact("marmalade"), "the trial cannot start", "LACUNA_STATE_DIR")
	s.write(filepath.Join(s.config.StateDir, "trial.json"), []byte("{"))
	s.wantRefusal("damaged")
	s.write(s.config.LicenseFile, signed(key(1), terms()))
	s.want(s.redact("marmalade"), `"verdict":"pass"`)
}

func TestSavingALicenceTakesEffectAtOnce(t *testing.T) {
	s := serve(t, vendorKey())
	s.redact("marmalade")
	s.pass(20 * day)
	s.wantRefusal("trial has ended")
	plain := signed(key(1), terms())
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(bytes.ReplaceAll(plain, []byte("\n"), []byte("\r\n")))
	for _, file := range [][]byte{plain, append([]byte("\ufeff"), plain...), utf16} {
		s.write(s.config.LicenseFile, file)
		s.wantStatus(`"state":"licensed"`, `"tier":"pro"`, `"licensedTo":"Zoë Marlowe Ltd"`, `"provenanceAvailable":true`)
	}
	s.want(s.redact("marmalade"), `"license":"licensed"`, `"licensedTo":"Zoë Marlowe Ltd"`)
	s.want(s.verify(), `"verdict":"verified"`, `"valid":true`, `"licenseId":"first"`, "Zoë Marlowe Ltd")
}

func TestALicenseeWhoIsRedactedIsNotNamed(t *testing.T) {
	for licensee, text := range map[string]string{"Zoë Marlowe Ltd": "marlowe", "Marlowe": "Ask Marlowe", "zoe@example.com": "marmalade"} {
		s, own := serve(t, vendorKey()), terms()
		own.Licensee = licensee
		s.write(s.config.LicenseFile, signed(key(1), own))
		s.want(s.redact(text), `"verdict":"pass"`, `"redactedCount":1`, `"licensedTo":null`, "does not name the licensee")
		s.want(s.verify(), `"verdict":"verified"`, `"licensedTo":null`)
	}
}

func TestALicenceExpires(t *testing.T) {
	s, own := serve(t, vendorKey()), terms()
	s.redact("marmalade")
	own.ExpiresAt = s.clock.Add(40 * day)
	s.write(s.config.LicenseFile, signed(key(1), own))
	s.wantStatus(`"state":"licensed"`, `"daysLeft":40`, `"renewalNotice":null`)
	s.pass(39 * day)
	s.wantStatus(`"state":"licensed"`, `"daysLeft":1`, "renew it")
	s.pass(day)
	s.wantStatus(`"state":"invalid"`, "has expired")
	s.pass(-10 * day)
	s.wantRefusal("has expired")
	own.ID = "renewed"
	s.write(s.config.LicenseFile, signed(key(1), own))
	s.wantStatus(`"state":"licensed"`)
}

func TestBadLicencesDoNotCount(t *testing.T) {
	s, bound := serve(t, vendorKey()), terms()
	bound.Device, _ = license.DeviceID()
	good := signed(key(1), bound)
	s.write(s.config.LicenseFile, good)
	s.wantStatus(`"state":"licensed"`, `"deviceBound":true`)

	s.machine = "another"
	device, _ := license.DeviceID()
	s.want(s.redact("marmalade"), `"license":"evaluation"`, "another device")
	s.pass(20 * day)
	for _, c := range []struct {
		file   []byte
		reason string
	}{
		{good, "another device"},
		{bytes.Replace(good, []byte(bound.Device), []byte(device), 1), "was changed"},
		{signed(key(2), terms()), "not signed by the vendor"},
		{[]byte("my diary"), "not a licence"},
		{nil, "not a licence"},
	} {
		s.write(s.config.LicenseFile, c.file)
		status := s.Call("check_license", nil)
		s.want(status, `"state":"invalid"`, c.reason)
		s.wantRefusal(c.reason)
		if strings.Contains(status.Text, device) || strings.Contains(status.Text, bound.Device) || strings.Contains(status.Text, "diary") {
			t.Errorf("the status gives too much away: %s", status.Text)
		}
	}
}

func FuzzOnlySignedTermsAreAccepted(f *testing.F) {
	license.Release(f, vendorKey(), new(time.Time), new(string))
	f.Add(signed(key(1), terms()))
	f.Fuzz(func(t *testing.T, data []byte) {
		if got, err := license.ParseTerms(data); err == nil && !bytes.Equal(got.Message(), terms().Message()) {
			t.Errorf("accepted %+v", got)
		}
	})
}
