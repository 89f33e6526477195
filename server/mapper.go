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
type mapper struct {
	*text.Lines
	// hasMark is set if the editor's text starts with a byte order mark that Lines lacks.
	hasMark bool
}

func newMapper(content string) mapper { return mapper{Lines: text.NewLines(content)} }

// unitsBefore counts what the editor has on a line before its text.
func (m mapper) unitsBefore(line int) int {
	if m.hasMark && line == 0 {
		return 1
	}
	return 0
}

func (m mapper) offset(p protocol.Position) int {
	line, units := m.Span(int(p.Line)), m.unitsBefore(int(p.Line))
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
	line, units := m.Span(n), m.unitsBefore(n)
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

// authority matches a URI's host, in which net/url allows no escape, while VS Code sends file://wsl%24/.
var authority = regexp.MustCompile(`^(?i:file)://([^/]*)`)

// pathOf returns the file that a URI names, or "". Editors spell one Windows
// file as file:///c%3A/a and as file:///C:/a.
func pathOf(uri protocol.DocumentUri) string {
	host := ""
	if start := authority.FindStringSubmatch(uri); start != nil {
		host, _ = url.PathUnescape(start[1]) // one that is not valid names no other machine
		uri = "file://" + uri[len(start[0]):]
	}
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" {
		return ""
	}
	if drive.MatchString("/" + host) { // file://C:/a
		parsed.Path, host = "/"+host+parsed.Path, ""
	}
	name := parsed.Path
	switch {
	case drive.MatchString(name):
		name = strings.ToUpper(name[1:2]) + name[2:]
	case host != "" && host != "localhost":
		return filepath.FromSlash("//" + host + name)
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
