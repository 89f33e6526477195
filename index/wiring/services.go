package wiring

// This file makes the graph of services.
//   - One name is one service, in however many files and dialects it is declared.
//   - Between two services there is one edge, of the first of edgeKinds that applies. None leads to the service itself.
//   - A name that no file declares gives no edge: it is a host outside the workspace.

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/archls/archls/index/format/config"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/text"
)

// Service is a Compose service, a Kubernetes workload or an ingress.
type Service struct {
	// Index is its vertex in the graph.
	Index        int32
	Name         string
	Declarations []Declaration
	// Settings lists the files of the ConfigMaps and Secrets that it mounts.
	Settings []string
}

// Declaration is one file's word on a service.
type Declaration struct {
	*config.Service
	File string
}

// Place is where the name stands.
func (d Declaration) Place() text.Place { return text.Place{Path: d.File, Span: d.Span} }

func (d Declaration) isCompose() bool { return d.Kind == string(config.Compose) }

// Home is the declaration that says most: one with a build, else one with an image, nearest the root.
func (s *Service) Home() Declaration {
	rank := func(d Declaration) int {
		switch {
		case d.Build != nil:
			return 0
		case d.Image != "":
			return 1
		}
		return 2
	}
	return slices.MinFunc(s.Declarations, func(a, b Declaration) int { return cmp.Or(rank(a)-rank(b), len(a.File)-len(b.File)) })
}

// Services is all the services of a workspace.
type Services struct {
	*graph.Graph
	// All is sorted by name.
	All []*Service

	wiring *Wiring
	// byHost has the names that Compose gives, and objects those of Kubernetes, by kind and name.
	byHost  map[string][]*Service
	objects map[string][]object
	byLabel map[string][]Declaration
	// selected remembers what each Kubernetes Service picks, since many workloads name the same one.
	selected sync.Map
	code     func() *codeTable
}

type object struct {
	*config.Object
	file string
}

var edgeKinds = []string{config.DependsOn, config.Links, config.Routes, config.Host, config.Extends}

// Services returns the workspace's services.
func (w *Wiring) Services() *Services { return w.services() }

// Named returns a service, or nil.
func (s *Services) Named(name string) *Service {
	if v, found := slices.BinarySearchFunc(s.All, name, func(service *Service, name string) int { return strings.Compare(service.Name, name) }); found {
		return s.All[v]
	}
	return nil
}

func (w *Wiring) linkServices() *Services {
	s := &Services{wiring: w, byHost: map[string][]*Service{}, objects: map[string][]object{}, byLabel: map[string][]Declaration{}}
	byName := map[string]*Service{}
	for file, c := range w.Configs {
		if len(c.Services)+len(c.Objects) > 0 && !w.forTests(file) {
			s.declare(byName, file, c)
		}
	}
	names := slices.Sorted(maps.Keys(byName))
	for v, name := range names {
		byName[name].Index = int32(v)
		s.All = append(s.All, byName[name])
	}
	out := make([][]graph.Edge, len(names))
	for v, service := range s.All {
		out[v], service.Settings = s.Edges(service, func(string) bool { return true }), s.settingsOf(service)
	}
	s.Graph, s.code = graph.New(names, out), sync.OnceValue(s.tabulateCode)
	return s
}

func (s *Services) declare(byName map[string]*Service, file string, c *config.File) {
	for i := range c.Services {
		d := Declaration{&c.Services[i], file}
		service := cmp.Or(byName[d.Name], &Service{Name: d.Name})
		byName[d.Name], service.Declarations = service, append(service.Declarations, d)
		for _, host := range append(slices.Clip(d.Aliases), d.Name) {
			if d.isCompose() && !slices.Contains(s.byHost[host], service) {
				s.byHost[host] = append(s.byHost[host], service)
			}
		}
		for _, label := range d.Labels {
			s.byLabel[label] = append(s.byLabel[label], d)
		}
	}
	for i := range c.Objects {
		o := object{&c.Objects[i], file}
		s.objects[o.Kind+"/"+o.Name] = append(s.objects[o.Kind+"/"+o.Name], o)
	}
}

// Use is words by which one service needs another.
type Use struct {
	text.Place
	Kind string
	To   *Service
}

// settingsOf lists the files of what a service mounts.
func (s *Services) settingsOf(service *Service) (files []string) {
	for _, d := range service.Declarations {
		for _, need := range d.Needs {
			for _, o := range s.mounted(d, need) {
				files = append(files, o.file)
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// Edges lists what a service needs by its declarations in some files.
func (s *Services) Edges(service *Service, counts func(file string) bool) []graph.Edge {
	var edges []graph.Edge
	for _, d := range service.Declarations {
		if !counts(d.File) {
			continue
		}
		for _, use := range s.Uses(d) {
			if file, _ := s.wiring.workspace.Vertex(use.Path); use.To != service {
				cause := graph.Cause{Kind: graph.Name, File: file, Index: use.Span.Start}
				edges = append(edges, graph.Edge{From: service.Index, To: use.To.Index, Kind: use.Kind, Cause: cause})
			}
		}
	}
	slices.SortStableFunc(edges, func(a, b graph.Edge) int {
		return cmp.Or(cmp.Compare(a.To, b.To), slices.Index(edgeKinds, a.Kind)-slices.Index(edgeKinds, b.Kind))
	})
	return slices.CompactFunc(edges, func(a, b graph.Edge) bool { return a.To == b.To })
}

// Uses lists what a declaration needs, with what it takes from those that it extends and from its ConfigMaps.
func (s *Services) Uses(d Declaration) []Use {
	var uses []Use
	add := func(file string, need config.Need) {
		for _, to := range s.meaning(d, need) {
			uses = append(uses, Use{text.Place{Path: file, Span: need.Span}, need.Kind, to})
		}
	}
	for _, part := range s.withBases(d) {
		for _, need := range part.Needs {
			add(part.File, need)
			for _, o := range s.mounted(d, need) {
				for _, host := range o.Hosts {
					if need.Key == "" || need.Key == host.Key {
						add(o.file, host)
					}
				}
			}
		}
		for _, setting := range part.Settings {
			value, _ := s.wiring.expand(d.File, setting.Value) // a port that is not known hides no host
			for _, host := range config.HostsIn(setting.Key, value) {
				add(part.File, config.Need{Kind: config.Host, Name: host, Span: setting.Span})
			}
		}
	}
	return uses
}

// withBases lists a declaration and those that it extends, at any depth.
func (s *Services) withBases(d Declaration) []Declaration {
	all := []Declaration{d}
	for i := 0; i < len(all); i++ {
		for _, need := range all[i].Needs {
			base := s.Named(need.Name)
			if need.Kind != config.Extends || base == nil {
				continue
			}
			file := all[i].File
			if need.Key != "" {
				written, _ := s.wiring.expand(file, need.Key)
				file = path.Join(path.Dir(file), written)
			}
			if at := slices.IndexFunc(base.Declarations, func(b Declaration) bool { return b.File == file }); at >= 0 && !slices.Contains(all, base.Declarations[at]) {
				all = append(all, base.Declarations[at])
			}
		}
	}
	return all
}

// meaning lists the services that a name means to a declaration.
func (s *Services) meaning(d Declaration, need config.Need) []*Service {
	switch {
	case need.Kind == config.Mounts:
		return nil
	case !d.isCompose():
		return s.behindHost(d, need.Name)
	case s.Named(need.Name) != nil && slices.Contains(s.byHost[need.Name], s.Named(need.Name)):
		return []*Service{s.Named(need.Name)}
	case need.Kind == config.Host:
		return s.byHost[need.Name]
	}
	return nil
}
