package lang

import (
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang/syntax"
)

// Annotation is one pair of a `beadloom:key=value` comment. The value names a node.
type Annotation struct {
	Key, Value string
	// Symbol is the declaration below the comment, or empty before the first
	// declaration, where the comment speaks for the whole file.
	Symbol string
}

const annotationMark = "beadloom:"

var annotationPair = regexp.MustCompile(`(\w+)=(\S+)`)

// annotations reads top-level comments, and comment lines in a leading docstring.
func annotations(tree *syntax.Tree, decls []Decl) []Annotation {
	if !strings.Contains(tree.Source, annotationMark) {
		return nil
	}
	var found []Annotation
	first := tree.Root().First()
	top := slices.Collect(tree.Root().Children())
	for n := range tree.Root().Child("import_list").Walk() { // Kotlin's grammar takes a comment below the imports into them
		top = append(top, n)
	}
	for n := range tree.Root().Walk() { // C++ keeps a file's declarations in namespaces
		if around := n.Parent().Parent().Kind(); n.IsComment() && (around == "namespace_definition" || around == "linkage_specification") {
			top = append(top, n)
		}
	}
	for _, node := range top {
		docstring := node == first && node.First().Kind() == "string"
		if !node.IsComment() && !docstring {
			continue
		}
		for line := range strings.Lines(node.Text()) {
			_, pairs, marked := strings.Cut(line, annotationMark)
			if !marked || (docstring && !strings.HasPrefix(line, "#")) {
				continue
			}
			symbol, attached := annotated(decls, node.Span().End)
			for _, pair := range annotationPair.FindAllStringSubmatch(pairs, -1) {
				if attached {
					found = append(found, Annotation{pair[1], pair[2], symbol})
				}
			}
		}
	}
	return found
}

// annotated finds the function or type that a comment ending at offset stands above.
func annotated(decls []Decl, offset int32) (symbol string, attached bool) {
	header := true
	for _, decl := range decls {
		switch {
		case decl.Kind > Interface:
		case decl.Span.Start < offset:
			header = false
		case !header:
			return decl.Symbol(), true
		}
	}
	return "", header
}
