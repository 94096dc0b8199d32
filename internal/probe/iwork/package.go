package iwork

import (
	"bytes"
	"fmt"
	"image/jpeg"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"
	"howett.net/plist"

	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
	"github.com/lacuna-mcp/lacuna/internal/probe/driver"
	"github.com/lacuna-mcp/lacuna/internal/probe/target"
)

const directorySource = "zip directory"

// assets returns the files under Data/ by name.
func (f *file) assets() map[string]*ooxml.Part {
	assets := map[string]*ooxml.Part{}
	for _, part := range f.Package.Parts {
		if name, ok := strings.CutPrefix(part.Name, f.folder+"Data/"); ok {
			assets[norm.NFC.String(name)] = part
		}
	}
	return assets
}

func (f *file) inventory(tableComponents *target.Target, facts *driver.Facts) error {
	if archives := f.archives(); len(archives) > 0 { // a locked Index.zip hides them
		tables := 0
		for _, part := range archives {
			if strings.Contains(part.Name, "Index/Tables/") {
				tables++
			}
		}
		facts.Exact(target.IWorkIWAEntryCount, len(archives), directorySource)
		facts.Exact(tableComponents, tables, directorySource)
	}
	assets, size, types := f.assets(), 0, map[string]int{}
	for name, part := range assets {
		size += int(part.Size())
		types[assetType(name)]++
	}
	facts.Exact(target.IWorkDataAssetCount, len(assets), directorySource)
	facts.Exact(target.IWorkDataAssetBytes, size, directorySource)
	facts.Exact(target.IWorkAssetTypeCounts, types, directorySource)
	return nil
}

func assetType(name string) string {
	switch strings.ToLower(path.Ext(name)) {
	case ".jpg", ".jpeg", ".png", ".gif", ".tif", ".tiff", ".heic", ".heif", ".bmp", ".webp", ".avif", ".svg", ".psd", ".eps", ".emf", ".wmf":
		return "image"
	case ".mov", ".mp4", ".m4v", ".mpg", ".mpeg", ".avi":
		return "video"
	case ".m4a", ".mp3", ".aac", ".aif", ".aiff", ".wav", ".caf":
		return "audio"
	case ".pdf":
		return "pdf"
	case ".ttf", ".otf", ".ttc":
		return "font"
	}
	return "other"
}

func (f *file) previews(facts *driver.Facts) error {
	count, sizes := 0, map[string]target.Pixels{}
	for _, name := range []string{"preview.jpg", "preview-web.jpg", "preview-micro.jpg", "QuickLook/Thumbnail.jpg"} {
		part := f.part(name)
		if part == nil {
			continue
		}
		if count++; facts.Wants(target.IWorkPreviewDimensions) {
			picture, err := part.Open()
			if err != nil {
				return err
			}
			if header, err := jpeg.DecodeConfig(picture); err == nil {
				sizes[name] = target.Pixels{Width: header.Width, Height: header.Height}
			}
			picture.Close()
		}
	}
	facts.Exact(target.IWorkHasPreview, count > 0, directorySource)
	facts.Exact(target.IWorkPreviewCount, count, directorySource)
	if len(sizes) > 0 || count == 0 {
		facts.Exact(target.IWorkPreviewDimensions, sizes, "JPEG headers")
	}
	return nil
}

func (f *file) propertyLists(facts *driver.Facts) error {
	var properties struct {
		FormatVersion string `plist:"fileFormatVersion"`
		MultiPage     *bool  `plist:"isMultiPage"`
	}
	var builds []string
	if err := f.readPropertyList("Metadata/Properties.plist", &properties); err != nil {
		return err
	}
	facts.Text(target.IWorkFileFormatVersion, properties.FormatVersion, "Properties.plist")
	if properties.MultiPage != nil {
		facts.Saved(target.IWorkIsMultiPage, *properties.MultiPage, "Properties.plist")
	}
	if err := f.readPropertyList("Metadata/BuildVersionHistory.plist", &builds); err != nil || len(builds) == 0 {
		return err
	}
	// A build reads "M11.0-7030.0.94-2" or "T2.6.1 (2180)": platform letter, version, then build numbers.
	build := builds[len(builds)-1]
	facts.Text(target.IWorkProducerBuild, build, "BuildVersionHistory.plist")
	if version, _, ok := strings.Cut(strings.ReplaceAll(build, " ", "-"), "-"); ok && len(version) > 1 && version[1]-'0' <= 9 {
		facts.Text(target.ApplicationVersion, version[1:], "BuildVersionHistory.plist")
	}
	return nil
}

// readPropertyList leaves value alone if the list is absent.
func (f *file) readPropertyList(name string, value any) error {
	const largest = 64 << 10
	part := f.part(name)
	if part == nil {
		return nil
	}
	unreadable := driver.Unavailable(fmt.Sprintf("%s is encrypted or damaged", path.Base(name)))
	if part.Size() > largest {
		return unreadable
	}
	data, err := part.Bytes()
	if err != nil {
		return err
	}
	if !decodePropertyList(data, value) {
		return unreadable
	}
	return nil
}

func decodePropertyList(data []byte, value any) (ok bool) {
	defer func() { _ = recover() }() // the decoder does not check every offset
	// It allocates by the object count, and bounds that only through these two sizes in the trailer.
	if bytes.HasPrefix(data, []byte("bplist")) && (data[len(data)-26] == 0 || data[len(data)-25] == 0) {
		return false
	}
	_, err := plist.Unmarshal(data, value)
	return err == nil
}

// dataRegistry compares the TSP.DataInfo records with the files under Data/.
// One with neither a file name nor a link is part of the program's own themes.
func (f *file) dataRegistry(facts *driver.Facts) error {
	const datas, fileName, bookmark, remoteURL = 4, 4, 6, 7
	part := f.index.Part("Index/Metadata.iwa")
	if part == nil {
		return errBroken
	}
	if err := f.load(part); err != nil {
		if isDamage(err) {
			return errBroken
		}
		return err
	}
	assets, missing, external := f.assets(), false, false
	for data := range f.objects[packageMetadataID].all(datas) {
		if name := data.bytes.text(fileName); name != "" {
			missing = missing || assets[norm.NFC.String(name)] == nil
		} else {
			external = external || data.bytes.has(bookmark) || data.bytes.has(remoteURL)
		}
	}
	const source = "package metadata against the zip directory"
	facts.Exact(target.MissingAssets, missing, source)
	facts.Exact(target.IWorkHasExternalOrMissingData, missing || external, source)
	return nil
}
