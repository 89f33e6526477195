package python

import (
	"slices"
	"strconv"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

// markers reads pytest's `requirement` markers, and gives each to the tests that pytest would.
type markers struct {
	// values holds what the module's names are assigned, and classes its classes.
	values, classes map[string]syntax.Node
	source          string
	found           []lang.TestLink
}

// maxHops bounds following names, which may be assigned in a circle.
const maxHops = 8

func readMarkers(tree *syntax.Tree) []lang.TestLink {
	if !strings.Contains(tree.Source, "requirement") || !strings.Contains(tree.Source, "test") {
		return nil
	}
	m := &markers{source: tree.Source, values: assignments(tree.Root()), classes: map[string]syntax.Node{}}
	m.scope(tree.Root(), "", m.marks(m.values["pytestmark"], 0), 0)
	return m.found
}

func assignments(scope syntax.Node) map[string]syntax.Node {
	values := map[string]syntax.Node{}
	for statement := range statements(scope) {
		if assignment := statement.Child("assignment"); assignment.Exists() {
			values[assignment.Field("left").Text()] = assignment.Field("right")
		}
	}
	return values
}

func definitionOf(n syntax.Node) syntax.Node {
	if n.Kind() == "decorated_definition" {
		return n.Field("definition")
	}
	return n
}

func (m *markers) scope(body syntax.Node, prefix string, inherited []lang.TestLink, hops int) {
	for statement := range statements(body) {
		definition := definitionOf(statement)
		name := definition.Field("name").Text()
		switch own := m.decorators(statement); definition.Kind() {
		case "class_definition":
			m.class(statement, prefix+name+"::", inherited, hops)
			m.classes[name] = statement
		case "function_definition":
			if !strings.HasPrefix(name, "test") && len(own) == 0 {
				continue
			}
			all := slices.Concat(own, inherited)
			id := slices.IndexFunc(all, func(v lang.TestLink) bool { return v.ID != "" })
			first := len(m.found)
			for _, v := range all {
				v.Test = prefix + name
				if id >= 0 {
					v.ID = all[id].ID
				}
				if v.UID != "" && !slices.ContainsFunc(m.found[first:], func(o lang.TestLink) bool { return o.UID == v.UID && o.Case == v.Case }) {
					m.found = append(m.found, v)
				}
			}
		}
	}
}

// class reads a class's tests, with the marks and the tests of its bases in the same module.
func (m *markers) class(statement syntax.Node, prefix string, inherited []lang.TestLink, hops int) {
	line := []syntax.Node{statement}
	for i := 0; i < len(line) && len(line) < maxHops; i++ {
		definition := definitionOf(line[i])
		inherited = slices.Concat(m.decorators(line[i]), m.marks(assignments(definition.Field("body"))["pytestmark"], 0), inherited)
		for base := range definition.Field("superclasses").Named() {
			if m.classes[base.Text()].Exists() {
				line = append(line, m.classes[base.Text()])
			}
		}
	}
	// pytest collects only some classes; a mixin's tests count under those that inherit them.
	definition := definitionOf(statement)
	mayBeCollected := strings.HasPrefix(definition.Field("name").Text(), "Test") || definition.Field("superclasses").First().Exists()
	if hops < maxHops && (mayBeCollected || !m.isBase(definition)) {
		for _, class := range line {
			m.scope(definitionOf(class).Field("body"), prefix, inherited, hops+1)
		}
	}
}

// isBase reports whether another class of the module inherits from a class.
func (m *markers) isBase(class syntax.Node) bool {
	root := class
	for root.Parent().Exists() {
		root = root.Parent()
	}
	for statement := range statements(root) {
		for base := range definitionOf(statement).Field("superclasses").Named() {
			if base.Text() == class.Field("name").Text() {
				return true
			}
		}
	}
	return false
}

func (m *markers) decorators(statement syntax.Node) []lang.TestLink {
	var marks []lang.TestLink
	for decorator := range statement.Named() {
		if decorator.Kind() == "decorator" {
			marks = append(marks, m.marks(decorator.First(), 0)...)
		}
	}
	return marks
}

// follow goes from a name to what the module assigns it.
func (m *markers) follow(n syntax.Node) syntax.Node {
	for range maxHops {
		n = bare(n)
		if n.Kind() != "identifier" || !m.values[n.Text()].Exists() {
			break
		}
		n = m.values[n.Text()]
	}
	return n
}

// marks reads a mark or a list of them. A tc_id gives an entry with only an ID.
func (m *markers) marks(n syntax.Node, hops int) (marks []lang.TestLink) {
	n = m.follow(n)
	if hops > maxHops {
		return nil
	}
	if n.Kind() != "call" {
		if n.Kind() == "list" || isTuple(n) {
			for _, item := range operands(n) {
				marks = append(marks, m.marks(item, hops+1)...)
			}
		}
		return marks
	}
	function := m.follow(n.Field("function"))
	arguments := operands(n.Field("arguments"))
	if function.Kind() == "attribute" && lastName(m.follow(function.Field("object"))) != "mark" && !strings.Contains(m.source, "mark as "+function.Field("object").Text()) {
		return nil
	}
	switch lastName(function) {
	case "requirement":
		for _, argument := range arguments {
			marks = append(marks, m.uids(argument, hops)...)
		}
	case "tc_id":
		if id, ok := stringValue(m.follow(n.Field("arguments").First())); ok {
			marks = []lang.TestLink{{ID: strings.TrimSpace(id)}}
		}
	case "parametrize":
		marks = m.cases(arguments, hops)
	}
	return marks
}

func (m *markers) uids(n syntax.Node, hops int) (found []lang.TestLink) {
	switch n = m.follow(n); {
	case hops > maxHops:
	case n.Kind() == "keyword_argument":
		return m.uids(n.Field("value"), hops+1)
	case n.Kind() == "list_splat" || n.Kind() == "list" || isTuple(n):
		for _, item := range operands(n) {
			found = append(found, m.uids(item, hops+1)...)
		}
	default:
		if uid, ok := stringValue(n); ok && strings.TrimSpace(uid) != "" {
			v := lang.TestLink{UID: strings.TrimSpace(uid), Span: n.Span()}
			if at := strings.Index(n.Text(), v.UID); at >= 0 {
				v.Span = text.At(at, at+len(v.UID)).Shift(int(n.Span().Start))
			}
			found = append(found, v)
		}
	}
	return found
}

// argument returns a call's argument by its place, which may be negative for none, or its name.
func argument(arguments []syntax.Node, place int, name string) syntax.Node {
	for i, a := range arguments {
		if a.Kind() == "keyword_argument" && a.Field("name").Text() == name {
			return a.Field("value")
		} else if i == place && a.Kind() != "keyword_argument" {
			return a
		}
	}
	return syntax.Node{}
}

// cases reads the marks of each pytest.param, with the id that pytest gives the case.
func (m *markers) cases(arguments []syntax.Node, hops int) (marks []lang.TestLink) {
	names := strings.FieldsFunc(m.follow(argument(arguments, 0, "argnames")).Text(), func(r rune) bool { return strings.ContainsRune(`"'[](), `, r) })
	ids := operands(m.follow(argument(arguments, -1, "ids")))
	for i, param := range operands(m.follow(argument(arguments, 1, "argvalues"))) {
		param = m.follow(param)
		if param.Kind() != "call" || lastName(param) != "param" {
			continue
		}
		values := operands(param.Field("arguments"))
		id, given := stringValue(argument(values, -1, "id"))
		if !given && i < len(ids) {
			id, given = stringValue(ids[i])
		}
		if !given {
			var parts []string
			for place, name := range names {
				parts = append(parts, caseID(m.follow(argument(values, place, "")), name+strconv.Itoa(i)))
			}
			id = strings.Join(parts, "-")
		}
		for _, mark := range m.marks(argument(values, -1, "marks"), hops+1) {
			if mark.UID != "" {
				mark.Case = id
				marks = append(marks, mark)
			}
		}
	}
	return marks
}

func caseID(value syntax.Node, otherwise string) string {
	if s, ok := stringValue(value); ok {
		return s
	}
	if slices.Contains([]string{"integer", "float", "true", "false", "none", "unary_operator"}, value.Kind()) {
		return value.Text()
	}
	return otherwise
}
