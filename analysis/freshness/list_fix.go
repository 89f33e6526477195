package freshness

// The fix of an incomplete list copies the markup of its last row, and leaves the description to the writer.

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

// addRows returns a fix with a row for each member, unless the last row is too intricate to copy.
func (c *docCheck) addRows(l list, lacking []member) []finding.Fix {
	last := l.rows[len(l.rows)-1]
	i := slices.IndexFunc(l.members, func(m member) bool { return m.id == l.last })
	if i < 0 || last.Label {
		return nil
	}
	at, before, after, ok := c.placeOfRows(last)
	if !ok {
		return nil
	}
	var added strings.Builder
	for _, m := range lacking {
		subject, ok := c.respelt(last, l.members[i], m)
		if !ok {
			return nil
		}
		added.WriteString(before + subject + after)
	}
	edit := text.Edit{Place: c.at(text.Span{Start: at, End: at}), New: added.String()}
	return []finding.Fix{{Title: "Add " + text.Count(len(lacking), "row"), Edits: []text.Edit{edit}}}
}

// respelt names a member the way in which a reference names another.
func (c *docCheck) respelt(r *reference, named, m member) (string, bool) {
	written := r.Span.In(c.snapshot.Text(c.path))
	areSiblings := path.Dir(named.id) == path.Dir(m.id)
	if !prose.IsTreeName(m.id) || !prose.IsTreeName(m.name) {
		return "", false
	}
	if r.Kind == prose.Link { // its text and its destination both follow
		t, _ := r.Target()
		base := path.Base(named.id)
		isSpeltTwice := r.Span.Covers(r.Words) && strings.Count(written, base) == 2 && strings.Count(r.Text, base) == 1
		return strings.ReplaceAll(written, base, path.Base(m.id)), t.Path == named.id && areSiblings && isSpeltTwice
	}
	old, now := named.name, m.name
	switch {
	case strings.Contains(r.Text, named.id) && r.Text != named.name && strings.Contains(written, named.id):
		old, now = named.id, m.id
	case len(r.Form.Names) > 0 && r.Form.Name() == named.name, r.Text == named.name:
	case areSiblings:
		old, now = path.Base(named.id), path.Base(m.id)
	default:
		return "", false
	}
	at := strings.LastIndex(written, old)
	if at < 0 || r.Form.Call { // the arguments are not the new member's
		return "", false
	}
	return written[:at] + now + written[at+len(old):], true
}

var (
	headingMarks = regexp.MustCompile(`^[#=]+ `)
	// itemStart splits off the marker of an item or a table's row, and the emphasis after it.
	itemStart = regexp.MustCompile(`^([ \t>]*([-*+|]|\d+[.)])[ \t]*)([*_]*)$`)
	// innerBranch turns the branch of a tree's last entry into that of any other.
	innerBranch = strings.NewReplacer("└", "├", "┗", "┣", "╰", "├", "`-", "|-", `\-`, "|-")
)

// placeOfRows returns where new rows go, and what stands around the subject of each.
func (c *docCheck) placeOfRows(last *reference) (at int32, before, after string, ok bool) {
	lines := c.linesOf(c.path)
	newline := text.Newline(lines.Content)
	number := lines.Number(last.Span.Start)
	start := c.beforeOnLine(last)
	if last.Kind == prose.TreeEntry { // above the last entry, which may have entries of its own
		return lines.Span(number).Start, innerBranch.Replace(start), newline, true
	}
	if heading, found := c.headingAround(last); found {
		marks := headingMarks.FindString(start)
		return c.endOfSection(heading), newline + newline + marks, "", marks != ""
	}
	parts := itemStart.FindStringSubmatch(start)
	if parts == nil {
		return 0, "", "", false
	}
	indented, marker, emphasis := parts[1], parts[2], parts[3]
	if marker == "|" {
		rest := text.Span{Start: last.Span.End, End: lines.Span(number).End}.In(lines.Content)
		cells := strings.Count(rest, "|") - strings.Count(rest, `\|`)
		// A row that does not end in a bar may go on in the next line.
		return lines.Span(number).End, newline + start, emphasis + strings.Repeat(" |", cells), strings.HasSuffix(strings.TrimSpace(rest), "|")
	}
	return lines.Span(lastLineOfItem(lines, number, len(indented))).End, newline + start, emphasis, true
}

// lastLineOfItem passes the lines that are indented as far as an item's text.
func lastLineOfItem(lines *text.Lines, number, indent int) int {
	for next := number + 1; next < lines.Count(); next++ {
		line := lines.Text(next)
		if strings.TrimSpace(line) == "" {
			continue
		}
		if !strings.HasPrefix(line, strings.Repeat(" ", indent)) {
			break
		}
		number = next
	}
	return number
}

// endOfSection returns the end of the last words below a heading and those under it.
func (c *docCheck) endOfSection(heading int) int32 {
	lines := c.linesOf(c.path)
	headings := c.file.Doc.Headings
	end := len(lines.Content)
	later := headings[heading+1:]
	if i := slices.IndexFunc(later, func(h prose.Heading) bool { return h.Level <= headings[heading].Level }); i >= 0 {
		end = int(lines.Span(lines.Number(later[i].Span.Start)).Start)
	}
	return int32(len(strings.TrimRight(lines.Content[:end], "\r\n")))
}
