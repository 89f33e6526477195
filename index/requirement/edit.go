package requirement

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/yamldoc"
)

// Stamps is what an item's file records of reviews: its own hash, and those of its links by
// id. An empty hash is none.
type Stamps struct {
	Reviewed string
	Links    map[string]string
}

// Stamps returns what the item records now.
func (it *Item) Stamps() Stamps {
	stamps := Stamps{it.Reviewed, map[string]string{}}
	for _, link := range it.Links {
		stamps.Links[link.UID] = link.Hash
	}
	return stamps
}

// Restamp returns the edits after which a file records want, and has not changed otherwise.
// YAML can be laid out in many ways, so each way of writing is proved by reading it back.
func Restamp(file, content string, want Stamps) ([]text.Edit, error) {
	it := ParseItem(file, content)
	if it.Broken {
		return nil, fmt.Errorf("%s cannot be reviewed: %s", file, it.Problems[0].Message)
	}
	e := editor{it, file, content}
	for _, keepColons := range []bool{false, true} {
		var links []text.Edit
		for _, link := range it.Links {
			links = append(links, e.restampLink(link, want.Links[link.UID], keepColons)...)
		}
		for _, own := range e.restampOwn(want.Reviewed) {
			edits := slices.Concat(links, own)
			after := ParseItem(file, text.Apply(content, edits))
			if !after.Broken && len(after.Problems) <= len(it.Problems) && after.Hash == it.Hash && after.Reviewed == want.Reviewed && after.sameBesides(it) &&
				!slices.ContainsFunc(after.Links, func(l Link) bool { return l.Hash != want.Links[l.UID] }) {
				return edits, nil
			}
		}
	}
	return nil, fmt.Errorf("%s is laid out so that archls cannot record a review in it without changing more; write `reviewed` and each link on a line of its own", file)
}

// sameBesides reports whether the fields that no hash covers are the same.
func (it *Item) sameBesides(other *Item) bool {
	return !slices.ContainsFunc(append(other.Attributes(), "active", "derived", "testable", "level"), func(key string) bool {
		return represented(it.root.Get(key)) != represented(other.root.Get(key))
	})
}

type editor struct {
	*Item
	file, content string
}

func (e editor) replace(start, end int32, words string) []text.Edit {
	return []text.Edit{{Place: text.Place{Path: e.file, Span: text.Span{Start: start, End: end}}, New: words}}
}

// end returns the offset after a scalar, with its closing quote.
func (e editor) end(v *yamldoc.Value) int32 {
	if !v.Plain && int(v.Span.End) < len(e.content) && strings.IndexByte(`"'`, e.content[v.Span.End]) >= 0 {
		return v.Span.End + 1
	}
	return v.Span.End
}

var colonAndNothing = regexp.MustCompile(`^[ \t]*:(?:[ \t]+(?:null|Null|NULL|~))?`)

// value returns the span from the end of an entry's key to the end of its value.
func (e editor) value(entry yamldoc.Entry) (start, end int32) {
	start = e.end(entry.Key)
	if entry.Value.Is(yamldoc.Null) {
		return start, start + int32(len(colonAndNothing.FindString(e.content[start:])))
	}
	return start, max(start, e.end(entry.Value))
}

func (e editor) restampLink(link Link, hash string, keepColon bool) []text.Edit {
	start, end := e.value(link.entry)
	switch {
	case link.Hash == hash:
		return nil
	case hash != "" && link.Hash != "":
		return e.replace(link.entry.Value.Span.Start, link.entry.Value.Span.End, hash)
	case hash != "":
		return e.replace(start, end, ": "+hash)
	case keepColon:
		return e.replace(start, end, ":")
	}
	return e.replace(start, end, "")
}

// restampOwn lists the ways to set `reviewed`, the tidiest first.
func (e editor) restampOwn(hash string) [][]text.Edit {
	entry := e.entry("reviewed")
	newline := text.Newline(e.content)
	size := int32(len(e.content))
	if hash == e.Reviewed {
		return [][]text.Edit{nil}
	}
	if entry.Key == nil {
		line, first := "reviewed: "+hash, e.Key().Start
		lineStart := int32(strings.LastIndexByte(e.content[:first], '\n') + 1)
		indent := e.content[lineStart:first][:first-lineStart-int32(len(strings.TrimLeft(e.content[lineStart:first], " ")))]
		last := indent + line + newline
		if e.content != "" && !strings.HasSuffix(e.content, "\n") {
			last = newline + indent + line
		}
		brace := int32(strings.LastIndexByte(e.content[:min(first+1, size)], '{') + 1)
		return [][]text.Edit{e.replace(size, size, last), e.replace(lineStart, lineStart, indent+line+newline), e.replace(brace, brace, line+", ")}
	}
	start, end := e.value(entry)
	if hash != "" && e.Reviewed != "" {
		return [][]text.Edit{e.replace(entry.Value.Span.Start, entry.Value.Span.End, hash)}
	} else if hash != "" {
		return [][]text.Edit{e.replace(start, end, ": "+hash)}
	}
	ways := [][]text.Edit{e.replace(start, end, ": null")}
	lineStart := int32(strings.LastIndexByte(e.content[:start], '\n') + 1)
	if rest, _, _ := strings.Cut(e.content[end:], "\n"); strings.TrimSpace(rest) == "" { // a comment there would be lost
		ways = slices.Insert(ways, 0, e.replace(lineStart, min(size, end+int32(len(rest))+1), ""))
	}
	return ways
}
