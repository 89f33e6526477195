package syntax

import (
	"iter"

	"github.com/archls/archls/index/text"
)

// Node is a node of a Tree. The zero Node stands for "none": every method
// accepts it, so that look-ups chain without checks.
type Node struct {
	tree  *Tree
	index int32
}

// Exists reports whether n is a real node.
func (n Node) Exists() bool { return n.tree != nil }

func (n Node) flat() *flatNode { return &n.tree.nodes[n.index] }

func (n Node) kind() kind {
	if n.tree == nil {
		return kind{}
	}
	if k := int(n.flat().kind); k < len(n.tree.kinds) {
		return n.tree.kinds[k]
	}
	return kind{name: "ERROR", named: true}
}

// Kind is the grammar's name for the node: "identifier", "(" or "ERROR".
func (n Node) Kind() string { return n.kind().name }

// IsNamed reports whether the node is a rule of the grammar, not a keyword or punctuation.
func (n Node) IsNamed() bool { return n.kind().named }

// IsComment reports whether the node is a comment.
func (n Node) IsComment() bool { return n.kind().comment }

// IsLeaf reports whether the node has no children.
func (n Node) IsLeaf() bool { return n.tree == nil || n.flat().after == n.index+1 }

// Role is the name of the field under which the parent holds the node, if any.
func (n Node) Role() string {
	if n.tree == nil {
		return ""
	}
	return n.tree.fields[n.flat().field]
}

// Span is where the node stands.
func (n Node) Span() text.Span {
	if n.tree == nil {
		return text.Span{}
	}
	return text.Span{Start: n.flat().start, End: n.flat().end}
}

// Line is the line, from 0, on which the node starts.
func (n Node) Line() int32 {
	if n.tree == nil {
		return 0
	}
	return int32(n.tree.lines().Number(n.flat().start))
}

// Text is the node's source.
func (n Node) Text() string {
	if n.tree == nil {
		return ""
	}
	return n.Span().In(n.tree.Source)
}

// Parent is the node that holds n.
func (n Node) Parent() Node {
	if n.tree == nil || n.index == 0 {
		return Node{}
	}
	return Node{n.tree, n.flat().parent}
}

// Children yields every child, with punctuation and comments.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if n.tree == nil {
			return
		}
		nodes := n.tree.nodes
		for i := n.index + 1; i < nodes[n.index].after; i = nodes[i].after {
			if !yield(Node{n.tree, i}) {
				return
			}
		}
	}
}

// Named yields the named children, without comments.
func (n Node) Named() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := range n.Children() {
			if k := child.kind(); k.named && !k.comment && !yield(child) {
				return
			}
		}
	}
}

// First returns the first of Named.
func (n Node) First() Node {
	for child := range n.Named() {
		return child
	}
	return Node{}
}

// Fields yields the named children held under a field name.
func (n Node) Fields(role string) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for child := range n.Named() {
			if child.Role() == role && !yield(child) {
				return
			}
		}
	}
}

// Field returns the first child held under a field name.
func (n Node) Field(role string) Node {
	for child := range n.Children() {
		if child.Role() == role && !child.IsComment() {
			return child
		}
	}
	return Node{}
}

// Child returns the first child of a kind, which may be a keyword or punctuation.
func (n Node) Child(kind string) Node {
	for child := range n.Children() {
		if child.Kind() == kind {
			return child
		}
	}
	return Node{}
}

// Walk yields n and everything below it, in document order.
func (n Node) Walk() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if n.tree == nil {
			return
		}
		for i := n.index; i < n.flat().after; i++ {
			if !yield(Node{n.tree, i}) {
				return
			}
		}
	}
}

// Find returns the first node of a kind in Walk.
func (n Node) Find(kind string) Node {
	for below := range n.Walk() {
		if below.Kind() == kind {
			return below
		}
	}
	return Node{}
}
