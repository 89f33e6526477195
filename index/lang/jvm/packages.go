package jvm

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/archls/archls/index/lang"
)

// place is where a source file stands in the build.
type place struct {
	path, module, set string
	kotlin, test      bool
}

type resolver struct {
	places []*place
	byPath map[string]*place
}

// NewResolver implements lang.Language.
func (l Language) NewResolver(workspace lang.Workspace) lang.Resolver {
	r := &resolver{byPath: map[string]*place{}}
	for _, file := range workspace.Paths() {
		if among(path.Ext(file), l.Extensions()...) {
			p := placeOf(file)
			r.places, r.byPath[file] = append(r.places, p), p
		}
	}
	return r
}

func placeOf(file string) *place {
	module, set := sourceSet(file)
	return &place{file, module, set, path.Ext(file) == kotlinExtension, Language{}.IsTest(file)}
}

// jvmPackage is the files that declare one package, wherever they lie.
type jvmPackage struct {
	once  sync.Once
	files []*place
	// exports lists what each name at the top may mean; members holds the names inside types.
	exports map[string][]*export
	members map[string]bool
}

func (r *resolver) packagesOf(factsOf func(string) *lang.Facts) map[string]*jvmPackage {
	packages := map[string]*jvmPackage{}
	for _, file := range r.places {
		if facts := factsOf(file.path); facts != nil {
			if packages[facts.Package] == nil {
				packages[facts.Package] = &jvmPackage{}
			}
			packages[facts.Package].files = append(packages[facts.Package].files, file)
		}
	}
	return packages
}

// export is the files, sorted, that declare one name for one receiver.
type export struct {
	receiver string
	// isType is set on what Java can name; facade on the class that holds a Kotlin file's functions.
	isType, facade bool
	files          []*place
}

func (p *jvmPackage) read(factsOf func(string) *lang.Facts) {
	p.exports, p.members = map[string][]*export{}, map[string]bool{}
	for _, file := range p.files {
		facts, types := factsOf(file.path), map[string]bool{}
		for _, d := range facts.Decls {
			if d.Owner != "" {
				p.members[d.Name] = true
			} else if d.Kind == lang.Type || d.Kind == lang.Interface {
				types[d.Name] = true
				if !file.kotlin {
					p.add(d.Name, export{isType: true}, file)
				}
			}
		}
		if !file.kotlin {
			continue
		}
		stem := strings.TrimSuffix(path.Base(file.path), kotlinExtension)
		facade := strings.NewReplacer(".", "_", "-", "_").Replace(strings.ToUpper(stem[:min(len(stem), 1)])+stem[min(len(stem), 1):]) + "Kt"
		for _, alias := range facts.Aliases {
			if receiver, _, _ := strings.Cut(alias.As, "."); alias.Name == "" {
				facade = alias.As
			} else {
				p.add(alias.Name, export{receiver: receiver, isType: types[alias.Name]}, file)
			}
		}
		p.add(facade, export{isType: true, facade: true}, file)
	}
}

func (p *jvmPackage) add(name string, like export, file *place) {
	for _, o := range p.exports[name] {
		if o.receiver == like.receiver && o.isType == like.isType && o.facade == like.facade {
			if o.files[len(o.files)-1] != file {
				o.files = append(o.files, file)
			}
			return
		}
	}
	like.files = []*place{file}
	p.exports[name] = append(p.exports[name], &like)
}

// sees reports whether code here can depend on a file. Main code sees no tests, and common code no platform's.
func (from *place) sees(to *place) bool {
	return (from.test || !to.test) && (from.set != "commonMain" || to.set == from.set || !strings.HasSuffix(to.set, "Main"))
}

// distance ranks the files that are equally far away by folder.
func (from *place) distance(to *place) int {
	platform := func(set string) string { return strings.TrimSuffix(strings.TrimSuffix(set, "Main"), "Test") }
	switch {
	case to.test && to.module != from.module:
		return 3
	case platform(to.set) == platform(from.set):
		return 0
	case to.set == "main" || platform(to.set) == "common":
		return 1
	}
	return 2
}

// nearest picks, of sorted files, those in the closest folder around from that has any it sees.
func (from *place) nearest(files []*place) []*place {
	for folder := from.path; folder != ""; {
		folder = folder[:strings.LastIndexByte(folder[:len(folder)-1], '/')+1]
		i, _ := slices.BinarySearchFunc(files, folder, func(p *place, folder string) int { return cmp.Compare(p.path, folder) })
		var best []*place
		const enough = 64 // more copies of one name than this are all equally doubtful
		for _, to := range files[i:min(len(files), i+enough)] {
			switch {
			case !strings.HasPrefix(to.path, folder) || !from.sees(to):
			case best == nil || from.distance(to) < from.distance(best[0]):
				best = []*place{to}
			case path.Dir(to.path) == path.Dir(best[0].path):
				best = append(best, to)
			}
		}
		if best != nil {
			return best
		}
	}
	return nil
}
