package server

import (
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf16"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/index/text"
)

// mapper converts between byte offsets and the editor's positions, which count
// UTF-16 units. Nothing else does. A position past an end means that end.
type mapper struct{ *text.Lines }

func newMapper(content string) mapper { return mapper{text.NewLines(content)} }

func (m mapper) offset(p protocol.Position) int {
	line, units := m.Span(int(p.Line)), 0
	for i, r := range line.In(m.Content) {
		units += utf16.RuneLen(r)
		if units > int(p.Character) {
			return int(line.Start) + i
		}
	}
	return int(line.End)
}

func (m mapper) position(offset int32) protocol.Position {
	n := m.Number(offset)
	line, units := m.Span(n), 0
	for _, r := range (text.Span{Start: line.Start, End: min(offset, line.End)}).In(m.Content) {
		units += utf16.RuneLen(r)
	}
	return protocol.Position{Line: uint32(n), Character: uint32(units)}
}

func (m mapper) rangeOf(span text.Span) protocol.Range {
	return protocol.Range{Start: m.position(span.Start), End: m.position(span.End)}
}

func (m mapper) spanOf(r protocol.Range) text.Span {
	start, end := m.offset(r.Start), m.offset(r.End)
	return text.At(min(start, end), max(start, end))
}

var drive = regexp.MustCompile(`^/[a-zA-Z]:`)

// pathOf returns the file that a URI names, or "". Editors spell one Windows
// file as file:///c%3A/a and as file:///C:/a.
func pathOf(uri protocol.DocumentUri) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" {
		return ""
	}
	name := parsed.Path
	switch {
	case drive.MatchString(name):
		name = strings.ToUpper(name[1:2]) + name[2:]
	case parsed.Host != "" && parsed.Host != "localhost":
		return filepath.FromSlash("//" + parsed.Host + name)
	}
	return filepath.Clean(filepath.FromSlash(name))
}

func uriOf(file string) protocol.DocumentUri {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}
	if share, ok := strings.CutPrefix(filepath.ToSlash(file), "//"); ok {
		address.Host, address.Path, _ = strings.Cut(share, "/")
	}
	return address.String()
}
