package freshness

// This file judges the paths in a team's YAML and in CODEOWNERS. One that leads nowhere is reported on either evidence:
//   - It was there while the file had these words, and is gone.
//   - The file's dialect says that it must be there, and nothing suggests that a build or a developer makes it.

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format/config"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/parallel"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/wiring"
)

// CheckConfigs reports the paths that lead nowhere, in some files or with nil in all. Without history it reports none.
func CheckConfigs(ctx context.Context, snapshot *index.Snapshot, past History, files []string) []finding.Finding {
	if past == nil {
		return nil
	}
	if files == nil {
		for file := range snapshot.Wiring().Configs {
			files = append(files, file)
		}
	}
	dead := make([][]wiring.Reference, len(files))
	parallel.Each(ctx, len(files), func(i int) {
		dead[i] = slices.DeleteFunc(snapshot.Wiring().References(files[i]), func(r wiring.Reference) bool { return r.IsLive || r.Anchor == config.IncludePath })
	})
	e := newEvidence(snapshot, past)
	var findings []finding.Finding
	for _, r := range slices.Concat(dead...) {
		if f, found := e.judgeConfigPath(r); found && !snapshot.ConfigOf(r.File).IsIgnored(string(f.Code), f.Span) {
			findings = append(findings, f)
		}
	}
	return findings
}

func (e *evidence) judgeConfigPath(r wiring.Reference) (finding.Finding, bool) {
	if r.Target != "" || r.Stem == "" {
		return e.unmatched(r)
	}
	for _, base := range r.Bases() {
		if name := path.Join(base, r.Stem); e.mayBeMade(name) {
			return finding.Finding{}, false
		}
	}
	for _, base := range r.Bases() {
		gone := path.Join(base, r.Stem)
		if !e.past.Existed(gone) {
			continue
		}
		if r.IsPattern() && e.past.WasRefilled(gone) { // a queue, which git cannot keep while it is empty
			return finding.Finding{}, false
		}
		if where := e.whereIsNow(gone); e.mustLead(r) || e.namedUntilGone(r, where) {
			return e.goneFromConfig(r, base, gone, where), true
		}
	}
	return e.unmatched(r)
}

// mustLead reports whether a reference needs no history to be wrong. The files in folders of tests and templates are often parts of a whole that is put together elsewhere.
func (e *evidence) mustLead(r wiring.Reference) bool {
	return r.Required && !e.snapshot.ClassOf(path.Dir(r.File)+"/").IsForTests() && !lang.InFolder(r.File, "templates", "template", "skeleton")
}

// mayBeMade reports whether a path lies where archls cannot see, or is one that git ignores or that is copied from a sample beside it.
func (e *evidence) mayBeMade(name string) bool {
	if text.Within(name, "..") || e.exists(name) {
		return true
	}
	stem := strings.TrimSuffix(name, path.Ext(name))
	for _, mark := range []string{"example", "sample", "template", "tmpl", "tpl", "dist", "in", "j2"} {
		if e.snapshot.IsFile(name+"."+mark) || e.snapshot.IsFile(stem+"."+mark+path.Ext(name)) {
			return true
		}
	}
	return false
}

// namedUntilGone reports whether the file had the reference's words when the path was last there.
func (e *evidence) namedUntilGone(r wiring.Reference, where destination) bool {
	var last git.ID
	if where.commit != "" {
		last = e.past.Parent(where.commit)
	} else if head, err := e.past.Head(); err == nil {
		last = head.ID
	}
	if last == "" {
		return false
	}
	version := e.versionAt(last, r.File)
	if version.ID == "" {
		return false
	}
	content, err := e.past.Text(version.ID)
	written := r.Span.In(e.code(r.File))
	return err == nil && slices.ContainsFunc(config.Read(r.File, content).Paths, func(p config.Path) bool { return p.Span.In(content) == written })
}

func (e *evidence) goneFromConfig(r wiring.Reference, base, gone string, where destination) finding.Finding {
	f := finding.New(finding.DeadReference, r.Place(), gone, "`%s` %s", gone, where)
	if consequence := consequenceOf(r); consequence != "" {
		f.Code, f.Message = finding.UnmatchedPath, consequence+": "+f.Message
	}
	// A job that has gone on working for long without the path makes it, or does not need it.
	isOutlived := !r.Required && where.commit != "" && e.past.IsOld(where.commit)
	if !where.certain && (r.Excludes || isOutlived) {
		f.Severity = finding.Info
	}
	if where.to == "" {
		return f
	}
	if edit, ok := r.Respell(e.code(r.File), base, where.to); ok {
		f.Fixes = []finding.Fix{finding.Replace(edit.Place, edit.New, where.certain)}
	}
	if e.snapshot.IsFile(where.to) {
		f.Related = []finding.Note{{Place: text.Place{Path: where.to}, Message: "its likely place now"}}
	}
	return f
}

// consequenceOf says what follows from a filter or an owner's pattern that matches nothing.
func consequenceOf(r wiring.Reference) string {
	switch {
	case !r.Required:
		return ""
	case r.Syntax.IsOwners():
		return "this line asks nobody for a review"
	case r.Syntax.IsFilter() && r.IsSole:
		return "no change passes this filter"
	case r.Syntax.IsFilter():
		return "this pattern starts no run"
	}
	return ""
}

// unmatched reports a path that the dialect requires, and that history does not know.
func (e *evidence) unmatched(r wiring.Reference) (finding.Finding, bool) {
	if !e.mustLead(r) || (r.Target != "" && e.mayMatchIgnored(r)) {
		return finding.Finding{}, false
	}
	name := path.Join(r.Base, r.Text)
	if r.Syntax == config.Plain && e.scriptSpells(name) {
		return finding.Finding{}, false
	}
	f := finding.New(finding.UnmatchedPath, r.Place(), name, "`%s` does not exist", name)
	if r.IsPattern() || r.Target != "" || r.IsUnanchored() {
		f.Message = fmt.Sprintf("`%s` matches no file", r.Text)
	}
	if consequence := consequenceOf(r); consequence != "" {
		f.Message = consequence + ": " + f.Message
	}
	if words := e.correctionOf(r); words != "" {
		f.Message += "; did you mean `" + words + "`?"
		f.Fixes = []finding.Fix{finding.Replace(r.Place(), words, false)}
	} else if isPrecaution(r) {
		f.Severity = finding.Info
	}
	return f, true
}

// scriptSpells reports whether a shell script or a makefile has the last two parts of a path, and so may make it.
func (e *evidence) scriptSpells(name string) bool {
	ending := path.Join(path.Base(path.Dir(name)), path.Base(name))
	return slices.ContainsFunc(e.scripts(), func(script string) bool { return strings.Contains(script, ending) })
}

func readScripts(snapshot *index.Snapshot) (scripts []string) {
	for _, file := range snapshot.Paths() {
		if extension := path.Ext(file); extension == ".sh" || extension == ".mk" || path.Base(file) == "Makefile" {
			scripts = append(scripts, snapshot.Text(file))
		}
	}
	return scripts
}

// isPrecaution reports whether a pattern that never matched may be there in case a file comes, as in a list that
// several repositories share: it is one of several, and for a kind of file at any depth, one file by name, or a folder of packages.
func isPrecaution(r wiring.Reference) bool {
	isOneFile := r.Syntax.IsFilter() && !r.IsPattern() && r.Target == ""
	isForPackages := r.Syntax == config.Glob && r.IsPattern()
	return !r.IsSole && (r.Stem == "" || isOneFile || isForPackages)
}

// mayMatchIgnored reports whether a pattern is for files that git ignores, which are not listed.
func (e *evidence) mayMatchIgnored(r wiring.Reference) bool {
	return r.IsPattern() && e.snapshot.Ignored(path.Join(r.Base, strings.NewReplacer("**", "x", "*", "x").Replace(r.Text)))
}

// correctionOf returns other words for a reference, if a slip explains it.
func (e *evidence) correctionOf(r wiring.Reference) string {
	if !r.IsVerbatim || (r.Syntax == config.Glob && r.IsPattern()) {
		return ""
	}
	if r.Target != "" && r.Syntax.IsFilter() { // a filter is matched against whole paths of files, as git spells them
		words := strings.TrimLeft(path.Clean(r.Text), "/")
		if !r.IsPattern() && e.snapshot.IsFolder(r.Target) {
			words += cmp.Or(map[config.Syntax]string{config.GitLabFilter: "/**/*"}[r.Syntax], "/**")
		}
		if words != r.Text && slices.ContainsFunc(e.snapshot.Paths(), func(file string) bool { return wiring.Covers(r.Syntax, []string{words}, file) }) {
			return words
		}
		return ""
	}
	name := path.Join(r.Base, r.Stem)
	if near := text.Nearest(name, slices.Values(e.siblings(name)), 1); len(near) > 0 && r.Target == "" {
		if edit, ok := r.Respell(e.code(r.File), r.Base, near[0]); ok && edit.Span == r.Span {
			return edit.New
		}
	}
	return ""
}
