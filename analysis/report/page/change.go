package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/change"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/text"
)

// changeTitle names a change in a few words.
func changeTitle(c change.Summary) string {
	switch base := git.ID(c.Base).Short(); {
	case c.Source == index.FromFiles && len(c.Files) == 1:
		return "`" + c.Files[0].Path + "`"
	case c.Source == index.FromFiles:
		return text.Count(len(c.Files), "file")
	case c.Source == index.FromPatch:
		return "a diff of " + text.Count(len(c.Files), "file")
	case c.Head != "":
		return "`" + base + ".." + git.ID(c.Head).Short() + "`"
	default:
		return "the working tree since `" + base + "`"
	}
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

func rowsOf[T any](items []T, row func(T) Row) []Row {
	rows := make([]Row, len(items))
	for i, item := range items {
		rows[i] = row(item)
	}
	return rows
}

func counted[T any](title string, items []T) string { return fmt.Sprintf("%s (%d)", title, len(items)) }

func named(names []string) []string {
	lines := make([]string, len(names))
	for i, name := range names {
		lines[i] = "`" + name + "`"
	}
	return lines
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
	p := Page{Title: "Impact of " + changeTitle(c), Tone: im.Risk.Level, Notes: im.Unknown, Drawing: draw(im.Dependents)}
	if len(c.Files) == 0 {
		return Page{Title: p.Title, Lead: "Nothing has changed.", Notes: im.Change.Gaps}
	}
	p.Lead = fmt.Sprintf("Risk %d, %s · %s · %d transitive · %s", im.Risk.Score, im.Risk.Level, text.Count(im.Dependents.Direct, "direct dependent"), im.Dependents.Transitive, text.Count(len(im.Tests), "test file"))
	if kind := im.Classification.Kind; kind != "unknown" {
		p.Lead += " · " + kind
	}
	if v := im.Verification; v != nil {
		p.Lead = "The fix is " + v.Verdict + " · " + p.Lead
		p.add("Verdict: "+v.Verdict, verdictRows(v))
	}
	p.add("Risk", rowsOf(im.Risk.Factors, func(f change.Factor) Row { return Row{Name: fmt.Sprintf("+%d", f.Points), Words: f.Detail} }))
	symbols := slices.Clone(im.Symbols)
	slices.SortStableFunc(symbols, func(a, b change.Symbol) int { return len(b.Dependents) - len(a.Dependents) })
	p.add(counted("Changed symbols", symbols), rowsOf(symbols, func(s change.Symbol) Row {
		row := Row{s.Name, lineURL(c, s.Path, s.Line), s.Change, named(s.Dependents)}
		if s.How == lang.Removed {
			row.URL = c.Origin.LineURL(git.ID(c.Base), s.Path, s.Line)
		} else if s.How != lang.Added {
			row.Words += " changed"
		}
		row.Words += fmt.Sprintf(" in `%s:%d`", s.Path, s.Line)
		if len(s.Dependents) > 0 {
			row.Words += ", used by " + text.Count(len(s.Dependents), "file")
		}
		return row
	}))
	p.add("Dependents", rowsOf(im.Dependents.ByNode, func(g change.Group) Row { return Row{Name: g.Node, Words: groupWords(g), Lines: named(g.Direct)} }))
	p.add(counted("Entry points reached", im.EntryPoints), rowsOf(im.EntryPoints, func(e change.EntryPoint) Row {
		if e.Name != e.Path {
			e.Kind += ", `" + e.Path + "`"
		}
		return Row{Name: e.Name, URL: lineURL(c, e.Path, 0), Words: e.Kind}
	}))
	reading := func(r change.DocToReview) Row {
		if r.Updated && r.Reason != "changed" {
			r.Reason += "; edited in this change"
		}
		return Row{Name: cmp.Or(r.ID, fmt.Sprintf("%s:%d", r.Path, r.Line)), URL: lineURL(c, r.Path, r.Line), Words: r.Reason}
	}
	p.add(counted("Docs to read again", im.Docs), rowsOf(im.Docs, reading))
	p.add(counted("Requirements to read again", im.Requirements), rowsOf(im.Requirements, reading))
	p.add(counted("Tests to run", im.Tests), rowsOf(im.Tests, func(test string) Row { return Row{Name: test, URL: lineURL(c, test, 0)} }))
	p.add("CI checks", rowsOf(im.Checks, func(check change.Check) Row {
		return Row{Name: check.Name, Words: "for " + strings.Join(named(check.Nodes), ", ")}
	}))
	if cover := im.Coverage; cover != nil {
		p.add(fmt.Sprintf("Coverage: %d of %s", cover.Covered, text.Count(cover.Lines, "changed line")), coverageRows(c, cover))
	}
	p.add("Usually changed with these, and not now", rowsOf(im.CoChanges, func(co change.CoChange) Row {
		return Row{Name: co.Path, URL: lineURL(c, co.Path, 0), Words: fmt.Sprintf("in %d of %d commits to `%s`", co.Together, co.Of, co.With)}
	}))
	p.add("Reviewers", rowsOf(im.Reviewers, func(r change.Reviewer) Row {
		if r.Commits == 0 {
			return Row{Name: r.Name, Words: "owns " + text.Count(r.Files, "file")}
		}
		return Row{Name: r.Name, Words: text.Count(r.Commits, "commit") + " to " + text.Count(r.Files, "file")}
	}))
	p.add("Kind of change: "+im.Classification.Kind, rowsOf(im.Classification.Evidence, func(f change.Factor) Row {
		return Row{Name: map[bool]string{true: "bugfix", false: "feature"}[f.Points > 0], Words: f.Detail}
	}))
	if c.Source != index.FromFiles {
		p.add(counted("Files", c.Files), rowsOf(c.Files, func(f change.File) Row { return Row{Name: f.Path, URL: lineURL(c, f.Path, 0), Words: fileWords(f)} }))
	}
	p.add(counted("Commits", c.Commits), rowsOf(c.Commits, commitRow))
	return p
}

func commitRow(c change.Commit) Row {
	return Row{Name: git.ID(c.Commit).Short(), URL: c.URL, Words: fmt.Sprintf("%s (%s, %s)", c.Subject, c.Author, c.Date)}
}

func fileWords(f change.File) string {
	words := f.Status
	if f.OldPath != "" {
		words += " from `" + f.OldPath + "`"
	}
	if f.Added+f.Removed > 0 {
		words += fmt.Sprintf(", +%d -%d", f.Added, f.Removed)
	}
	if f.Cosmetic {
		words += ", only comments or layout"
	}
	return words
}

func verdictRows(v *change.Verification) []Row {
	rows := rowsOf(v.Reasons, func(reason string) Row { return Row{Name: "doubt", Words: reason} })
	if v.TestAdded {
		rows = append(rows, Row{Name: "test", Words: "a test was added or extended"})
	}
	for _, commit := range v.Reverts {
		rows = append(rows, Row{Name: "revert", Words: "it undoes `" + git.ID(commit).Short() + "`"})
	}
	for _, u := range v.UntouchedUsers {
		words := " not touched; worth a look"
		if u.MayBreak {
			words = " not touched, and may break"
		}
		_, name, _ := strings.Cut(u.Symbol, "#")
		rows = append(rows, Row{Name: name, Words: text.Count(len(u.Files), "user") + words, Lines: named(u.Files)})
	}
	return rows
}

func coverageRows(c change.Summary, cover *change.Coverage) []Row {
	rows := rowsOf(cover.Uncovered, func(u change.Uncovered) Row {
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
		return Row{Name: u.Path, URL: lineURL(c, u.Path, u.Lines[0]), Words: "not covered: " + strings.Join(runs, ", ")}
	})
	rows = append(rows, rowsOf(cover.Unmeasured, func(file string) Row { return Row{Name: file, Words: "not in the report"} })...)
	if len(rows) == 0 {
		rows = []Row{{Words: "Every changed line that the report measures is covered."}}
	}
	return rows
}
