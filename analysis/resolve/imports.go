package resolve

// This file reads the imports in a doc's examples. An example is seldom a whole program,
// and parsing each would double the cost of a doc, so the statements are matched as text.

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/names"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
)

// moduleStyle is the way in which a language names a module.
type moduleStyle uint8

const (
	// dotted is a file's path, with dots for slashes.
	dotted moduleStyle = iota
	// modulePath is a manifest's module, and then a folder below it.
	modulePath
	// packagePath is a package, and then a path that only its manifest can explain.
	packagePath
	// crate is a package, with underscores for its dashes.
	crate
)

// importSyntax matches statements. The group "module" is the module, and "members" lists what is taken from it.
type importSyntax struct {
	extensions []string
	style      moduleStyle
	statement  *regexp.Regexp
}

var importSyntaxes = []importSyntax{
	{[]string{".py"}, dotted, regexp.MustCompile(`(?m)^[ \t>]*from (?P<module>\w[\w.]*) import (?P<members>\([^)]*\)|[^\n#]*)`)},
	{[]string{".py"}, dotted, regexp.MustCompile(`(?m)^[ \t>]*import (?P<module>\w[\w.]*)`)},
	{[]string{".java", ".kt"}, dotted, regexp.MustCompile(`(?m)^[ \t]*import (?P<module>\w+(?:\.\w+)+);?\s*$`)},
	{[]string{".go"}, modulePath, regexp.MustCompile(`(?m)^[ \t]*(?:import )?(?:[\w.]+ )?"(?P<module>[\w-]+\.[\w.-]+/[\w./-]+)"[ \t]*(?:\r?$|//)`)},
	{[]string{".ts", ".tsx", ".js", ".jsx", ".mjs"}, packagePath,
		regexp.MustCompile(`(?:\bimport (?:type )?(?:\w+, )?\{(?P<members>[^}]*)\} from |\bfrom |\bimport |\brequire\()["'](?P<module>[@a-z][\w./-]*)["']`)},
	{[]string{".rs"}, crate, regexp.MustCompile(`(?m)^[ \t]*use (?P<module>\w+)::(?P<members>[^;]*);`)},
}

// exampleImport is an import in a fence.
type exampleImport struct {
	style   moduleStyle
	module  prose.Reference
	members []prose.Reference
}

// importedName matches each name of a list, but not the second name that "as" gives it, nor a comment's words.
var importedName = regexp.MustCompile(`(?://|#).*|\bas\s+\w+|\btype\s+|\w+::|(\w+)`)

func (r *Resolver) exampleImports() (imports []exampleImport) {
	content := r.snapshot.Text(r.doc.Path)
	written := func(span text.Span) prose.Reference {
		return prose.Reference{Kind: prose.Import, Text: span.In(content), Span: span, Words: span}
	}
	for _, fence := range r.doc.Doc.Fences {
		for _, syntax := range importSyntaxes {
			if !slices.Contains(syntax.extensions, source.FenceExtension(fence.Language)) {
				continue
			}
			for _, at := range syntax.statement.FindAllStringSubmatchIndex(fence.Span.In(content), -1) {
				group := func(name string) text.Span {
					if i := syntax.statement.SubexpIndex(name); i >= 0 && at[2*i] >= 0 {
						return text.At(at[2*i], at[2*i+1]).Shift(int(fence.Span.Start))
					}
					return text.Span{}
				}
				imported, members := exampleImport{style: syntax.style, module: written(group("module"))}, group("members")
				for _, name := range importedName.FindAllStringSubmatchIndex(members.In(content), -1) {
					if name[2] >= 0 {
						imported.members = append(imported.members, written(text.At(name[2], name[3]).Shift(int(members.Start))))
					}
				}
				if len(imported.module.Text) <= prose.LongestName {
					imports = append(imports, imported)
				}
			}
		}
	}
	return imports
}

// packages lists the names that a manifest may give to what is imported, the longest first.
func (i exampleImport) packages() (packages []names.Name) {
	add := func(written string) { packages = append(packages, names.Name{Kind: names.Package, Text: written}) }
	written := i.module.Text
	switch i.style {
	case modulePath:
		for ; strings.Contains(written, "/"); written = path.Dir(written) {
			add(written)
		}
	case packagePath:
		parts := strings.Split(written, "/")
		add(strings.Join(parts[:min(len(parts), 1+strings.Count(written[:1], "@"))], "/"))
	case crate:
		add(written)
		add(strings.ReplaceAll(written, "_", "-"))
	}
	return slices.Compact(packages)
}

// Imports resolves the modules that the doc's examples import by their paths, and the names that they take from this workspace's own.
func (r *Resolver) Imports() (references []Reference) {
	for _, imported := range r.exampleImports() {
		module, isOwn := r.importedModule(imported)
		if module.Form.Path != "" {
			references = append(references, module)
		}
		for _, member := range imported.members {
			if form := (Form{Names: []string{member.Text}, NameSpan: text.At(0, len(member.Text))}); isOwn {
				references = append(references, Reference{Reference: member, Base: ".", Form: form, Targets: r.prefer(r.Declared(form.Names), member.Span.Start)})
			}
		}
	}
	return references
}

// ImportedFromOthers returns the names that the doc's examples take from packages of which this workspace has no part.
func (r *Resolver) ImportedFromOthers() map[string]bool {
	taken := map[string]bool{}
	for _, imported := range r.exampleImports() {
		isOwn := slices.ContainsFunc(imported.packages(), func(name names.Name) bool { return len(r.Givers(name)) > 0 })
		if imported.style == dotted {
			top, _, _ := strings.Cut(imported.module.Text, ".")
			isOwn = len(r.snapshot.Named(top)) > 0 || len(r.snapshot.Named(top+".py")) > 0
		}
		if isOwn || ownModule.MatchString(imported.module.Text) {
			continue
		}
		for _, member := range imported.members {
			taken[member.Text] = true
		}
	}
	return taken
}

// ownModule matches the ways in which a package imports from itself without its name.
var ownModule = regexp.MustCompile(`^(crate|self|super)$|^(@|src)/`)

// importedModule resolves a module. Its Form has no path if the import does not tell one.
func (r *Resolver) importedModule(imported exampleImport) (module Reference, isOwn bool) {
	module = Reference{Reference: imported.module, Base: "."}
	if imported.style == dotted {
		module.Form = Form{Path: module.Text, Names: strings.FieldsFunc(module.Text, func(c rune) bool { return c == '.' })}
		module.Targets = r.prefer(r.modules(module.Form.Names), module.Span.Start)
		return module, slices.ContainsFunc(module.Targets, func(t Target) bool { return r.isImportedAs(t, module.Form.Names) })
	}
	for _, name := range imported.packages() {
		givers := r.Givers(name)
		if len(givers) != 1 {
			continue
		}
		if below := strings.TrimPrefix(module.Text, name.Text); imported.style == modulePath && below != "" {
			folder := path.Join(path.Dir(givers[0].Path), below)
			module.Form = Form{Path: "/" + folder, Slash: true}
			if r.snapshot.IsFolder(folder) {
				module.Targets = []Target{OfPath(r.snapshot, folder)}
			}
		}
		return module, true
	}
	return module, false
}

// isImportedAs reports whether a dotted name is all of a module's name, and not its end, as "json" is of app/json.py.
func (r *Resolver) isImportedAs(t Target, parts []string) bool {
	root := t.Path
	for range parts {
		root = path.Dir(root)
	}
	return !r.isForTests(t) && !r.snapshot.IsFile(path.Join(root, "__init__.py"))
}
