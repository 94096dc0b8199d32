package createtools

import (
	"errors"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lacuna-mcp/lacuna/internal/create"
	"github.com/lacuna-mcp/lacuna/internal/tools/job"
	"github.com/lacuna-mcp/lacuna/internal/tools/tooltest"
	"github.com/lacuna-mcp/lacuna/internal/vision/visiontest"
)

func TestAModelCannotUnmaskAFileByLayingItOut(t *testing.T) {
	needBrowser(t)
	env, dir := serverEnv(t)
	job.Provide(env, visiontest.Seeing("SSN 527-41-8836"))
	striped := image.NewGray(image.Rect(0, 0, 400, 100))
	for i := range striped.Pix {
		striped.Pix[i] = uint8(min(i%8, 1) * 255)
	}
	var scan strings.Builder
	must(t, png.Encode(&scan, striped))
	write(t, dir, "scan.png", scan.String())
	const cropped = `<div style="width:9em;overflow:hidden"><img src="scan.png"></div>`
	table := write(t, dir, "a.md", "| Ward | MRN |\n|--|--|\n| East | 73920481 |\n\nSSN 527-41-8836\n")
	rows := write(t, dir, "a.csv", "MRN,Ward,Bed\n73920481,East,4\n55018327,North,9\n")
	for name, c := range map[string]struct {
		in   create.Document
		want error
	}{
		"a hidden heading":    {create.Document{SourcePath: table, CSS: "th { display: none }"}, errStyledSecrets},
		"rules after a paper": {create.Document{SourcePath: table, CSS: "@page{size:a4} p{width:1ch}"}, errStyledSecrets},
		"rows run together":   {create.Document{SourcePath: rows}, errUnmasked},
		"a cropped scan":      {create.Document{Source: cropped}, errPlacedSecrets},
		"another paper":       {create.Document{SourcePath: table, CSS: "@page { size: letter landscape; }"}, nil},
		"a file's own scan":   {create.Document{SourcePath: write(t, dir, "b.md", "![](scan.png)")}, nil},
		"no secrets":          {create.Document{SourcePath: write(t, dir, "c.md", "Tea"), CSS: "p { width: 1ch }"}, nil},
	} {
		output := filepath.Join(dir, name+".pdf")
		_, err := PDF.Run(t.Context(), env, Request{output, c.in})
		_, missing := os.Stat(output)
		if !errors.Is(err, c.want) || (missing == nil) != (c.want == nil) {
			t.Errorf("%s: got %v, and of the file %v", name, err, missing)
		}
	}
	byPerson := job.CommandEnv(env.Settings, nil)
	byPerson.Formats = tooltest.Formats()
	printOut(t, byPerson, create.Document{SourcePath: table, CSS: "th { display: none }"}).want(t, []string{"East"}, "MRN")
}
