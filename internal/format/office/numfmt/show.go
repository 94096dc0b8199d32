package numfmt

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

func (t token) is(code string) bool { return !t.literal && t.text == code }
func (t token) isDigit() bool       { return t.is("0") || t.is("#") || t.is("?") }

func (s *section) showNumber(v float64) string {
	point := slices.IndexFunc(s.tokens, func(t token) bool { return t.is(".") })
	if point < 0 {
		point = len(s.tokens)
	}
	places, grouped := 0, false
	for i, t := range s.tokens {
		switch {
		case t.isDigit() && i > point:
			places++
		case t.is("%"):
			v *= 100
		case t.is(",") && slices.ContainsFunc(s.tokens[i:], token.isDigit):
			grouped = true
		case t.is(","):
			v /= 1000
		}
	}
	scale := math.Pow10(min(places, 15))
	if v*scale < 1e15 {
		v = math.Round(v*scale) / scale // halves go up, where FormatFloat would round them to even
	}
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(v, 'f', places, 64), ".")
	whole = strings.TrimPrefix(whole, "0")
	return showWhole(s.tokens[:point], whole, grouped) + showFraction(s.tokens[point:], fraction)
}

// showWhole fills the placeholders from the right. The leftmost takes all the digits that remain.
func showWhole(tokens []token, digits string, grouped bool) string {
	var reversed []byte
	first, written := slices.IndexFunc(tokens, token.isDigit), 0
	for i, t := range slices.Backward(tokens) {
		text := t.text
		if t.isDigit() {
			if digits == "" && t.is("0") {
				digits = "0"
			}
			keep := max(len(digits)-1, 0)
			if i == first {
				keep = 0
			}
			digits, text = digits[:keep], digits[keep:]
		} else if t.is(",") {
			continue
		}
		for j := len(text) - 1; j >= 0; j-- {
			if t.isDigit() {
				if grouped && written > 0 && written%3 == 0 {
					reversed = append(reversed, ',')
				}
				written++
			}
			reversed = append(reversed, text[j])
		}
	}
	slices.Reverse(reversed)
	return string(reversed)
}

func showFraction(tokens []token, digits string) string {
	var b strings.Builder
	for _, t := range tokens {
		switch {
		case t.isDigit() && digits != "":
			if t.is("0") || strings.Trim(digits, "0") != "" {
				b.WriteByte(digits[0])
			}
			digits = digits[1:]
		case !t.is(","):
			b.WriteString(t.text)
		}
	}
	return b.String()
}

func (s *section) showDate(serial float64, from1904 bool) string {
	const lastSerial, secondsPerDay = 2958465, 86400 // 31 December 9999
	if serial < 0 || serial > lastSerial {
		return General(serial)
	}
	epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	if from1904 {
		epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	} else if serial < 60 {
		serial++ // the 1900 system counts a 29 February 1900
	}
	at := time.Unix(epoch.Unix()+int64(math.Round(serial*secondsPerDay)), 0).UTC()
	var b strings.Builder
	for i, t := range s.tokens {
		if t.literal {
			b.WriteString(t.text)
		} else {
			b.WriteString(s.datePart(i, at))
		}
	}
	return b.String()
}

func (s *section) datePart(i int, at time.Time) string {
	code := s.tokens[i].text
	layout := func(byLength ...string) string { return at.Format(byLength[min(len(code), len(byLength))-1]) }
	switch code[0] {
	case 'y':
		return layout("06", "06", "2006")
	case 'd':
		return layout("2", "02", "Mon", "Monday")
	case 's':
		return layout("5", "05")
	case 'a':
		return layout("PM")
	case 'h':
		if slices.Contains(s.tokens, token{text: "am/pm"}) {
			return layout("3", "03")
		}
		return fmt.Sprintf("%0*d", min(len(code), 2), at.Hour())
	case 'm':
		if len(code) <= 2 && (s.neighbour(i, -1) == 'h' || s.neighbour(i, 1) == 's') {
			return layout("4", "04")
		}
		return layout("1", "01", "Jan", "January")
	}
	return code
}

// neighbour returns the letter of the nearest code on one side of token i.
func (s *section) neighbour(i, step int) byte {
	for i += step; i >= 0 && i < len(s.tokens); i += step {
		if t := s.tokens[i]; !t.literal {
			return t.text[0]
		}
	}
	return 0
}

// Plain writes a stored number as a cell without a format shows it.
func Plain(stored string) string {
	if v, err := strconv.ParseFloat(stored, 64); err == nil && strings.ContainsAny(stored, ".eE") {
		return General(v)
	}
	return stored
}
