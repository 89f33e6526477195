package resolve

// This file knows what a site generator puts together: pages from included parts, and
// translations from the source language. A link that may work there is not called broken.

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

// resolveInclude finds the file that a directive pulls in. One that is absent may be an example
// of the directive, or lie where the site's settings say, so only history can call it gone.
func (r *Resolver) resolveInclude(reference *Reference) {
	link, written := &reference.Link, reference.Text
	reference.Form.PathSpan = text.At(0, len(written))
	reference.Base = r.folder
	if reference.Address == prose.IncludeFromSite {
		link.Root = r.includeRoot(written)
		reference.Base = link.Root
	}
	link.State = Unresolved
	if path.IsAbs(written) {
		return
	}
	link.Wanted = r.join(reference.Base, written)
	if name, found := r.snapshot.Find(link.Wanted); found {
		link.State = Found
		reference.Targets = []Target{OfPath(r.snapshot, name)}
		return
	}
	link.Literal = !r.snapshot.Ignored(link.Wanted) && !r.snapshot.ExistsAbove(link.Wanted)
}

// includeRoot returns the folder from which a site reads a path: its own, unless the file is found from another above the doc.
func (r *Resolver) includeRoot(written string) string {
	own := "."
	if r.InSite() {
		own = r.site.folder
	}
	for _, folder := range append([]string{own}, basesWithin(r.folder, written)...) {
		if r.snapshot.IsFile(path.Join(folder, written)) {
			return folder
		}
	}
	return own
}

// isSupplied reports whether a link that fails where it stands may work in the page that is published.
func (r *Resolver) isSupplied(reference Reference) bool {
	state := reference.Link.State
	if (state != NoFile && state != NoAnchor) || prose.HasScheme(reference.Text) {
		return false
	}
	if state == NoFile {
		return r.worksInHost(reference.Reference) || r.fallsBack(reference.Link.Wanted)
	}
	return r.worksInHost(reference.Reference) || r.isLayoutAnchor(reference)
}

// isLayoutAnchor reports whether another page of a site also links to an anchor of its own that it lacks.
// The layout may then add that to every page. A namesake does not count, since it may be a copy.
func (r *Resolver) isLayoutAnchor(reference Reference) bool {
	if !strings.HasPrefix(reference.Text, "#") || !r.InSite() {
		return false
	}
	isSame := func(other prose.Reference) bool { return other.Kind == prose.Link && other.Text == reference.Text }
	return slices.ContainsFunc(r.snapshot.Docs(), func(f *index.File) bool {
		isOtherPage := pageName(f.Path) != pageName(r.doc.Path) && text.Within(f.Path, r.site.folder)
		return isOtherPage && slices.ContainsFunc(f.Doc.References, isSame) && !format.OfDoc(f.Path).HasAnchor(f.Doc, reference.Link.Fragment)
	})
}

// pageName is a doc's name without its extension and its language, or its folder's name if it is an index.
func pageName(doc string) string {
	name, _, _ := strings.Cut(path.Base(doc), ".")
	if name == "index" || name == "_index" {
		return path.Base(path.Dir(doc))
	}
	return name
}

// worksInHost reports whether a link works from a page that includes the doc.
func (r *Resolver) worksInHost(written prose.Reference) bool {
	if r.hosts == nil {
		r.hosts = r.findHosts()
	}
	return slices.ContainsFunc(r.hosts, func(host *Resolver) bool {
		there := Reference{Reference: written}
		host.resolveDestination(&there)
		mayBeInOtherPart := strings.HasPrefix(written.Text, "#") && len(host.doc.Doc.Includes) > 1
		return there.Link.State == Found || mayBeInOtherPart
	})
}

func (r *Resolver) findHosts() []*Resolver {
	hosts, name := []*Resolver{}, path.Base(r.doc.Path)
	for _, f := range r.snapshot.Docs() {
		includesDoc := func(include prose.Reference) bool {
			return include.Address != prose.URL && path.Base(include.Text) == name && In(r.snapshot, f).Resolve(include).Link.Wanted == r.doc.Path
		}
		if slices.Contains(f.Doc.Includes, name) && slices.ContainsFunc(f.Doc.References, includesDoc) {
			hosts = append(hosts, In(r.snapshot, f))
		}
	}
	return hosts
}

// fallsBack reports whether the doc is a translation, and a site has the file that it lacks in another language.
// The original is any namesake of the doc outside the translation's folder, since sites lay the two out differently.
func (r *Resolver) fallsBack(wanted string) bool {
	translation := languageFolder(r.folder)
	if translation == "" || !text.Within(wanted, translation) {
		return false
	}
	way := text.RelativePath(r.folder, wanted)
	return slices.ContainsFunc(r.snapshot.Named(path.Base(r.doc.Path)), func(name string) bool {
		original := r.snapshot.File(name)
		if original == nil || original.Doc == nil || text.Within(name, translation) {
			return false
		}
		there := path.Join(path.Dir(name), way)
		isThereOrGenerated := r.snapshot.IsFile(there) || r.snapshot.Ignored(there)
		return isThereOrGenerated && (r.InSite() || In(r.snapshot, original).InSite())
	})
}

var languageTag = regexp.MustCompile(`^([a-z]{2})(?:[-_][A-Za-z]{2,4}){0,2}$`)

// languageFolder returns the outermost folder of a path that is named for a language, as sv and zh_CN are, or "".
// English is taken for the source, which has nothing to fall back to.
func languageFolder(folder string) (found string) {
	for ; folder != "."; folder = path.Dir(folder) {
		tag := languageTag.FindStringSubmatch(path.Base(folder))
		if tag == nil || tag[0] == "en" {
			continue
		}
		if _, err := language.ParseBase(tag[1]); err == nil {
			found = folder
		}
	}
	return found
}
