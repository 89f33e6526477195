package lang

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Ellipsis matches a "..." that stands for something left out, not a variadic parameter.
var Ellipsis = regexp.MustCompile(`(?m)(?:^|[\s({,])(?:\.\.\.|…)[ \t]*(?:[)},]|\r?$)`)

// ElisionComment matches a comment that says so.
var ElisionComment = regexp.MustCompile(`/[/*] ?(?:\.\.\.|…)`)

// WordSet makes a set of the words that spaces part.
func WordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// IsWordByte reports whether a byte can be part of a name.
func IsWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= utf8.RuneSelf || ('0' <= c && c <= '9') || ('a' <= c|0x20 && c|0x20 <= 'z')
}

// IsCapitalised reports whether a name starts with a capital, as that of a type mostly does.
func IsCapitalised(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}
