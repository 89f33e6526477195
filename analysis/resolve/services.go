package resolve

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/wiring"
)

// ServicePrefix starts the id of a service.
const ServicePrefix = "service:"

// OfService makes a service a target.
func OfService(service *wiring.Service) Target { return Target{Kind: Service, Service: service} }

// ofService finds a service by its id or its bare name.
func ofService(snapshot *index.Snapshot, words string) []Target {
	if service := snapshot.Services().Named(strings.TrimPrefix(words, ServicePrefix)); service != nil {
		return []Target{OfService(service)}
	}
	return nil
}

// NodesOf lists the nodes that have joined a service.
func NodesOf(snapshot *index.Snapshot, service *wiring.Service) []*model.Node {
	return slices.DeleteFunc(slices.Clone(snapshot.Model.Nodes), func(node *model.Node) bool {
		return !slices.ContainsFunc(node.Services, func(name model.LocatedString) bool { return name.Value == service.Name })
	})
}

// CodeOf lists the files, folders and patterns that go into a service.
func CodeOf(snapshot *index.Snapshot, service *wiring.Service) []string {
	code := snapshot.Services().Parts(service)
	if folder := snapshot.FolderOf(service); folder != "" {
		code = append(code, folder)
	}
	for _, node := range NodesOf(snapshot, service) {
		for _, source := range node.Sources {
			code = append(code, source.Value)
		}
	}
	slices.Sort(code)
	return slices.Compact(code)
}

// filesOf lists the files of a service's code.
func filesOf(snapshot *index.Snapshot, service *wiring.Service) (files []int32) {
	for _, name := range CodeOf(snapshot, service) {
		if v, isFile := snapshot.Vertex(name); isFile {
			files = append(files, v)
			continue
		}
		folder, glob := name, "**"
		if !snapshot.IsFolder(name) {
			folder, _ = doublestar.SplitPattern(name)
			glob = name
		}
		for v, end := snapshot.Below(folder); v < end; v++ {
			if doublestar.MatchUnvalidated(glob, snapshot.Paths()[v]) {
				files = append(files, v)
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}
