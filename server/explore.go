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
		if occurrence, _ := v.occurrence(*a.Position); len(occurrence.Targets) == 1 {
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

// explanation is the answer of archls.why: the command line's JSON, and its text.
type explanation struct {
	impact.Why
	Text string `json:"text"`
}

func (v *view) why(a argument) (explanation, error) {
	t, err := v.target(a)
	if err != nil {
		return explanation{}, err
	}
	why := v.radius(t).Why(3, 50, v.mentions(), v.verdicts().Stale)
	return explanation{why, report.WhyTree(why)}, nil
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
	Verdict  freshness.Verdict  `json:"verdict,omitempty"`
	Reason   string             `json:"reason,omitempty"`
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

func (v *view) overview(a argument) (overview, error) {
	t, err := v.target(a)
	if err != nil {
		return overview{}, err
	}
	radius := v.radius(t)
	items := func(neighbours []impact.Neighbour) []item {
		list := make([]item, len(neighbours))
		for i, n := range neighbours {
			list[i] = v.item(n.Target)
			list[i].Edge, list[i].EdgeKind = new(v.edge(n)), n.Kind
		}
		return list
	}
	answer := overview{v.item(t), v.renderer().Lens(radius), items(radius.Direct), items(radius.Dependencies), []item{}}
	for _, doc := range v.mentions().Docs(t) {
		answer.Docs = append(answer.Docs, v.item(resolve.OfPath(v.Snapshot, doc)))
	}
	return answer, nil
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

func (v *view) blastRadius(a argument) (picture, error) {
	t, err := v.target(a)
	if err != nil {
		return picture{}, err
	}
	radius := v.radius(t)
	drawn := radius.Picture(12)
	answer := picture{Target: v.item(t), Summary: v.renderer().Lens(radius), Arrows: append([]impact.Arrow{}, drawn.Arrows...)}
	for _, c := range drawn.Columns {
		boxes := make([]item, len(c.Targets))
		for i, t := range c.Targets {
			boxes[i] = v.item(t)
			if len(v.verdicts().Stale(v.mentions().Docs(t))) > 0 {
				boxes[i].Verdict = freshness.Stale
			}
		}
		answer.Columns = append(answer.Columns, column{c.Title, boxes, c.More})
	}
	return answer, nil
}
