package index

// This file joins a team's YAML to the snapshot: its references and services, and the edges of contracts in the file graph.

import (
	"path"
	"slices"

	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/format/config"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/wiring"
)

// ConfigOf returns what a YAML, CODEOWNERS or .proto file names, or nil.
func (s *Snapshot) ConfigOf(file string) *config.File {
	if f := s.File(file); f != nil {
		return f.Config
	}
	return nil
}

// Wiring returns what those files lead to.
func (s *Snapshot) Wiring() *wiring.Wiring { return s.wiring }

// Services returns the services that they declare.
func (s *Snapshot) Services() *wiring.Services { return s.wiring.Services() }

func (s *Snapshot) newWiring() *wiring.Wiring {
	return wiring.New(s, s.matcher, s.byRole[format.Config], func(file string) bool { return s.File(file).Class.IsForTests() })
}

// FolderOf returns the one folder with the name of a service that has no build, or "". A folder that other
// code imports is a client of the service, unless it is a project of its own.
func (s *Snapshot) FolderOf(service *wiring.Service) string {
	folders := slices.DeleteFunc(slices.Clone(s.Named(service.Name)), func(folder string) bool {
		return s.ClassOf(folder+"/").IsForTests() || !s.holdsProgram(folder)
	})
	if len(folders) == 0 || s.Services().IsBuilt(service) {
		return ""
	}
	outermost := slices.MinFunc(folders, func(a, b string) int { return len(a) - len(b) })
	if slices.ContainsFunc(folders, func(folder string) bool { return !text.Within(folder, outermost) }) {
		return ""
	}
	return outermost
}

func (s *Snapshot) holdsProgram(folder string) bool {
	from, to := s.Below(folder)
	hasCode := false
	for _, file := range s.paths[from:to] {
		if name := path.Base(file); name == "Dockerfile" || slices.Contains(source.Manifests(), name) {
			return true
		}
		hasCode = hasCode || source.LanguageOf(file) != nil || source.LacksParser(file)
	}
	for v := from; hasCode && v < to; v++ {
		if slices.ContainsFunc(s.FileGraph().In(v), func(e *graph.Edge) bool { return (e.From < from || e.From >= to) && !s.At(e.From).Class.IsTest() }) {
			return false
		}
	}
	return hasCode
}

// contractsOf lists the words by which a file may name the contracts that it is made from.
func contractsOf(f *File) (named []lang.Contract) {
	if f.Facts != nil {
		return f.Facts.Contracts
	}
	if f.Config != nil {
		for _, p := range f.Config.Paths {
			if p.IsImport {
				named = append(named, lang.Contract{Name: p.Text, At: p.Span.Start, IsHeader: true})
			}
		}
	}
	return named
}

// contractEdges leads from generated code to its contract, and from a contract to its parts.
func (s *Snapshot) contractEdges(v int32) (edges []graph.Edge) {
	f := s.At(v)
	for _, named := range contractsOf(f) {
		name := path.Join(path.Dir(f.Path), named.Name)
		if f.Config == nil || f.Config.Dialect == config.Proto {
			name = wiring.Contract(s, f.Path, named.Name, !named.IsHeader)
		}
		if to, found := s.number[name]; found && to != v {
			edges = append(edges, graph.Edge{From: v, To: to, Kind: lang.TypeOnly.String(), Cause: graph.Cause{Kind: graph.Name, File: v, Index: named.At}})
		}
	}
	return edges
}

// movesContracts reports whether the edges of a file to contracts may differ from those of an older state of it.
func (s *Snapshot) movesContracts(v int32, old *File) bool {
	was, now := contractsOf(old), contractsOf(s.At(v))
	if !slices.EqualFunc(was, now, func(a, b lang.Contract) bool { return a.Name == b.Name && a.IsHeader == b.IsHeader }) {
		return true
	}
	return !slices.Equal(was, now) && len(s.contractEdges(v)) > 0
}
