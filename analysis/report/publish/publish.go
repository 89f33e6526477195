// Package publish writes requirement documents as HTML, Markdown and DOCX. All three show
// one layout, in which users' text has no control characters but tabs and every link has a target.
package publish

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/archls/archls/analysis/requirements"
	"github.com/archls/archls/index/requirement"
	"github.com/archls/archls/index/text"
)

// Format writes a publication. The same publication gives the same bytes.
type Format func(io.Writer, *requirements.Publication) error

// FormatOf picks the format by a file's extension.
func FormatOf(file string) (Format, error) {
	switch strings.ToLower(filepath.Ext(file)) {
	case ".html", ".htm":
		return writeHTML, nil
	case ".md", ".markdown":
		return Markdown, nil
	case ".docx":
		return writeDOCX, nil
	}
	return nil, fmt.Errorf("the extension of %s names no format; use .html, .md or .docx", file)
}

// Size says how much a publication holds.
func Size(p *requirements.Publication) string {
	items := 0
	for _, d := range p.Documents {
		items += len(d.Items)
	}
	return text.Count(items, "item") + " in " + text.Count(len(p.Documents), "document")
}

type layout struct {
	Title, Subtitle string
	// Contents holds the sections among Blocks.
	Blocks, Contents []block
}

// block is a document's title or an item.
type block struct {
	// Kind is document, heading, info or requirement.
	Kind string
	// Depth is 1 for a document. Indent is a section's in the contents, from 0, and skips no step.
	Depth, Indent      int
	Anchor, UID, Title string
	// Paragraphs holds the lines of each.
	Paragraphs [][]string
	Fields     []field
}

// field is a row under the text, with either lines or links.
type field struct {
	Name  string
	Lines []string
	Links []link
}

// link has no anchor if its target is not published.
type link struct{ Label, Anchor string }

// Section reports whether the block is listed in the contents.
func (b block) Section() bool { return b.Kind == "document" || b.Kind == requirement.Heading }

// Label is what the contents call a section.
func (b block) Label() string { return cmp.Or(b.Title, b.UID) }

// Rank is the level of the block's heading in HTML and Markdown, where the title has the first.
func (b block) Rank() int { return min(b.Depth+1, 6) }

func lay(p *requirements.Publication) layout {
	l := layout{Title: oneLine(p.Title), Subtitle: Size(p)}
	if p.Version != "" {
		l.Subtitle = "Version " + oneLine(p.Version) + " · " + l.Subtitle
	}
	taken, documents, items := anchors{}, map[string]string{}, map[string]string{}
	for _, d := range p.Documents {
		documents[d.Prefix] = taken.add("doc-" + d.Prefix)
		for _, it := range d.Items {
			items[it.UID] = taken.add(it.UID)
		}
	}
	for _, d := range p.Documents {
		b := block{Kind: "document", Depth: 1, Anchor: documents[d.Prefix], Title: oneLine(d.Prefix), Fields: linkField("Traces to", d.Parents, documents)}
		if len(d.Items) == 0 {
			b.Paragraphs = [][]string{{"This document has no active items."}}
		}
		l.Blocks = append(l.Blocks, b)
		for _, it := range d.Items {
			l.Blocks = append(l.Blocks, layItem(it, items))
		}
	}
	var open []int
	for _, b := range l.Blocks {
		if b.Section() {
			for len(open) > 0 && open[len(open)-1] >= b.Depth {
				open = open[:len(open)-1]
			}
			b.Indent, open = len(open), append(open, b.Depth)
			l.Contents = append(l.Contents, b)
		}
	}
	return l
}

func layItem(it requirements.PublishedItem, targets map[string]string) block {
	b := block{Kind: it.Type, Depth: it.Level + 1, Anchor: targets[it.UID], UID: oneLine(it.UID), Title: oneLine(it.Header), Paragraphs: paragraphs(it.Text)}
	switch it.Type {
	case requirement.Heading: // a text of one line may stand for the header, or repeat it
		if len(b.Paragraphs) == 1 && len(b.Paragraphs[0]) == 1 && (b.Title == "" || b.Title == oneLine(it.Text)) {
			b.Title, b.Paragraphs = oneLine(it.Text), nil
		}
	case "info", requirement.Requirement:
	default:
		b.Kind = "info"
		b.Fields = []field{{Name: "Type", Lines: []string{oneLine(it.Type)}}}
	}
	if it.Derived {
		b.Fields = append(b.Fields, field{Name: "Derived", Lines: []string{"yes"}})
	}
	for _, attribute := range it.Attributes {
		f := field{Name: oneLine(attribute.Key)}
		for _, lines := range paragraphs(attribute.Value) {
			f.Lines = append(f.Lines, lines...)
		}
		b.Fields = append(b.Fields, f)
	}
	b.Fields = append(append(b.Fields, linkField("Parents", it.Parents, targets)...), linkField("Children", it.Children, targets)...)
	return b
}

func linkField(name string, ids []string, targets map[string]string) []field {
	if len(ids) == 0 {
		return nil
	}
	f := field{Name: name}
	for _, id := range ids {
		f.Links = append(f.Links, link{oneLine(id), targets[id]})
	}
	return []field{f}
}

func oneLine(s string) string { return text.Plain(strings.Join(strings.Fields(s), " ")) }

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n\n")

func paragraphs(s string) (all [][]string) {
	var lines []string
	for line := range strings.SplitSeq(lineEnds.Replace(s)+"\n", "\n") {
		line = strings.TrimRight(line, " \t")
		if line != "" {
			cells := strings.Split(line, "\t")
			for i := range cells {
				cells[i] = text.Plain(cells[i])
			}
			lines = append(lines, strings.Join(cells, "\t"))
		} else if lines != nil {
			all, lines = append(all, lines), nil
		}
	}
	return all
}

// anchors counts the uses of each name. Word's rules are the strictest: a bookmark starts with
// a letter, has at most 40 characters, no hyphen, and no case.
type anchors map[string]int

var notInAnchor = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

func bookmark(anchor string) string { return strings.ReplaceAll(anchor, "-", "_") }

// add returns an anchor of its own for a name: the name itself, if it can be.
func (a anchors) add(name string) string {
	name = notInAnchor.ReplaceAllString(name, "_")
	if strings.IndexAny(name, "0123456789_-") == 0 {
		name = "id" + name
	}
	name = name[:min(len(name), 32)]
	key := func(s string) string { return strings.ToLower(bookmark(s)) }
	anchor := name
	for a[key(anchor)] > 0 {
		a[key(name)]++
		anchor = name + "-" + strconv.Itoa(a[key(name)])
	}
	a[key(anchor)] = 1
	return anchor
}
