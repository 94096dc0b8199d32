// Package wording has the phrases that the tools' results share.
package wording

import "fmt"

// Count returns "1 page" or "2 pages". The noun must take a plain s.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
