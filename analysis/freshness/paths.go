package freshness

import (
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/history"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/markdown"
	"github.com/archls/archls/index/review"
	"github.com/archls/archls/index/source"
)

// checkUnresolved looks for evidence that words which name nothing once did.
func (c *docCheck) checkUnresolved(r *reference) {
	if r.Label && !r.Form.InPath && (r.Form.Slash || len(r.Form.Names) != 1 && !r.Form.Call) {
		return // the link around it speaks for a path
	}
	if gone, base := c.formerPath(r); gone != "" {
		fate := c.follow(gone)
		c.later = append(c.later, func() { c.deadPath(r, gone, base, fate()) })
		return
	}
	if gone := c.formerModule(r); gone != "" {
		fate := c.follow(gone)
		c.later = append(c.later, func() { c.deadPath(r, gone, "", fate()) })
		return
	}
	if len(r.Form.Names) > 0 && !r.Form.IsPlainWord() {
		c.checkDeadSymbol(r)
	} else {
		c.checkNeverResolved(r)
	}
}

// formerPath returns the path that a reference named and that is gone, and the folder it was written from.
func (c *docCheck) formerPath(r *reference) (gone, base string) {
	if r.Form.Path == "" {
		return "", ""
	}
	spellings := []string{r.Form.Path}
	if r.Kind == markdown.TreeEntry {
		spellings = resolve.TreePaths(r.Form.Path)
	}
	// Nearly every span stops here, which spares asking .gitignore about it.
	if gone, base = c.evidenceOfPath(r, spellings); gone == "" {
		return "", ""
	}
	for _, written := range spellings {
		if r.Form.InPath && len(c.resolver.Words(written, r.Span.Start)) > 0 ||
			slices.ContainsFunc(c.resolver.Bases(written), func(base string) bool { return c.exists(path.Join(base, written)) }) {
			return "", ""
		}
	}
	return gone, base
}

// formerModule returns the Python file that a dotted name meant at its baseline, if that is gone.
func (c *docCheck) formerModule(r *reference) string {
	form := r.Form
	if len(form.Names) < 2 || form.Call || form.InPath || form.Slash {
		return ""
	}
	// Its package may offer something else under the name by now.
	if slices.ContainsFunc(c.snapshot.Declarations(form.Name()), func(s index.Symbol) bool { return s.Owner == "" && !s.File.Test }) {
		return ""
	}
	for _, name := range c.past.FormerPaths(form.Name() + ".py") {
		if strings.HasSuffix("/"+name, "/"+strings.Join(form.Names, "/")+".py") && !lang.IsFixture(name) && c.wasThere(r.commit, name) && !c.exists(name) &&
			!offers(c.snapshot.File(path.Join(path.Dir(name), "__init__.py")), form.Name(), true) {
			return name
		}
	}
	return ""
}

// evidenceOfPath looks for a reference's path in the review, else in history.
func (c *docCheck) evidenceOfPath(r *reference, spellings []string) (gone, base string) {
	if r.entry != nil {
		if c.exists(r.entry.path) || r.entry.Symbol != "" && !r.Form.InPath && r.Form.Line == 0 {
			return "", ""
		}
		if r.entry.path == path.Join(path.Dir(c.path), r.Form.Path) {
			return r.entry.path, path.Dir(c.path)
		}
		return r.entry.path, "."
	}
	for _, written := range spellings {
		if gone, base = c.formerSpelling(r, written); gone != "" {
			break
		}
	}
	return gone, base
}

func (c *docCheck) formerSpelling(r *reference, written string) (gone, base string) {
	atBaseline := func(name string) bool {
		if r.commit == "" {
			return false
		}
		entry, _ := c.past.Lookup(r.commit, name)
		return entry.ID != "" && (!entry.Folder || r.Form.Slash)
	}
	nested := strings.Contains(strings.TrimPrefix(written, "/"), "/")
	for i, base := range c.resolver.Bases(written) {
		name := path.Join(base, written)
		if strings.HasPrefix(name, "..") || !nested && i > 1 || !c.past.Existed(name) {
			continue
		}
		// A name without a slash, or a tree that may be drawn for any project, needs the closer evidence.
		if nested && i <= 1 && r.Kind != markdown.TreeEntry || atBaseline(name) {
			return name, base
		}
	}
	if !nested {
		return "", ""
	}
	former := slices.DeleteFunc(c.past.FormerPaths(path.Base(written)), func(name string) bool {
		return !strings.HasSuffix(name, "/"+written) || lang.IsFixture(name) || resolve.IsThirdParty(name) || c.exists(name) || !atBaseline(name)
	})
	if len(former) != 1 {
		return "", ""
	}
	return former[0], "."
}

// deadPath reports a path that is gone. base is empty if the words are a dotted module, which is not respelt.
func (c *docCheck) deadPath(r *reference, gone, base string, where whereabouts) {
	if c.meansAnother(r, gone, where) {
		return
	}
	c.gone = append(c.gone, review.File{Path: gone, References: []review.Reference{{Text: keyOf(r.Reference), Gone: true}}})
	if r.Kind == markdown.TreeEntry && slices.ContainsFunc(c.Findings, func(f finding.Finding) bool {
		return f.Code == finding.DeadReference && strings.HasPrefix(gone, f.Subject+"/") && c.inSameFence(f.Span.Start, r.Span.Start)
	}) {
		return // its folder has the finding
	}
	f := finding.New(finding.DeadReference, c.wordsOf(r), gone, "`%s` %s", gone, where)
	respelt := r.Reference
	respelt.Base = base
	if place, ok := c.part(r, r.Form.PathSpan); ok && where.to != "" && base != "" {
		f.Fixes = append(f.Fixes, finding.Replace(place, respelt.Respell(where.to), where.certain))
	} else if where.to != "" && path.Dir(where.to) == path.Dir(gone) && r.Words.In(c.snapshot.Text(c.path)) == path.Base(gone) {
		f.Fixes = append(f.Fixes, finding.Replace(c.at(r.Words), path.Base(where.to), where.certain))
	}
	if c.snapshot.IsFile(where.to) {
		f.Related = append(f.Related, finding.Note{Message: "its likely place now"})
		f.Related[0].Path = where.to
	}
	c.add(f)
}

func (c *docCheck) inSameFence(a, b int32) bool {
	return slices.ContainsFunc(c.file.Doc.Fences, func(f markdown.Fence) bool { return f.Span.Touches(int(a)) && f.Span.Touches(int(b)) })
}

// whereabouts is where a path that is gone went.
type whereabouts struct {
	to string
	// certain is set if git saw the rename; otherwise hint says why to is a guess.
	certain bool
	hint    string
	commit  git.ID
	// unknown says why git cannot tell a removal from a move.
	unknown error
}

func (w whereabouts) String() string {
	when := ""
	if w.commit != "" {
		when = " in " + w.commit.Short()
	}
	switch {
	case w.certain:
		return "moved to `" + w.to + "`" + when
	case w.unknown != nil:
		return "was moved or removed" + when + " (" + w.unknown.Error() + ")"
	case w.to != "":
		return "was removed" + when + "; " + w.hint + " `" + w.to + "`"
	}
	return "was removed" + when
}

// follow asks what became of a path. The result may be called in the last step.
func (c *docCheck) follow(gone string) func() whereabouts {
	files := c.formerFiles(gone)
	c.wantedFates = append(c.wantedFates, files...)
	return func() whereabouts { return c.unwatched().whereIs(gone, files, c.fates) }
}

// formerFiles returns a sample of what a folder held, or the path itself if it was a file.
func (e *evidence) formerFiles(gone string) []string {
	files := e.past.FormerFiles(gone)
	if len(files) == 0 {
		return []string{gone}
	}
	return files[:min(len(files), 50)]
}

func (e *evidence) whereIs(gone string, files []string, fates map[string]history.Fate) whereabouts {
	fate := fates[files[0]]
	where := whereabouts{commit: fate.Commit, unknown: fate.Unknown}
	// A folder moved if most of its files did, to one place.
	votes := map[string]int{}
	for _, file := range files {
		if to, kept := strings.CutSuffix(fates[file].To, file[len(gone):]); kept && to != "" {
			if votes[to]++; 2*votes[to] > len(files) {
				where.to, where.certain = to, true
				return where
			}
		}
	}
	if files[0] == gone {
		if where.to, where.hint = e.reexported(fate.Last), "it only re-exported"; where.to != "" {
			return where
		}
	}
	if named := e.snapshot.Named(path.Base(gone)); len(named) == 1 && !lang.IsFixture(named[0]) {
		where.to, where.hint = named[0], "the one left with its name is"
	}
	return where
}

// reexported returns the one file that a removed file did nothing but offer again.
func (e *evidence) reexported(last source.Version) string {
	if last.ID == "" || source.LanguageOf(last.Path) == nil {
		return ""
	}
	facts, err := e.past.Facts(last)
	if err != nil || len(facts.Decls) > 0 {
		return ""
	}
	var offered []string
	for _, link := range e.snapshot.Linker(&index.File{Path: last.Path, Facts: facts})(last.Path).Links {
		if link.As != "" && !slices.Contains(offered, link.To) {
			offered = append(offered, link.To)
		}
	}
	if len(offered) != 1 {
		return ""
	}
	return offered[0]
}
