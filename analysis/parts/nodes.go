package parts

import (
	"slices"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/wiring"
)

// nodeTree nests each node in the first that it is part of.
type nodeTree struct {
	snapshot *index.Snapshot
	parts    map[*model.Node][]*model.Node
	owned    map[*model.Node][]int32
	// isLinked holds the nodes that have a declared edge other than part_of.
	isLinked map[int32]bool
	// folder holds all that is drawn.
	folder string
}

// OfNodes divides sorted files by the nodes that own them. whole is a node or a folder. Code that no node owns goes by its folders.
func OfNodes(snapshot *index.Snapshot, whole resolve.Target, files []int32) *Part {
	t := nodeTree{snapshot, map[*model.Node][]*model.Node{}, map[*model.Node][]int32{}, map[int32]bool{}, "."}
	for _, node := range snapshot.Model.Nodes {
		var parent *model.Node
		if above := node.Ancestors(); len(above) > 0 && !above[0].IsPartOf(node) {
			parent = above[0]
		}
		t.parts[parent] = append(t.parts[parent], node)
	}
	for _, v := range files {
		owner := snapshot.Owner(snapshot.Paths()[v])
		t.owned[owner] = append(t.owned[owner], v)
	}
	for _, e := range snapshot.NodeGraph().Declared {
		if e.Kind != model.PartOf {
			t.isLinked[e.From], t.isLinked[e.To] = true, true
		}
	}
	if whole.Kind == resolve.Node {
		return t.partOf(whole.Node)
	}
	t.folder = whole.Path
	all := t.partsOf(nil)
	if unowned := t.owned[nil]; len(unowned) > 0 {
		folders := OfFolder(snapshot, whole.Path, unowned)
		if folders.Target.Path == whole.Path && !folders.IsFlat() {
			all = append(all, folders.Parts...)
		} else {
			all = append(all, folders)
		}
	}
	return gather(whole, whole.Path, all)
}

// partsOf lists the nodes in a whole that have something to show: code, or no source and a declared edge.
func (t nodeTree) partsOf(whole *model.Node) (parts []*Part) {
	for _, node := range t.parts[whole] {
		p := t.partOf(node)
		isInFolder := t.folder == "." || slices.ContainsFunc(node.Sources, func(s model.LocatedString) bool { return text.Within(s.Value, t.folder) })
		if node.Lifecycle != model.Dead && (len(p.Parts) > 0 || (t.isLinked[node.Index] && isInFolder)) {
			parts = append(parts, p)
		}
	}
	return parts
}

func (t nodeTree) partOf(node *model.Node) *Part {
	var own []*Part
	if files := t.owned[node]; len(files) > 0 {
		own = OfFolder(t.snapshot, ".", files).Parts
	}
	rest := gather(resolve.OfNode(node), node.ID.Value, own)
	inner := t.partsOf(node)
	if len(inner) == 0 {
		return rest
	}
	if len(own) > 0 || t.isLinked[node.Index] {
		rest.IsRest = true
		inner = append(inner, rest)
	}
	return gather(resolve.OfNode(node), node.ID.Value, inner)
}

// OfServices lists the services that the YAML in a folder declares. They may share code, so they have its Lines and no Files.
func OfServices(snapshot *index.Snapshot, folder resolve.Target) *Part {
	var all []*Part
	services := snapshot.Services()
	for _, service := range services.All {
		for _, d := range service.Declarations {
			if text.Within(d.File, folder.Path) {
				all = append(all, ofService(snapshot, service))
				break
			}
		}
	}
	return gather(folder, folder.Path, all)
}

func ofService(snapshot *index.Snapshot, service *wiring.Service) *Part {
	p := &Part{Target: resolve.OfService(service), Name: service.Name}
	for _, v := range p.Target.Files(snapshot) {
		if IsCode(snapshot.At(v)) {
			p.Lines += ofFile(snapshot, v).Lines
		}
	}
	return p
}
