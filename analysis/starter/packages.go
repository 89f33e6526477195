package starter

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/text"
)

// mostNodes keeps a first model short enough to read.
const mostNodes = 24

// folder is a folder of production code. own counts the lines directly in it, all those at any depth.
type folder struct {
	path     string
	own, all int
	children []*folder
	// isPackage is set if a manifest or the language makes it a unit.
	isPackage bool
	isCommand bool
}

// isProduct reports whether a file is part of the product, not of what surrounds it.
func isProduct(f *index.File) bool {
	top, _, _ := strings.Cut(f.Path, "/")
	return f.Facts != nil && !f.Class.IsTest() && !f.Class.IsFixture() && !strings.HasPrefix(f.Path, ".") && !strings.Contains(f.Path, "/.") &&
		!slices.Contains([]string{"docs", "doc", "website", "site", "scripts", "hack"}, top) &&
		!lang.InFolder(f.Path, "examples", "example", "samples", "benchmarks", "bench", "third_party", "test", "tests", "e2e") &&
		!slices.ContainsFunc(strings.Split(path.Dir(f.Path), "/"), func(name string) bool { return strings.HasSuffix(name, "_tests") || strings.HasSuffix(name, "-tests") })
}

func readFolders(snapshot *index.Snapshot) *folder {
	folders := map[string]*folder{".": {path: "."}}
	for _, f := range snapshot.All() {
		if !isProduct(f) {
			continue
		}
		for name := path.Dir(f.Path); ; name = path.Dir(name) {
			if folders[name] == nil {
				folders[name] = &folder{path: name}
			}
			folders[name].all += int(f.Facts.Lines)
			if name == "." {
				break
			}
		}
		at := folders[path.Dir(f.Path)]
		at.own, at.isPackage = at.own+int(f.Facts.Lines), at.isPackage || f.Facts.InPackage()
		at.isCommand = at.isCommand || (f.Facts.Package == "main" && (path.Base(f.Path) == "main.go" || lang.InFolder(f.Path, "cmd")))
	}
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		if name != "." {
			folders[path.Dir(name)].children = append(folders[path.Dir(name)].children, folders[name])
		}
		for _, manifest := range []string{"package.json", "pyproject.toml", "Cargo.toml"} {
			folders[name].isPackage = folders[name].isPackage || snapshot.IsFile(path.Join(name, manifest))
		}
	}
	return folders["."]
}

// units lists the nearest folders below f that hold code or are packages. A folder that only groups others is none.
func (f *folder) units() []*folder {
	var units []*folder
	for _, child := range f.children {
		switch {
		case child.own == 0 && !child.isPackage, f.isPackage && f.path != "." && path.Base(child.path) == "src":
			units = append(units, child.units()...)
		default:
			units = append(units, child)
		}
	}
	return units
}

// chooseFolders takes the top packages, largest first, and then divides those that hold much of the code.
func chooseFolders(snapshot *index.Snapshot) []*folder {
	root := readFolders(snapshot)
	var chosen []*folder
	if root.own > 0 && (root.own*10 > root.all || slices.ContainsFunc(snapshot.Files("."), func(name string) bool {
		f := snapshot.File(name)
		return isProduct(f) && f.Facts.InPackage()
	})) {
		chosen = append(chosen, root)
	}
	for undivided := []*folder{root}; len(undivided) > 0 && len(chosen) < mostNodes; {
		largest := slices.MaxFunc(undivided, func(a, b *folder) int { return cmp.Compare(a.all, b.all) })
		undivided = slices.DeleteFunc(undivided, func(f *folder) bool { return f == largest })
		units := slices.DeleteFunc(largest.units(), func(f *folder) bool {
			return !f.isCommand && (f.all*2000 <= root.all || (largest != root && f.all*100 < root.all))
		})
		if largest.all*4 < root.all || (largest != root && len(units) < 2) {
			continue
		}
		slices.SortStableFunc(units, func(a, b *folder) int { return cmp.Compare(weight(snapshot, b), weight(snapshot, a)) })
		units = units[:min(len(units), mostNodes-len(chosen))]
		chosen = append(chosen, units...)
		undivided = append(undivided, units...)
	}
	slices.SortFunc(chosen, func(a, b *folder) int { return cmp.Compare(a.path+"/", b.path+"/") })
	return chosen
}

// weight ranks a folder by its size and by how many others need it, so that a small, central one is kept.
func weight(snapshot *index.Snapshot, f *folder) int {
	folders := snapshot.FolderGraph(false)
	if f.isCommand { // nothing needs it, and all is there for it
		return f.all * len(folders.Names)
	}
	if v, ok := folders.Vertex(f.path); ok {
		return f.all * (1 + len(folders.In(v)))
	}
	return f.all
}

// What a package says of itself: Go's package comment, Python's docstring, a manifest's description.
var descriptions = regexp.MustCompile(`(?m)^// (?:Package|Command) \w+ ((?:.+\n// )*.+)|\A(?:#.*\n|\s*\n)*"""\s*([^"\n]+)|^\s*"?description"? ?[:=] "([^"\n]+)"`)

func summaryOf(snapshot *index.Snapshot, f *folder) string {
	for _, name := range snapshot.Files(f.path) {
		base, file := path.Base(name), snapshot.File(name)
		if !slices.Contains([]string{"__init__.py", "package.json", "pyproject.toml", "Cargo.toml"}, base) && (file.Facts == nil || !file.Facts.InPackage() || file.Class.IsTest()) {
			continue
		}
		content := strings.ReplaceAll(snapshot.Text(name), "\r\n", "\n")
		if found := descriptions.FindStringSubmatch(content[:min(len(content), 4000)]); found != nil {
			sentence, _, _ := strings.Cut(text.OneLine(strings.ReplaceAll(found[1], "\n//", " ")+found[2]+found[3])+" ", ". ")
			sentence = strings.TrimSpace(sentence)
			if len(sentence) > 3 && len(sentence) <= 100 {
				first, size := utf8.DecodeRuneInString(sentence)
				if found[1] != "" { // it followed the package's name
					first = unicode.ToUpper(first)
				}
				return string(first) + sentence[size:]
			}
		}
	}
	return ""
}
