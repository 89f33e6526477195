// Package overview reduces any workspace to a few boxes and arrows.
//   - Sizes count only by their order of magnitude, and ties go by name, so that an everyday edit leaves the result as it is.
//   - An arrow always stands for real dependencies between its two boxes. What is left out is listed or flagged.
//   - An arrow is Against the others only if its own parts break a rule or are in a cycle, never because of a fold.
package overview

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"path"
	"slices"

	"github.com/archls/archls/analysis/parts"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/analysis/structure"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/source"
)

// Mermaid takes one more of each for the legend.
const mostBoxes, mostArrows = 14, 29

// Options says what to draw.
type Options struct {
	// Level is package, node or service. If it is empty, Of takes the one that suits the workspace.
	Level string
	// Within, if set, is a folder or a node.
	Within *resolve.Target
	// Family, if set, keeps only the parts of a Box that has it. Within is then that Box's Whole.
	Family string
}

// Overview is a map of the parts of a workspace. Its JSON is a contract, and its lists are never null.
type Overview struct {
	Level  string   `json:"level"`
	Within string   `json:"within,omitempty"`
	Frames []*Frame `json:"frames"`
	Boxes  []*Box   `json:"boxes"`
	Arrows []Arrow  `json:"arrows"`
	// Implied and Light count the arrows that are left out, and Tangled those of them that run against the others.
	Implied int `json:"implied"`
	Light   int `json:"light"`
	Tangled int `json:"tangled"`
	// Unparsed lists the extensions of the code whose imports are unknown.
	Unparsed []string `json:"unparsed"`
}

// Frame is a part that is drawn around its own parts.
type Frame struct {
	Name string `json:"name"`
	// Frame is the place in Frames of the one around it, counted from 1, or 0.
	Frame int         `json:"frame"`
	Part  *parts.Part `json:"-"`
}

// Box is one part, or several that are folded.
type Box struct {
	Name  string `json:"name"`
	Frame int    `json:"frame"`
	// Family is the word that starts the names of its parts. IsOthers marks the box of the least parts.
	Family   string `json:"family,omitempty"`
	IsOthers bool   `json:"others,omitempty"`
	// Targets has the id of each of Parts.
	Targets []string      `json:"targets"`
	Parts   []*parts.Part `json:"-"`
	// Whole is the part that these were taken from. The box of others has none.
	Whole *parts.Part `json:"-"`
}

// Arrow says that one box depends on another, by their places in Boxes.
type Arrow struct {
	From int `json:"from"`
	To   int `json:"to"`
	// Against is set if it breaks the layers rule, or is the lighter way round a cycle.
	Against bool `json:"against"`
}

// Of draws up the overview. An error says why there is nothing to draw.
func Of(snapshot *index.Snapshot, options Options) (*Overview, error) {
	whole := *cmp.Or(options.Within, &resolve.Target{Kind: resolve.Folder, Path: "."})
	if whole.Kind != resolve.Folder && whole.Kind != resolve.Node {
		return nil, fmt.Errorf("--within takes a folder or a node, and %q is a %s", whole.ID(), whole.KindName())
	}
	o := &Overview{Level: cmp.Or(options.Level, defaultLevel(snapshot, options.Within)), Frames: []*Frame{}, Unparsed: []string{}}
	if options.Within != nil {
		o.Within = whole.ID()
	}
	root, err := divide(snapshot, o.Level, whole)
	if err != nil {
		return nil, err
	}
	if options.Family != "" {
		root = family(root, options.Family)
	}
	o.open(root)
	if options.Level == "" && options.Within == nil && isJoinedByServices(snapshot, o) {
		options.Level = structure.ServiceLevel
		return Of(snapshot, options)
	}
	if len(o.Boxes) == 0 {
		return nil, fmt.Errorf("%q holds no code to draw", path.Join(whole.ID(), options.Family))
	}
	links := linksOf(snapshot, o.Boxes)
	links = o.fold(snapshot, links)
	o.connect(links)
	o.settleFrames()
	o.describe(snapshot, root)
	return o, nil
}

func defaultLevel(snapshot *index.Snapshot, within *resolve.Target) string {
	if len(snapshot.Model.Nodes) > 0 && (within == nil || within.Kind == resolve.Node) {
		return structure.NodeLevel
	}
	return structure.PackageLevel
}

func divide(snapshot *index.Snapshot, level string, whole resolve.Target) (*parts.Part, error) {
	files := parts.Below(snapshot, whole.Path)
	if whole.Kind == resolve.Node {
		files = whole.Files(snapshot)
	}
	product, _ := parts.Split(snapshot, files)
	switch {
	case level == structure.FileLevel:
		return nil, errors.New("an overview is of packages, nodes or services; for the files of one folder, give --within")
	case level == structure.NodeLevel && len(snapshot.Model.Nodes) == 0:
		return nil, structure.ErrNoNodes
	case level == structure.NodeLevel:
		return parts.OfNodes(snapshot, whole, product), nil
	case level == structure.PackageLevel:
		return parts.OfFolder(snapshot, cmp.Or(whole.Path, "."), product), nil
	}
	if err := structure.CheckServices(snapshot, &whole); err != nil {
		return nil, err
	}
	return parts.OfServices(snapshot, whole), nil
}

// fewestServices is how many must be built from a workspace before it is taken for a system of services.
const fewestServices = 4

// isJoinedByServices reports whether the parts hardly import each other, and call each other as services instead.
func isJoinedByServices(snapshot *index.Snapshot, o *Overview) bool {
	services, built := snapshot.Services(), 0
	for _, service := range services.All {
		if services.IsBuilt(service) && len(services.Out(service.Index))+len(services.In(service.Index)) > 0 {
			built++
		}
	}
	if built < fewestServices {
		return false
	}
	imports := slices.DeleteFunc(linksOf(snapshot, o.Boxes), func(l link) bool { return l.isDeclared })
	return 2*len(imports) < len(o.Boxes) && 2*built >= len(o.Boxes)
}

// magnitude is the same for numbers within about a factor of two.
func magnitude(n int) int { return bits.Len(uint(n)) }

func (o *Overview) describe(snapshot *index.Snapshot, root *parts.Part) {
	for _, b := range o.Boxes {
		for _, p := range b.Parts {
			b.Targets = append(b.Targets, p.Target.ID())
		}
	}
	for _, v := range root.Files {
		if name := snapshot.Paths()[v]; source.LacksParser(name) && !slices.Contains(o.Unparsed, path.Ext(name)) {
			o.Unparsed = append(o.Unparsed, path.Ext(name))
		}
	}
	slices.Sort(o.Unparsed)
}
