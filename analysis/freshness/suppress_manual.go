package freshness

// A manual speaks to the product's users. Its bare names are the public API, and the files of their own
// projects. What this workspace once had under such a name is a namesake, unless the page points at it.

import (
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
)

// fewestCodePaths is how many paths into the code make a page of a site one for the product's developers.
const fewestCodePaths = 3

// isManual reports whether the doc is a page of a site that is not held, and names few paths of the product's code.
func (c *docCheck) isManual() bool {
	if c.manual == nil {
		manual := !c.held && c.resolver.InSite() && len(c.spelledCode()) < fewestCodePaths
		c.manual = &manual
	}
	return *c.manual
}

// spelledCode lists the product's files and folders of code that the doc spells out. Links do not count: any manual may link to the source.
func (c *docCheck) spelledCode() map[string]bool {
	isCode := func(file string) bool { return source.LanguageOf(file) != nil }
	paths := map[string]bool{}
	for _, r := range c.references {
		t, _ := r.Target()
		if t.Path == "" || r.Kind == prose.Link || !r.Form.Slash || isInExample(t.Path) || c.snapshot.ClassOf(t.Path).IsForTests() {
			continue
		}
		if isCode(t.Path) || slices.ContainsFunc(c.snapshot.Files(t.Path), isCode) || c.snapshot.IsFolder(path.Join(t.Path, "src")) {
			paths[t.Path] = true
		}
	}
	return paths
}

func isInExample(file string) bool { return lang.InFolder(file, "example", "examples", "samples") }

func isUsersFile(c *docCheck, s suspicion) bool {
	isBare := !strings.Contains(s.Form.Path, "/") && spellsPath(s.reference, s.gone)
	if !isBare || text.Within(s.gone, path.Dir(c.path)) || !c.isManual() {
		return false
	}
	folder := path.Dir(s.gone)
	return folder == "." || !strings.Contains(c.snapshot.Text(c.path), folder+"/")
}

func isNoAPI(c *docCheck, s suspicion) bool {
	if !s.isBare() || !c.isManual() || c.namesFile(s.was.Path) {
		return false
	}
	decl := s.was.decl
	owner := decl.Owner[strings.LastIndexByte(decl.Owner, '.')+1:]
	return !decl.Public || isInExample(s.was.Path) || !strings.Contains(c.snapshot.Text(c.path), owner)
}
