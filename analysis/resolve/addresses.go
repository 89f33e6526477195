package resolve

// Sphinx and AsciiDoc have links that a build resolves, not a browser: paths of sources, names of pages, and labels.
// A build may also make files, and fetch labels from other projects. So only a file that the build must read is
// ever plainly absent. The rest is unresolved, and history may tell that it was ours and is gone.

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

// pageExtensions are those that Sphinx may add to the name of a page.
var pageExtensions = []string{".rst", ".md", ".ipynb", ".txt"}

// project is what a doc's links ask of the docs around it.
type project struct {
	docs []*index.File
	// sources is the folder of Sphinx's conf.py, or empty.
	sources string
	// isIncluded is set if a doc in another folder takes in this one's text, whose paths then run from there.
	isIncluded bool
	// labelled maps each label that was asked for to its doc, or to nil.
	labelled map[string]*index.File
}

func (r *Resolver) inProject() *project {
	if r.project != nil {
		return r.project
	}
	r.project = &project{docs: r.snapshot.Docs(), labelled: map[string]*index.File{}}
	for folder := r.folder; r.project.sources == ""; folder = path.Dir(folder) {
		if r.snapshot.IsFile(path.Join(folder, "conf.py")) {
			r.project.sources = folder
		} else if folder == "." {
			break
		}
	}
	name := path.Base(r.doc.Path)
	r.project.isIncluded = slices.ContainsFunc(r.project.docs, func(f *index.File) bool { return slices.Contains(f.Doc.Includes, name) && path.Dir(f.Path) != r.folder })
	return r.project
}

func (r *Resolver) resolveAddress(reference *Reference) {
	link := &reference.Link
	link.State = Unresolved
	switch reference.Address {
	case prose.ByLabel:
		r.resolveLabel(reference)
		return
	case prose.Include, prose.IncludeFromSite:
		r.resolveInclude(reference)
		return
	case prose.UndefinedLabel:
		link.State = NoLabel
		return
	}
	written := reference.Text
	if reference.Address == prose.ModulePage || reference.Address == prose.OutputFile {
		written, link.Fragment, _ = strings.Cut(written, "#")
		link.FragmentSpan = text.At(len(reference.Text)-len(link.Fragment), len(reference.Text))
	}
	base := r.baseOf(reference.Address, written)
	if base == "" {
		return
	}
	reference.Base, reference.Form.PathSpan = base, text.At(0, len(written))
	link.Wanted = r.join(base, written)
	if reference.Address == prose.SourcePage {
		link.Extension = r.extensionOf(link.Wanted)
		link.Wanted += link.Extension
	}
	name, found := r.snapshot.Find(link.Wanted)
	switch {
	case found:
		link.State, reference.Targets = Found, []Target{OfPath(r.snapshot, name)}
		if f := r.snapshot.File(name); f != nil && link.Fragment != "" {
			r.resolveFragment(reference, f)
		}
	case r.snapshot.ExistsAbove(link.Wanted):
		link.State = External
	case text.Within(link.Wanted, ".."), r.snapshot.Ignored(link.Wanted), templateName.MatchString(r.doc.Path):
	case reference.Address == prose.SourceFile && !r.inProject().isIncluded:
		link.State = NoFile
	default:
		link.Literal = true
	}
}

var antoraModule = regexp.MustCompile(`^((?:.*/)?modules/[^/]+)(?:/pages|/partials|$)`)

// baseOf returns the folder that a path runs from, or "" if that is not known.
func (r *Resolver) baseOf(address prose.Address, written string) string {
	module := antoraModule.FindStringSubmatch(r.folder)
	switch {
	case address == prose.Supplied:
		return ""
	case strings.HasPrefix(written, "/"):
		return r.inProject().sources
	case module == nil, strings.HasPrefix(written, "./"):
	case address == prose.ModulePage:
		return module[1] + "/pages"
	case address == prose.ModuleImage:
		return module[1] + "/images"
	}
	return r.folder
}

// extensionOf returns what a page's name lacks to be a path. For a page that is absent, that is the doc's own extension.
func (r *Resolver) extensionOf(page string) string {
	for _, extension := range pageExtensions {
		if r.snapshot.IsFile(page + extension) {
			return extension
		}
	}
	if slices.Contains(pageExtensions, path.Ext(page)) {
		return ""
	}
	return path.Ext(r.doc.Path)
}

func (r *Resolver) resolveLabel(reference *Reference) {
	label, project := prose.LabelOf(reference.Text), r.inProject()
	reference.Link.Fragment = label
	doc, known := project.labelled[label]
	if !known {
		doc = r.nearestWith(label)
		project.labelled[label] = doc
	}
	if doc != nil {
		reference.Link.State, reference.Link.Wanted = Found, doc.Path
		reference.Targets = []Target{OfPath(r.snapshot, doc.Path)}
	}
}

// nearestWith finds the nearest doc with a label, since a workspace may hold several sites.
func (r *Resolver) nearestWith(label string) (nearest *index.File) {
	if slices.Contains(r.doc.Doc.Labels, label) {
		return r.doc
	}
	most := -1
	for _, f := range r.project.docs {
		if !slices.Contains(f.Doc.Labels, label) {
			continue
		}
		if shared, _ := text.SharedFolders(r.doc.Path, f.Path); shared > most {
			nearest, most = f, shared
		}
	}
	return nearest
}

// plainPath matches a path that means the same in a directive, a role and a macro.
var plainPath = regexp.MustCompile(`^[\pL\pN\pM_./+-]+$`)

// address spells the path of a link that is no URL, or returns "" if it cannot be written there.
func (s Speller) address(r Reference, to string) string {
	if r.Link.Extension != "" {
		if !slices.Contains(pageExtensions, path.Ext(to)) {
			return ""
		}
		to = strings.TrimSuffix(to, path.Ext(to))
	}
	if r.Address == prose.ModulePage && format.OfDoc(to) != format.OfDoc(s.doc) {
		return ""
	}
	base, words := s.moves.Apply(r.Base), relativeTo(s.folder, to)
	switch {
	case strings.HasPrefix(r.Text, "/"):
		words = "/" + relativeTo(base, to)
	case r.Address != prose.SourceFile && antoraModule.MatchString(path.Dir(s.doc)) && !r.IsDotted():
		if !text.Within(to, base) || !text.Within(s.folder, path.Dir(base)) { // it would need the other module's name
			return ""
		}
		words = relativeTo(base, to)
	case r.IsDotted() && !strings.HasPrefix(words, "../"):
		words = "./" + words
	}
	if !plainPath.MatchString(words) {
		return ""
	}
	return words
}
