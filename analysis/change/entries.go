package change

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/lang"
)

// EntryPoint is a way to start a program that reaches the change.
type EntryPoint struct {
	// Kind is main, bin or script. Name is the command's, where a manifest gives one.
	Kind string `json:"kind"`
	Name string `json:"name"`
	Path string `json:"path"`
}

var runAsScript = regexp.MustCompile(`(?m)\A#!|^if __name__ *== *["']__main__|^if \((require\.main === module|import\.meta\.main)\)`)

func (a *analyzer) findEntryPoints() {
	a.EntryPoints = []EntryPoint{}
	named := map[string]bool{}
	add := func(kind, name, file string) {
		if v, ok := a.Vertex(file); ok && a.At(v).IsSource() {
			if _, reached := a.distance[v]; reached {
				named[file] = true
				a.EntryPoints = append(a.EntryPoints, EntryPoint{kind, name, file})
			}
		}
	}
	for _, manifest := range slices.Concat(a.Named("package.json"), a.Named("pyproject.toml")) {
		if !lang.IsFixture(manifest) {
			a.readManifest(manifest, add)
		}
	}
	for v := range maps.Keys(a.distance) {
		if f := a.At(v); f.Facts != nil && !named[f.Path] && a.isMain(f) {
			add("main", f.Path, f.Path)
		}
	}
	slices.SortFunc(a.EntryPoints, func(a, b EntryPoint) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Path, b.Path))
	})
	a.EntryPoints = slices.Compact(a.EntryPoints)
}

func (a *analyzer) isMain(f *index.File) bool {
	switch path.Ext(f.Path) {
	case ".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".jsx", ".tsx":
		return path.Base(f.Path) == "__main__.py" || runAsScript.MatchString(a.Text(f.Path))
	}
	return slices.ContainsFunc(f.Facts.Decls, func(d lang.Decl) bool {
		return d.Name == "main" && ((d.Kind == lang.Function && (path.Ext(f.Path) != ".go" || f.Facts.Package == "main")) || (d.Kind == lang.Method && path.Ext(f.Path) == ".java"))
	})
}

var (
	scriptFile = regexp.MustCompile(`[\w./-]+\.[cm]?[jt]sx?\b`)
	buildPath  = regexp.MustCompile(`^(dist|lib|build|out)/((esm|cjs)/)?`)
)

func (a *analyzer) readManifest(manifest string, add func(kind, name, file string)) {
	folder := path.Dir(manifest)
	if path.Ext(manifest) == ".toml" {
		var project struct {
			Project struct{ Scripts map[string]string }
			Tool    struct {
				Poetry struct{ Scripts map[string]string }
			}
		}
		_ = toml.Unmarshal([]byte(a.Text(manifest)), &project) // what cannot be read names no program
		for _, scripts := range []map[string]string{project.Project.Scripts, project.Tool.Poetry.Scripts} {
			for name, target := range scripts {
				module, _, _ := strings.Cut(target, ":")
				for _, root := range []string{"", "src"} {
					stem := path.Join(folder, root, strings.ReplaceAll(module, ".", "/"))
					add("bin", name, stem+".py")
					add("bin", name, stem+"/__init__.py")
				}
			}
		}
		return
	}
	var project struct {
		Name    string
		Bin     json.RawMessage
		Scripts map[string]string
	}
	_ = json.Unmarshal([]byte(a.Text(manifest)), &project) // the same
	bins, only := map[string]string{}, ""
	if json.Unmarshal(project.Bin, &only) == nil {
		bins[path.Base(project.Name)] = only
	} else {
		_ = json.Unmarshal(project.Bin, &bins) // absent
	}
	for kind, commands := range map[string]map[string]string{"bin": bins, "script": project.Scripts} {
		for name, command := range commands {
			for _, word := range scriptFile.FindAllString(command, -1) {
				for _, file := range a.sourcesOf(folder, path.Clean(word), kind == "bin") {
					add(kind, name, file)
				}
			}
		}
	}
}

// sourcesOf lists what a package's file may be built from. A launcher is followed into the build that it names.
func (a *analyzer) sourcesOf(folder, file string, follow bool) []string {
	found := []string{path.Join(folder, file)}
	if rest := buildPath.ReplaceAllString(file, ""); rest != file {
		for _, root := range []string{"", "src"} {
			for _, extension := range []string{".ts", ".tsx", ".mts", ".js"} {
				found = append(found, path.Join(folder, root, strings.TrimSuffix(rest, path.Ext(rest))+extension))
			}
		}
	} else if follow {
		launcher := strings.NewReplacer("', '", "/", `", "`, "/").Replace(a.Text(found[0]))
		for _, word := range scriptFile.FindAllString(launcher, -1) {
			word = strings.TrimLeft(word, "./")
			if buildPath.MatchString(word) {
				found = append(append(found, a.sourcesOf(folder, word, false)...), a.sourcesOf(folder, "dist/"+path.Base(word), false)...)
			}
		}
	}
	return found
}
