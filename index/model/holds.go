package model

import (
	"cmp"

	"github.com/archls/archls/index/yamldoc"
)

// What a held doc answers for: the code that it names, or also every public symbol of its nodes.
const (
	Named   = "named"
	Surface = "surface"
)

// HoldsValues lists the values that holds takes. The first is the default.
var HoldsValues = []string{Surface, Named}

// readHolds returns the holds of a model or a node. It has no Value if none is given.
func (r *reader) readHolds(parent *yamldoc.Value) LocatedString {
	holds := r.scalar(parent, "holds")
	if holds.Value != "" {
		holds.Value = r.choice(parent, "holds", HoldsValues)
	}
	return holds
}

// HoldsOf returns the holds that counts for a node, its own or else the model's. It has no Value if neither is given.
func (m *Model) HoldsOf(node *Node) LocatedString {
	if node.Holds.Value != "" {
		return node.Holds
	}
	return m.Holds
}

// HoldsSurface reports whether a node's docs answer for all its public symbols.
func (m *Model) HoldsSurface(node *Node) bool {
	return cmp.Or(m.HoldsOf(node).Value, Surface) == Surface
}
