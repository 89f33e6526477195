package model

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/text"
)

// The types of rule.
const (
	Deny             = "deny"
	Require          = "require"
	Forbid           = "forbid"
	ForbidCycles     = "forbid_cycles"
	ForbidImport     = "forbid_import"
	Layers           = "layers"
	Check            = "check"
	ModuleCoverage   = "module_coverage"
	FeatureCandidate = "unregistered_feature_candidate"
)

// Rule is a rule of the architecture. Each Type uses some of the fields.
type Rule struct {
	Name        LocatedString
	Description string
	Severity    finding.Severity
	Type        string
	// From is also a rule's `for`, and To its `has_edge_to`.
	From, To           Matcher
	FromFiles, ToFiles Patterns
	// EdgeKinds and ImportKinds narrow what counts; empty, everything does.
	EdgeKinds, ImportKinds []string
	UnlessEdge             []string

	// Layers is top first.
	Layers                    []Layer
	AllowSkip, AllowSameLayer bool
	Scope                     LocatedString

	MaxDepth     int
	BetweenFiles bool

	// A limit that is not set is negative.
	MaxSymbols, MaxFiles, MinSymbols int
	MinDocCoverage                   float64
	SourceRoot                       LocatedString
	// Skip covers the files that a rule about files leaves alone.
	Skip Patterns

	Exemptions []Exemption
}

// Layer is a step of a layers rule.
type Layer struct {
	Name string
	Matcher
}

// Exemption excuses the violations whose two ends match, for a reason and a time.
type Exemption struct {
	text.Place
	From, To Patterns
	Reason   string
	Until    LocatedString
	// LastDay is the date that Until starts with, if any.
	LastDay string
}

// Matcher picks nodes. Each list that is given must hold one of the node's values.
type Matcher struct {
	text.Place
	IDs, Kinds, Tags, TagPrefixes, Lifecycles, Exclude []string
}

// Match reports whether the matcher picks a node.
func (m *Matcher) Match(n *Node) bool {
	allows := func(list []string, value string) bool { return len(list) == 0 || slices.Contains(list, value) }
	tagged := func(list []string, fits func(tag, entry string) bool) bool {
		return len(list) == 0 || slices.ContainsFunc(list, func(entry string) bool {
			return slices.ContainsFunc(n.Tags, func(tag string) bool { return fits(tag, entry) })
		})
	}
	return allows(m.IDs, n.ID.Value) && allows(m.Kinds, n.Kind) && allows(m.Lifecycles, n.Lifecycle) && !slices.Contains(m.Exclude, n.ID.Value) &&
		tagged(m.Tags, func(tag, entry string) bool { return tag == entry }) && tagged(m.TagPrefixes, strings.HasPrefix)
}

// String describes the nodes that the matcher picks.
func (m *Matcher) String() string {
	either := func(values []string) string { return "`" + strings.Join(values, "` or `") + "`" }
	words := "a node"
	if len(m.IDs) > 0 {
		words = either(m.IDs)
	}
	for _, part := range []struct {
		lead   string
		values []string
	}{{" of kind ", m.Kinds}, {" tagged ", m.Tags}, {" with a tag that starts ", m.TagPrefixes}, {" that is ", m.Lifecycles}, {" other than ", m.Exclude}} {
		if len(part.values) > 0 {
			words += part.lead + either(part.values)
		}
	}
	return words
}

// Patterns is a list of a rule's globs. As in Beadloom, `*` crosses slashes. As
// elsewhere, `**/` may stand for nothing, and a folder covers what is in it.
type Patterns []LocatedString

// Match reports whether a pattern covers a name.
func (p Patterns) Match(name string) bool {
	flat := strings.ReplaceAll(name, "/", "\x00")
	return slices.ContainsFunc(p, func(pattern LocatedString) bool {
		return doublestar.MatchUnvalidated(strings.ReplaceAll(pattern.Value, "/", "\x00"), flat) || Globs{pattern.Value}.Match(name)
	})
}

// LayerOf returns the place in Layers of a node, or else of the nearest node that it is
// part of, and that node. A node in no layer gives nil.
func (r *Rule) LayerOf(n *Node) (int, *Node) {
	chain := append([]*Node{n}, n.Ancestors()...)
	if r.Scope.Value != "" && !slices.ContainsFunc(chain, func(whole *Node) bool { return whole.ID.Value == r.Scope.Value }) {
		return 0, nil
	}
	for _, node := range chain {
		if i := slices.IndexFunc(r.Layers, func(l Layer) bool { return l.Match(node) }); i >= 0 {
			return i, node
		}
	}
	return 0, nil
}

// Rank returns a node's layer in the first layers rule: 1 is the bottom, and 0 is none.
func (m *Model) Rank(n *Node) (rank int, layer string) {
	if first := slices.IndexFunc(m.Rules, func(r *Rule) bool { return r.Type == Layers }); first >= 0 {
		rule := m.Rules[first]
		if i, in := rule.LayerOf(n); in != nil {
			return len(rule.Layers) - i, rule.Layers[i].Name
		}
	}
	return 0, ""
}
