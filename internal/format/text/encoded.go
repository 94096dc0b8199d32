package text

import (
	"regexp"
	"strings"
	"sync"
)

// isEncoded reports whether text is the source of a document, whose words may be
// split by tags, escaped or hidden: HTML, XML, RTF, PostScript or mail.
func isEncoded(text string) bool {
	if strings.HasPrefix(strings.TrimSpace(text), "<<") && !strings.Contains(text, "</") {
		return false // a dictionary of settings, such as the job options that Distiller attaches
	}
	for _, prefix := range []string{"<", `{\rtf`, "%!"} {
		if strings.HasPrefix(strings.TrimSpace(text), prefix) {
			return true
		}
	}
	return strings.Contains(text, ";base64,") || isEncodedMail(text)
}

var (
	// encodedHeader matches an encoded word (RFC 2047), or an encoded parameter such as a file name (RFC 2231).
	encodedHeader = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)=\?[\w*-]+\?[bq]\?[^?]*\?=|name\*(\d+\*?)?=`)
	})
	uuencodeStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^begin(-base64)? [0-7]{3,4} \S`)
	})
)

// isEncodedMail reads every line, since a mailbox holds many messages and a reply may quote one.
func isEncodedMail(text string) bool {
	var isMail, hasMarkup bool
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimLeft(line, "> \t")
		mayBeEncoded := strings.Contains(line, "=?") || strings.Contains(line, "*=")
		if mayBeEncoded && encodedHeader().MatchString(line) {
			return true
		}
		if strings.HasPrefix(line, "begin") && uuencodeStart().MatchString(line) {
			return true
		}
		name, value, isHeader := strings.Cut(line, ":")
		switch name = strings.TrimSpace(name); {
		case !isHeader:
		case strings.EqualFold(name, "Content-Transfer-Encoding"):
			return true
		case strings.EqualFold(name, "From"), strings.EqualFold(name, "MIME-Version"):
			isMail = true
		case strings.EqualFold(name, "Content-Type"):
			hasMarkup = hasMarkup || strings.Contains(strings.ToLower(value), "html")
		}
	}
	return isMail && hasMarkup
}
