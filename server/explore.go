package server

import (
	"errors"
	"path"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/navigate"
	"github.com/archls/archls/analysis/report"
	"github.com/archls/archls/analysis/report/hover"
	"github.com/archls/archls/analysis/resolve"
)

// target returns what a command is about: the target that it names, else what is
// at its position, else its file, or the node of a declared doc.
func (v *view) target(a argument) (resolve.Target, error) {
	if a.Target != "" {
		return resolve.Find(v.Snapshot, ".", a.Target)
	}
	if a.Position != nil {
		if occurrence, _ := v.occurrence(*a.Position); len(occurrence.Targets) == 1 && !occurrence.IsName() {
			return occurrence.Targets[0], nil
		}
	}
	if nodes := v.Model.NodesOfDoc(v.path); len(nodes) > 0 {
		return resolve.OfNode(nodes[0]), nil
	}
	if !v.IsFile(v.path) {
		return resolve.Target{}, errors.New(path.Base(v.path) + " is not in the index: it is ignored, excluded or no file")
	}
	return resolve.OfPath(v.Snapshot, v.path), nil
}

// onTarget makes a command of a question about a target.
func onTarget[T any](answer func(*view, *impact.Radius) T) command {
	return onFile(func(v *view, a argument) (none T, _ error) {
		t, err := v.target(a)
		if err != nil {
			return none, err
		}
		return answer(v, v.radius(t)), nil
	})
}

// The tree of archls.why is cut as the command line cuts it. A column of the picture fits a panel.
const whyDepth, whyNodes, mostBoxes = 3, 50, 12

// explanation is the answer of archls.why: the command line's JSON, and its text.
type explanation struct {
	impact.Why
	Text string `json:"text"`
}

func (v *view) why(radius *impact.Radius) explanation {
	why := radius.Why(whyDepth, whyNodes, v.mentions(), v.verdicts().Stale)
	return explanation{why, report.WhyTree(why, whyNodes)}
}

// item is a target in an answer.
type item struct {
	ID string `json:"id"`
	// Target names it in a command's argument.
	Target string `json:"target"`
	Label  string `json:"label"`
	Kind   string `json:"kind"`
	// Location is where it is declared; Edge is where the dependency is written.
	Location protocol.Location  `json:"location"`
	Edge     *protocol.Location `json:"edge,omitempty"`
	EdgeKind string             `json:"edgeKind,omitempty"`
	// Uncertain is set on a dependent that only a name ties to a symbol.
	Uncertain bool              `json:"uncertain,omitempty"`
	Verdict   freshness.Verdict `json:"verdict,omitempty"`
	Reason    string            `json:"reason,omitempty"`
}

func (v *view) item(t resolve.Target) item {
	it := item{ID: t.ID(), Target: t.Query(), Label: hover.ShortName(v.Snapshot, t), Kind: t.KindName(), Location: v.location(navigate.Home(v.Snapshot, t))}
	if status := v.verdicts()[t.Path]; status != nil {
		it.Verdict, it.Reason = status.Verdict, status.Reason
	}
	return it
}

// overview is the answer of archls.overview.
type overview struct {
	Target       item   `json:"target"`
	Summary      string `json:"summary"`
	Dependents   []item `json:"dependents"`
	Dependencies []item `json:"dependencies"`
	Docs         []item `json:"docs"`
}

func (v *view) overview(radius *impact.Radius) overview {
	neighbour := func(n impact.Neighbour) item {
		it := v.item(n.Target)
		it.Edge, it.EdgeKind, it.Uncertain = new(v.edge(n)), n.Kind, n.Uncertain
		return it
	}
	docs := each(v.mentions().Docs(radius.Target), func(doc string) item { return v.item(resolve.OfPath(v.Snapshot, doc)) })
	return overview{v.item(radius.Target), v.renderer().Summary(radius), each(radius.Direct, neighbour), each(radius.Dependencies, neighbour), docs}
}

// picture is the answer of archls.blastRadius.
type picture struct {
	Target  item           `json:"target"`
	Summary string         `json:"summary"`
	Columns []column       `json:"columns"`
	Arrows  []impact.Arrow `json:"arrows"`
}

type column struct {
	Title string `json:"title"`
	Boxes []item `json:"boxes"`
	More  int    `json:"more"`
}

func (v *view) blastRadius(radius *impact.Radius) picture {
	box := func(n impact.Neighbour) item {
		it := v.item(n.Target)
		if len(v.renderer().StaleDocs(n.Target)) > 0 {
			it.Verdict = freshness.Stale
		}
		return it
	}
	drawn := radius.Picture(mostBoxes)
	answer := picture{Target: v.item(radius.Target), Summary: v.renderer().Summary(radius), Arrows: append([]impact.Arrow{}, drawn.Arrows...)}
	for _, c := range drawn.Columns {
		answer.Columns = append(answer.Columns, column{c.Title, each(c.Targets, box), c.More})
	}
	return answer
}
