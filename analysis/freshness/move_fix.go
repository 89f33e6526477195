package freshness

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
)

// moveFix returns the fix, if any, that points a reference at the place where its path went. It is
// certain if the move is on record, the words meant nothing else, and all that they say holds there.
func (c *docCheck) moveFix(r *reference, gone string, where destination) []finding.Fix {
	if where.to == "" {
		return nil
	}
	edits := resolve.NewSpeller(c.snapshot, c.path, nil).Respell(r.Reference, gone, where.to)
	if len(edits) == 0 {
		return nil
	}
	fix := finding.Fix{Title: "Change to " + edits[len(edits)-1].New, Edits: edits}
	if where.certain {
		c := c.forHints()
		lineEdits, lineHolds := c.followLine(r, gone, where)
		fix.Edits = append(fix.Edits, lineEdits...)
		fix.Certain = lineHolds && c.meantOnly(r, gone, where.to) && c.treeFollows(r, where.to) && c.labelFollows(r, where.to)
	}
	return []finding.Fix{fix}
}

// meantOnly reports whether a reference was written while a path was there, and could mean nothing else.
// Words that were written later may mean the old path on purpose; a link is always meant to work.
func (c *docCheck) meantOnly(r *reference, gone, to string) bool {
	if r.Kind == prose.Link {
		return true
	}
	// The product may look for a file of that name in its users' projects.
	if !strings.Contains(r.Form.Path, "/") && c.past.HasPathLiteral(r.Form.Path) {
		return false
	}
	named := c.namedAt(r.baseline.commit(), path.Base(gone))
	if e, reviewed := r.baseline.(*entry); reviewed && !e.Gone {
		named = append(slices.DeleteFunc(c.everNamed(path.Base(gone)), func(name string) bool { return name == to || name == gone }), gone)
	}
	isAnchored := r.IsDotted() || r.Kind == prose.TreeEntry
	return slices.ContainsFunc(spellingsOf(r), func(written string) bool {
		return resolve.SoleMeaning(named, c.folderAt(r.baseline.commit()), written, isAnchored) == gone
	})
}

// treeFollows reports whether all that a folder tree draws below an entry is in the entry's new place.
// What is not would be a path that never existed, of which nothing would tell.
func (c *docCheck) treeFollows(r *reference, to string) bool {
	return r.Kind != prose.TreeEntry || !slices.ContainsFunc(c.references, func(other reference) bool {
		below, isBelow := strings.CutPrefix(other.Form.Path, r.Form.Path+"/")
		return other.Kind == prose.TreeEntry && isBelow && c.inSameFence(r.Span.Start, other.Span.Start) && !c.exists(path.Join(to, below))
	})
}

// labelFollows reports whether a link whose text is a symbol's name leads to a file that has the name.
func (c *docCheck) labelFollows(r *reference, to string) bool {
	label, _, _ := strings.Cut(r.Span.In(c.snapshot.Text(c.path)), "]")
	name := strings.Trim(label, "[`()")
	isSymbol := r.Kind == prose.Link && len(c.snapshot.Declarations(name)) > 0 && name != strings.ToLower(name)
	return !isSymbol || source.LanguageOf(to) == nil || strings.Contains(c.code(to), name)
}

// followLine returns the edits that keep a cited line on the same text in a file that moved, and whether that can be done.
func (c *docCheck) followLine(r *reference, gone string, where destination) ([]text.Edit, bool) {
	form := r.CitedLines()
	if form.Line == 0 || where.to == gone {
		return nil, true
	}
	if r.baseline.commit() == "" {
		return nil, false
	}
	// shiftSince finds the cited lines of an old version in the file as it is now.
	shiftSince := func(old source.Version) (int, bool) {
		if old.ID == "" {
			return 0, false
		}
		content, _ := c.past.Text(old.ID) // what cannot be read has no such line
		return shiftOf(trimmedLines(content), trimmedLines(c.code(where.to)), form.Line, max(form.Line, form.LastLine))
	}
	shift, found := shiftSince(c.versionAt(r.baseline.commit(), gone))
	if r.Kind == prose.Link { // its destination may have been written at any time since its baseline
		last, lastFound := shiftSince(where.last)
		found = found && lastFound && last == shift
	}
	if !found || shift == 0 {
		return nil, found
	}
	edits := c.shiftLines(r, shift)
	return edits, len(edits) > 0
}

// shiftLines returns the edits that move a reference's cited lines, also where a link's text repeats them.
func (c *docCheck) shiftLines(r *reference, by int) []text.Edit {
	form := r.CitedLines()
	place, spelt := c.part(r, form.LineSpan)
	if !spelt {
		return nil
	}
	edits := []text.Edit{{Place: place, New: shifted(form.LineSpan.In(r.Text), by)}}
	label, _, _ := strings.Cut(r.Span.In(c.snapshot.Text(c.path)), "](")
	if at := linesInLabel.FindStringSubmatchIndex(label); r.Kind == prose.Link && at != nil && label[at[4]:at[5]] == strconv.Itoa(form.Line) {
		edits = append(edits, text.Edit{Place: c.at(text.At(at[2], at[3]).Shift(int(r.Span.Start))), New: shifted(label[at[2]:at[3]], by)})
	}
	return edits
}

var linesInLabel = regexp.MustCompile("(?::|#L|[Ll]ines? )((\\d+)(?:[-–]L?\\d+)?)`?$")

func trimmedLines(content string) []string {
	var lines []string
	for line := range strings.Lines(content) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

// shiftOf finds how far a run of lines, counted from 1, has moved. Unless all above it is unchanged, it must occur once.
func shiftOf(before, after []string, first, last int) (shift int, found bool) {
	if last > len(before) {
		return 0, false
	}
	if last <= len(after) && slices.Equal(before[:last], after[:last]) {
		return 0, true
	}
	run := before[first-1 : last]
	for start := 0; start+len(run) <= len(after); start++ {
		if slices.Equal(run, after[start:start+len(run)]) {
			if found {
				return 0, false
			}
			shift, found = start+1-first, true
		}
	}
	return shift, found
}

// shifted spells cited lines, moved by a number of lines.
func shifted(lines string, by int) string {
	return citedNumber.ReplaceAllStringFunc(lines, func(digits string) string {
		if n, err := strconv.Atoi(digits); err == nil {
			return fmt.Sprint(n + by)
		}
		return digits // a column
	})
}

var citedNumber = regexp.MustCompile(`[C:]?\d+`)
