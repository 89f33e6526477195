package diagram

import (
	"cmp"
	"errors"
	"math"

	"github.com/spf13/pflag"

	"github.com/archls/archls/analysis/overview"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/analysis/structure"
	"github.com/archls/archls/index"
)

// Levels lists the values of --level.
var Levels = []string{structure.FileLevel, structure.PackageLevel, structure.NodeLevel, structure.ServiceLevel}

// Request says which graph is wanted. `archls graph` and a living diagram both read it from the same flags.
type Request struct {
	// Level is empty unless it is given. It is the one flag that AddFlags leaves to the caller.
	Level, Within, Target string
	Depth                 uint
	Tests                 bool
	Overview, NoCounts    bool
}

// AddFlags binds the request to a set of flags.
func (r *Request) AddFlags(flags *pflag.FlagSet) {
	flags.UintVar(&r.Depth, "depth", 1, "how many steps to walk from the target, each way")
	flags.StringVar(&r.Within, "within", "", "count only what lies in this `folder` or node")
	flags.BoolVar(&r.Tests, "tests", false, "include tests")
	flags.BoolVar(&r.Overview, "overview", false, "draw a map of the main parts, in at most 15 boxes")
	flags.BoolVar(&r.NoCounts, "no-counts", false, "leave the numbers off a diagram's arrows")
}

// Take takes the arguments that are left after the flags, and checks that all go together.
func (r *Request) Take(flags *pflag.FlagSet, args []string) error {
	switch {
	case len(args) > 1:
		return errors.New("`graph` takes at most one target, such as a file, a folder or a node id")
	case len(args) == 0 && flags.Changed("depth"):
		return errors.New("--depth needs a target to walk from")
	case r.Overview && len(args) > 0:
		return errors.New("--overview takes no target; for the map of one folder or node, give --within")
	case r.Overview && r.Tests:
		return errors.New("--overview leaves tests out")
	case len(args) == 1:
		r.Target = args[0]
	}
	return nil
}

// Finder resolves a target as it was typed.
type Finder func(query string) (resolve.Target, error)

func (find Finder) ifGiven(query string) (*resolve.Target, error) {
	if query == "" {
		return nil, nil
	}
	t, err := find(query)
	return &t, err
}

// Options resolves a request for a whole graph.
func (r Request) Options(find Finder, mentions func() *resolve.Mentions) (structure.Options, error) {
	within, withinErr := find.ifGiven(r.Within)
	around, err := find.ifGiven(r.Target)
	level := structure.FileLevel
	if around != nil && around.Kind == resolve.Service {
		level = structure.ServiceLevel
	}
	depth := int(min(r.Depth, math.MaxInt32))
	return structure.Options{Level: cmp.Or(r.Level, level), Tests: r.Tests, Within: within, Around: around, Depth: depth, Mentions: mentions}, cmp.Or(withinErr, err)
}

// Map answers a request for an overview.
func (r Request) Map(snapshot *index.Snapshot, find Finder) (*overview.Overview, error) {
	within, err := find.ifGiven(r.Within)
	if err != nil {
		return nil, err
	}
	return overview.Of(snapshot, overview.Options{Level: r.Level, Within: within})
}

// Draw makes the diagram that is asked for.
func (r Request) Draw(snapshot *index.Snapshot, find Finder, mentions func() *resolve.Mentions) (*Diagram, error) {
	if r.Overview {
		o, err := r.Map(snapshot, find)
		if err != nil {
			return nil, err
		}
		return OfOverview(o), nil
	}
	options, err := r.Options(find, mentions)
	if err != nil {
		return nil, err
	}
	s, err := structure.Of(snapshot, options)
	if err != nil {
		return nil, err
	}
	return OfStructure(s, !r.NoCounts), nil
}
