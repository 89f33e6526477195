package python

import "github.com/archls/archls/index/lang/syntax"

// exports is what a module's __all__ says.
type exports struct {
	// listed is nil if there is no __all__.
	listed map[string]bool
	// computed is set if it may hold names that are not spelled out.
	computed bool
}

func readExports(root syntax.Node) exports {
	var e exports
	for statement := range statements(root) {
		if value := exported(statement); value.Exists() {
			if e.listed == nil {
				e.listed = map[string]bool{}
			}
			e.add(value)
		}
	}
	return e
}

// exported returns what a statement puts into __all__, if it does.
func exported(statement syntax.Node) syntax.Node {
	switch n := bare(statement); n.Kind() {
	case "assignment", "augmented_assignment":
		if n.First().Text() == "__all__" {
			return n.Field("right")
		}
	case "call":
		if method := lastName(n); n.First().First().Text() == "__all__" && (method == "extend" || method == "append") {
			return n.Field("arguments")
		}
	}
	return syntax.Node{}
}

func (e *exports) add(n syntax.Node) {
	if name, ok := stringValue(n); ok {
		e.listed[name] = true
		return
	}
	switch n = bare(n); {
	case isTuple(n), n.Kind() == "list", n.Kind() == "list_splat", n.Kind() == "binary_operator", n.Kind() == "argument_list":
		for _, item := range operands(n) {
			e.add(item)
		}
	case lastName(n) != "__all__": // another module's list names nothing declared here
		e.computed = true
	}
}

func (e exports) has(name string) bool {
	return e.listed[name] || ((e.listed == nil || e.computed) && !isPrivate(name))
}
