package doc

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A NoPageError says that a page was asked for, counting from 1, that the document lacks.
type NoPageError struct{ Page, Count int }

func (e *NoPageError) Error() string {
	if e.Count == 0 {
		return "only a PDF or a picture has pages to choose from: leave pages out"
	}
	return fmt.Sprintf("pages asks for page %d, and the PDF has %d", e.Page, e.Count)
}

// ParsePages reads a selection such as "1-3,7" or "5-", which counts from 1, as
// sorted indexes. An empty selection is every page.
func ParsePages(selection string, count int) ([]int, error) {
	chosen := make([]bool, count)
	parts := strings.Split(selection, ",")
	if strings.TrimSpace(selection) == "" {
		parts, chosen = nil, slices.Repeat([]bool{true}, count)
	}
	for _, part := range parts {
		first, last, ok := parseRange(part, count)
		if !ok {
			return nil, fmt.Errorf(`pages must look like "1-3,7" and count from 1, not %q`, selection)
		}
		if last > count {
			return nil, &NoPageError{last, count}
		}
		for i := first; i <= last; i++ {
			chosen[i-1] = true
		}
	}
	var pages []int
	for i, wanted := range chosen {
		if wanted {
			pages = append(pages, i)
		}
	}
	return pages, nil
}

func parseRange(part string, count int) (first, last int, ok bool) {
	from, to, isRange := strings.Cut(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Dash, r) {
			return '-'
		}
		return r
	}, part), "-")
	first, err := strconv.Atoi(strings.TrimSpace(from))
	if to = strings.TrimSpace(to); !isRange {
		last = first
	} else if to == "" {
		last = max(count, first)
	} else if err == nil {
		last, err = strconv.Atoi(to)
	}
	return first, last, err == nil && 1 <= first && first <= last
}

// PageList writes sorted indexes for people: "page 2" or "pages 1-3, 7".
func PageList(pages []int) string {
	var parts []string
	for i := 0; i < len(pages); i++ {
		first := i
		for i+1 < len(pages) && pages[i+1] == pages[i]+1 {
			i++
		}
		if parts = append(parts, strconv.Itoa(pages[first]+1)); i > first {
			parts[len(parts)-1] += "-" + strconv.Itoa(pages[i]+1)
		}
	}
	if len(pages) == 1 {
		return "page " + parts[0]
	}
	return "pages " + strings.Join(parts, ", ")
}
