package freshness

// A manual speaks to the product's users. Its bare names are the public API, and the files of their own
// projects. What this workspace once had under such a name is a namesake, unless the page points at it.

import (
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
)

// isManual reports whether the doc is a page of a site that is not held, and gives no path into the product's code.
func (c *docCheck) isManual() bool {
	if c.manual == nil {
		manual := !c.held && c.resolver.InSite() && !slices.ContainsFunc(c.references, c.leadsIntoCode)
		c.manual = &manual
	}
	return *c.manual
}

func (c *docCheck) leadsIntoCode(r reference) bool {
	name := r.gone
	if t, ok := r.Target(); ok && t.Kind != resolve.Symbol {
		name = t.Path
	}
	if name == "" || !strings.Contains(strings.TrimPrefix(r.Text, "./"), "/") || isInExample(name) || text.Within(name, path.Dir(c.path)) {
		return false
	}
	isCode := func(file string) bool { return source.LanguageOf(file) != nil }
	return isCode(name) || slices.ContainsFunc(c.snapshot.Files(name), isCode)
}

func isInExample(file string) bool { return lang.InFolder(file, "example", "examples", "samples") }

func isUsersFile(c *docCheck, s suspicion) bool {
	isBare := !strings.Contains(s.Form.Path, "/") && spellsPath(s.reference, s.gone)
	return isBare && !text.Within(s.gone, path.Dir(c.path)) && c.isManual()
}

func isNoAPI(c *docCheck, s suspicion) bool {
	if !s.isBare() || !c.isManual() || c.namesFile(s.was.Path) {
		return false
	}
	decl := s.was.decl
	owner := decl.Owner[strings.LastIndexByte(decl.Owner, '.')+1:]
	return !decl.Public || isInExample(s.was.Path) || !strings.Contains(c.snapshot.Text(c.path), owner)
}
