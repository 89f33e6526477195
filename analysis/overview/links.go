package overview

import (
	"cmp"
	"slices"

	"github.com/archls/archls/analysis/parts"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/analysis/structure"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
)

// link is all that one box needs of another.
type link struct {
	from, to int
	// imports counts pairs of files.
	imports    int
	isDeclared bool
	// isHard is set if it has a value import, or a declared edge that says "depends on".
	isHard bool
	// breaksRule and inCycle hold for a hard link between two parts, however those are folded.
	breaksRule, inCycle bool
}

// linksOf links boxes of one part each.
func linksOf(snapshot *index.Snapshot, boxes []*Box) []link {
	none := func(count int) []int32 { return slices.Repeat([]int32{lang.None}, count) }
	ofFile, ofNode, ofService := none(len(snapshot.Paths())), none(len(snapshot.Model.Nodes)), none(len(snapshot.Services().All))
	var claim func(p *parts.Part, box int32)
	claim = func(p *parts.Part, box int32) {
		switch p.Target.Kind {
		case resolve.Service:
			ofService[p.Target.Service.Index] = box
		case resolve.Node:
			ofNode[p.Target.Node.Index] = box
			for _, inner := range p.Parts {
				claim(inner, box)
			}
		}
	}
	for i, b := range boxes {
		claim(b.Parts[0], int32(i))
		for _, v := range b.Parts[0].Files {
			ofFile[v] = int32(i)
		}
	}
	var links []link
	for _, b := range snapshot.FileGraph().Group(func(e *graph.Edge) (from, to int32) {
		if ofFile[e.From] == ofFile[e.To] || e.Cause.Kind == graph.Trace {
			return lang.None, lang.None
		}
		return ofFile[e.From], ofFile[e.To]
	}) {
		links = append(links, link{from: int(b.From), to: int(b.To), imports: len(b.Evidence), isHard: b.Kind == structure.Value})
	}
	for _, e := range snapshot.NodeGraph().Declared {
		if e.Kind != model.PartOf && !e.Inactive {
			links = append(links, link{from: int(ofNode[e.From]), to: int(ofNode[e.To]), isDeclared: true, isHard: e.Kind == model.DependsOn})
		}
	}
	for _, b := range snapshot.Services().Group(func(e *graph.Edge) (from, to int32) { return ofService[e.From], ofService[e.To] }) {
		links = append(links, link{from: int(b.From), to: int(b.To), imports: 1, isHard: true})
	}
	links = merge(links)
	judge(snapshot, boxes, links)
	return links
}

// merge leaves one link for each pair of different boxes, sorted.
func merge(links []link) (merged []link) {
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	for _, l := range links {
		last := len(merged) - 1
		switch {
		case l.from < 0 || l.to < 0 || l.from == l.to:
		case last < 0 || merged[last].from != l.from || merged[last].to != l.to:
			merged = append(merged, l)
		default:
			m := &merged[last]
			m.imports += l.imports
			m.isDeclared, m.isHard = m.isDeclared || l.isDeclared, m.isHard || l.isHard
			m.breaksRule, m.inCycle = m.breaksRule || l.breaksRule, m.inCycle || l.inCycle
		}
	}
	return merged
}

// judge marks the hard links that go up the model's layers, or lie in a cycle of hard links.
func judge(snapshot *index.Snapshot, boxes []*Box, links []link) {
	out := make([][]graph.Edge, len(boxes))
	for _, l := range links {
		if l.isHard {
			out[l.from] = append(out[l.from], graph.Edge{From: int32(l.from), To: int32(l.to)})
		}
	}
	component, ranks := make([]int, len(boxes)), make([]int, len(boxes))
	for c, members := range graph.New(make([]string, len(boxes)), out).Components(func(*graph.Edge) bool { return true }) {
		for _, v := range members {
			component[v] = c
			if node := boxes[v].Parts[0].Target.Node; node != nil {
				ranks[v], _ = snapshot.Model.Rank(node)
			}
		}
	}
	for i, l := range links {
		links[i].inCycle = l.isHard && component[l.from] == component[l.to]
		links[i].breaksRule = l.isHard && 0 < ranks[l.from] && ranks[l.from] < ranks[l.to]
	}
}

// regroup carries links over to the boxes that now hold their parts.
func regroup(links []link, before, after []*Box) []link {
	boxOf := map[*parts.Part]int{}
	for i, b := range after {
		for _, p := range b.Parts {
			boxOf[p] = i
		}
	}
	links = slices.Clone(links)
	for i, l := range links {
		links[i].from, links[i].to = boxOf[before[l.from].Parts[0]], boxOf[before[l.to].Parts[0]]
	}
	return merge(links)
}
