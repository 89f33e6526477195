package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
)

// Facts implements lang.Language. Only `import x` sets Import.Local, and its
// uses are attributes of x. A use of a from-import starts with the imported name.
func (Language) Facts(tree *syntax.Tree) *lang.Facts {
	facts := &lang.Facts{Verifies: readMarkers(tree)}
	seen := map[string]bool{}
	for _, d := range flatten(declarations(tree.Root())) {
		if symbol := d.Symbol(); !seen[symbol] {
			seen[symbol] = true
			facts.Decls = append(facts.Decls, d.Decl)
		}
	}
	r := useReader{facts: facts, bound: map[string][]imported{}, seen: map[lang.Use]bool{}}
	var dotted []syntax.Node
	for n := range tree.Root().Walk() {
		switch n.Kind() {
		case "import_statement":
			r.readImport(n)
		case "import_from_statement":
			r.readFromImport(n)
		case "call":
			r.readImportModule(n)
		case "string_content":
			r.readDottedString(n)
		case "attribute":
			dotted = append(dotted, n)
		case "dotted_name":
			if strings.HasSuffix(n.Parent().Kind(), "_pattern") {
				dotted = append(dotted, n)
			}
		}
	}
	r.readAttributes(dotted)
	return facts
}

func (r *useReader) addImport(statement, name syntax.Node, spec, local string, kind lang.EdgeKind) int32 {
	r.facts.Imports = append(r.facts.Imports, lang.Import{Spec: spec, Local: local, Kind: kind, Span: name.Span(), Line: statement.Line()})
	return int32(len(r.facts.Imports) - 1)
}

func (r *useReader) readImport(statement syntax.Node) {
	scope, kind := placeOf(statement)
	for item := range statement.Fields("name") {
		name, local := aliased(item)
		r.bind(local, imported{scope: scope, index: r.addImport(statement, name, dottedText(name), local, kind)})
	}
}

func (r *useReader) readFromImport(statement syntax.Node) {
	scope, kind := placeOf(statement)
	module := statement.Field("module_name")
	index := r.addImport(statement, module, dottedText(module), "", kind)
	if star := statement.Child("wildcard_import"); star.Exists() {
		r.use(lang.Use{Name: lang.All, As: lang.All, Import: index}, star)
	}
	for item := range statement.Fields("name") {
		name, local := aliased(item)
		use := lang.Use{Name: name.Text(), Import: index}
		if !scope.Exists() {
			use.As = local
		}
		r.use(use, name)
		r.bind(local, imported{scope: scope, index: index, name: use.Name})
	}
}

// readImportModule reads importlib.import_module with a literal name.
func (r *useReader) readImportModule(call syntax.Node) {
	if callee := call.First(); !strings.HasSuffix(callee.Text(), "import_module") || lastName(callee) != "import_module" {
		return
	}
	arguments := append(operands(call.Field("arguments")), syntax.Node{}, syntax.Node{})
	name := argumentValue(arguments[0])
	anchor := argumentValue(arguments[1])
	spec, _ := stringValue(name)
	if strings.HasPrefix(spec, ".") && anchor.Text() != "__package__" && anchor.Text() != "__name__" {
		base, known := stringValue(anchor)
		if !known || strings.HasPrefix(spec, "..") {
			return
		}
		spec = base + spec
	}
	if spec == "" || strings.ContainsAny(spec, "/\\ ") {
		return
	}
	statement := call
	for statement.Exists() && !strings.HasSuffix(statement.Kind(), "_statement") {
		statement = statement.Parent()
	}
	if !statement.Exists() {
		statement = call
	}
	_, kind := placeOf(call)
	r.addImport(statement, cmp.Or(name.Child("string_content"), name), spec, "", max(kind, lang.Dynamic))
}

func argumentValue(n syntax.Node) syntax.Node {
	if n.Kind() == "keyword_argument" {
		return n.Field("value")
	}
	return n
}

// aliased splits `a.b as c`. Without `as`, the local name is the dotted name.
func aliased(item syntax.Node) (name syntax.Node, local string) {
	if item.Kind() == "aliased_import" {
		return item.Field("name"), item.Field("alias").Text()
	}
	return item, dottedText(item)
}

// dottedText drops the spaces and backslashes that may stand around dots.
func dottedText(n syntax.Node) string {
	return strings.Join(strings.FieldsFunc(n.Text(), func(c rune) bool { return c <= ' ' || c == '\\' }), "")
}

// placeOf finds the function or class that n stands in, if any, and when n runs.
func placeOf(n syntax.Node) (scope syntax.Node, kind lang.EdgeKind) {
	for parent := n.Parent(); parent.Exists(); n, parent = parent, parent.Parent() {
		switch parent.Kind() {
		case "function_definition":
			scope, kind = cmp.Or(scope, parent), max(kind, lang.Dynamic)
		case "class_definition":
			scope = cmp.Or(scope, parent)
		case "if_statement", "elif_clause":
			condition := bare(parent.Field("condition"))
			if (n.Role() == "consequence" && needsTypeChecker(condition)) ||
				(n.Role() == "alternative" && condition.Kind() == "not_operator" && needsTypeChecker(condition.Field("argument"))) {
				kind = lang.TypeOnly
			}
		}
	}
	return scope, kind
}

// needsTypeChecker reports whether a condition is false whenever the program runs.
func needsTypeChecker(condition syntax.Node) bool {
	condition = bare(condition)
	if condition.Child("and").Exists() {
		return slices.ContainsFunc(operands(condition), needsTypeChecker)
	}
	return lastName(condition) == "TYPE_CHECKING"
}
