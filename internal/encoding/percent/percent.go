// Package percent decodes the %HH escapes of URLs. Unlike net/url, and like a
// browser, it leaves a stray percent sign as it is.
package percent

import (
	"strconv"
	"strings"
)

// Decode returns the bytes that text stands for. They need not be UTF-8.
func Decode(text string) string {
	if !strings.Contains(text, "%") {
		return text
	}
	decoded := make([]byte, 0, len(text))
	for text != "" {
		c, size := first(text)
		decoded, text = append(decoded, c), text[size:]
	}
	return string(decoded)
}

// Offsets returns where in text each byte of Decode(text) starts, followed by len(text).
func Offsets(text string) []int {
	offsets := make([]int, 1, len(text)+1)
	for at := 0; at < len(text); {
		_, size := first(text[at:])
		at += size
		offsets = append(offsets, at)
	}
	return offsets
}

// first decodes one byte, and says how long its spelling is.
func first(text string) (c byte, size int) {
	if text[0] == '%' && len(text) >= len("%HH") {
		if n, err := strconv.ParseUint(text[1:3], 16, 8); err == nil {
			return byte(n), len("%HH")
		}
	}
	return text[0], 1
}
