package change

// This file finds what a change means to a team's YAML: the services to rebuild, and the workflows that will run.

import (
	"path"
	"slices"

	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format/config"
	"github.com/archls/archls/index/input/patch"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/wiring"
)

// Workflow is a GitHub workflow, or a GitLab job with a filter, that the change will start.
type Workflow struct {
	Name   string   `json:"name"`
	Path   string   `json:"path"`
	Line   int      `json:"line"`
	Events []string `json:"events"`
	// Filtered is set if it runs only for some files.
	Filtered bool `json:"filtered"`
}

// changedPaths lists every path that the change touches, old and new.
func (a *analyzer) changedPaths() (paths []string) {
	for _, e := range a.edits {
		paths = append(paths, e.Name())
		if e.leavesItsPath() {
			paths = append(paths, e.OldPath)
		}
	}
	return paths
}

func (a *analyzer) findServices() {
	files := slices.Clone(a.seeds.Changed)
	for _, v := range a.reached.Order {
		files = append(files, a.Paths()[v])
	}
	var redeclared []*wiring.Service
	for _, e := range a.edits {
		if e.leavesItsPath() && !e.file.Test {
			files = append(files, e.OldPath)
		}
		if e.Path != "" && a.ConfigOf(e.Path) != nil {
			redeclared = append(redeclared, a.redeclared(e)...)
		}
	}
	a.Analysis.Services = impact.ServicesFrom(a.Snapshot, append(impact.Shipping(a.Snapshot, files), redeclared...))
}

// redeclared lists the services whose own lines an edit changes, or whose ConfigMap's file.
func (a *analyzer) redeclared(e *edit) (services []*wiring.Service) {
	c := a.ConfigOf(e.Path)
	if len(c.Objects) > 0 {
		for _, service := range a.Snapshot.Services().All {
			if slices.Contains(service.Settings, e.Path) && len(c.Services) == 0 {
				services = append(services, service)
			}
		}
	}
	for i, declared := range c.Services {
		// A declaration runs up to the next. What stands before the first, such as an anchor, may be any one's.
		first, start, end := e.lines().Number(c.Services[0].Span.Start), e.lines().Number(declared.Span.Start), e.lines().Count()
		if i+1 < len(c.Services) {
			end = e.lines().Number(c.Services[i+1].Span.Start)
		}
		touches := func(h patch.Hunk) bool {
			line := h.NewStart - 1
			return line < first || (line < end && line+max(len(h.Added), 1) > start)
		}
		if service := a.Snapshot.Services().Named(declared.Name); service != nil && (e.Whole || slices.ContainsFunc(e.Hunks, touches)) {
			services = append(services, service)
		}
	}
	return services
}

// findWorkflows goes by the files alone: which branch the change will be pushed to is not known.
func (a *analyzer) findWorkflows() {
	a.Workflows, a.OutsideFilters = []Workflow{}, []string{}
	changed := a.changedPaths()
	var filters []func(file string) bool
	for file, c := range a.Wiring().Configs {
		for _, pipeline := range c.Pipelines {
			w := Workflow{Name: pipeline.Name, Path: file, Filtered: true}
			for _, trigger := range pipeline.Triggers {
				starts := func(file string) bool { return wiring.Starts(pipeline.Syntax, trigger, file) }
				if len(trigger.Only) > 0 {
					filters = append(filters, starts)
				}
				if slices.ContainsFunc(changed, starts) {
					w.Events = append(w.Events, trigger.Event)
					w.Filtered = w.Filtered && len(trigger.Only)+len(trigger.Except) > 0
				}
			}
			w.Events = slices.Compact(w.Events)
			if len(w.Events) > 0 {
				w.Line = text.NewLines(a.Text(file)).Number(pipeline.Span.Start) + 1
				a.Workflows = append(a.Workflows, w)
			}
		}
	}
	a.findOutsideFilters(filters)
}

// findOutsideFilters notes code that no filter covers, if filters cover other code. Those for docs or settings alone say nothing of how code is checked.
func (a *analyzer) findOutsideFilters(filters []func(file string) bool) {
	isCovered := func(file string) bool {
		return slices.ContainsFunc(filters, func(covers func(string) bool) bool { return covers(file) })
	}
	var outside []string
	for _, e := range a.edits {
		if e.isCode() && e.Path != "" && !isCovered(e.Path) {
			outside = append(outside, e.Path)
		}
	}
	isCoveredCode := func(f *index.File) bool { return (f.IsSource() || source.LacksParser(f.Path)) && isCovered(f.Path) }
	if len(outside) > 0 && len(filters) > 0 && slices.ContainsFunc(a.All(), isCoveredCode) {
		a.OutsideFilters = outside
	}
}

// findDeadPaths finds the paths in YAML that led to what the change removes.
func (a *analyzer) findDeadPaths(found func(text.Place, string)) {
	gone := map[string]bool{}
	for _, e := range a.edits {
		for name := e.OldPath; e.leavesItsPath() && name != "."; name = path.Dir(name) {
			gone[name] = true
		}
	}
	if len(gone) == 0 {
		return
	}
	for file, c := range a.Wiring().Configs {
		for _, r := range a.Wiring().References(file) {
			if r.IsLive || r.Target != "" || r.Anchor == config.IncludePath || c.IsIgnored(string(finding.DeadReference), r.Span) {
				continue
			}
			if i := slices.IndexFunc(r.Bases(), func(base string) bool { return gone[path.Join(base, r.Stem)] }); i >= 0 && r.Stem != "" {
				found(r.Place(), path.Join(r.Bases()[i], r.Stem))
			}
		}
	}
}
