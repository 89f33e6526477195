package resolve

// This file reads the URLs under which the workspace is published apart from its origin. A server
// there may answer to any path, so such a link is broken only if history shows that its file went.

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

// publication is a URL, without its scheme, below which a folder is published.
type publication struct {
	prefix, folder string
	// settings is the text of a docs site's settings, and empty for any other address.
	settings string
}

var (
	siteURL = regexp.MustCompile(`(?m)^site_url: *["']?https?://(?:www\.)?([^\s"']+)`)
	docsDir = regexp.MustCompile(`(?m)^docs_dir: *["']?([^\s"']+)`)
	// hostedModule matches the path of a Go module that is named after its repository's page.
	hostedModule = regexp.MustCompile(`^(?:github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)/[^/]+/[^/]+`)
)

// siteAddresses lists those of MkDocs sites. With other generators, a page's path does not tell its route.
func (r *Resolver) siteAddresses() (addresses []publication) {
	for _, name := range slices.Concat(r.snapshot.Named("mkdocs.yml"), r.snapshot.Named("mkdocs.yaml")) {
		settings := r.snapshot.Text(name)
		url := siteURL.FindStringSubmatch(settings)
		if url == nil || IsExempt(r.snapshot, name) {
			continue
		}
		docs := "docs"
		if set := docsDir.FindStringSubmatch(settings); set != nil {
			docs = set[1]
		}
		addresses = append(addresses, publication{strings.TrimSuffix(url[1], "/"), path.Join(path.Dir(name), docs), settings})
	}
	return addresses
}

// moduleAddresses lists those of the Go module at the root.
func (r *Resolver) moduleAddresses() []publication {
	if !r.snapshot.IsFile("go.mod") {
		return nil
	}
	module := modfile.ModulePath([]byte(r.snapshot.Text("go.mod")))
	addresses := []publication{{prefix: "pkg.go.dev/" + module, folder: "."}}
	// Below a bare host or a repository's page lies much else, such as /blog and /releases.
	if strings.Contains(module, "/") && !hostedModule.MatchString(module) {
		addresses = append(addresses, publication{prefix: module, folder: "."})
	}
	return addresses
}

// resolveOwnURL resolves a URL below one of the workspace's addresses. Any other stays external.
func (r *Resolver) resolveOwnURL(reference *Reference) {
	if r.addresses == nil {
		r.addresses = append([]publication{}, slices.Concat(r.siteAddresses(), r.moduleAddresses())...)
	}
	url, _, _ := strings.Cut(reference.Text, "#")
	url, _, _ = strings.Cut(url, "?")
	_, location, _ := strings.Cut(url, "://")
	for _, a := range r.addresses {
		written, isBelow := strings.CutPrefix(strings.TrimPrefix(location, "www."), a.prefix)
		if isBelow && strings.HasPrefix(written, "/") && path.Clean(written) != "/" {
			reference.Form.PathSpan = text.At(len(url)-len(written), len(url))
			r.resolveBelow(reference, a, path.Clean(unescape(written))[1:])
			return
		}
	}
}

func (r *Resolver) resolveBelow(reference *Reference, a publication, below string) {
	link := &reference.Link
	reference.Base, link.Root = a.folder, a.folder
	link.IsRoute = a.settings != "" && path.Ext(below) == ""
	files := []string{below}
	if link.IsRoute {
		files = []string{below + ".md", below + "/index.md", below + "/README.md"}
	}
	for _, file := range files {
		if name, found := r.snapshot.Find(path.Join(a.folder, file)); found {
			link.State, link.Wanted = Found, name
			reference.Targets = []Target{OfPath(r.snapshot, name)}
			return
		}
	}
	link.Wanted = path.Join(a.folder, files[0])
	isRedirected := strings.Contains(a.settings, files[0])
	mayBeBuilt := r.snapshot.Ignored(link.Wanted) || (link.IsRoute && r.hasOtherSource(link.Wanted))
	link.Literal = !isRedirected && !mayBeBuilt
}

// hasOtherSource reports whether a page that is gone has a namesake of another kind, such as a notebook.
func (r *Resolver) hasOtherSource(page string) bool {
	stem := strings.TrimSuffix(page, "md")
	return slices.ContainsFunc(r.snapshot.Files(path.Dir(page)), func(file string) bool { return strings.HasPrefix(file, stem) })
}

// routeOf returns the route at which MkDocs serves a page.
func routeOf(page string) string {
	if base := path.Base(page); base == "index.md" || base == "README.md" {
		return path.Dir(page)
	}
	return strings.TrimSuffix(page, ".md")
}

// LinkedName resolves the code span at an offset, if it is the text of a link to some version of one of
// the repository's files. It is for navigation only: the words need not be true of today's code.
func (r *Resolver) LinkedName(offset int) (Reference, bool) {
	at := slices.IndexFunc(r.doc.Doc.LinkedNames, func(linked prose.LinkedName) bool { return linked.Name.Span.Touches(offset) })
	if at < 0 || !r.snapshot.Origin().HasFile(r.doc.Doc.LinkedNames[at].URL) {
		return Reference{}, false
	}
	reference := r.Resolve(r.doc.Doc.LinkedNames[at].Name)
	address, _, _ := strings.Cut(r.doc.Doc.LinkedNames[at].URL, "#")
	isElsewhere := func(t Target) bool { return !strings.HasSuffix(address, "/"+t.Path) }
	if linked := slices.DeleteFunc(r.Declared(reference.Form.Names), isElsewhere); len(linked) == 1 {
		reference.Targets = linked
	}
	return reference, len(reference.Targets) > 0
}
