package audit

import (
	"bytes"
	"crypto/ed25519"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/doc/geom"
)

func sample() Report {
	region := Region{Page: 1, BBox: geom.Box{X: 72.49, Y: -1e9, Width: 123456789, Height: 9.5}, Timestamp: "2031-05-06T07:08:09Z", ReasonCode: "privileged"}
	return Report{
		Version: Version, Verdict: Incomplete, PageCount: 2, RegionCount: 1, Regions: []Region{region},
		Warnings: []string{WarningNotSearched, WarningWidthKept, WarningFontKept, WarningSignature, WarningAttachment},
		License:  Licensed, LicensedTo: new("Zoë & Co"),
	}
}

func TestEmbeddedReportHasNoReasonTimeOrLongNumber(t *testing.T) {
	data := sample().Embed(ViaMCP)
	if found := regexp.MustCompile(`privileged|2031|\d{6}`).Find(data); found != nil {
		t.Errorf("%s is in %s", found, data)
	}
	e := ParseEmbedded(data)
	if e == nil || e.Verdict == Pass || *e.LicensedTo != "Zoë & Co" || !slices.Equal(e.WarningTexts(), sample().Warnings) ||
		e.Regions[0] != (Area{1, 72, -maxCoordinate, maxCoordinate, 10}) {
		t.Errorf("%s was read as %+v", data, e)
	}
}

func TestEmbeddedReportHoldsNothingElse(t *testing.T) {
	good := string(sample().Embed(ViaCLI))
	for name, edit := range map[string][2]string{
		"unknown key":      {`"via"`, `"note":"secret","via"`},
		"repeated key":     {`"via"`, `"via":"secret","via"`},
		"key in capitals":  {`"via"`, `"VIA"`},
		"key in a region":  {`"page":1`, `"page":1,"why":"secret"`},
		"verdict":          {`"part"`, `"secret"`},
		"warning":          {`"gaps"`, `"secret"`},
		"repeated warning": {`"gaps"`, `"gaps","gaps"`},
		"metadata":         {`"kept"`, `"secret"`},
		"front end":        {`"cli"`, `"secret"`},
		"tier":             {`"licensed"`, `"secret"`},
		"unlicensed name":  {`"licensed"`, `"standard"`},
		"long name":        {`Zoë`, strings.Repeat("x", MaxLicensee)},
		"name of lines":    {`Zoë`, `a\nb`},
		"long number":      {`"x":72`, `"x":536904399`},
		"long fraction":    {`"x":72`, `"x":72.536904399`},
		"page count":       {`"pageCount":2`, `"pageCount":536904399`},
		"region count":     {`"regionCount":1`, `"regionCount":536904399`},
		"page":             {`"page":1`, `"page":2`},
		"version":          {`"version":1`, `"version":2`},
		"white space":      {`,`, `, `},
		"text after":       {"}\n", "}\nsecret"},
	} {
		if bad := strings.Replace(good, edit[0], edit[1], 1); ParseEmbedded([]byte(bad)) != nil {
			t.Errorf("%s: accepted %s", name, bad)
		}
	}
}

func FuzzParseEmbedded(f *testing.F) {
	f.Add(sample().Embed(ViaMCP))
	fixed := regexp.MustCompile(`^(?:[{}\[\]:,\n]|-?\d{1,7}|null|"(?:version|verdict|pass|part|pageCount|regionCount|regions|page|x|y|width|height|` +
		`warnings|gaps|font|sig|files|metadata|gone|kept|via|cli|mcp|tier|standard|licensed|evaluation)")*$`)
	f.Fuzz(func(t *testing.T, data []byte) {
		if before, _, _ := bytes.Cut(data, []byte(`"licensedTo"`)); ParseEmbedded(data) != nil && !fixed.Match(before) {
			t.Errorf("accepted %q", data)
		}
	})
}

func FuzzLastSeal(f *testing.F) {
	for version := 1; version <= SealVersion; version++ {
		key, signature := make([]byte, ed25519.PublicKeySize), make([]byte, ed25519.SignatureSize)
		seal := Seal{Version: version, Evaluation: true, Key: key, Signature: signature}
		f.Add(slices.Concat([]byte("endobj\n"), seal.Line()))
	}
	const fields = `(evaluation )?MCowBQYDK2VwAyEA[\w+/]{43}= [\w+/]{86}==`
	form := regexp.MustCompile(`^%LacunaSeal (1 ` + fields + `|2 ` + fields + `\rstartxref\r\d+\r%%EOF)\n$`)
	f.Fuzz(func(t *testing.T, file []byte) {
		if s := LastSeal(file); s != nil && (s.Signs(file) || s.Key != nil) && !form.Match(file[s.Start:s.End]) {
			t.Errorf("accepted %q", file)
		}
	})
}
