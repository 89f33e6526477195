package page

import (
	"fmt"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/suspects"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/text"
)

// OfSuspects lays out the answer of `archls suspects`.
func OfSuspects(r *suspects.Result) Page {
	base := git.ID(r.Base)
	p := Page{Title: "Suspects for a trace at `" + base.Short() + "`", Notes: r.Unknown, Lead: "No suspect: no committed line points at one."}
	if r.Change != nil {
		p.Title = "Suspects for " + changeTitle(*r.Change)
		if len(r.Change.Files) == 0 {
			p.Lead = "Nothing has changed. Give a fix or a stack trace."
		}
	}
	p.add("Suspects", rowsOf(r.Suspects, suspectRow))
	if len(r.Suspects) > 0 {
		first, how := r.Suspects[0], "Most likely"
		if r.Bisect != nil && r.Bisect.FirstBad != "" {
			how = "Confirmed in " + text.Count(len(r.Bisect.Runs), "run") + ":"
			p.Tone = "low"
		}
		short := git.ID(first.Commit.Commit).Short()
		p.Lead = fmt.Sprintf("%s `%s` · %s", how, short, first.Subject)
		if first.Message != "" {
			paragraphs := strings.Split(strings.ReplaceAll(first.Message, "\r", ""), "\n\n")
			p.add("Message of "+short, rowsOf(paragraphs, func(words string) Row { return Row{Words: strings.Join(strings.Fields(words), " ")} }))
		}
	}
	if r.Bisect != nil {
		p.add("Bisect", rowsOf(r.Bisect.Runs, func(run suspects.Run) Row {
			return Row{Name: git.ID(run.Commit).Short(), URL: r.Origin.CommitURL(git.ID(run.Commit)), Words: run.Verdict}
		}))
	}
	var issues []Row
	for _, s := range r.Suspects {
		for _, issue := range s.Issues {
			issues = append(issues, Row{Name: issue.ID, URL: issue.URL, Words: "named by `" + git.ID(s.Commit.Commit).Short() + "`"})
		}
	}
	p.add("Linked issues", issues)
	p.add("Frames, innermost first", rowsOf(r.Frames, func(f suspects.Frame) Row {
		return Row{Name: fmt.Sprintf("%s:%d", f.Path, f.Line), URL: r.Origin.LineURL(base, f.Path, f.Line), Words: f.Function}
	}))
	for _, t := range r.Timeline {
		title := fmt.Sprintf("Timeline of %s:%d", text.Plain(t.Path), t.First)
		rows := rowsOf(t.Commits, commitRow)
		if t.Last > t.First {
			title += fmt.Sprint("-", t.Last)
		}
		for i, c := range t.Commits {
			if place := slices.IndexFunc(r.Suspects, func(s suspects.Suspect) bool { return s.Commit.Commit == c.Commit }); place >= 0 {
				rows[i].Words += fmt.Sprint(" · suspect ", place+1)
			}
		}
		if t.Truncated {
			rows = append(rows, Row{Words: "and older ones"})
		}
		p.add(title, rows)
	}
	p.add("Hotspots", rowsOf(r.Hotspots, func(h suspects.Hotspot) Row {
		return Row{Name: h.Path, URL: r.Origin.LineURL(base, h.Path, 0), Words: fmt.Sprintf("%d fixes in its last %d commits", h.Fixes, h.Commits)}
	}))
	return p
}

func suspectRow(s suspects.Suspect) Row {
	row := commitRow(s.Commit)
	row.Words += fmt.Sprint(" · score ", s.Score)
	// The strongest few tell the story; JSON has them all.
	for _, e := range s.Evidence[:min(4, len(s.Evidence))] {
		if e.Path != "" {
			e.Detail += fmt.Sprintf(": `%s:%d`", e.Path, e.Line)
		}
		row.Lines = append(row.Lines, e.Detail)
	}
	if n := len(s.Releases); n > 3 {
		row.Lines = append(row.Lines, fmt.Sprintf("shipped in %d releases, from `%s` to `%s`", n, s.Releases[0], s.Releases[n-1]))
	} else if n > 0 {
		row.Lines = append(row.Lines, "shipped in "+strings.Join(named(s.Releases), ", "))
	}
	return row
}
