package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/change"
	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/text"
)

// changeTitle names a change in a few words, after those given.
func changeTitle(start string, c change.Summary) Words {
	base := git.ID(c.Base).Short()
	switch {
	case c.Source == index.FromFiles && len(c.Files) == 1:
		return sentence(start).code(c.Files[0].Path)
	case c.Source == index.FromFiles:
		return sentence(start + text.Count(len(c.Files), "file"))
	case c.Source == index.FromPatch:
		return sentence(start + "a diff of " + text.Count(len(c.Files), "file"))
	case c.Head != "":
		return sentence(start).code(base + ".." + git.ID(c.Head).Short())
	}
	return sentence(start + "the working tree since ").code(base)
}

// lineURL links only what the site has: a commit, or a file that the change leaves as it was.
func lineURL(c change.Summary, file string, line int) string {
	i := slices.IndexFunc(c.Files, func(f change.File) bool { return f.Path == file })
	switch {
	case i < 0 || c.Files[i].Status == "named":
		return c.Origin.LineURL(git.ID(cmp.Or(c.Head, c.Base)), file, line)
	case c.Files[i].Status == "deleted":
		return c.Origin.LineURL(git.ID(c.Base), file, line)
	}
	return c.Origin.LineURL(git.ID(c.Head), file, line)
}

// placedRow is a row whose name stands for a place in the workspace.
func placedRow(c change.Summary, name string, at Place, words Words) Row {
	return Row{Name: name, Place: at, URL: lineURL(c, at.Path, at.Line), Words: words}
}

func fileRow(c change.Summary, file string, words Words) Row {
	return placedRow(c, file, Place{Path: file}, words)
}

func textRow(name, words string) Row { return Row{Name: name, Words: sentence(words)} }

func counted[T any](title string, items []T) string { return fmt.Sprintf("%s (%d)", title, len(items)) }

func nameLines(names []string) []Words {
	return each(names, func(name string) Words { return Words{{Code, name}} })
}

func groupWords(g change.Group) string {
	var parts []string
	for i, files := range [][]string{g.Changed, g.Direct, g.Transitive} {
		if len(files) > 0 {
			parts = append(parts, fmt.Sprint(len(files), []string{" changed", " direct", " transitive"}[i]))
		}
	}
	return strings.Join(parts, " · ")
}

// OfChange lays out the answer of `archls affected`.
func OfChange(im *change.Analysis) Page {
	c := im.Change
	p := Page{Title: changeTitle("Impact of ", c), Tone: im.Risk.Level, Notes: each(im.Unknown, sentence), Drawing: draw(im.Dependents)}
	if len(c.Files) == 0 {
		return Page{Title: p.Title, Lead: sentence("Nothing has changed."), Notes: each(c.Gaps, sentence)}
	}
	lead := fmt.Sprintf("Risk %d, %s · %s · %d transitive · %s", im.Risk.Score, im.Risk.Level,
		text.Count(im.Dependents.Direct, "direct dependent"), im.Dependents.Transitive, text.Count(len(im.Tests), "test file"))
	if kind := im.Classification.Kind; kind != "unknown" {
		lead += " · " + kind
	}
	if v := im.Verification; v != nil {
		lead = "The fix is " + v.Verdict + " · " + lead
		p.add("Verdict: "+v.Verdict, verdictRows(v))
	}
	p.Lead = sentence(lead)
	breaking := slices.DeleteFunc(slices.Clone(im.Symbols), func(s change.Symbol) bool { return len(s.MayBreak) == 0 })
	p.add(counted("May break", breaking), each(breaking, func(s change.Symbol) Row {
		row := symbolRow(c, s)
		row.Words = row.Words.then(", and " + text.Count(len(s.MayBreak), "place") + " did not follow")
		row.Lines = each(s.MayBreak, useLine)
		return row
	}))
	p.add("Risk", each(im.Risk.Factors, func(f change.Factor) Row { return textRow(fmt.Sprintf("+%d", f.Points), f.Detail) }))
	symbols := slices.DeleteFunc(slices.Clone(im.Symbols), func(s change.Symbol) bool { return s.MovedTo != "" })
	slices.SortStableFunc(symbols, func(a, b change.Symbol) int { return len(b.Dependents) - len(a.Dependents) })
	p.add(counted("Changed symbols", symbols), each(symbols, func(s change.Symbol) Row {
		row := symbolRow(c, s)
		if len(s.Dependents) > 0 {
			row.Words = row.Words.then(", used by " + text.Count(len(s.Dependents), "file"))
			row.Lines = nameLines(s.Dependents)
		}
		return row
	}))
	p.add("Dependents", each(im.Dependents.ByNode, func(g change.Group) Row {
		return Row{Name: g.Node, Words: sentence(groupWords(g)), Lines: nameLines(g.Direct)}
	}))
	p.add(counted("Entry points reached", im.EntryPoints), each(im.EntryPoints, func(e change.EntryPoint) Row {
		words := sentence(e.Kind)
		if e.Name != e.Path {
			words = words.then(", ").code(e.Path)
		}
		return placedRow(c, e.Name, Place{Path: e.Path}, words)
	}))
	toReview := func(r change.DocToReview) Row {
		if r.Updated && r.Reason != "changed" {
			r.Reason += "; edited in this change"
		}
		at := Place{r.Path, r.Line}
		return placedRow(c, cmp.Or(r.ID, at.String()), at, sentence(r.Reason))
	}
	p.add(counted("Docs to read again", im.Docs), each(im.Docs, toReview))
	p.add(counted("Requirements to read again", im.Requirements), each(im.Requirements, toReview))
	p.add(counted("Tests to run", im.Tests), each(im.Tests, func(test string) Row { return fileRow(c, test, nil) }))
	p.add("Why tests run that do not import the change", each(im.TestReasons, func(r impact.Reason) Row { return textRow(r.Path, r.Reason) }))
	p.add(counted("Services", im.Services), each(im.Services, func(s impact.ReachedService) Row { return textRow(s.Name, s.Remark()) }))
	p.add(counted("Workflows that will run", im.Workflows), each(im.Workflows, func(w change.Workflow) Row {
		return placedRow(c, w.Name, Place{w.Path, w.Line}, sentence("on "+strings.Join(w.Events, ", ")+", in ").code(w.Path))
	}))
	p.add("Changed code that no workflow's filter covers", each(im.OutsideFilters, func(file string) Row { return fileRow(c, file, nil) }))
	p.add("CI checks", each(im.Checks, func(check change.Check) Row {
		return Row{Name: check.Name, Words: sentence("for ").code(check.Nodes...)}
	}))
	if cover := im.Coverage; cover != nil {
		p.add(fmt.Sprintf("Coverage: %d of %s", cover.Covered, text.Count(cover.Lines, "changed line")), coverageRows(c, cover))
	}
	p.add("Usually changed with these, and not now", each(im.CoChanges, func(co change.CoChange) Row {
		return fileRow(c, co.Path, sentence(fmt.Sprintf("in %d of %d commits to ", co.Together, co.Of)).code(co.With))
	}))
	p.add("Reviewers", each(im.Reviewers, func(r change.Reviewer) Row {
		if r.Commits == 0 {
			return textRow(r.Name, "owns "+text.Count(r.Files, "file"))
		}
		return textRow(r.Name, text.Count(r.Commits, "commit")+" to "+text.Count(r.Files, "file"))
	}))
	p.add("Kind of change: "+im.Classification.Kind, each(im.Classification.Evidence, func(f change.Factor) Row {
		return textRow(map[bool]string{true: "bugfix", false: "feature"}[f.Points > 0], f.Detail)
	}))
	if c.Source != index.FromFiles {
		p.add(counted("Files", c.Files), each(c.Files, func(f change.File) Row { return fileRow(c, f.Path, fileWords(f)) }))
	}
	p.add(counted("Commits", c.Commits), each(c.Commits, func(commit change.Commit) Row { return commitRow(commit, "") }))
	return p
}

func symbolRow(c change.Summary, s change.Symbol) Row {
	at := Place{s.Path, s.Line}
	row := placedRow(c, s.Name, at, sentence(s.Change))
	if s.How == lang.Removed {
		row.URL = c.Origin.LineURL(git.ID(c.Base), s.Path, s.Line)
	}
	switch {
	case s.MovedFrom != "":
		row.Words = sentence("moved from ").code(s.MovedFrom).then(" to ").code(at.String())
	case s.MovedTo != "":
		row.Words = sentence("moved from ").code(at.String()).then(" to ").code(s.MovedTo)
	case s.How == lang.Removed || s.How == lang.Added:
		row.Words = row.Words.then(" in ").code(at.String())
	default:
		row.Words = row.Words.then(" changed in ").code(at.String())
	}
	return row
}

func useLine(use impact.Use) Words {
	line := Words{{Code, Place{use.Path, use.Line}.String()}}
	if remark := use.Remark(); remark != "" {
		return line.then(" (" + remark + ")")
	}
	return line
}

func commitRow(c change.Commit, remark string) Row {
	return Row{Name: git.ID(c.Commit).Short(), URL: c.URL, Words: sentence(fmt.Sprintf("%s (%s, %s)%s", c.Subject, c.Author, c.Date, remark))}
}

func fileWords(f change.File) Words {
	words := sentence(f.Status)
	if f.OldPath != "" {
		words = words.then(" from ").code(f.OldPath)
	}
	if f.Added+f.Removed > 0 {
		words = words.then(fmt.Sprintf(", +%d -%d", f.Added, f.Removed))
	}
	if f.Cosmetic {
		words = words.then(", only comments or layout")
	}
	return words
}

func verdictRows(v *change.Verification) []Row {
	rows := each(v.Reasons, func(reason string) Row { return textRow("doubt", reason) })
	if v.TestAdded {
		rows = append(rows, textRow("test", "a test was added or extended"))
	}
	for _, commit := range v.Reverts {
		rows = append(rows, Row{Name: "revert", Words: sentence("it undoes ").code(git.ID(commit).Short())})
	}
	for _, u := range v.UntouchedUsers {
		words := " not touched; worth a look"
		if u.MayBreak {
			words = " not touched, and may break"
		}
		_, name, _ := strings.Cut(u.Symbol, "#")
		rows = append(rows, Row{Name: name, Words: sentence(text.Count(len(u.Files), "user") + words), Lines: nameLines(u.Files)})
	}
	return rows
}

func coverageRows(c change.Summary, cover *change.Coverage) []Row {
	rows := each(cover.Uncovered, func(u change.Uncovered) Row {
		var runs []string
		for i := 0; i < len(u.Lines); i++ {
			first := i
			for i+1 < len(u.Lines) && u.Lines[i+1] == u.Lines[i]+1 {
				i++
			}
			runs = append(runs, fmt.Sprint(u.Lines[first]))
			if i > first {
				runs[len(runs)-1] += fmt.Sprint("-", u.Lines[i])
			}
		}
		return placedRow(c, u.Path, Place{u.Path, u.Lines[0]}, sentence("not covered: "+strings.Join(runs, ", ")))
	})
	rows = append(rows, each(cover.Unmeasured, func(file string) Row { return textRow(file, "not in the report") })...)
	if len(rows) == 0 {
		rows = []Row{textRow("", "Every changed line that the report measures is covered.")}
	}
	return rows
}
