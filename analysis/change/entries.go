package change

import (
	"cmp"
	"slices"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
)

// EntryPoint is a way to start a program that reaches the change.
type EntryPoint struct {
	// Kind is main, bin or script. Name is the command's, where a manifest gives one.
	Kind string `json:"kind"`
	Name string `json:"name"`
	Path string `json:"path"`
}

func (a *analyzer) findEntryPoints() {
	a.EntryPoints = []EntryPoint{}
	named := map[string]bool{}
	for _, command := range a.commands() {
		if v, ok := a.Vertex(command.Path); ok && a.At(v).IsSource() && a.reached.Distance[v] >= 0 {
			named[command.Path] = true
			a.EntryPoints = append(a.EntryPoints, EntryPoint(command))
		}
	}
	for _, v := range a.reached.Order {
		f := a.At(v)
		launcher, ok := source.LanguageOf(f.Path).(lang.Launcher)
		if ok && f.Facts != nil && !named[f.Path] && launcher.IsMain(f.Path, f.Facts, func() string { return a.Text(f.Path) }) {
			a.EntryPoints = append(a.EntryPoints, EntryPoint{"main", f.Path, f.Path})
		}
	}
	slices.SortFunc(a.EntryPoints, func(a, b EntryPoint) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Path, b.Path))
	})
	a.EntryPoints = slices.Compact(a.EntryPoints)
}

// commands lists those that the workspace's manifests name.
func (a *analyzer) commands() (commands []lang.Command) {
	for _, language := range source.Languages {
		if lister, ok := language.(lang.CommandLister); ok {
			for _, manifest := range a.Named(lister.Manifest()) {
				if !a.ClassOf(manifest).IsFixture() {
					commands = append(commands, lister.Commands(manifest, a.Text)...)
				}
			}
		}
	}
	return commands
}
