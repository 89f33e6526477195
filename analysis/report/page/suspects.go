package page

import (
	"fmt"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/change"
	"github.com/archls/archls/analysis/suspects"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/text"
)

// OfSuspects lays out the answer of `archls suspects`.
func OfSuspects(r *suspects.Result) Page {
	base := git.ID(r.Base)
	p := Page{Title: sentence("Suspects for a trace at ").code(base.Short()), Notes: each(r.Unknown, sentence), Lead: sentence("No suspect: no committed line points at one.")}
	if r.Change != nil {
		p.Title = changeTitle("Suspects for ", *r.Change)
		if len(r.Change.Files) == 0 {
			p.Lead = sentence("Nothing has changed. Give a fix or a stack trace.")
		}
	}
	p.add("Suspects", each(r.Suspects, func(s suspects.Suspect) Row { return suspectRow(r, s) }))
	if len(r.Suspects) > 0 {
		first, how := r.Suspects[0], "Most likely"
		if r.Bisect != nil && r.Bisect.FirstBad != "" {
			how = "Confirmed in " + text.Count(len(r.Bisect.Runs), "run") + ":"
			p.Tone = "low"
		}
		short := git.ID(first.Commit.Commit).Short()
		p.Lead = sentence(how + " ").code(short).then(" · " + first.Subject)
		if first.Message != "" {
			paragraphs := strings.Split(strings.ReplaceAll(first.Message, "\r", ""), "\n\n")
			p.add("Message of "+short, each(paragraphs, func(words string) Row { return textRow("", text.OneLine(words)) }))
		}
	}
	if r.Bisect != nil {
		p.add("Bisect", each(r.Bisect.Runs, func(run suspects.Run) Row {
			return Row{Name: git.ID(run.Commit).Short(), URL: r.Origin.CommitURL(git.ID(run.Commit)), Words: sentence(run.Verdict)}
		}))
	}
	var issues []Row
	for _, s := range r.Suspects {
		for _, issue := range s.Issues {
			issues = append(issues, Row{Name: issue.ID, URL: issue.URL, Words: sentence("named by ").code(git.ID(s.Commit.Commit).Short())})
		}
	}
	p.add("Linked issues", issues)
	p.add("Frames, innermost first", each(r.Frames, func(f suspects.Frame) Row {
		at := Place{f.Path, f.Line}
		return Row{Name: at.String(), Place: at, URL: r.Origin.LineURL(base, f.Path, f.Line), Words: sentence(f.Function)}
	}))
	for _, t := range r.Timeline {
		title := fmt.Sprintf("Timeline of %s:%d", text.Plain(t.Path), t.First)
		if t.Last > t.First {
			title += fmt.Sprint("-", t.Last)
		}
		rows := each(t.Commits, func(c change.Commit) Row {
			if rank := slices.IndexFunc(r.Suspects, func(s suspects.Suspect) bool { return s.Commit.Commit == c.Commit }); rank >= 0 {
				return commitRow(c, fmt.Sprint(" · suspect ", rank+1))
			}
			return commitRow(c, "")
		})
		if t.Truncated {
			rows = append(rows, textRow("", "and older ones"))
		}
		p.add(title, rows)
	}
	p.add("Hotspots", each(r.Hotspots, func(h suspects.Hotspot) Row {
		words := sentence(fmt.Sprintf("%d fixes in its last %d commits", h.Fixes, h.Commits))
		return Row{Name: h.Path, Place: Place{Path: h.Path}, URL: r.Origin.LineURL(base, h.Path, 0), Words: words}
	}))
	return p
}

// The strongest evidence and a few releases tell the story; JSON has them all.
const mostEvidence, mostReleases = 4, 3

func suspectRow(r *suspects.Result, s suspects.Suspect) Row {
	row := commitRow(s.Commit, fmt.Sprint(" · score ", s.Score, " of 100"))
	if pull := s.PullRequest; pull != nil {
		line := sentence("came with ").at(fmt.Sprint("#", pull.Number), Place{}, pull.URL).then(": " + pull.Title)
		if len(pull.Labels) > 0 {
			line = line.then(", labelled ").code(pull.Labels...)
		}
		row.Lines = append(row.Lines, line)
	}
	shown := map[Place]bool{}
	for _, e := range s.Evidence[:min(mostEvidence, len(s.Evidence))] {
		line := sentence(e.Detail)
		at := Place{e.Path, e.Line}
		if e.Path != "" {
			line = line.then(": ").at(at.String(), at, r.Origin.LineURL(git.ID(r.Base), at.Path, at.Line))
		}
		row.Lines = append(row.Lines, line)
		if e.Code != "" && !shown[at] {
			row.Lines, shown[at] = append(row.Lines, sentence("    ").code(e.Code)), true
		}
	}
	if n := len(s.Releases); n > mostReleases {
		row.Lines = append(row.Lines, sentence(fmt.Sprintf("shipped in %d releases, from ", n)).code(s.Releases[0]).then(" to ").code(s.Releases[n-1]))
	} else if n > 0 {
		row.Lines = append(row.Lines, sentence("shipped in ").code(s.Releases...))
	}
	return row
}
