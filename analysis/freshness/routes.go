package freshness

// A site may serve any route, so one that matches no page is broken only if history shows that its page went.

import (
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/text"
)

func (c *docCheck) lookUpRoute(r *reference) {
	for _, page := range c.resolver.PagesOf(r.Reference) {
		if format.IsDoc(page) && slices.Contains(c.past.RemovedPaths(path.Base(page)), page) && !c.snapshot.Ignored(page) {
			r.gone, r.isGoneRoute = page, true
			return
		}
	}
}

func (c *docCheck) judgeRoute(r *reference) judgement {
	where := c.destinationOf(r.gone)
	if spared := c.suppress(goneRoute, suspicion{reference: r, gone: r.gone, where: where}); spared != nil {
		return judgement{spared: spared}
	}
	return judgement{finding: finding.New(finding.BrokenLink, c.wordsOf(r), r.gone, "this led to `%s`, which %s", r.gone, where)}
}

func isGoneRoute(_ *docCheck, s suspicion) bool { return s.reference != nil && s.isGoneRoute }

// routeName is the last part of the route at which a page is served.
func routeName(page string) string {
	name, _, _ := strings.Cut(path.Base(page), ".")
	if name == "index" || name == "_index" || name == "README" {
		return path.Base(path.Dir(page))
	}
	return name
}

// isRouteSpelt looks for a redirect, an alias or a slug, of whichever generator.
func isRouteSpelt(c *docCheck, s suspicion) bool {
	name, site := routeName(s.gone), c.resolver.SiteFolder()
	inSettings := func(file string) bool {
		folder := path.Dir(file)
		mayRedirect := folder == "." || folder == site || text.Within(file, path.Join(site, ".vitepress")) || strings.Contains(file, "redirect")
		return mayRedirect && !format.IsDoc(file) && endsRouteIn(c.snapshot.Text(file), name)
	}
	inFrontMatter := func(f *index.File) bool {
		return f.Doc.Page && f.Path != c.path && hasRouteAsValue(frontMatterOf(c.snapshot.Text(f.Path)), name)
	}
	return slices.ContainsFunc(c.snapshot.Paths(), inSettings) || slices.ContainsFunc(c.snapshot.Docs(), inFrontMatter)
}

// endsRouteIn reports whether a text has a path that ends in a name.
func endsRouteIn(content, name string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(content, partsValues), func(value string) bool {
		return strings.Contains(value, "/") && routeName(strings.TrimSuffix(value, "/")) == name
	})
}

func hasRouteAsValue(content, name string) bool {
	return endsRouteIn(content, name) || strings.Contains(content, "id: "+name+"\n") || strings.Contains(content, "slug: "+name+"\n")
}

func partsValues(r rune) bool { return strings.ContainsRune(" \t\r\n\"'`,:=[]()#", r) }

// frontMatterOf returns what stands between a doc's first line and the next one like it.
func frontMatterOf(content string) string {
	mark, rest, _ := strings.Cut(content, "\n")
	matter, _, closed := strings.Cut(rest, mark+"\n")
	if !closed {
		return ""
	}
	return matter
}

func hasNamesakePage(c *docCheck, s suspicion) bool {
	name, site := routeName(s.gone), c.resolver.SiteFolder()
	folder := path.Join(path.Dir(s.gone), name)
	return c.snapshot.IsFolder(folder) || slices.ContainsFunc(c.snapshot.Paths(), func(file string) bool {
		// Numbers that order the pages are no part of a route.
		isNamesake := strings.TrimLeft(routeName(file), "0123456789-_") == name
		wentElsewhere := file == s.where.to && routeName(file) == name && path.Base(path.Dir(file)) != path.Base(path.Dir(s.gone))
		return isNamesake && !wentElsewhere && text.Within(file, site)
	})
}
