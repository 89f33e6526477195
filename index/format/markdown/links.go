package markdown

// This file reads the links that Markdown's brackets do not mark.

import (
	"html"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/util"

	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

func (r *reader) addLink(destination string, span, words text.Span) {
	r.References = append(r.References, prose.Reference{Kind: prose.Link, Text: destination, Span: span, Words: words})
}

func unescape(written []byte) string {
	return html.UnescapeString(string(util.UnescapePunctuations(written)))
}

// spanOf finds a slice of the source in it. goldmark gives no position for a destination.
func (r *reader) spanOf(piece []byte) (text.Span, bool) {
	at := cap(r.source) - cap(piece)
	isSlice := len(piece) > 0 && at >= 0 && at < len(r.source) && &r.source[at] == &piece[0]
	return text.At(at, at+len(piece)), isSlice
}

// unusedDefinitions makes a link of each definition that no link uses. One that
// looks like no path is a comment, as in `[//]: # (note)` or `[comment]: todo`. It returns their labels.
func (r *reader) unusedDefinitions() (labels []string) {
	if len(r.definitions) == 0 {
		return nil
	}
	used := map[text.Span]bool{}
	for _, reference := range r.References {
		used[reference.Words] = true
	}
	for _, definition := range r.definitions {
		words, found := r.spanOf(definition.Destination)
		if !found || used[words] {
			continue
		}
		labels = append(labels, string(definition.Label))
		written := unescape(definition.Destination)
		isPath := strings.ContainsAny(strings.TrimRight(written, "."), "./")
		mayBeOurs := !prose.HasScheme(written) || filePage.MatchString(written)
		if isPath && mayBeOurs {
			r.addLink(written, words, words)
		}
	}
	return labels
}

var (
	bareURL = regexp.MustCompile(`^https?://[^\s<>()\[\]|"\x60]*`)
	// filePage matches the URLs under which hosts show a repository's files. No other can name one of ours.
	filePage = regexp.MustCompile(`/(blob|tree|raw|src|raw\.githubusercontent\.com)/`)
)

// fileURLs reads the URLs of files that start in some plain text. One may
// run on beyond it, since goldmark ends a text at an underscore.
func (r *reader) fileURLs(words text.Span) {
	for at := max(int(words.Start), r.urlEnd); at < int(words.End); at = max(at+1, r.urlEnd) {
		next := strings.Index(r.content[at:words.End], "http")
		if next < 0 {
			return
		}
		at += next
		url := strings.TrimRight(bareURL.FindString(r.content[at:]), ".,:;!?*_~'")
		r.urlEnd = at + len(url)
		if span := text.At(at, r.urlEnd); filePage.MatchString(url) {
			r.addLink(url, span, span)
		}
	}
}

// candidate matches an image of a srcset, without its width or density.
var candidate = regexp.MustCompile(`([^\s,]\S*[^\s,])[^,]*`)

// attributeLinks reads the links in the value of an HTML attribute.
func (r *reader) attributeLinks(name string, value text.Span) {
	if name != "srcset" {
		r.addLink(html.UnescapeString(value.In(r.content)), value, value)
		return
	}
	for _, at := range candidate.FindAllStringSubmatchIndex(value.In(r.content), -1) {
		r.attributeLinks("src", text.At(at[2], at[3]).Shift(int(value.Start)))
	}
}
