package detect

import (
	"net/netip"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/publicsuffix"
)

func networkRules() []*rule {
	return []*rule{{
		kind: Email,
		must: []string{
			"Email «josé.garcía@example.com».", "<«o'brien+tag@mail.example.co.uk»>", "mailto:«a@b.org»?subject=x", "«ann@example.com».Then",
			"«mary-\njane@example.org»", "«ann@\nexample.org»", "«ann@example.\norg»", "«ann＠example．org»", "'«oﬃce@acme.consulting»'",
			"«ann%40example.com»", "请联系«ann@example.cn»谢谢",
		},
		mustNot: []string{"object@slot.value", "icon@2x.png", "lodash@4.17.21", "@example.com", "git@github.com:a/b.git"},
	}, {
		kind: IP, labels: "ip~, ip address~, ipv4~, host~, server~, dns~, gateway~, ping~",
		must: []string{"from «192.168.1.20»:8080", "IP: «8.8.8.8»", "at «10.0.0.5».", "«2001:db8::8a2e:370:7334»", "[«fe80::1ff:fe23:4567:890a»]"},
		mustNot: []string{
			"section 2.1.3.4", "version 110.0.54.77", "Chrome/120.0.60.71", "Acrobat 11.0.23.45", "1.3.6.1.4.1.311", "127.0.0.1",
			"256.1.1.1", "base::c", "12:30:45", "a::b",
		},
	}, {
		kind:    URL,
		must:    []string{"see «https://example.com/a_(b)?q=1».", "(«www.example.org/x»)", "at «example.com», or"},
		mustNot: []string{"data.frame", "file.name", "http://"},
	}}
}

// isTopLevelDomain accepts the public top-level domains, and those usual in examples and on private networks.
func isTopLevelDomain(label string) bool {
	const private words = " test example invalid local localhost internal corp lan "
	if label == "com" || label == "org" || label == "net" { // looking them up is slow
		return true
	}
	_, public := publicsuffix.PublicSuffix("x." + strings.ToLower(label))
	return public || private.has(label) || !isASCII(label)
}

// readEmail reads the address around the at sign at i, which may be percent-encoded.
func (s *scan) readEmail(i int) {
	t := s.text
	domain := i + 1
	if t[i] == '%' {
		domain = i + len("%40")
	}
	start, end := t.localPartStart(i), t.domainEnd(t.wrapEnd(domain))
	if start < i && end > 0 && i >= s.keyEnd && t.slice(start, i) != "git" {
		s.addAs(string(Email), start, end, certain)
	}
}

func (t text) localPartStart(at int) int {
	i := at
	if t.at(i-1) == '\n' {
		i--
	}
	for last := i; at-i < 2*maxWord; {
		if start := t.wordStart(i); start < i {
			i = start
		} else if isDigit(t.at(i-1)) || t.isAny(i-1, "._+-") || t.at(i-1) == '\'' && isLetter(t.at(i-2)) {
			i--
		} else if t.at(i-1) == '\n' && t.isAny(i-2, "-_") && isAlnum(t.at(i-3)) {
			i -= 2
		} else if i == last {
			return at
		} else {
			break
		}
	}
	return t.span(i, at-i, func(c byte) bool { return c < utf8.RuneSelf && !isAlnum(c) && c != '_' })
}

// domainEnd returns the end of the longest domain name at i, or 0.
func (t text) domainEnd(i int) int {
	best := 0
	for n, limit := 0, i+255; i < limit; n++ {
		end := i
		for end < limit {
			if next := max(t.wordEnd(end), t.digitsEnd(end)); next > end {
				end = next
			} else if t.at(end) == '-' && isAlnum(t.at(t.wrapEnd(end+1))) {
				end = t.wrapEnd(end + 1)
			} else {
				break
			}
		}
		if end == i {
			break
		}
		startsSentence := best > 0 && isUpper(t[i]) && isLower(t.at(i+1)) && isLower(t[best-1])
		if word := t.word(i); n > 0 && !startsSentence && word != "" && isTopLevelDomain(word) {
			best = i + len(word)
		}
		if t.at(end) != '.' {
			break
		}
		if i = end + 1; !t.isCapital(t.wrapEnd(i)) && (best == 0 || commonDomains.has(t.word(t.wrapEnd(i)))) {
			i = t.wrapEnd(i)
		}
	}
	return best
}

// commonDomains make a name a web address even without "http://" or "www.".
const commonDomains words = " com org net edu gov uk au "

// readHost reads a web address without a scheme, around the dot at i.
func (s *scan) readHost(i int) {
	t := s.text
	if i < s.urlEnd || !t.has(i-3, "www") && !commonDomains.has(t.slice(i+1, t.span(i+1, 4, isAlnum))) {
		return
	}
	start := t.spanBack(i, maxWord, func(c byte) bool { return isAlnum(c) || c == '-' || c == '.' })
	end := t.domainEnd(start)
	if end < i || t.at(start-1) == '@' || t.isAny(end, "@(") {
		return
	}
	if t.at(end) == '/' {
		end = t.urlEnd(end)
	}
	s.urlEnd = end
	s.addAs(string(URL), start, end, shaped)
}

// readAtColon reads the URL, password, IPv6 address or MAC address whose first colon is at i.
func (s *scan) readAtColon(i int) {
	t := s.text
	if t.has(i, "://") {
		s.readURLPassword(i + 3)
		if start := t.spanBack(i, 12, isLetter); i >= s.urlEnd && start < i {
			if s.urlEnd = t.urlEnd(i); s.urlEnd > i+3 {
				s.addAs(string(URL), start, s.urlEnd, certain)
			}
		}
		return
	}
	if t.at(i+1) > ' ' {
		s.readUserOption(i)
	}
	start := t.spanBack(i, 4, isHex)
	if start == i || !isHex(t.at(i+1)) && t.at(i+1) != ':' || isAlnum(t.at(start-1)) || t.at(start-1) == ':' && isHex(t.at(start-2)) {
		return
	}
	s.addAs(RuleDevice, start, t.macEnd(start), shaped)
	value := t.slice(start, t.span(start, 46, func(c byte) bool { return isHex(c) || c == ':' || c == '.' }))
	if value = strings.TrimRight(value, ".:"); len(value) < 7 || i-start < 3 || count(value, isDigit) == 0 || isAlnum(t.at(start+len(value))) {
		return
	}
	// With so few groups, only the prefixes in use tell an address from a C++ name.
	if strings.Count(value, ":") == 2 && !t.isAny(start, "23fF") {
		return
	}
	if address, err := netip.ParseAddr(value); err == nil && address.Is6() {
		s.addAs(string(IP), start, start+len(value), cued)
	}
}

func (t text) urlEnd(i int) int {
	end := t.span(i, 1<<13, func(c byte) bool { return c > ' ' && c < 0xE2 && strings.IndexByte("<>\"`|\\^{}", c) < 0 })
	unopened := strings.Count(t.slice(i, end), ")") - strings.Count(t.slice(i, end), "(")
	for end > i && (t.isAny(end-1, ".,;:!?']*") || t[end-1] == ')' && unopened > 0) {
		if end--; t[end] == ')' {
			unopened--
		}
	}
	return end
}

func (t text) macEnd(i int) int {
	const length = len("00:1A:2B:3C:4D:5E")
	for j := range length {
		if c := t.at(i + j); j%3 < 2 && !isHex(c) || j%3 == 2 && c != ':' && c != '-' {
			return 0
		}
	}
	if end := i + length; !isAlnum(t.at(end)) && (t.at(end) != ':' || !isHex(t.at(end+1))) {
		return end
	}
	return 0
}

const versionWords words = " version ver v release build rev revision section sec clause chapter table figure paragraph oid "

// readIPv4 reads a dotted address, unless it looks more like a version or section number.
func (s *scan) readIPv4(i int) {
	t := s.text
	if t.at(t.digitsEnd(i)) != '.' {
		return
	}
	value := strings.TrimRight(t.slice(i, t.span(i, 16, func(c byte) bool { return isDigit(c) || c == '.' })), ".")
	end := i + len(value)
	if strings.Count(value, ".") != 3 || isAlnum(t.at(end)) {
		return
	}
	address, err := netip.ParseAddr(value)
	before := t.wordBefore(i)
	if err != nil || !address.IsGlobalUnicast() || value[0] == '0' || strings.HasPrefix(value, "255.") || versionWords.has(before) {
		return
	}
	if _, ok := s.cueBefore(i, s.rules.byID[string(IP)]); ok || t.has(i-2, "//") {
		s.addAs(string(IP), i, end, cued)
		return
	}
	octets := address.As4()
	isSmall := max(octets[0], octets[1], octets[2]) < 32 && octets[0] != 10
	followsProduct := t.at(i-1) == '/' && isLetter(t.at(i-2)) || before != "" && before != strings.ToLower(before) && octets[0] < 32 && octets[1] < 13 && t.at(i-2) != ':'
	if !isSmall && !followsProduct {
		s.addAs(string(IP), i, end, shaped)
	}
}
