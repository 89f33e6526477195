package freshness

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/state/review"
	"github.com/archls/archls/index/text"
)

// checkUnresolved looks for evidence that words which name nothing once did.
func (c *docCheck) checkUnresolved(r *reference) {
	if r.Label && !r.Form.InPath && (r.Form.Slash || (len(r.Form.Names) != 1 && !r.Form.Call)) {
		return // the link around it speaks for a path
	}
	gone := c.formerPath(r)
	if gone == "" {
		gone = c.formerModule(r)
	}
	if gone != "" {
		target := c.follow(gone)
		c.later = append(c.later, func() { c.deadPath(r, gone, target()) })
		return
	}
	if len(r.Form.Names) > 0 && !r.Form.IsPlainWord() {
		c.checkDeadSymbol(r)
	} else {
		c.checkNeverResolved(r)
	}
}

// formerPath returns the path that a reference named and that is gone.
func (c *docCheck) formerPath(r *reference) string {
	if r.Form.Path == "" {
		return ""
	}
	// Nearly every span stops here, which spares asking .gitignore about it.
	gone := c.evidenceOfPath(r)
	if gone == "" {
		return ""
	}
	for _, written := range spellingsOf(r) {
		symbolIsGone := r.Form.InPath && len(c.resolver.Words(written, r.Span.Start)) > 0
		if symbolIsGone || slices.ContainsFunc(c.resolver.Bases(written), func(base string) bool { return c.exists(path.Join(base, written)) }) {
			return ""
		}
	}
	return gone
}

// spellingsOf lists the paths that a reference may be read as.
func spellingsOf(r *reference) []string {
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
	// Its package may offer something else under the name by now.
	if slices.ContainsFunc(c.snapshot.Declarations(form.Name()), func(s index.Symbol) bool { return s.Owner == "" && !s.File.Test }) {
		return ""
	}
	for _, extension := range source.ModuleExtensions() {
		for _, name := range c.past.FormerPaths(form.Name() + extension) {
			if strings.HasSuffix("/"+name, "/"+strings.Join(form.Names, "/")+extension) && !lang.IsFixture(name) && c.wasThere(r.commit, name) && !c.exists(name) &&
				!exports(c.snapshot.File(path.Join(path.Dir(name), source.TraitsOf(name).PackageFile)), form.Name(), true) {
				return name
			}
		}
	}
	return ""
}

// evidenceOfPath looks for a reference's path in the review, else in history.
func (c *docCheck) evidenceOfPath(r *reference) string {
	if r.entry != nil {
		if c.exists(r.entry.path) || (r.entry.Symbol != "" && !r.Form.InPath && r.Form.Line == 0) {
			return ""
		}
		return r.entry.path
	}
	for _, written := range spellingsOf(r) {
		if gone := c.formerSpelling(r, written); gone != "" {
			return gone
		}
	}
	return ""
}

func (c *docCheck) formerSpelling(r *reference, written string) string {
	atBaseline := func(name string) bool {
		if r.commit == "" {
			return false
		}
		entry, _ := c.past.Lookup(r.commit, name)
		return entry.ID != "" && (!entry.Folder || r.Form.Slash)
	}
	nested := strings.Contains(strings.TrimPrefix(written, "/"), "/")
	if nested && !strings.HasPrefix(written, "/") {
		if name := path.Join(c.folderAt(r.commit), written); atBaseline(name) && (!c.exists(name) || strings.HasPrefix(written, "../")) {
			return name
		}
	}
	for i, base := range c.resolver.Bases(written) {
		name := path.Join(base, written)
		isNear := i <= 1 // the doc's folder, or the root
		if strings.HasPrefix(name, "..") || (!nested && !isNear) || !c.past.Existed(name) {
			continue
		}
		// A name without a slash, or a tree that may be drawn for any project, needs the closer evidence.
		if (nested && isNear && r.Kind != prose.TreeEntry) || atBaseline(name) {
			return name
		}
	}
	if !nested && !r.Form.Slash && path.Ext(written) == "" {
		return ""
	}
	former := slices.DeleteFunc(c.past.FormerPaths(path.Base(written)), func(name string) bool {
		return !strings.HasSuffix(name, "/"+written) || !atBaseline(name)
	})
	if len(former) != 1 || lang.IsFixture(former[0]) || resolve.IsThirdParty(former[0]) || c.exists(former[0]) {
		return ""
	}
	if !nested && lang.InFolder(former[0], "example", "examples", "samples") { // its files have the names of any project's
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

// checkCaptured reports a path that is gone, and whose words have fallen to a namesake.
func (c *docCheck) checkCaptured(r *reference) {
	if r.commit == "" || !c.mayBeCaptured(r) {
		return
	}
	gone := resolve.SoleMeaning(c.namedAt(r.commit, path.Base(r.Form.Path)), c.folderAt(r.commit), r.Form.Path, r.IsDotted())
	if gone == "" || c.exists(gone) || lang.IsFixture(gone) {
		return
	}
	target := c.follow(gone)
	c.later = append(c.later, func() {
		where := target()
		stillFits := strings.HasSuffix("/"+where.to, "/"+r.Form.Path)
		// A namesake that came later may be the same file, written anew.
		isOther := strings.Contains(r.Form.Path, "/") && !slices.ContainsFunc(r.Targets, func(t resolve.Target) bool { return !c.wasThere(r.commit, t.Path) })
		if (where.certain && !stillFits) || (!where.certain && isOther) {
			c.deadPath(r, gone, where)
		}
	})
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

// deadPath reports a path that is gone.
func (c *docCheck) deadPath(r *reference, gone string, where destination) {
	if c.meansAnother(r, gone, where) {
		return
	}
	c.gone = append(c.gone, review.File{Path: gone, References: []review.Reference{{Text: keyOf(r.Reference), Gone: true}}})
	if r.Kind == prose.TreeEntry && c.isBelowDeadEntry(r, gone) {
		return // its folder has the finding
	}
	f := finding.New(finding.DeadReference, c.wordsOf(r), gone, "`%s` %s", gone, where)
	if where.to == gone {
		f.Message = "`" + r.Form.Path + "` leads nowhere; before this doc moved, it led to `" + gone + "`"
	}
	if isModule := !spellsPath(r, gone); !isModule {
		f.Fixes = c.moveFix(r, gone, where)
	}
	if c.snapshot.IsFile(where.to) {
		f.Related = append(f.Related, finding.Note{Place: text.Place{Path: where.to}, Message: "its likely place now"})
	}
	c.add(f)
}

// isBelowDeadEntry reports whether an entry of a folder tree lies in the folder of the last finding, which stands above it.
func (c *docCheck) isBelowDeadEntry(r *reference, gone string) bool {
	if len(c.Findings) == 0 {
		return false
	}
	last := c.Findings[len(c.Findings)-1]
	return last.Code == finding.DeadReference && strings.HasPrefix(gone, last.Subject+"/") && c.inSameFence(last.Span.Start, r.Span.Start)
}

// spellsPath reports whether a reference names a path as one, and not as a dotted module.
func spellsPath(r *reference, name string) bool {
	return norm.NFC.String(path.Base(r.Form.Path)) == norm.NFC.String(path.Base(name))
}

func (c *docCheck) inSameFence(a, b int32) bool {
	return slices.ContainsFunc(c.file.Doc.Fences, func(f prose.Fence) bool { return f.Span.Touches(int(a)) && f.Span.Touches(int(b)) })
}
