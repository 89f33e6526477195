package starter

import (
	"slices"

	"github.com/archls/archls/analysis/structure"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
)

// Layering is an order of the top nodes that no import breaks today.
type Layering struct {
	// Layers has the ids of each layer, top first. It is empty if there are not two.
	Layers [][]string
	// OnlyValues is set if it holds for value imports alone.
	OnlyValues bool
}

// mostLayers keeps a rule loose enough to last.
const mostLayers = 7

// layeringOf reads a snapshot that has the draft for its model. It spares imports of types if that gives more layers.
func layeringOf(trial *index.Snapshot) Layering {
	all, values := layersOf(trial, false), layersOf(trial, true)
	if len(values) > len(all) {
		return Layering{values, true}
	}
	return Layering{Layers: all}
}

func layersOf(trial *index.Snapshot, onlyValues bool) (layers [][]string) {
	nodes := trial.Model.Nodes
	top := func(v int32) int32 {
		if above := nodes[v].Ancestors(); len(above) > 0 {
			return above[len(above)-1].Index
		}
		return v
	}
	out := make([][]graph.Edge, len(nodes))
	for _, node := range nodes {
		for _, b := range trial.NodeGraph().Crossings(node) {
			from, to := top(b.From), top(b.To)
			isTooling := nodes[from].Kind == toolingKind || nodes[to].Kind == toolingKind
			if from != to && !isTooling && (!onlyValues || b.Kind == structure.Value) {
				out[from] = append(out[from], graph.Edge{From: from, To: to})
			}
		}
	}
	g := graph.New(trial.Model.IDs(), out)
	levels := g.Levels(g.Components(func(*graph.Edge) bool { return true }))
	count := slices.Max(levels) + 1
	if count < 2 {
		return nil
	}
	// Neighbouring levels may share a layer, since imports within one are allowed.
	layers = make([][]string, min(count, mostLayers))
	for v, id := range g.Names {
		if len(g.Out(int32(v)))+len(g.In(int32(v))) > 0 {
			layer := (count - 1 - levels[v]) * len(layers) / count
			layers[layer] = append(layers[layer], id)
		}
	}
	// One large cycle with a node or two above it is no layering.
	const mostlyOneLayer = 0.75
	layered := len(slices.Concat(layers...))
	if slices.ContainsFunc(layers, func(layer []string) bool { return float64(len(layer)) > mostlyOneLayer*float64(layered) }) {
		return nil
	}
	return layers
}
