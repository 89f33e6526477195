package python

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
)

// parameter is an entry of a parameter list. The name keeps its stars; that of a separator is "*" or "/".
type parameter struct {
	node syntax.Node
	name string
}

func parameters(list syntax.Node) []parameter {
	var found []parameter
	for _, n := range operands(list) {
		name := n
		if strings.HasSuffix(n.Kind(), "_parameter") {
			name = n.First()
		}
		found = append(found, parameter{n, dottedText(name)})
	}
	return found
}

// receiver returns a method's self or cls, whatever it is called.
func (d declaration) receiver() parameter {
	static := slices.ContainsFunc(d.decorators(), func(n syntax.Node) bool { return lastName(n) == "staticmethod" })
	all := parameters(d.definition.Field("parameters"))
	if d.Kind != lang.Method || static || len(all) == 0 || strings.HasPrefix(all[0].name, "*") {
		return parameter{}
	}
	return all[0]
}

// passed lists the parameters that callers see.
func (d declaration) passed() []parameter {
	all := parameters(d.definition.Field("parameters"))
	if d.receiver().node.Exists() {
		return all[1:]
	}
	return all
}

func parametersForm(list []parameter) string {
	nodes := make([]syntax.Node, len(list))
	for i, p := range list {
		nodes[i] = p.node
	}
	return form(nodes...)
}

// parts leaves out a leading self or cls even of a function, since a doc that
// shows one without its class gives no way to tell it from a method.
func parts(list []parameter) []lang.TypedName {
	var found []lang.TypedName
	for i, p := range list {
		if p.name != "*" && p.name != "/" && (i > 0 || (p.name != "self" && p.name != "cls")) {
			found = append(found, lang.TypedName{Name: p.name, Type: statedType(p.node.Field("type")), Span: p.node.Span()})
		}
	}
	return found
}

// statedType is the form of an annotation for a Part, where "..." states nothing.
func statedType(annotation syntax.Node) string {
	if bare(annotation).Kind() == "ellipsis" {
		return ""
	}
	return form(annotation)
}
