package resolve

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

// LinkState is how a link fares.
type LinkState uint8

// The states of a link.
const (
	// External links lead out of the workspace, and are not checked.
	External LinkState = iota
	Found
	// Unresolved links match no file, but a site generator or a build may supply one.
	Unresolved
	NoFile
	NoAnchor
	// NoLabel links are in reference style, and lack their definition.
	NoLabel
)

// Link is what is known of a link beyond its target.
type Link struct {
	State LinkState
	// Wanted is the path from the root that the link spells.
	Wanted   string
	Fragment string
	// Extension is the end of Wanted, if the link leaves that out.
	Extension string
	// FragmentSpan is where the fragment stands in the destination.
	FragmentSpan text.Span
	// Literal is set on an unresolved link that only looks like a placeholder or a route. If Wanted once existed, it is none.
	Literal bool
	// Root is the folder from which the path runs, if that is neither the doc's nor the repository's top.
	Root string
	// IsRoute is set if the path is a page's address below Root, which leaves off the file's ending.
	IsRoute bool
	// Page is the doc in which the fragment was looked for: the target, or its README.
	Page string
}

func unescape(s string) string {
	if plain, err := url.PathUnescape(s); err == nil {
		return plain
	}
	return s
}

func (r *Resolver) resolveLink(reference *Reference) {
	r.resolveDestination(reference)
	if r.isSupplied(*reference) {
		reference.Link.State = Unresolved
	}
}

func (r *Resolver) resolveDestination(reference *Reference) {
	destination, link, form := reference.Text, &reference.Link, &reference.Form
	reference.Base = r.folder
	onOrigin := prose.HasScheme(destination)
	if onOrigin {
		own, ok := r.snapshot.Origin().Path(destination)
		if !ok {
			r.resolveOwnURL(reference)
			return
		}
		destination = "/" + own
	}
	skipped := len(reference.Text) - len(destination)
	written, fragment, _ := strings.Cut(destination, "#")
	link.Fragment = unescape(fragment)
	link.FragmentSpan = text.At(len(destination)-len(fragment), len(destination)).Shift(skipped)
	written, _, _ = strings.Cut(written, "?")
	form.PathSpan = text.At(0, len(written)).Shift(skipped)
	written = strings.ReplaceAll(unescape(written), `\`, "/")
	switch {
	case written == "":
		link.Wanted = r.doc.Path
	case !strings.HasPrefix(written, "/"):
		link.Wanted = r.join(r.folder, written)
	case !onOrigin && r.runsFromSite(written):
		reference.Base, link.Wanted = ".", path.Join(".", written)
	default:
		reference.Base = "."
		link.Wanted = r.snapshot.FromTop(path.Join(".", written))
		reference.Prefix = r.snapshot.Prefix()
	}
	if written == "/" && !onOrigin && r.InSite() { // a home page is seldom Markdown, and not the README
		link.State = Unresolved
		return
	}
	name, found := r.snapshot.Find(link.Wanted)
	mayBePage := !found || (r.snapshot.IsFolder(name) && r.InSite())
	if mayBePage && !onOrigin {
		if page, ok := r.route(written, link.Wanted); ok {
			name, found = page, true
		}
	}
	if !found {
		link.State = r.whyAbsent(written, link.Wanted, onOrigin)
		link.Literal = link.State == Unresolved && !r.InSite() && !r.snapshot.Ignored(link.Wanted) && !templateName.MatchString(r.doc.Path)
		return
	}
	link.State = Found
	reference.Targets = []Target{OfPath(r.snapshot, name)}
	if link.Fragment == "" {
		return
	}
	if f := r.shownFor(name); f != nil {
		r.resolveFragment(reference, f)
	}
}

// shownFor returns the file that a reader sees at a path, or nil. For a folder, a repository's host shows its README.
func (r *Resolver) shownFor(name string) *index.File {
	if !r.snapshot.IsFolder(name) {
		return r.snapshot.File(name)
	}
	hasOtherFront := name == "." && r.snapshot.IsFile(".github/README.md")
	if r.InSite() || hasOtherFront {
		return nil
	}
	return r.snapshot.File(path.Join(name, "README.md"))
}

func (r *Resolver) resolveFragment(reference *Reference, f *index.File) {
	link, form := &reference.Link, &reference.Form
	link.Page = f.Path
	switch {
	case strings.HasPrefix(link.Fragment, "L") && form.readLines(link.Fragment, int(link.FragmentSpan.Start)):
		if f.Facts != nil && form.Line > int(f.Facts.Lines) {
			link.State = NoAnchor
		}
	case f.Facts != nil && form.readName(link.Fragment, int(link.FragmentSpan.Start)):
		if symbols := r.symbolsIn(reference.Targets, *form); len(symbols) > 0 {
			reference.Targets = symbols
		}
		form.InPath = true
	case f.Doc == nil || format.OfDoc(f.Path).HasAnchor(f.Doc, link.Fragment):
	case r.mayGetAnchor(f.Doc, link.Fragment) || r.isTerm(f, link.Fragment):
		link.State = Unresolved
	default:
		link.State = NoAnchor
	}
}

// generatedAnchor matches the ids that generators keep apart from those of headings by an
// underscore: Starlight's _top, and MkDocs's __tabbed_1_2 and _3.
var generatedAnchor = regexp.MustCompile(`^_(_.+|[a-z]+|\d+)$`)

// mayGetAnchor reports whether a fragment that a doc lacks may work once the doc is published.
func (r *Resolver) mayGetAnchor(doc *prose.Doc, fragment string) bool {
	hasColon := strings.Contains(fragment, ":")
	switch {
	case doc.Generated || strings.ContainsAny(fragment, "{}$/="):
		return true
	case r.InSite():
		return hasColon || generatedAnchor.MatchString(fragment) || r.isLabel(fragment) || r.site.spellsHeading(doc, fragment)
	}
	// An id with a colon is some tool's, unless the colon was copied from a heading, whose anchor drops it.
	return hasColon && !r.site.spellsHeading(doc, fragment)
}

// isTerm reports whether a fragment names a term of a definition list in a site's page. mdBook gives those anchors.
func (r *Resolver) isTerm(page *index.File, fragment string) bool {
	if !r.InSite() || letters(fragment) == "" {
		return false
	}
	previous := ""
	for line := range strings.Lines(r.snapshot.Text(page.Path)) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, ": ") && letters(previous) == letters(fragment) {
			return true
		}
		previous = cmp.Or(line, previous)
	}
	return false
}

// templateName matches a doc from which another is made, elsewhere. Its links are written for that place.
var templateName = regexp.MustCompile(`(?i)([._](src|in)|(^|[/._])(tmpl|tpl|template))\.\w+$`)

// whyAbsent judges a link that matches no file.
func (r *Resolver) whyAbsent(written, wanted string, onOrigin bool) LinkState {
	extension := strings.ToLower(path.Ext(written))
	switch {
	case r.snapshot.ExistsAbove(wanted):
		return External
	case text.Within(wanted, "..") && !r.mustExistAbove(wanted):
		return External // GitHub serves ../../issues
	case strings.ContainsAny(written, "{}<>$*|^`") || strings.Contains(written, "::") || strings.IndexAny(written, "@~") == 0 || r.snapshot.Ignored(wanted):
		return Unresolved
	case onOrigin:
		return NoFile
	case templateName.MatchString(r.doc.Path):
		return Unresolved
	case strings.HasPrefix(written, "/") && (r.InSite() || r.mayBeRoute(written)):
		return Unresolved
	case r.InSite() && (extension == "" || extension == ".html" || strings.HasSuffix(written, "/") || (len(extension) > 5 && !format.IsDoc(written)) || r.isLabel(written)):
		return Unresolved
	}
	return NoFile
}

// mustExistAbove reports whether a path that is absent from above the workspace is sure to be broken.
// A site may serve other pages there, and a page may be named without its extension.
func (r *Resolver) mustExistAbove(wanted string) bool {
	return r.snapshot.IsAbove(wanted) && !r.InSite() && !slices.ContainsFunc(format.OfDoc(r.doc.Path).Pages(wanted, false), r.snapshot.ExistsAbove)
}

// mayBeRoute reports whether a link that starts with a slash may be meant for a web server, not the repository.
func (r *Resolver) mayBeRoute(written string) bool {
	first, _, _ := strings.Cut(path.Join(".", written), "/")
	folder := r.snapshot.FromTop(first)
	return !format.IsDoc(written) && !r.snapshot.IsFolder(folder) && !r.snapshot.ExistsAbove(folder)
}

// runsFromSite reports whether a link that starts with a slash is left to the doc's site.
// Any other runs from the top of the repository, as on GitHub.
func (r *Resolver) runsFromSite(written string) bool {
	_, inWorkspace := r.snapshot.Find(r.snapshot.FromTop(path.Join(".", written)))
	return r.InSite() && !inWorkspace
}

// route finds the page or asset that a site generator would serve for a path.
func (r *Resolver) route(written, wanted string) (string, bool) {
	for _, page := range r.pagesAt(written, wanted) {
		if name, found := r.snapshot.Spelling(page); found && r.snapshot.IsFile(name) {
			return r.snapshot.Find(name)
		}
	}
	return "", false
}

// PagesOf lists the files that a site might serve for a route that matches none, likeliest first.
func (r *Resolver) PagesOf(reference Reference) []string {
	if reference.Link.State != Unresolved || reference.Address != prose.URL || prose.HasScheme(reference.Text) || !r.InSite() {
		return nil
	}
	written := unescape(reference.WrittenPath())
	if !namesPage(written) {
		return nil
	}
	return r.pagesAt(written, reference.Link.Wanted)
}

// namesPage reports whether a path is more than a step such as ./ or ../, which would fit any folder.
func namesPage(written string) bool { return strings.Trim(written, "./") != "" }

// SiteFolder returns the folder of the settings of the doc's site, or "".
func (r *Resolver) SiteFolder() string {
	r.InSite()
	return r.site.folder
}

func (r *Resolver) pagesAt(written, wanted string) (pages []string) {
	bases := []string{r.folder}
	if strings.HasPrefix(written, "/") {
		bases = []string{"."}
	}
	if !r.InSite() { // only the extension may be left out
		bases, written = []string{"."}, wanted
	} else if namesPage(written) {
		// A page is served as a folder of its own, and any folder above may be the site's root.
		bases = append(bases, strings.TrimSuffix(r.doc.Path, path.Ext(r.doc.Path)))
		for folder := r.folder; ; folder = path.Dir(folder) {
			bases = append(bases, folder, path.Join(folder, "public"), path.Join(folder, "static"), path.Join(folder, ".vuepress/public"))
			if folder == r.site.folder || folder == "." {
				break
			}
		}
		bases = append(bases, path.Join(r.site.folder, "static")) // the settings may lie beside the docs
	}
	spellings := format.OfDoc(r.doc.Path).Pages(written, r.InSite())
	for _, base := range bases {
		for _, spelling := range spellings {
			pages = append(pages, path.Join(base, spelling))
		}
	}
	return pages
}

// isLabel reports whether some doc has a label of that name.
func (r *Resolver) isLabel(name string) bool {
	return slices.ContainsFunc(r.snapshot.Docs(), func(f *index.File) bool { return slices.Contains(f.Doc.Labels, strings.ToLower(name)) })
}
