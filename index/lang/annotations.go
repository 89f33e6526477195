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

// annotations reads the remarks at the top level of a file.
func annotations(language Language, tree *syntax.Tree, decls []Decl) []Annotation {
	if !strings.Contains(tree.Source, annotationMark) {
		return nil
	}
	var found []Annotation
	remarks := slices.DeleteFunc(slices.Collect(tree.Root().Children()), func(n syntax.Node) bool { return !n.IsComment() })
	if finder, ok := language.(RemarkFinder); ok {
		remarks = append(remarks, finder.Remarks(tree.Root())...)
		slices.SortFunc(remarks, func(a, b syntax.Node) int { return int(a.Span().Start - b.Span().Start) })
	}
	for _, node := range remarks {
		for line := range strings.Lines(node.Text()) {
			_, pairs, marked := strings.Cut(line, annotationMark)
			if !marked || (!node.IsComment() && !strings.HasPrefix(line, "#")) {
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
