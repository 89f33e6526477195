package syntax

import (
	"sync"

	"github.com/archls/archls/index/text"
)

// OfComments makes the tree of a language that is read without a grammar: a root
// of the given kind, which holds nothing but the comments.
func OfComments(root, source string, comments []text.Span) *Tree {
	nodes := []flatNode{{end: int32(len(source)), after: int32(len(comments) + 1)}}
	for i, span := range comments {
		nodes = append(nodes, flatNode{kind: 1, start: span.Start, end: span.End, after: int32(i + 2)})
	}
	return &Tree{
		Source: source, nodes: nodes, kinds: []kind{{root, true, false}, {"comment", true, true}}, fields: []string{""},
		lines: sync.OnceValue(func() *text.Lines { return text.NewLines(source) }),
	}
}
