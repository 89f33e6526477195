// Package text holds what every reader of a file shares: decoding, byte spans,
// lines and edits. All offsets in archls are bytes into the decoded text.
package text

import (
	"bytes"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode turns a file's bytes into text. A byte order mark picks the encoding
// and is dropped; without one the bytes pass unchanged.
func Decode(raw []byte) (string, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	return string(decoded), err
}

// EncodeLike encodes s the way original was encoded, so that an edited file
// keeps its byte order mark.
func EncodeLike(original []byte, s string) ([]byte, error) {
	switch {
	case bytes.HasPrefix(original, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(s))
	case bytes.HasPrefix(original, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(s))
	case bytes.HasPrefix(original, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM.NewEncoder().Bytes([]byte(s))
	}
	return []byte(s), nil
}

// Span is a half-open range of bytes.
type Span struct {
	_          struct{} `cbor:",toarray"`
	Start, End int32
}

// At makes a Span.
func At(start, end int) Span { return Span{Start: int32(start), End: int32(end)} }

// Touches reports whether a cursor at offset is in the span or at its end.
func (s Span) Touches(offset int) bool { return int(s.Start) <= offset && offset <= int(s.End) }

// Covers reports whether inner lies within the span.
func (s Span) Covers(inner Span) bool { return s.Start <= inner.Start && inner.End <= s.End }

// Shift moves the span by n bytes.
func (s Span) Shift(n int) Span { return Span{Start: s.Start + int32(n), End: s.End + int32(n)} }

// In returns the spanned part of content, clamped to it.
func (s Span) In(content string) string {
	end := max(0, min(int(s.End), len(content)))
	return content[max(0, min(int(s.Start), end)):end]
}

// Place is a span in a file of the workspace.
type Place struct {
	Path string
	Span Span
}

// Newline returns the line end that content uses.
func Newline(content string) string {
	if strings.Contains(content, "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// OneLine folds every run of white space into one space.
func OneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// Blank overwrites s with spaces but keeps its line ends, so that no offset moves.
func Blank(s string) string {
	blank := []byte(s)
	for i, c := range blank {
		if c != '\n' && c != '\r' {
			blank[i] = ' '
		}
	}
	return string(blank)
}
