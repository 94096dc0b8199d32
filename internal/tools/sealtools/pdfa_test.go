package sealtools_test

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/check"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/cos"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdfedit/rewrite"
	"github.com/lacuna-mcp/lacuna/internal/format/pdf/pdftest"
)

// claiming returns a page that claims PDF/A, with a title and a covered secret.
func claiming(claim pdf.Claim, title string) []byte {
	var f pdftest.File
	descriptor := f.Add("<</Type/FontDescriptor/FontName/Spare/CharSet(/a)>>")
	content := pdftest.Text(72, 720, "marmalade in ward B 1") + pdftest.Text(72, 600, secret) + " 70 595 120 18 re f"
	f.Page(content, "/Properties<</Spare "+descriptor+">>", "")
	xmp := fmt.Sprintf(`<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF><rdf:Description pdfaid:part="%s" `+
		`pdfaid:conformance="%s"><dc:title>%s</dc:title></rdf:Description></rdf:RDF></x:xmpmeta>`,
		claim.Part, claim.Level, title)
	f.Catalog = "/Metadata " + f.Stream("/Type/Metadata/Subtype/XML", xmp)
	f.Trailer = "/Info " + f.Add("<</Title("+title+")>>")
	return bytes.Replace(f.Bytes(), []byte("%PDF-1.7"), []byte("%PDF-1.4"), 1)
}

func (i install) open(file []byte) *cos.Document {
	opened, err := cos.OpenBytes(file, i.password)
	i.must(err)
	return opened
}

func TestAPDFAFileKeepsItsClaimAndNoOtherMetadata(t *testing.T) {
	i := newInstall(t)
	for _, code := range []string{"1A", "1B", "2U", "3B", "4"} {
		claim := pdf.Claim{Part: code[:1], Level: code[1:]}
		once, _ := i.redact(claiming(claim, "Minutes"), "marmalade")
		sealed, out := i.redact(once, "B", "1") // words of the claim itself
		file := i.open(sealed)
		metadata := file.Catalog().Key("Metadata")
		if pdf.ClaimIn(metadata) != claim || !pdf.IsBareClaim(metadata) || file.Trailer().Has("Info") {
			t.Errorf("%s: the metadata is %s", code, metadata.Raw())
		}
		if len(out.Audit.Removed) > 0 || i.verify(sealed).Verdict != "verified" || !i.check(sealed).Clean {
			t.Errorf("%s: %s%s", code, out.Text(), i.check(sealed).Text())
		}
		hasStreams := regexp.MustCompile(`/ObjStm|/XRef`).Match(sealed)
		if isPart1 := claim.Part == "1"; hasStreams == isPart1 || isPart1 && file.Version != "1.4" {
			t.Errorf("%s: version %s, with object streams: %v", code, file.Version, hasStreams)
		}
		pages, err := file.Pages()
		i.must(err)
		if !pages[0].Resources.Key("ColorSpace").Has("DefaultGray") {
			t.Errorf("%s: the box is DeviceGray, and there is no output intent", code)
		}
		if pages[0].Resources.Key("Properties").Key("Spare").Has("CharSet") != (claim.Part == "1") {
			t.Errorf("%s: only part 1 is to keep a font's list of glyphs", code)
		}
	}
}

func TestARepairOfPDFA1KeepsInfoAndXMPAlike(t *testing.T) {
	i, claim := newInstall(t), pdf.Claim{Part: "1", Level: "B"}
	for title, stays := range map[string]bool{"Minutes": true, "Minutes, " + secret: false} {
		sealed, _ := i.redact(claiming(claim, title))
		file := i.open(sealed)
		metadata := file.Catalog().Key("Metadata")
		inInfo, inXMP := file.Trailer().Key("Info").Has("Title"), bytes.Contains(metadata.Raw(), []byte("Minutes"))
		if pdf.ClaimIn(metadata) != claim || inInfo != stays || inXMP != stays {
			t.Errorf("%q: in Info %v, in XMP %v", title, inInfo, inXMP)
		}
	}
}

func TestAnAnnotationOfPDFAKeepsAnAppearance(t *testing.T) {
	i := newInstall(t)
	file := i.open(claiming(pdf.Claim{Part: "2", Level: "B"}, "Minutes"))
	pages, err := file.Pages()
	i.must(err)
	form := cos.Dict{"Subtype": cos.Name("Form"), "BBox": []float64{0, 0, 200, 20}, "Resources": pages[0].Resources}
	states := cos.Dict{"Yes": file.NewStream(form, []byte(pdftest.Text(0, 5, "marmalade")))}
	pages[0].Set("Annots", []any{cos.Dict{
		"Subtype": cos.Name("Widget"), "FT": cos.Name("Btn"), "Rect": []float64{300, 300, 500, 320},
		"AS": cos.Name("Off"), "AP": cos.Dict{"N": states},
	}})
	sealed, _ := i.redact(rewrite.Bytes(file), "marmalade")
	pages, err = i.open(sealed).Pages()
	i.must(err)
	if states := pages[0].Key("Annots").Index(0).Key("AP").Key("N"); states.Has("Yes") || !states.Has("Off") {
		t.Errorf("its states are %s", cos.Formatter{}.Append(nil, states))
	}
}

func TestOnlyABareClaimIsPassedOver(t *testing.T) {
	i := newInstall(t)
	sealed, _ := i.redact(claiming(pdf.Claim{Part: "2", Level: "B"}, "Minutes"), "marmalade")
	for name, edit := range map[string]func(cos.Value){
		"in the packet":     func(v cos.Value) { v.SetData(slices.Concat(v.Raw(), []byte("<!-- "+secret+" -->"))) },
		"in the dictionary": func(v cos.Value) { v.Set("Note", secret) },
	} {
		file := i.open(sealed)
		edit(file.Catalog().Key("Metadata"))
		if got := i.check(rewrite.Bytes(file)); got.Outcome != check.Leak {
			t.Errorf("%s: %s", name, got.Text())
		}
	}
}

func TestAnEncryptedFileDoesNotClaimPDFA(t *testing.T) {
	i := newInstall(t)
	source := i.save(claiming(pdf.Claim{Part: "1", Level: "B"}, "Minutes")).PDFPath
	sealed, _ := i.redact(i.run("qpdf", "--encrypt", "", "owner", "256", "--", source, "-"), "marmalade")
	if i.open(sealed).Catalog().Has("Metadata") || i.verify(sealed).Verdict != "verified" {
		t.Error("the claim stays, or the file is damaged")
	}
}

// ghostscriptPDFA returns a valid file with a covered secret and a picture. It has no output intent, which
// leaves an edit the fewest colours. In part 3 it has two attachments, one of which holds the secret.
func (i install) ghostscriptPDFA(part int) []byte {
	const page = `/Times-Roman 12 selectfont 72 720 moveto (The code word is marmalade.) show
		72 600 moveto (` + secret + `) show 70 595 120 18 rectfill
		gsave 60 690 translate 100 20 scale 4 1 8 [4 0 0 1 0 0] <a0f0b0e0> image grestore
		[/Title (About ` + secret + `) /Author (A. Writer) /DOCINFO pdfmark showpage`
	path := filepath.Join(i.TempDir(), "source.pdf")
	i.run("gs", "-q", "-sDEVICE=pdfwrite", fmt.Sprint("-dPDFA=", part), "-dPDFACompatibilityPolicy=1",
		"-sColorConversionStrategy=UseDeviceIndependentColor", "-o", path, "-c", page)
	if part != 3 {
		return i.read(path)
	}
	file := i.open(i.read(path))
	var names, specs []any
	for n, text := range []string{"harmless", secret} {
		name := fmt.Sprintf("%d.txt", n)
		dict := cos.Dict{"Type": cos.Name("EmbeddedFile"), "Subtype": cos.Name("text/plain")}
		spec := file.Add(cos.Dict{
			"Type": cos.Name("Filespec"), "F": name, "UF": name, "AFRelationship": cos.Name("Data"),
			"EF": cos.Dict{"F": file.NewStream(dict, []byte(text))},
		})
		names, specs = append(names, name, spec), append(specs, spec)
	}
	file.Catalog().Set("Names", cos.Dict{"EmbeddedFiles": cos.Dict{"Names": names}})
	file.Catalog().Set("AF", specs)
	return rewrite.Bytes(file)
}

func TestVeraPDFAcceptsWhatIsMadeOfPDFA(t *testing.T) {
	i := newInstall(t)
	command := strings.Fields(cmp.Or(os.Getenv("VERAPDF"), "verapdf"))
	pdftest.Needs(t, command[0])
	var paths, want []string
	for part := 1; part <= 3; part++ {
		source := i.ghostscriptPDFA(part)
		text, _ := i.redact(source, "marmalade")
		repair, _ := i.redact(source)
		region := i.read(*i.clear(i.save(source).PDFPath, secondLine, "").Output)
		again, _ := i.redact(repair, "code")
		if part == 3 && !slices.Contains(i.attachments(repair), "0.txt") {
			t.Error("a repair drops a harmless attachment")
		}
		files := map[string][]byte{"source": source, "text": text, "repair": repair, "region": region, "again": again}
		for name, file := range files {
			path := filepath.Join(t.TempDir(), name+".pdf")
			i.must(os.WriteFile(path, file, 0o600))
			paths, want = append(paths, path), append(want, fmt.Sprintf("PASS %s %db", path, part))
		}
	}
	args := slices.Concat(command[1:], []string{"--format", "text", "--verbose"}, paths)
	report, _ := exec.Command(command[0], args...).CombinedOutput() // its status says only that some file failed
	if slices.ContainsFunc(want, func(line string) bool { return !bytes.Contains(report, []byte(line)) }) {
		t.Errorf("%s", report)
	}
}
