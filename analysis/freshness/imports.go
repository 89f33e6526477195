package freshness

// The imports of an example become references if they name nothing. From there a module is judged as a path, and a member as a symbol.

import (
	"path"
	"strings"

	"github.com/archls/archls/index/names"
)

func (c *docCheck) findImports() {
	for _, r := range c.resolver.Imports() {
		// A module may make its members as it is loaded, and a class need not have a file of its own.
		isAlive := len(r.Targets) > 0 || (r.Form.Path == "" && c.snapshot.CodeSpells(names.WordOf(r.Text)))
		if !isAlive && (len(r.Form.Names) < 2 || len(c.resolver.Declared(r.Form.Names)) == 0) {
			c.references = append(c.references, reference{Reference: r, prior: prior{baseline: gitBaseline{}}})
		}
	}
}

// packageFile makes a folder a Python package.
const packageFile = "__init__.py"

// formerImport returns the file or folder that an example imported at its baseline.
func (c *docCheck) formerImport(r *reference) string {
	commit := r.baseline.commit()
	if folder, isPath := strings.CutPrefix(r.Form.Path, "/"); isPath {
		if c.wasThere(commit, folder) {
			return folder
		}
		return ""
	}
	for _, extension := range []string{"", ".py", ".java", ".kt"} {
		ending := strings.Join(r.Form.Names, "/") + extension
		for _, name := range c.past.FormerPaths(path.Base(ending)) {
			root, fits := strings.CutSuffix("/"+name, "/"+ending)
			root = "." + root
			if !fits || !c.wasThere(commit, name) || c.exists(name) || c.snapshot.ClassOf(name+"/").IsForTests() || !c.speaksFor(name, names.Package) {
				continue
			}
			// One word is as likely a library or the reader's own script, unless it was a package.
			isModule := c.wasThere(commit, path.Join(name, packageFile)) || (extension != "" && len(r.Form.Names) > 1)
			isWholeName := !c.wasThere(commit, path.Join(root, packageFile))
			if isModule && isWholeName && !exports(c.snapshot.File(path.Join(path.Dir(name), packageFile)), r.Form.Name(), true) {
				return name
			}
		}
	}
	return ""
}
