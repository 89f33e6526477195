package navigate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/requirement"
	"github.com/archls/archls/index/text"
)

var idWord = regexp.MustCompile(`[\pL\pN_](?:[\pL\pN_.-]*\d)\b`)

// idAt finds a requirement's id under the cursor, in any kind of file and with no markup around it.
func idAt(snapshot *index.Snapshot, file string, offset int) (Occurrence, bool) {
	if len(snapshot.Requirements().Documents) == 0 {
		return Occurrence{}, false
	}
	const reach = 100
	start := max(0, offset-reach)
	near := text.At(start, offset+reach).In(snapshot.Text(file))
	for _, at := range idWord.FindAllStringIndex(near, -1) {
		// A range such as SRS001-SRS004 is two ids.
		for from := at[0]; from < at[1]; from++ {
			for to := at[1]; to > from && (from == at[0] || strings.ContainsRune("-._", rune(near[from-1]))); to-- {
				span := text.At(from, to).Shift(start)
				if item := snapshot.Requirements().Path(near[from:to]); item != "" && span.Touches(offset) && (to == at[1] || strings.ContainsRune("-._", rune(near[to]))) {
					return one(span, resolve.OfPath(snapshot, item), false), true
				}
			}
		}
	}
	return Occurrence{}, false
}

// inItem gives an item's own spot: the key of its header or its text, since its id is only its file's name.
func inItem(snapshot *index.Snapshot, f *index.File) []Occurrence {
	t := resolve.OfPath(snapshot, f.Path)
	if t.Kind != resolve.Requirement {
		return nil
	}
	return []Occurrence{one(f.Item.Key(), t, true), one(f.Item.Key("header"), t, true), one(f.Item.Key("text"), t, true)}
}

// ids offers the active requirements of some documents.
func (c *completer) ids(typed string, documents []*requirement.Document) {
	for _, d := range documents {
		for _, file := range d.Items {
			if t := resolve.OfPath(c.snapshot, file); len(c.completions) < MaxCompletions && t.Item != nil && t.Item.Active && t.Item.Normative() && file != c.file.Path {
				c.propose(NodeCompletion, typed, t.ID(), t.Summary())
			}
		}
	}
}

var (
	typedID     = regexp.MustCompile(`[\pL\pN_.-]*$`)
	wantsTestID = regexp.MustCompile(`(?i:\bverifies):[\pL\pN_., \t-]*$|\brequirement\((?:\s*["'][^"']*["']\s*,)*\s*["'][^"']*$`)
)

// inRequirements completes in an item, in a document's settings, and where a test names an id.
func (c *completer) inRequirements(lines *text.Lines, line int, before string) {
	catalog := c.snapshot.Requirements()
	typed := typedID.FindString(before)
	d := catalog.DocumentOf(c.file.Path)
	if d == nil {
		if wantsTestID.MatchString(before) {
			c.ids(typed, catalog.Documents)
		}
		return
	}
	switch keys, isValue := keysAbove(lines, line, before); strings.Join(keys, ".") {
	case "":
		for _, key := range requirement.Keys {
			if c.file.Item != nil && !isValue && typed == before {
				c.propose(KeyCompletion, typed, key+": ", "")
			}
		}
	case "links":
		c.ids(strings.TrimPrefix(typed, "-"), d.Parents)
		if len(d.Parents) == 0 {
			c.ids(strings.TrimPrefix(typed, "-"), catalog.Documents)
		}
	case "type":
		for _, kind := range []string{requirement.Requirement, requirement.Heading, "info"} {
			c.propose(ValueCompletion, typed, kind, "")
		}
	case "settings.parents":
		for _, other := range slices.DeleteFunc(slices.Clone(catalog.Documents), func(other *requirement.Document) bool { return other == d }) {
			c.propose(ValueCompletion, typed, other.Prefix.Value, "")
		}
	}
}
