package resolve

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/markdown"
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
)

// Link is what is known of a link beyond its target.
type Link struct {
	State LinkState
	// Wanted is the path from the root that the link spells.
	Wanted   string
	Fragment string
	// FragmentSpan is where the fragment stands in the destination.
	FragmentSpan text.Span
}

func unescape(s string) string {
	if plain, err := url.PathUnescape(s); err == nil {
		return plain
	}
	return s
}

func (r *Resolver) resolveLink(reference *Reference) {
	destination, link, form := reference.Text, &reference.Link, &reference.Form
	reference.Base = r.folder
	if markdown.HasScheme(destination) {
		own, ok := r.snapshot.Origin().Path(destination)
		if !ok {
			return
		}
		destination, reference.Base = "/"+own, "."
	}
	skipped := len(reference.Text) - len(destination)
	written, fragment, _ := strings.Cut(destination, "#")
	link.Fragment, link.FragmentSpan = unescape(fragment), text.At(len(destination)-len(fragment), len(destination)).Shift(skipped)
	written, _, _ = strings.Cut(written, "?")
	form.PathSpan = text.At(0, len(written)).Shift(skipped)
	if written = strings.ReplaceAll(unescape(written), `\`, "/"); strings.HasPrefix(written, "/") {
		reference.Base = "."
	}
	if link.Wanted = path.Join(reference.Base, written); written == "" {
		link.Wanted = r.doc.Path
	}
	if written == "/" && skipped == 0 && r.inSite() { // a home page is seldom Markdown, and not the README
		link.State = Unresolved
		return
	}
	name, found := r.snapshot.Find(link.Wanted)
	if !found || r.snapshot.IsFolder(name) && skipped == 0 && r.inSite() {
		if page, ok := r.route(written); ok && skipped == 0 {
			name, found = page, true
		}
	}
	if !found {
		link.State = r.whyAbsent(written, link.Wanted, skipped > 0)
		return
	}
	link.State, reference.Targets = Found, []Target{OfPath(r.snapshot, name)}
	if f := r.snapshot.File(name); f != nil && link.Fragment != "" {
		r.resolveFragment(reference, f)
	}
}

func (r *Resolver) resolveFragment(reference *Reference, f *index.File) {
	link, form := &reference.Link, &reference.Form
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
	case f.Doc == nil || f.Doc.HasAnchor(link.Fragment):
	case f.Doc.Generated || strings.ContainsAny(link.Fragment, "{}$/:=") || r.inSite() && (r.isLabel(link.Fragment) || r.site.spellsHeading(f.Doc, link.Fragment)):
		link.State = Unresolved
	default:
		link.State = NoAnchor
	}
}

// templateName matches a doc from which another is made, elsewhere. Its links are written for that place.
var templateName = regexp.MustCompile(`(?i)[._](src|in|tmpl|tpl|template)\.mdx?$`)

// whyAbsent judges a link that matches no file.
func (r *Resolver) whyAbsent(written, wanted string, onOrigin bool) LinkState {
	extension := strings.ToLower(path.Ext(written))
	top, _, _ := strings.Cut(wanted, "/")
	switch {
	case top == "..":
		return External // GitHub serves ../../issues
	case strings.ContainsAny(written, "{}<>$*|^") || strings.HasPrefix(written, "@") || strings.HasPrefix(written, "~") || r.snapshot.Ignored(wanted):
		return Unresolved
	case onOrigin:
		return NoFile
	case templateName.MatchString(r.doc.Path):
		return Unresolved
	case strings.HasPrefix(written, "/") && (r.inSite() || !r.snapshot.IsFolder(top) && !markdown.IsDoc(written)):
		return Unresolved
	case r.inSite() && (extension == "" || extension == ".html" || strings.HasSuffix(written, "/") || len(extension) > 5 && !markdown.IsDoc(written) || r.isLabel(written)):
		return Unresolved
	}
	return NoFile
}

// route finds the page or asset that a site generator would serve for a path.
func (r *Resolver) route(written string) (string, bool) {
	bases := []string{r.folder}
	if strings.HasPrefix(written, "/") {
		bases = []string{"."}
	}
	if r.inSite() {
		// A page is served as a folder of its own, and any folder above may be the site's root.
		bases = append(bases, strings.TrimSuffix(r.doc.Path, path.Ext(r.doc.Path)))
		for folder := r.folder; ; folder = path.Dir(folder) {
			bases = append(bases, folder, path.Join(folder, "public"), path.Join(folder, "static"), path.Join(folder, ".vuepress/public"))
			if folder == r.site.folder || folder == "." {
				break
			}
		}
	}
	page := strings.TrimSuffix(strings.TrimSuffix(written, ".html"), "/")
	spellings := []string{page + ".md", page + ".mdx"}
	if r.inSite() {
		stem := strings.TrimSuffix(page, ".md")
		spellings = append(spellings, written, stem+".mdx", stem+".rst", stem+".ipynb", stem+"/index.md", stem+"/index.mdx", stem+"/_index.md", stem+"/README.md")
		if path.Base(stem) == "index" {
			spellings = append(spellings, path.Dir(stem)+"/README.md")
		}
	}
	for _, base := range bases {
		for _, spelling := range spellings {
			if name, found := r.snapshot.Spelling(path.Join(base, spelling)); found && r.snapshot.IsFile(name) {
				return r.snapshot.Find(name)
			}
		}
	}
	return "", false
}

// isLabel reports whether some doc has a MyST target of that name.
func (r *Resolver) isLabel(name string) bool {
	return slices.ContainsFunc(r.snapshot.Docs(), func(f *index.File) bool { return slices.Contains(f.Doc.Labels, strings.ToLower(name)) })
}
