package requirements

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/requirement"
	"github.com/archls/archls/index/text"
)

// Publication is documents in reading order, as every format shows them.
type Publication struct {
	Title     string              `json:"title"`
	Version   string              `json:"software_version"`
	Documents []PublishedDocument `json:"documents"`
	// Problems says what could not be read, and so is left out.
	Problems []finding.Finding `json:"-"`
}

// PublishedDocument is a document with its active items.
type PublishedDocument struct {
	Prefix  string          `json:"prefix"`
	Parents []string        `json:"parents"`
	Items   []PublishedItem `json:"items"`
}

// PublishedItem is an item. Its parents and children may be outside the publication.
type PublishedItem struct {
	UID  string `json:"uid"`
	Path string `json:"path"`
	Type string `json:"type"`
	// Level is the depth in the document, from 1: a heading's own, or else one below the last heading.
	Level      int                  `json:"level"`
	Header     string               `json:"header"`
	Text       string               `json:"text"`
	Derived    bool                 `json:"derived"`
	Attributes []PublishedAttribute `json:"attributes"`
	Parents    []string             `json:"parents"`
	Children   []string             `json:"children"`
}

// PublishedAttribute is a custom attribute that has a value.
type PublishedAttribute struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// Publish gathers the documents with some prefixes, or else all of them.
func Publish(snapshot *index.Snapshot, prefixes []string, title string) (*Publication, error) {
	catalog := snapshot.Requirements()
	p := &Publication{Version: catalog.Settings.SoftwareVersion, Problems: slices.Clone(catalog.Findings)}
	if len(catalog.Documents) == 0 {
		return p, errors.New("there is no document to publish; a document is a folder with a " + requirement.DocumentFile)
	}
	documents := publicationOrder(catalog)
	for _, prefix := range prefixes {
		if catalog.Document(prefix) == nil {
			return p, fmt.Errorf("no document has the prefix `%s`; there are %s", prefix, strings.Join(publishedPrefixes(documents), ", "))
		}
	}
	// Children come from all documents, in reading order, so they are gathered before any is dropped.
	children := map[string][]string{}
	for _, d := range documents {
		wanted := len(prefixes) == 0 || slices.Contains(prefixes, d.Prefix.Value)
		items, problems := publishedItems(snapshot, d)
		for _, it := range items {
			for _, parent := range it.Parents {
				children[parent] = append(children[parent], it.UID)
			}
		}
		if wanted {
			p.Documents = append(p.Documents, PublishedDocument{d.Prefix.Value, publishedPrefixes(d.Parents), items})
			p.Problems = append(p.Problems, problems...)
		}
	}
	for _, d := range p.Documents {
		for i := range d.Items {
			d.Items[i].Children = append([]string{}, children[d.Items[i].UID]...)
		}
	}
	p.Title = cmp.Or(title, "Requirements")
	if title == "" && len(p.Documents) == 1 {
		p.Title = p.Documents[0].Prefix + " requirements"
	}
	return p, nil
}

func publishedPrefixes(documents []*requirement.Document) []string {
	prefixes := []string{}
	for _, d := range documents {
		prefixes = append(prefixes, d.Prefix.Value)
	}
	return prefixes
}

// publicationOrder sorts documents by their longest way from a root, then by prefix.
// A cycle is cut where the search closes it.
func publicationOrder(catalog *requirement.Catalog) []*requirement.Document {
	depths := map[*requirement.Document]int{}
	var depth func(d *requirement.Document) int
	depth = func(d *requirement.Document) int {
		if _, seen := depths[d]; !seen {
			depths[d] = 0
			deepest := 0
			for _, parent := range d.Parents {
				deepest = max(deepest, depth(parent))
			}
			depths[d] = deepest + 1
		}
		return depths[d]
	}
	for _, d := range catalog.Documents {
		depth(d)
	}
	return slices.SortedFunc(slices.Values(catalog.Documents), func(a, b *requirement.Document) int {
		return cmp.Or(cmp.Compare(depths[a], depths[b]), cmp.Compare(a.Prefix.Value, b.Prefix.Value))
	})
}

// publishedItems lists the active items of a document by number, without their children.
func publishedItems(snapshot *index.Snapshot, d *requirement.Document) (items []PublishedItem, problems []finding.Finding) {
	number := func(file string) string { // as text, since it may not fit an int
		rest := strings.TrimPrefix(strings.ToLower(requirement.UIDOf(file)), strings.ToLower(d.Prefix.Value))
		return strings.TrimLeft(rest[len(strings.TrimRight(rest, "0123456789")):], "0")
	}
	files := slices.SortedStableFunc(slices.Values(d.Items), func(a, b string) int {
		a, b = number(a), number(b)
		return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	})
	items, under := []PublishedItem{}, 0
	for _, file := range files {
		uid := requirement.UIDOf(file)
		it := snapshot.Item(uid)
		say := func(span text.Span, format string, args ...any) {
			problems = append(problems, finding.New(finding.InvalidItem, text.Place{Path: file, Span: span}, uid, format, args...))
		}
		switch {
		case it == nil:
			say(text.Span{}, "`%s` is left out: its file cannot be read as text", uid)
		case it.Broken:
			say(it.Problems[0].Span, "`%s` is left out: %s", uid, it.Problems[0].Message)
		case it.Active:
			for _, problem := range it.Problems {
				say(problem.Span, "%s", problem.Message)
				problems[len(problems)-1].Severity = finding.Warning
			}
			level := under + 1
			if it.Type == requirement.Heading {
				under = min(max(it.Level, 1), deepestPublishedHeading)
				level = under
			}
			items = append(items, publishedItem(it, file, level))
		}
	}
	return items, problems
}

// deepestPublishedHeading leaves room in Word's nine levels for the document above and the items below.
const deepestPublishedHeading = 7

func publishedItem(it *requirement.Item, file string, level int) PublishedItem {
	item := PublishedItem{UID: it.UID, Path: file, Type: it.Type, Level: level, Header: it.Header, Text: it.Written("text"), Derived: it.Derived,
		Attributes: []PublishedAttribute{}, Parents: []string{}}
	for _, key := range it.Attributes() {
		if value := it.Written(key); strings.TrimSpace(value) != "" {
			item.Attributes = append(item.Attributes, PublishedAttribute{key, value})
		}
	}
	seen := map[string]bool{}
	for _, link := range it.Links {
		if !seen[link.UID] {
			seen[link.UID] = true
			item.Parents = append(item.Parents, link.UID)
		}
	}
	return item
}
