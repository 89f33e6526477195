// Package xmltext opens the XML that test runners and coverage tools write. They copy in what
// a program printed, so it may hold characters and bytes that XML forbids. No line moves.
package xmltext

import (
	"encoding/xml"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/archls/archls/index/text"
)

var (
	declaration = regexp.MustCompile(`<\?xml\s[^<>]*\?>`)
	encodingOf  = regexp.MustCompile(`^\s*<\?xml\s[^<>]*encoding\s*=\s*["']([^"']+)`)
	reference   = regexp.MustCompile(`&#(?:x[0-9a-fA-F]+|[0-9]+);`)
)

// NewDecoder reads XML 1.0 or 1.1, without the characters that 1.0 forbids.
func NewDecoder(content string) *xml.Decoder {
	// What had a byte order mark is UTF-8 by now, whatever it declares.
	if label := encodingOf.FindStringSubmatch(content); label != nil && !utf8.ValidString(content) {
		if encoding, err := htmlindex.Get(label[1]); err == nil {
			content, _ = encoding.NewDecoder().String(content) // it replaces what it cannot decode
		}
	}
	content = declaration.ReplaceAllStringFunc(content, text.Blank)
	content = reference.ReplaceAllStringFunc(content, allowedReference)
	return xml.NewDecoder(strings.NewReader(strings.Map(allowed, content))) // Map replaces invalid bytes
}

// allowed returns a character, or -1 if XML 1.0 forbids it.
func allowed(c rune) rune {
	isControl := c < ' ' && !strings.ContainsRune("\t\n\r", c)
	if isControl || c == 0xFFFE || c == 0xFFFF || c > unicode.MaxRune {
		return -1
	}
	return c
}

func allowedReference(written string) string {
	digits, isHex := strings.CutPrefix(strings.Trim(written, "&#;"), "x")
	base := 10
	if isHex {
		base = 16
	}
	c, err := strconv.ParseInt(digits, base, 32)
	if err != nil || allowed(rune(c)) < 0 {
		return ""
	}
	return written
}
