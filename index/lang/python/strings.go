package python

// Frameworks name modules in strings: Django's settings and URLs, Celery's tasks, the target of a mock, "app.main:api".
// Such a string is a dependency only if the workspace has the module.

import (
	"regexp"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
)

var dottedString = regexp.MustCompile(`^[a-z_]\w*(?:(?:\.[A-Za-z_]\w*)+(?::[A-Za-z_][\w.]*)?|:[A-Za-z_][\w.]*)$`)

// readDottedString reads the content of a string.
func (r *useReader) readDottedString(content syntax.Node) {
	spec := content.Text()
	if !strings.ContainsAny(spec, ".:") || strings.Contains(spec, " ") || !dottedString.MatchString(spec) {
		return
	}
	literal := content.Parent()
	// A logger bears a module's name, and loads nothing. Neither does the key of a table.
	callee := lastName(literal.Parent().Parent().Field("function"))
	if callee == "getLogger" || callee == "import_module" || literal.Role() == "key" || literal.Child("interpolation").Exists() {
		return
	}
	_, kind := placeOf(literal)
	r.facts.Imports[r.addImport(literal, content, spec, "", max(kind, lang.Dynamic))].Form = lang.Possible
}

// moduleInString finds the module that a string starts with, and the name in it that follows.
// A single word before a dot is not taken for one, since "config.json" is a file. Nor is a package before a name in lower case.
func (r *resolver) moduleInString(from importer, spec string) (file, name string) {
	if module, attribute, isEntryPoint := strings.Cut(spec, ":"); isEntryPoint {
		return r.resolve(from, module).file, attribute
	}
	for module := spec; strings.Contains(module, "."); module = module[:strings.LastIndexByte(module, '.')] {
		m, rest := r.resolve(from, module), strings.TrimPrefix(spec[len(module):], ".")
		if m.file != "" && (m.folder == "" || rest == "" || rest != strings.ToLower(rest)) {
			return m.file, rest
		}
	}
	return "", ""
}
