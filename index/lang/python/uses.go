package python

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
)

// useReader finds the imports of a file, and the attributes taken of what they bind.
type useReader struct {
	facts *lang.Facts
	// bound maps a local name to its imports. That of `import a.b` is "a.b"; "a" maps to none.
	bound map[string][]imported
	seen  map[lang.Use]bool
}

// imported is what one import binds to a local name.
type imported struct {
	// scope is a function or class, or none at module level.
	scope syntax.Node
	index int32
	// name is the one after `from x import`, else empty.
	name string
}

func (r *useReader) bind(local string, what imported) {
	r.bound[local] = append(r.bound[local], what)
	if head, _, _ := strings.Cut(local, "."); r.bound[head] == nil {
		r.bound[head] = []imported{}
	}
}

func (r *useReader) use(use lang.Use, at syntax.Node) {
	if !r.seen[use] {
		r.seen[use] = true
		use.Line = at.Line()
		r.facts.Uses = append(r.facts.Uses, use)
	}
}

// readAttributes runs once all imports are known: a function may use one that stands below it.
func (r *useReader) readAttributes(dotted []syntax.Node) {
	members := map[string]bool{}
	for _, n := range dotted {
		if n.Kind() == "dotted_name" {
			r.readChain(n, strings.Split(dottedText(n), "."))
			continue
		}
		members[n.Field("attribute").Text()] = true
		if head := n.First(); head.Kind() == "identifier" && r.bound[head.Text()] != nil {
			names := []string{head.Text()}
			for link := n; link.Kind() == "attribute" && len(names) < longestChain; link = link.Parent() {
				names = append(names, link.Field("attribute").Text())
			}
			r.readChain(n, names)
		}
	}
	for name := range members {
		r.facts.Members = append(r.facts.Members, lang.MemberKey(name))
	}
}

const longestChain = 16

// readChain records a.b.c as a use of the longest prefix that an import binds.
func (r *useReader) readChain(at syntax.Node, names []string) {
	for length := min(len(names), longestChain); length > 0; length-- {
		candidates := r.bound[strings.Join(names[:length], ".")]
		if len(candidates) == 0 {
			continue
		}
		if length == len(names) {
			return
		}
		for _, what := range visible(at, names[0], candidates) {
			name := strings.TrimPrefix(what.name+"."+strings.Join(names[length:], "."), ".")
			r.use(lang.Use{Name: name, Import: what.index}, at)
		}
		return
	}
}

// visible picks the imports of the innermost scope around at. There can be
// several, as in try and except, and none if a parameter hides them.
func visible(at syntax.Node, head string, candidates []imported) []imported {
	in := func(scope syntax.Node) []imported {
		var found []imported
		for _, what := range candidates {
			if what.scope == scope {
				found = append(found, what)
			}
		}
		return found
	}
	for n := at; n.Exists(); n = n.Parent() {
		if n.Role() != "body" {
			continue
		}
		if found := in(n.Parent()); found != nil {
			return found
		}
		list := n.Parent().Field("parameters")
		if strings.Contains(list.Text(), head) && slices.ContainsFunc(parameters(list), func(p parameter) bool { return p.name == head }) {
			return nil
		}
	}
	return in(syntax.Node{})
}
