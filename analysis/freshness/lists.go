package freshness

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/class"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/text"
)

// minListed is the fewest folders that can show a list to be meant as complete.
const minListed = 4

// folderList is the rows of a doc that each start with a folder of one parent, and the folders there that the doc never mentions.
type folderList struct {
	parent  string
	rows    []*reference
	lacking []string
}

// rowStart matches what stands before the subject of an item, a table's row or a heading.
var rowStart = regexp.MustCompile("^[ \t>]*([-*+|]|\\d+[.)]|#+ .*)[ \t*_\\[`]*$")

// longestRowStart spares a long line from being matched again for each of its references.
const longestRowStart = 200

func (c *docCheck) findLists() {
	rows := map[string][]*reference{}
	for i := range c.references {
		r := &c.references[i]
		if t, _ := r.Target(); t.Kind == resolve.Folder && t.Path != "" && t.Path != "." && !r.Label && c.startsRow(r) {
			rows[path.Dir(t.Path)] = append(rows[path.Dir(t.Path)], r)
		}
	}
	for _, parent := range slices.Sorted(maps.Keys(rows)) {
		if len(rows[parent]) < minListed {
			continue
		}
		from, to := c.snapshot.Below(parent)
		lacking := slices.DeleteFunc(c.foldersOf(parent, c.snapshot.Paths()[from:to]), c.mentions)
		if len(lacking) > 0 {
			c.lists = append(c.lists, folderList{parent, rows[parent], lacking})
			for _, r := range rows[parent] {
				r.inList = true
			}
		}
	}
}

func (c *docCheck) startsRow(r *reference) bool {
	lines := c.linesOf(c.path)
	before := text.Span{Start: lines.Span(lines.Number(r.Span.Start)).Start, End: r.Span.Start}.In(lines.Content)
	return r.Kind == prose.TreeEntry || (len(before) < longestRowStart && rowStart.MatchString(before))
}

// foldersOf lists the folders directly in a parent that hold some of the files. Hidden ones and those for tests are no part of a map.
func (c *docCheck) foldersOf(parent string, files []string) (folders []string) {
	for _, file := range files {
		name, _, isBelow := strings.Cut(strings.TrimPrefix(file, parent+"/"), "/")
		folder := path.Join(parent, name)
		isNew := len(folders) == 0 || folders[len(folders)-1] != folder
		if isBelow && isNew && !strings.HasPrefix(name, ".") && c.snapshot.ClassOf(file) == class.Production {
			folders = append(folders, folder)
		}
	}
	return folders
}

// mentions reports whether the doc has a folder's name as a word, with dashes or underscores.
func (c *docCheck) mentions(folder string) bool {
	name := strings.NewReplacer("-", "[-_]", "_", "[-_]").Replace(regexp.QuoteMeta(path.Base(folder)))
	word, err := regexp.Compile(`(?i)(^|[^\w-])` + name + `($|[^\w-])`)
	return err != nil || word.MatchString(c.snapshot.Text(c.path))
}

// judgeList reports the folders that a list lacks, if it was complete when one of its rows was written.
func (c *docCheck) judgeList(l folderList) judgement {
	listed := map[string]bool{}
	commits := map[git.ID]bool{}
	for _, r := range l.rows {
		listed[r.Targets[0].Path] = true
		commits[r.baseline.commit()] = true
	}
	delete(commits, "")
	wasComplete := func(commit git.ID) bool {
		versions, _ := c.past.Files(commit, l.parent) // a failure leaves a gap
		var files []string
		for _, v := range versions {
			files = append(files, v.Path)
		}
		// What has gone since is another finding's matter.
		then := slices.DeleteFunc(c.foldersOf(l.parent, files), func(folder string) bool { return !c.snapshot.IsFolder(folder) })
		return len(then) >= minListed && !slices.ContainsFunc(then, func(folder string) bool { return !listed[folder] })
	}
	if !slices.ContainsFunc(slices.Sorted(maps.Keys(commits)), wasComplete) {
		return judgement{}
	}
	last := l.rows[len(l.rows)-1]
	f := finding.New(finding.IncompleteList, c.at(last.Span), l.parent, "this once listed every folder of `%s`, and lacks `%s`", l.parent, strings.Join(l.lacking, "`, `"))
	f.Details, f.Fixes = l.lacking, c.addRows(last, l.lacking)
	return judgement{finding: f}
}

// addRows returns a fix that repeats the start of a list's last row for each new folder, unless that is no simple row.
func (c *docCheck) addRows(last *reference, folders []string) []finding.Fix {
	lines := c.linesOf(c.path)
	number := lines.Number(last.Span.Start)
	row := lines.Span(number)
	start := text.Span{Start: row.Start, End: last.Span.Start}.In(lines.Content)
	marker := strings.TrimSpace(start)
	runsOn := strings.HasPrefix(lines.Text(number+1), strings.Repeat(" ", len(start))) && start != ""
	if last.Kind != prose.Code || !slices.Contains([]string{"|", "-", "*", "+"}, marker) || runsOn {
		return nil
	}
	written := last.Span.In(lines.Content)
	name := path.Base(last.Targets[0].Path)
	at := strings.LastIndex(written, name)
	if at < 0 {
		return nil
	}
	before, after := written[:at], written[at+len(name):]
	cells := ""
	if marker == "|" {
		cells = strings.Repeat(" |", strings.Count(text.Span{Start: last.Span.End, End: row.End}.In(lines.Content), "|"))
	}
	var added strings.Builder
	for _, folder := range folders {
		if !prose.IsTreeName(path.Base(folder)) {
			return nil
		}
		added.WriteString(text.Newline(lines.Content) + start + before + path.Base(folder) + after + cells)
	}
	edit := text.Edit{Place: c.at(text.Span{Start: row.End, End: row.End}), New: added.String()}
	return []finding.Fix{{Title: "Add " + text.Count(len(folders), "row"), Edits: []text.Edit{edit}}}
}
