package rules

import (
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/text"
)

// Scope is a target's code as rules see it.
type Scope struct {
	snapshot *index.Snapshot
	// files is sorted. nodes holds their owners, and a node target with its parts.
	files []string
	nodes []*model.Node
}

// ScopeOf finds the files and nodes of a target.
func ScopeOf(snapshot *index.Snapshot, t resolve.Target) *Scope {
	s, owners := &Scope{snapshot: snapshot}, map[*model.Node]bool{}
	for _, v := range t.Files(snapshot) {
		if f := snapshot.At(v); f.IsSource() {
			s.files = append(s.files, f.Path)
			owners[snapshot.Owner(f.Path)] = true
		}
	}
	for _, node := range snapshot.Model.Nodes {
		if owners[node] || (t.Node != nil && (node == t.Node || node.IsPartOf(t.Node))) {
			s.nodes = append(s.nodes, node)
		}
	}
	return s
}

// Applies reports whether an edit within the scope, or a new use of it, could break a rule.
func (s *Scope) Applies(rule *model.Rule) bool {
	anyNode := func(fits func(*model.Node) bool) bool { return slices.ContainsFunc(s.nodes, fits) }
	anyWhole := func(m model.Matcher) bool {
		return anyNode(func(n *model.Node) bool {
			return m.Match(n) || (!slices.Contains(m.Exclude, n.ID.Value) && slices.ContainsFunc(n.Ancestors(), m.Match))
		})
	}
	if rule.Severity == finding.Off {
		return false
	}
	switch rule.Type {
	case model.Deny, model.Forbid:
		return anyWhole(rule.From) || anyWhole(rule.To)
	case model.Check:
		return anyWhole(rule.From)
	case model.Layers:
		return anyNode(func(n *model.Node) bool { _, in := rule.LayerOf(n); return in != nil })
	case model.ForbidCycles:
		return (rule.BetweenFiles && len(s.files) > 0) || (!rule.BetweenFiles && len(s.nodes) > 0)
	case model.ForbidImport:
		return slices.ContainsFunc(s.files, func(name string) bool {
			return rule.FromFiles.Match(name) || rule.ToFiles.Match(name) || slices.ContainsFunc(withoutRoots(name), rule.ToFiles.Match)
		})
	case model.ModuleCoverage:
		return slices.ContainsFunc(s.files, func(name string) bool { return text.Within(name, rule.SourceRoot.Value) && !rule.Skip.Match(name) })
	}
	return anyNode(rule.From.Match)
}

// Violations picks the findings that say a rule is broken with the scope at either end, or on a cycle's way.
func (s *Scope) Violations(rule *model.Rule, findings []finding.Finding) []finding.Finding {
	within := func(name string) bool {
		_, found := slices.BinarySearch(s.files, name)
		return found || slices.Contains(s.nodes, s.snapshot.Model.Node(name))
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f finding.Finding) bool {
		return f.Code != finding.RuleViolation || f.Subject != rule.Name.Value || (!within(f.Path) &&
			!slices.ContainsFunc(strings.Split(f.Details[0], " -> "), within) &&
			!slices.ContainsFunc(f.Related, func(note finding.Note) bool { return within(note.Path) }))
	})
}
