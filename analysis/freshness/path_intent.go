package freshness

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/text"
)

// meansAnother reports whether words that spell a removed path are right all the
// same: they tell of the past, or of a file in the reader's own project.
func (c *docCheck) meansAnother(r *reference, gone string, where destination) bool {
	switch {
	case r.entry != nil || where.commit == "":
		return false
	case (strings.Contains(gone, "/") || r.Form.Slash) && c.past.HasPathLiteral(gone):
		return true
	case isShortName(r, gone, c.path) && !where.certain && c.past.HasPathLiteral(r.Form.Path):
		return true
	case c.wasThere(r.commit, gone):
		return false
	case r.Kind == prose.Code && tellsOfThePast(c.snapshot.Text(c.path), r.Span), c.standsBeside(r, where.to):
		return true
	}
	// Some project's `src/index.js` is not the one that this workspace had years before.
	top, _, _ := strings.Cut(gone, "/")
	return !c.snapshot.IsFolder(top) && !c.saidIn(c.past.Parent(where.commit), r.Form.Path)
}

// isShortName reports whether a reference gives only the base name of a path that is neither beside its doc nor at the root.
func isShortName(r *reference, name, doc string) bool {
	return !strings.Contains(r.Form.Path, "/") && path.Dir(name) != "." && path.Dir(name) != path.Dir(doc)
}

// standsBeside reports whether a reference's line also names a path, as a list of moves does.
func (c *docCheck) standsBeside(r *reference, name string) bool {
	content := c.snapshot.Text(c.path)
	return name != "" && slices.ContainsFunc(c.references, func(other reference) bool {
		t, ok := other.Target()
		return ok && t.Kind != resolve.Symbol && t.Path == name &&
			!strings.Contains(content[min(r.Span.Start, other.Span.Start):max(r.Span.Start, other.Span.Start)], "\n")
	})
}

func (e *evidence) wasThere(commit git.ID, name string) bool {
	if commit == "" {
		return false
	}
	entry, _ := e.past.Lookup(commit, name)
	return entry.ID != ""
}

// saidIn reports whether the doc had some words in a commit, under any path that it may have had.
func (c *docCheck) saidIn(commit git.ID, words string) bool {
	if commit == "" {
		return false
	}
	for _, name := range append([]string{c.path}, c.past.FormerPaths(path.Base(c.path))...) {
		if v := c.versionAt(commit, name); v.ID != "" {
			content, _ := c.past.Text(v.ID) // a doc that cannot be read said nothing
			return strings.Contains(content, words)
		}
	}
	return false
}

var (
	pastWords   = regexp.MustCompile(`(?i)\b(former(ly)?|previously|old|legacy|removed|deleted|renamed|moved|replace[ds]|retired|no longer|used to (be|live))\b`)
	codeSpans   = regexp.MustCompile("`[^`\n]*`")
	sentenceEnd = regexp.MustCompile(`[.;!?]\s|\||\n\s*(\n|[-*+#]|\d+\.)`)
)

// tellsOfThePast reports whether the sentence around a code span says that something is no more.
func tellsOfThePast(content string, span text.Span) bool {
	const reach = 200
	start, end := int(span.Start), int(span.End)
	before := sentenceEnd.Split(content[max(0, start-reach):start], -1)
	after := sentenceEnd.Split(content[end:min(len(content), end+reach)], 2)
	return pastWords.MatchString(codeSpans.ReplaceAllString(before[len(before)-1]+" "+after[0], " "))
}
