package server

import (
	"math"
	"path/filepath"
	"testing"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/index/text"
)

func TestMapper(t *testing.T) {
	m := newMapper("a😀é\r\nb\rc\n")
	for _, c := range []struct {
		line, character uint32
		offset          int
		// clamped marks a position that is not in the text, and so does not come back.
		clamped bool
	}{
		{0, 0, 0, false}, {0, 1, 1, false}, {0, 3, 5, false}, {0, 4, 7, false}, {1, 0, 9, false}, {2, 1, 12, false}, {3, 0, 13, false},
		{0, 2, 1, true}, {0, 5, 7, true}, {1, math.MaxUint32, 10, true}, {4, 0, 13, true}, {math.MaxUint32, 9, 13, true},
	} {
		p := protocol.Position{Line: c.line, Character: c.character}
		if got := m.offset(p); got != c.offset {
			t.Errorf("offset(%v) = %d, want %d", p, got, c.offset)
		}
		if got := m.position(int32(c.offset)); (got != p) != c.clamped {
			t.Errorf("position(%d) = %v, from %v", c.offset, got, p)
		}
	}
	for offset, want := range map[int32]protocol.Position{8: {Character: 4}, 99: {Line: 3}} {
		if got := m.position(offset); got != want {
			t.Errorf("position(%d) = %v, want %v", offset, got, want)
		}
	}
	if got := m.spanOf(protocol.Range{Start: protocol.Position{Line: 1}}); got != text.At(0, 9) {
		t.Errorf("a backward range is %v", got)
	}
}

func TestPathOf(t *testing.T) {
	for uri, want := range map[string]string{
		"file:///c%3A/My%20Code/a.md": "C:/My Code/a.md",
		"file:///C:/My%20Code/a.md":   "C:/My Code/a.md",
		"file://server/share/a.md":    "//server/share/a.md",
		"file://wsl%24/Ubuntu/a.md":   "//wsl$/Ubuntu/a.md",
		"file://c:/a.md":              "C:/a.md",
		"file://localhost/a/b.md":     "/a/b.md",
		"file:/a/b/":                  "/a/b",
		"file:///caf%C3%A9/c%23+.md":  "/café/c#+.md",
		"untitled:Untitled-1":         "",
		"git:/a/b.md?ref":             "",
		"file:///%zz":                 "",
		"":                            "",
	} {
		if got := pathOf(uri); got != filepath.FromSlash(want) {
			t.Errorf("pathOf(%q) = %q, want %q", uri, got, want)
		}
	}
}

func TestURIOf(t *testing.T) {
	for file, want := range map[string]string{
		"C:/My Code/a.md":     "file:///C:/My%20Code/a.md",
		"//server/share/a.md": "file://server/share/a.md",
		"/café/c#?100%.md":    "file:///caf%C3%A9/c%23%3F100%25.md",
	} {
		file = filepath.FromSlash(file)
		if got := uriOf(file); got != want || pathOf(got) != file {
			t.Errorf("uriOf(%q) = %q, want %q; it reads back as %q", file, got, want, pathOf(got))
		}
	}
}
