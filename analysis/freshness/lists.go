package freshness

// A list is the rows of a doc that each start with a member of one set: items, rows of a table, entries of a tree, or headings.
// Only one that was once complete is meant to be, and only a member that the doc mentions nowhere is missing from it.

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/state/review"
	"github.com/archls/archls/index/text"
)

// minListed is the fewest members that can show a list to be meant as complete.
const minListed = 4

type list struct {
	set  set
	rows []*reference
	// listed holds the ids of the members that have a row, and last is that of the last row.
	listed map[string]bool
	last   string
	// members are those of today. lacking are those that the doc never mentions.
	members, lacking []member
}

// rowStart matches what stands before the subject of an item or a table's row.
var rowStart = regexp.MustCompile("^[ \t>]*([-*+|]|\\d+[.)])[ \t*_\\[`]*$")

// longestRowStart spares a long line from being matched again for each of its references.
const longestRowStart = 200

// findLists keeps the lists that lack a member.
func (c *docCheck) findLists() {
	for _, l := range c.allLists() {
		l.lacking = slices.DeleteFunc(slices.Clone(l.members), func(m member) bool { return l.listed[m.id] || c.mentions(m) || c.coversByFolder(l, m) })
		if len(l.lacking) == 0 {
			continue
		}
		c.lists = append(c.lists, l)
		for _, r := range l.rows {
			r.inList = true
		}
	}
}

func (c *docCheck) allLists() (lists []list) {
	var rows []*reference
	for i := range c.references {
		if r := &c.references[i]; c.startsRow(r) {
			rows = append(rows, r)
		}
	}
	if len(rows) < minListed {
		return nil
	}
	enums := c.enumMemberships(rows)
	position := map[set]int{}
	for _, r := range rows {
		for _, m := range append(c.membershipsOf(r), enums[r.Text]...) {
			if _, known := position[m.set]; !known {
				position[m.set] = len(lists)
				lists = append(lists, list{set: m.set, listed: map[string]bool{}})
			}
			l := &lists[position[m.set]]
			if !l.listed[m.id] {
				l.rows = append(l.rows, r)
				l.listed[m.id] = true
				l.last = m.id
			}
		}
	}
	lists = slices.DeleteFunc(lists, func(l list) bool { return len(l.rows) < minListed })
	// The shortest list goes first, so that a new package is told beside its siblings.
	slices.SortStableFunc(lists, func(a, b list) int { return len(a.rows) - len(b.rows) })
	for i := range lists {
		lists[i].members = lists[i].set.members(c)
	}
	return lists
}

func (c *docCheck) startsRow(r *reference) bool {
	if _, inHeading := c.headingAround(r); inHeading || r.Kind == prose.TreeEntry {
		return true
	}
	before := c.beforeOnLine(r)
	return len(before) < longestRowStart && rowStart.MatchString(before)
}

func (c *docCheck) beforeOnLine(r *reference) string {
	lines := c.linesOf(c.path)
	return text.Span{Start: lines.Span(lines.Number(r.Span.Start)).Start, End: r.Span.Start}.In(lines.Content)
}

// headingAround returns the number of the heading that a reference is part of.
func (c *docCheck) headingAround(r *reference) (int, bool) {
	headings := c.file.Doc.Headings
	next, _ := slices.BinarySearchFunc(headings, r.Span.Start+1, func(h prose.Heading, offset int32) int { return int(h.Span.Start - offset) })
	return next - 1, next > 0 && headings[next-1].Span.Covers(r.Span)
}

// coversByFolder reports whether the doc tells of a package's folder as a whole: it has a row for that, and none for a package in it.
func (c *docCheck) coversByFolder(l list, m member) bool {
	folder := path.Dir(m.id)
	if folder == "." || slices.ContainsFunc(l.members, func(other member) bool { return l.listed[other.id] && path.Dir(other.id) == folder }) {
		return false
	}
	return slices.ContainsFunc(c.references, func(r reference) bool {
		t, _ := r.Target()
		return t.Kind == resolve.Folder && t.Path == folder && c.startsRow(&r)
	})
}

// asWord makes dashes and underscores, and upper and lower case, the same.
func asWord(words string) string { return strings.ToLower(strings.ReplaceAll(words, "-", "_")) }

// mentions reports whether the doc has a member's name, or its folder's, as a word.
func (c *docCheck) mentions(m member) bool {
	if c.asWords == "" {
		c.asWords = " " + asWord(c.snapshot.Text(c.path)) + " "
	}
	return hasWord(c.asWords, asWord(path.Base(m.name))) || hasWord(c.asWords, asWord(path.Base(m.id)))
}

// hasWord needs a content that starts and ends with a space.
func hasWord(content, word string) bool {
	isInWord := func(b byte) bool { return b == '_' || ('a' <= b && b <= 'z') || ('0' <= b && b <= '9') }
	for from := 1; from < len(content); {
		i := strings.Index(content[from:len(content)-1], word)
		if i < 0 {
			break
		}
		start := from + i
		if !isInWord(content[start-1]) && !isInWord(content[start+len(word)]) {
			return true
		}
		from = start + 1
	}
	return false
}

// judgeList reports the members that a list lacks, if it was once complete. Two sets may
// share members, as the folders and the packages of one parent do, and then the first tells of them.
func (c *docCheck) judgeList(l list) judgement {
	if !c.wasComplete(l) {
		return judgement{}
	}
	lacking := slices.Clone(l.lacking)
	for _, earlier := range c.lists {
		if earlier.set == l.set {
			break
		}
		isShared := func(m member) bool {
			return slices.ContainsFunc(earlier.lacking, func(other member) bool { return other.id == m.id })
		}
		if slices.ContainsFunc(lacking, isShared) && c.wasComplete(earlier) {
			lacking = slices.DeleteFunc(lacking, isShared)
		}
	}
	if len(lacking) == 0 {
		return judgement{}
	}
	var ids []string
	for _, m := range lacking {
		ids = append(ids, m.id)
	}
	last := l.rows[len(l.rows)-1]
	f := finding.New(finding.IncompleteList, c.at(last.Span), l.set.subject(), "this once listed every %s, and lacks `%s`", l.set.each(), strings.Join(ids, "`, `"))
	f.Details = ids
	f.Fixes = c.addRows(l, lacking)
	return judgement{finding: f}
}

// What a review claims of a list.
const (
	completeClaim = "complete"
	partialClaim  = "partial"
)

func (l list) key() string { return "every " + l.set.each() }

// asReviewed is what a review keeps of a list. One that is reviewed while it lacks a member is not meant to be complete.
func (l list) asReviewed() review.Reference {
	claim := completeClaim
	if slices.ContainsFunc(l.members, func(m member) bool { return !l.listed[m.id] }) {
		claim = partialClaim
	}
	return review.Reference{Text: l.key(), Claims: []string{claim}}
}

// wasComplete asks the review, or else the commits in which the rows were written.
func (c *docCheck) wasComplete(l list) bool {
	if c.reviewed != nil && len(c.reviewed.entries[l.key()]) > 0 {
		return slices.ContainsFunc(c.reviewed.entries[l.key()], func(e *entry) bool { return slices.Contains(e.Claims, completeClaim) })
	}
	commits := map[git.ID]bool{}
	for _, r := range l.rows {
		commits[r.baseline.commit()] = true
	}
	delete(commits, "")
	remains := map[string]bool{}
	for _, m := range l.members {
		remains[m.id] = true
	}
	return slices.ContainsFunc(slices.Sorted(maps.Keys(commits)), func(commit git.ID) bool {
		// What has gone since is another finding's matter.
		then := slices.DeleteFunc(l.set.membersAt(c, commit), func(id string) bool { return !remains[id] })
		return len(then) >= minListed && !slices.ContainsFunc(then, func(id string) bool { return !l.listed[id] })
	})
}
