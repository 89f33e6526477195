package wiring

// This file tells which files a service is built from or mounts.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index/format/config"
	"github.com/archls/archls/index/text"
)

// part is a file or a folder that goes into a service.
type part struct {
	service *Service
	name    string
	// glob, if set, picks the files of the folder. leavesOut, if set, is the build's .dockerignore.
	glob      string
	leavesOut func(file string) bool
}

func (p part) holds(file string) bool {
	return (p.glob == "" || matchesOrHolds(p.glob, file)) && (p.leavesOut == nil || !p.leavesOut(file))
}

type codeTable struct {
	byName    map[string][]part
	ofService [][]part
	// isBuilt is set for the services that have a build.
	isBuilt []bool
}

func (s *Services) tabulateCode() *codeTable {
	t := &codeTable{byName: map[string][]part{}, ofService: make([][]part, len(s.All)), isBuilt: make([]bool, len(s.All))}
	for v, service := range s.All {
		var parts []part
		for _, d := range service.Declarations {
			for _, base := range s.withBases(d) {
				parts = append(parts, s.built(service, base)...)
				t.isBuilt[v] = t.isBuilt[v] || base.Build != nil
				for _, mount := range base.Mounts {
					parts = append(parts, part{name: s.pathIn(base.File, path.Dir(base.File), mount)})
				}
			}
		}
		for _, p := range parts {
			isKnown := func(other part) bool { return other.name == p.name && other.glob == p.glob }
			p.service = service
			if p.name != "" && !slices.ContainsFunc(t.ofService[v], isKnown) {
				t.ofService[v], t.byName[p.name] = append(t.ofService[v], p), append(t.byName[p.name], p)
			}
		}
	}
	return t
}

// pathIn returns what a value of a Compose file leads to from a folder, or "".
func (s *Services) pathIn(file, folder, value string) string {
	p := config.Path{Text: cmp.Or(value, "."), Base: folder}
	if folder == "" || !s.wiring.fillIn(file, &p) {
		return ""
	}
	if name := path.Join(p.Base, p.Text); !text.Within(name, "..") {
		return name
	}
	return ""
}

// built lists a build's Dockerfile and what that copies. If the Dockerfile cannot be read, that is all of the context.
func (s *Services) built(service *Service, d Declaration) []part {
	if d.Build == nil {
		return nil
	}
	build, file := *d.Build, d.File
	if home := service.Home(); build.Context == "" && home.Build != nil && home.Build.Context != "" { // an override
		build.Context, build.Dockerfile, file = home.Build.Context, cmp.Or(build.Dockerfile, home.Build.Dockerfile), home.File
	}
	workspace := s.wiring.workspace
	context := s.pathIn(file, path.Dir(file), build.Context)
	dockerfile := s.pathIn(file, context, cmp.Or(build.Dockerfile, "Dockerfile"))
	if !workspace.IsFile(dockerfile) {
		if context == "." && dockerfile != "" { // the whole repository tells nothing
			context = path.Dir(dockerfile)
		}
		return []part{{name: context}, {name: dockerfile}}
	}
	parts := []part{{name: dockerfile}}
	leavesOut := s.dockerignore(context, dockerfile)
	for _, source := range config.Copied(workspace.Text(dockerfile)) {
		if i := strings.IndexByte(source, '$'); i >= 0 { // an argument of the build
			source = source[:i] + "*"
		}
		p := part{name: path.Join(context, stemOf(config.Path{Text: source, Syntax: config.Glob})), leavesOut: leavesOut}
		if p.name != path.Join(context, source) {
			p.glob = path.Join(context, source)
		}
		parts = append(parts, p)
	}
	return parts
}

// dockerignore returns the test of what a build leaves out of its context. The last line that matches counts.
func (s *Services) dockerignore(context, dockerfile string) func(string) bool {
	workspace := s.wiring.workspace
	files := []string{dockerfile + ".dockerignore", path.Join(context, ".dockerignore")}
	i := slices.IndexFunc(files, workspace.IsFile)
	if i < 0 {
		return nil
	}
	lines := strings.Split(workspace.Text(files[i]), "\n")
	return func(file string) bool {
		for _, line := range slices.Backward(lines) {
			glob, takesBack := strings.CutPrefix(strings.TrimSpace(line), "!")
			if glob != "" && glob[0] != '#' && matchesOrHolds(path.Join(context, glob), file) {
				return !takesBack
			}
		}
		return false
	}
}

// Holding lists the services that copy or mount a file, which need not exist any more.
func (s *Services) Holding(file string) (found []*Service) {
	table := s.code()
	for name := file; ; name = path.Dir(name) {
		for _, p := range table.byName[name] {
			if p.holds(file) {
				found = append(found, p.service)
			}
		}
		if name == "." {
			return found
		}
	}
}

// Parts lists the files and folders that a service copies or mounts.
func (s *Services) Parts(service *Service) (names []string) {
	for _, p := range s.code().ofService[service.Index] {
		names = append(names, cmp.Or(p.glob, p.name))
	}
	return names
}

// IsBuilt reports whether some declaration says how a service's image is made.
func (s *Services) IsBuilt(service *Service) bool { return s.code().isBuilt[service.Index] }
