package freshness

import (
	"path"
	"slices"
	"sort"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/state/review"
	"github.com/archls/archls/index/text"
)

// spellingsOf lists the paths that a reference may be read as.
func spellingsOf(r *reference) []string {
	if r.Form.Path == "" {
		return nil
	}
	if r.Kind == prose.TreeEntry {
		return resolve.TreePaths(r.Form.Path)
	}
	return []string{r.Form.Path}
}

// formerModule returns the file that a dotted name meant at its baseline, if that is gone.
func (c *docCheck) formerModule(r *reference) string {
	form := r.Form
	if len(form.Names) < 2 || form.Call || form.InPath || form.Slash {
		return ""
	}
	// Its package may export something else under the name by now.
	if slices.ContainsFunc(c.snapshot.Declarations(form.Name()), func(s index.Symbol) bool { return s.Owner == "" && !s.File.Class.IsTest() }) {
		return ""
	}
	for _, extension := range source.ModuleExtensions() {
		for _, name := range c.past.FormerPaths(form.Name() + extension) {
			fits := strings.HasSuffix("/"+name, "/"+strings.Join(form.Names, "/")+extension)
			if fits && !c.snapshot.ClassOf(name).IsFixture() && c.wasThere(r.baseline.commit(), name) && !c.exists(name) &&
				!exports(c.snapshot.File(path.Join(path.Dir(name), source.TraitsOf(name).PackageFile)), form.Name(), true) {
				return name
			}
		}
	}
	return ""
}

func (c *docCheck) formerSpelling(r *reference, written string) string {
	if r.Kind == prose.Import {
		return ""
	}
	atBaseline := func(name string) bool {
		if r.baseline.commit() == "" {
			return false
		}
		entry, _ := c.past.Lookup(r.baseline.commit(), name)
		return entry.ID != "" && (!entry.Folder || r.Form.Slash)
	}
	nested := strings.Contains(strings.TrimPrefix(written, "/"), "/")
	if nested && !strings.HasPrefix(written, "/") {
		if name := path.Join(c.folderAt(r.baseline.commit()), written); atBaseline(name) && (!c.exists(name) || strings.HasPrefix(written, "../")) {
			return name
		}
	}
	for i, base := range c.resolver.Bases(written) {
		name := path.Join(base, written)
		isNear := i <= 1 // the doc's folder, or the root
		if strings.HasPrefix(name, "..") || (!nested && !isNear) || !c.past.Existed(name) {
			continue
		}
		// A name without a slash, or a tree or a command that may be about any project, needs the closer evidence.
		if (nested && isNear && r.Kind == prose.Code) || atBaseline(name) {
			return name
		}
	}
	if r.Kind == prose.BarePath || (!nested && !r.Form.Slash && path.Ext(written) == "") {
		return ""
	}
	former := slices.DeleteFunc(c.past.FormerPaths(path.Base(written)), func(name string) bool {
		return !strings.HasSuffix(name, "/"+written) || !atBaseline(name)
	})
	if len(former) != 1 || c.exists(former[0]) {
		return ""
	}
	return former[0]
}

// mayBeCaptured reports whether a path that is gone fits a reference better than what it resolves to.
func (c *docCheck) mayBeCaptured(r *reference) bool {
	written := r.Form.Path
	if r.Kind != prose.Code || r.Label || len(r.Targets) == 0 || (!r.Form.Slash && path.Ext(written) == "") {
		return false
	}
	for _, base := range c.resolver.Bases(written) {
		name := path.Join(base, written)
		if _, found := c.snapshot.Spelling(name); found {
			return false
		} else if !strings.HasPrefix(name, "..") && c.past.Existed(name) {
			return true
		}
	}
	return slices.ContainsFunc(c.past.FormerPaths(path.Base(written)), func(name string) bool {
		return strings.HasSuffix(name, "/"+written) && !c.snapshot.IsFile(name) && !c.snapshot.IsFolder(name)
	})
}

// capturedPath returns the path that is gone, if any, whose words have fallen to a namesake.
func (c *docCheck) capturedPath(r *reference) string {
	commit := r.baseline.commit()
	gone := resolve.SoleMeaning(c.namedAt(commit, path.Base(r.Form.Path)), c.folderAt(commit), r.Form.Path, r.IsDotted())
	if gone == "" || c.exists(gone) || c.snapshot.ClassOf(gone).IsFixture() {
		return ""
	}
	return gone
}

// namedAt lists the files and folders that had a base name in a commit.
func (e *evidence) namedAt(commit git.ID, base string) []string {
	return slices.DeleteFunc(e.everNamed(base), func(name string) bool { return !e.wasThere(commit, name) })
}

func (e *evidence) everNamed(base string) []string {
	named := slices.Concat(e.past.FormerPaths(base), e.snapshot.Named(base))
	slices.Sort(named)
	return slices.Compact(named)
}

// folderAt returns the folder that the doc was in, in a commit.
func (c *docCheck) folderAt(commit git.ID) string {
	if commit != "" && !c.wasThere(commit, c.path) {
		for _, place := range c.past.FormerPlaces(c.path) {
			if c.wasThere(commit, place.Path) {
				return path.Dir(place.Path)
			}
		}
	}
	return path.Dir(c.path)
}

// judgePath reports a path that is gone.
func (c *docCheck) judgePath(r *reference) judgement {
	where := c.destinationOf(r.gone)
	if spared := c.suppress(gonePath, suspicion{reference: r, gone: r.gone, where: where}); spared != nil {
		return judgement{spared: spared}
	}
	f := finding.New(finding.DeadReference, c.wordsOf(r), r.gone, "`%s` %s", r.gone, where)
	if where.to == r.gone {
		f.Message = "`" + r.Form.Path + "` leads nowhere; before this doc moved, it led to `" + r.gone + "`"
	}
	// The repository renamed its own copy of a file that the product looks for in its users' projects.
	if where.certain && !strings.Contains(r.Form.Path, "/") && c.unwatched().past.HasPathLiteral(r.Form.Path) {
		f.Severity = finding.Info
	}
	if spellsPath(r, r.gone) {
		f.Fixes = c.moveFix(r, r.gone, where)
	}
	if c.snapshot.IsFile(where.to) {
		f.Related = append(f.Related, finding.Note{Place: text.Place{Path: where.to}, Message: "its likely place now"})
	}
	gone := review.File{Path: r.gone, References: []review.Reference{{Text: keyOf(r.Reference), Gone: true}}}
	return judgement{finding: f, gone: &gone, isTreeEntry: r.Kind == prose.TreeEntry}
}

// spellsPath reports whether a reference names a path as one, and not as a dotted module.
func spellsPath(r *reference, name string) bool {
	return norm.NFC.String(path.Base(r.Form.Path)) == norm.NFC.String(path.Base(name))
}

// fenceAt returns the number of the last fence that starts at or before an offset.
func (c *docCheck) fenceAt(offset int32) int {
	fences := c.file.Doc.Fences
	return sort.Search(len(fences), func(i int) bool { return fences[i].Span.Start > offset }) - 1
}

func (c *docCheck) inSameFence(a, b int32) bool {
	i := c.fenceAt(a)
	return i >= 0 && c.file.Doc.Fences[i].Span.Touches(int(a)) && c.file.Doc.Fences[i].Span.Touches(int(b))
}
