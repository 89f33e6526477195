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
	case c.PullRequest != nil:
		return sentence(start).at(fmt.Sprint("#", c.PullRequest.Number), Place{}, c.PullRequest.URL).then(": " + c.PullRequest.Title)
	case c.Head != "" && len(c.Commits) == 1:
		return sentence(start).at(git.ID(c.Head).Short(), Place{}, c.Commits[0].URL).then(": " + c.Commits[0].Subject)
	case c.Head != "" && len(c.Commits) > 1:
		return sentence(start + text.Count(len(c.Commits), "commit") + " up to ").code(cmp.Or(c.Branch, git.ID(c.Head).Short())).then(": " + c.Commits[0].Subject)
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

// lineURL links only what the site has: a file of a commit that the change leaves as it was, or that it made.
func lineURL(c change.Summary, file string, line int) string {
	i, isChanged := slices.BinarySearchFunc(c.Files, file, func(f change.File, file string) int { return cmp.Compare(f.Path, file) })
	switch {
	case isChanged && c.Files[i].Status == "deleted":
		return c.Origin.LineURL(git.ID(c.Base), file, line)
	case !c.IsCommitted(file):
		return ""
	case !isChanged || c.Files[i].Status == "named":
		return c.Origin.LineURL(git.ID(cmp.Or(c.Head, c.Base)), file, line)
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

func fileLines(c change.Summary, files []string) []Words {
	return each(files, func(file string) Words { return Words{}.at(file, Place{Path: file}, lineURL(c, file, 0)) })
}

// filesSection lists the changed files.
const filesSection = "files"

// OfChange lays out the answer of `archls affected`: what a reviewer must see, and then the details.
func OfChange(im *change.Analysis) Page {
	c := im.Change
	p := Page{Title: changeTitle("Impact of ", c), Tone: im.Risk.Level, Notes: each(im.Unknown, sentence), Drawing: drawChange(im.Dependents)}
	if len(c.Files) == 0 {
		return Page{Title: p.Title, Lead: sentence("Nothing has changed."), Notes: each(c.Gaps, sentence)}
	}
	lead := fmt.Sprintf("Risk %d of 100, %s · %s · %d transitive · %s", im.Risk.Score, im.Risk.Level,
		text.Count(im.Dependents.Direct, "direct dependent"), im.Dependents.Transitive, text.Count(len(im.Tests), "test file"))
	if kind := im.Classification.Kind; kind != "unknown" {
		lead += " · " + kind
	}
	if v := im.Verification; v != nil {
		lead = "The fix is " + v.Verdict + " · " + lead
		p.add("Verdict: "+v.Verdict, verdictRows(c, v))
	}
	p.Lead = sentence(lead)
	p.addToDo(im)
	p.addReach(im)
	p.addBackground(im)
	return p
}

// addToDo adds what may break, and the docs and tests that follow from it.
func (p *Page) addToDo(im *change.Analysis) {
	c := im.Change
	breaking := slices.DeleteFunc(slices.Clone(im.Symbols), func(s change.Symbol) bool { return len(s.MayBreak) == 0 })
	p.add(counted("May break", breaking), each(breaking, func(s change.Symbol) Row {
		row := symbolRow(c, s)
		row.Words = row.Words.then(", and " + text.Count(len(s.MayBreak), "place") + " did not follow")
		row.Lines = useLines(c, s.MayBreak)
		return row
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
	p.addDetail("Why tests run that do not import the change", each(im.TestReasons, func(r impact.Reason) Row { return textRow(r.Path, r.Reason) }))
	if cover := im.Coverage; cover != nil {
		p.add(fmt.Sprintf("Coverage: %d of %s", cover.Covered, text.Count(cover.Lines, "changed line")), coverageRows(c, cover))
	}
	p.addDetail("Risk", each(im.Risk.Factors, func(f change.Factor) Row { return textRow(fmt.Sprintf("+%d", f.Points), f.Detail) }))
}

// addReach adds all that the change touches.
func (p *Page) addReach(im *change.Analysis) {
	c := im.Change
	p.addSection(Section{ID: directSection, Title: "Dependents", IsDetail: true, Rows: each(im.Dependents.ByNode, func(g change.Group) Row {
		return Row{Name: g.Node, Words: sentence(groupWords(g)), Lines: fileLines(c, g.Direct)}
	})})
	symbols := slices.DeleteFunc(slices.Clone(im.Symbols), func(s change.Symbol) bool { return s.MovedTo != "" })
	slices.SortStableFunc(symbols, func(a, b change.Symbol) int { return len(b.Dependents) - len(a.Dependents) })
	p.addDetail(counted("Changed symbols", symbols), each(symbols, func(s change.Symbol) Row {
		row := symbolRow(c, s)
		if len(s.Dependents) > 0 {
			row.Words = row.Words.then(", used by " + text.Count(len(s.Dependents), "file"))
			row.Lines = fileLines(c, s.Dependents)
		}
		return row
	}))
	p.addDetail(counted("Entry points reached", im.EntryPoints), each(im.EntryPoints, func(e change.EntryPoint) Row {
		words := sentence(e.Kind)
		if e.Name != e.Path {
			words = words.then(", ").code(e.Path)
		}
		return placedRow(c, e.Name, Place{Path: e.Path}, words)
	}))
	p.addDetail(counted("Services", im.Services), each(im.Services, func(s impact.ReachedService) Row { return textRow(s.Name, s.Remark()) }))
	p.addDetail(counted("Workflows that will run", im.Workflows), each(im.Workflows, func(w change.Workflow) Row {
		return placedRow(c, w.Name, Place{w.Path, w.Line}, sentence("on "+strings.Join(w.Events, ", ")+", in ").code(w.Path))
	}))
	p.addDetail("Changed code that no workflow's filter covers", each(im.OutsideFilters, func(file string) Row { return fileRow(c, file, nil) }))
	p.addDetail("CI checks", each(im.Checks, func(check change.Check) Row {
		return Row{Name: check.Name, Words: sentence("for ").code(check.Nodes...)}
	}))
}

// addBackground adds what history says, and the change itself.
func (p *Page) addBackground(im *change.Analysis) {
	c := im.Change
	p.addDetail("Usually changed with these, and not now", each(im.CoChanges, func(co change.CoChange) Row {
		return fileRow(c, co.Path, sentence(fmt.Sprintf("in %d of %d commits to ", co.Together, co.Of)).code(co.With))
	}))
	p.addDetail("Reviewers", each(im.Reviewers, func(r change.Reviewer) Row {
		if r.Commits == 0 {
			return textRow(r.Name, "owns "+text.Count(r.Files, "file"))
		}
		return textRow(r.Name, text.Count(r.Commits, "commit")+" to "+text.Count(r.Files, "file"))
	}))
	p.addDetail("Kind of change: "+im.Classification.Kind, each(im.Classification.Evidence, func(f change.Factor) Row {
		return textRow(leaning(f), f.Detail)
	}))
	files := each(c.Files, func(f change.File) Row { return fileRow(c, f.Path, fileWords(f)) })
	if c.Source != index.FromFiles || p.Drawing != nil {
		p.addSection(Section{ID: filesSection, Title: counted("Files", c.Files), Rows: files, IsDetail: true})
	}
	p.addDetail(counted("Commits", c.Commits), each(c.Commits, func(commit change.Commit) Row { return commitRow(commit, "") }))
}

// leaning is the kind of change that a piece of evidence speaks for.
func leaning(f change.Factor) string {
	switch {
	case f.Points > 0:
		return "bugfix"
	case f.Points < 0:
		return "feature"
	}
	return "neither"
}

func symbolRow(c change.Summary, s change.Symbol) Row {
	at := Place{s.Path, s.Line}
	row := placedRow(c, s.Name, at, sentence(s.Change))
	if s.How == lang.Removed {
		at = Place{s.OldPath(), s.Line}
		row.URL = c.Origin.LineURL(git.ID(c.Base), at.Path, at.Line)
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

// useLines gives each file one line, at its first use.
func useLines(c change.Summary, uses []impact.Use) (lines []Words) {
	for len(uses) > 0 {
		first := uses[0]
		count := slices.IndexFunc(uses, func(use impact.Use) bool { return use.Path != first.Path || use.Remark() != first.Remark() })
		if count < 0 {
			count = len(uses)
		}
		at := Place{first.Path, first.Line}
		line := Words{}.at(at.String(), at, lineURL(c, at.Path, at.Line))
		if count > 1 {
			line = line.then(fmt.Sprintf(" and %d more there", count-1))
		}
		if remark := first.Remark(); remark != "" {
			line = line.then(" (" + remark + ")")
		}
		lines, uses = append(lines, line), uses[count:]
	}
	return lines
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

func verdictRows(c change.Summary, v *change.Verification) []Row {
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
		rows = append(rows, Row{Name: name, Words: sentence(text.Count(len(u.Files), "user") + words), Lines: fileLines(c, u.Files)})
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
