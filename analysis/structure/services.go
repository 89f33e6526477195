package structure

import (
	"errors"
	"fmt"
	"slices"

	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/memo"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/wiring"
)

// CheckServices says why there is no graph of the services within a target, which may be nil.
func CheckServices(snapshot *index.Snapshot, within *resolve.Target) error {
	if len(snapshot.Services().All) == 0 {
		return errors.New("no Compose file or Kubernetes manifest declares a service")
	}
	if within != nil && within.Kind != resolve.Folder {
		return errors.New("with --level service, --within takes the folder that holds the YAML")
	}
	return nil
}

// ofServices measures the graph of services. They own no files, so they are all of one zone.
func ofServices(snapshot *index.Snapshot, o Options) (*Structure, error) {
	if err := CheckServices(snapshot, o.Within); err != nil {
		return nil, err
	}
	services := snapshot.Services()
	isWithin := func(file string) bool { return o.Within == nil || text.Within(file, o.Within.Path) }
	zone := &Zone{ID: "services", Kind: ServiceLevel}
	s := &Structure{Level: ServiceLevel, Zones: []*Zone{zone}, ZoneEdges: []*ZoneEdge{}, Vertices: []*Vertex{}, Edges: []*Edge{}}
	if o.Within != nil {
		s.Within = o.Within.ID()
	}
	number := map[int32]int32{}
	for _, service := range services.All {
		if slices.ContainsFunc(service.Declarations, func(d wiring.Declaration) bool { return isWithin(d.File) }) {
			number[service.Index] = int32(len(s.Vertices))
			s.Vertices = append(s.Vertices, &Vertex{ID: service.Name, Zone: zone.ID, zone: zone})
		}
	}
	linesOf := memo.Of(len(services.All), func(file string) *text.Lines { return text.NewLines(snapshot.Text(file)) })
	for _, service := range services.All {
		for _, e := range services.Edges(service, isWithin) {
			from, hasFrom := number[e.From]
			to, hasTo := number[e.To]
			if at := impact.Locate(snapshot, e.Cause); hasFrom && hasTo {
				s.Edges = append(s.Edges, &Edge{
					From: service.Name, To: services.Names[e.To], Kind: e.Kind, Declared: true,
					File: at.Path, Line: linesOf(at.Path).Number(at.Span.Start) + 1, Authorities: []string{}, from: from, to: to,
				})
			}
		}
	}
	s.findCycles(snapshot)
	s.measure()
	if o.Around != nil {
		if err := s.cut(snapshot, o); err != nil {
			return nil, err
		}
	}
	s.total(snapshot)
	return s, nil
}

// markServices returns the vertices of a service, or of those that ship any other target.
func (s *Structure) markServices(snapshot *index.Snapshot, around resolve.Target) (start []int32, err error) {
	wanted := []*wiring.Service{around.Service}
	if around.Kind != resolve.Service {
		wanted = impact.Shipping(snapshot, around.Paths(snapshot))
	}
	for i, v := range s.Vertices {
		v.Target = slices.Contains(wanted, snapshot.Services().Named(v.ID))
		if v.Target {
			start = append(start, int32(i))
		}
	}
	if len(start) == 0 {
		return nil, fmt.Errorf("no service here ships %q", around.ID())
	}
	return start, nil
}
