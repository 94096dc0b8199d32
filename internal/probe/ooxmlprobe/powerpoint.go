package ooxmlprobe

import (
	"strconv"
	"strings"

	"github.com/lacuna-mcp/lacuna/internal/encoding/xmlscan"
	"github.com/lacuna-mcp/lacuna/internal/format/office/ooxml"
	"github.com/lacuna-mcp/lacuna/internal/probe/driver"
	"github.com/lacuna-mcp/lacuna/internal/probe/target"
)

func powerPoint() driver.Format {
	return withCommon(driver.Format{
		Driver: "powerpoint",
		Profiles: []driver.Profile{
			{Name: "pptx", MIME: standardType + "presentationml.presentation"},
			{Name: "pptm", MIME: microsoftType + "powerpoint.presentation.macroEnabled.12"},
			{Name: "ppsx", MIME: standardType + "presentationml.slideshow"},
			{Name: "ppsm", MIME: microsoftType + "powerpoint.slideshow.macroEnabled.12"},
			{Name: "potx", MIME: standardType + "presentationml.template"},
			{Name: "potm", MIME: microsoftType + "powerpoint.template.macroEnabled.12"},
		},
		Summary: []*target.Target{target.PowerPointSlideCount, target.PowerPointSlideSize, target.PowerPointAspectRatio,
			target.PowerPointOrientation, target.PowerPointPresentationKind},
		Paths: []driver.Path{
			driver.NewPath("powerpoint.inventory", (*file).powerPointInventory, target.PowerPointPresentationKind,
				target.PowerPointMasterCount, target.PowerPointLayoutCount, target.PowerPointNotesSlideCount, target.PowerPointChartPartCount,
				target.PowerPointImageCount, target.PowerPointMediaCount, target.PowerPointCommentPartCount),
			driver.NewPath("powerpoint.presentation", (*file).presentation, target.PowerPointSlideCount, target.PowerPointHiddenSlideCount,
				target.PowerPointSlideSize, target.PowerPointAspectRatio, target.PowerPointOrientation),
		},
	})
}

func (f *file) powerPointInventory(facts *driver.Facts) error {
	kind := "presentation"
	if f.isTemplate() {
		kind = "template"
	} else if strings.Contains(f.Main.ContentType, ".slideshow.") {
		kind = "show"
	}
	facts.Exact(target.PowerPointPresentationKind, kind, inventorySource)
	facts.Exact(target.PowerPointMasterCount, f.countTypes(".slidemaster+xml"), inventorySource)
	facts.Exact(target.PowerPointLayoutCount, f.countTypes(".slidelayout+xml"), inventorySource)
	facts.Exact(target.PowerPointNotesSlideCount, f.countTypes(".notesslide+xml"), inventorySource)
	facts.Exact(target.PowerPointCommentPartCount, f.countTypes(".comments+xml"), inventorySource)
	facts.Exact(target.PowerPointChartPartCount, f.countCharts(), inventorySource)
	facts.Exact(target.PowerPointImageCount, f.countAssets("image"), inventorySource)
	facts.Exact(target.PowerPointMediaCount, f.countAssets("audio", "video"), inventorySource)
	return nil
}

func (f *file) presentation(facts *driver.Facts) error {
	const source, emuPerPoint = "presentation part", 12700
	var slides []string
	err := f.EachElement(f.Main.Part, func(s *xmlscan.Scanner) {
		switch {
		case s.Local == "sldId" && s.Depth() == 3: // sections list the slides again, deeper down
			slides = append(slides, s.AttrIn(ooxml.Relationships, "id"))
		case s.Local == "sldSz" && s.Depth() == 2:
			width, _ := strconv.ParseInt(s.Attr("cx"), 10, 64)
			height, _ := strconv.ParseInt(s.Attr("cy"), 10, 64)
			facts.Canvas(target.Canvas{Size: target.PowerPointSlideSize, Ratio: target.PowerPointAspectRatio, Orientation: target.PowerPointOrientation},
				target.Size{WidthEMU: width, HeightEMU: height, WidthPt: float64(width) / emuPerPoint, HeightPt: float64(height) / emuPerPoint}, source)
		}
	})
	facts.Exact(target.PowerPointSlideCount, len(slides), source)
	if err != nil || !facts.Wants(target.PowerPointHiddenSlideCount) {
		return err
	}
	return f.hiddenSlides(slides, facts)
}

func (f *file) hiddenSlides(slides []string, facts *driver.Facts) error {
	links, err := f.mainLinks()
	if err != nil {
		return err
	}
	parts := map[string]*ooxml.Part{}
	for _, link := range links {
		parts[link.ID] = link.Part
	}
	hidden := 0
	for _, id := range slides {
		if parts[id] == nil {
			facts.Unknown("a slide's part is missing", target.PowerPointHiddenSlideCount)
			return nil
		}
		root, err := f.RootElement(parts[id])
		if err != nil {
			return err
		}
		if show := root.Attr("show"); show == "0" || show == "false" {
			hidden++
		}
	}
	facts.Exact(target.PowerPointHiddenSlideCount, hidden, "root element of each slide")
	return nil
}
