package impact

// This file crosses over from files to services: which ship them, and which need those.

import (
	"path"
	"slices"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/wiring"
)

// ReachedService is a service that a change to some files reaches. Its JSON is a contract.
type ReachedService struct {
	Name string `json:"name"`
	// Through is empty for a service that ships the files. For any other it names the one that it needs, a step nearer to them.
	Through string `json:"through,omitempty"`
	// Distance counts the services between it and the files, itself included. It is 0 for one that ships them.
	Distance int `json:"distance"`

	Service *wiring.Service `json:"-"`
}

// Remark says how the service is reached.
func (s ReachedService) Remark() string {
	if s.Through == "" {
		return "ships it"
	}
	return "needs " + s.Through
}

// Shipping lists the services that are built from any of some files, or mount one.
func Shipping(snapshot *index.Snapshot, files []string) []*wiring.Service {
	services := snapshot.Services()
	if len(services.All) == 0 {
		return nil
	}
	var found []*wiring.Service
	isFound := make([]bool, len(services.All))
	add := func(service *wiring.Service) {
		if service != nil && !isFound[service.Index] {
			isFound[service.Index], found = true, append(found, service)
		}
	}
	asked := map[string]bool{}
	for _, file := range files {
		for _, service := range services.Holding(file) {
			add(service)
		}
		for folder := path.Dir(file); folder != "." && !asked[folder]; folder = path.Dir(folder) {
			asked[folder] = true
			if service := services.Named(path.Base(folder)); service != nil && snapshot.FolderOf(service) == folder {
				add(service)
			}
		}
		if owner := snapshot.Owner(file); owner != nil {
			for _, node := range append(owner.Ancestors(), owner) {
				for _, name := range node.Services {
					add(services.Named(name.Value))
				}
			}
		}
	}
	return found
}

// ServicesFrom lists some services, and then all that need them, nearest first.
func ServicesFrom(snapshot *index.Snapshot, shipping []*wiring.Service) []ReachedService {
	services := snapshot.Services()
	var start []int32
	for _, service := range shipping {
		start = append(start, service.Index)
	}
	slices.Sort(start)
	reached := Walk(services.Graph, Policy{}, slices.Compact(start))
	all := []ReachedService{}
	for _, v := range reached.Order {
		one := ReachedService{Name: services.Names[v], Distance: reached.Distance[v], Service: services.All[v]}
		if one.Distance > 0 {
			nearer := slices.IndexFunc(services.Out(v), func(e graph.Edge) bool { return reached.Within(e.To, one.Distance-1) })
			one.Through = services.Names[services.Out(v)[nearer].To]
		}
		all = append(all, one)
	}
	return all
}

// Services lists those that ship the target or one of its dependents, and those that need them.
func (r *Radius) Services() []ReachedService {
	t := r.Target
	if t.Kind == resolve.Service || t.Kind == resolve.Doc || t.Kind == resolve.Requirement || len(r.snapshot.Services().All) == 0 {
		return nil
	}
	own := t.Paths(r.snapshot)
	files := own
	if t.Kind == resolve.File || t.Kind == resolve.Symbol {
		for _, dependent := range r.Dependents() {
			files = append(files, dependent.Path)
		}
	} else {
		for _, v := range (Seeds{Changed: own}).Dependents(r.snapshot).Order {
			files = append(files, r.snapshot.Paths()[v])
		}
	}
	shipping := Shipping(r.snapshot, files)
	if t.Kind == resolve.Node {
		for _, name := range t.Node.Services {
			if service := r.snapshot.Services().Named(name.Value); service != nil {
				shipping = append(shipping, service)
			}
		}
	}
	return ServicesFrom(r.snapshot, shipping)
}

// NamedBy lists the places in a team's YAML that name a file or a folder.
func (r *Radius) NamedBy() []text.Place {
	if kind := r.Target.Kind; kind != resolve.File && kind != resolve.Folder && kind != resolve.Doc {
		return nil
	}
	return r.snapshot.Wiring().NamedBy(r.Target.Path)
}

// Naming is a line that names a target. Its JSON is a contract.
type Naming struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

func locateNamings(snapshot *index.Snapshot, places []text.Place) (namings []Naming) {
	var lines *text.Lines
	for i, place := range places {
		if i == 0 || places[i-1].Path != place.Path {
			lines = text.NewLines(snapshot.Text(place.Path))
		}
		line, column := lines.Position(place.Span.Start)
		namings = append(namings, Naming{place.Path, line, column})
	}
	return namings
}
