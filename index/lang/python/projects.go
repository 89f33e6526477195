package python

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/archls/archls/index/lang"
)

// project is a folder with a pyproject.toml, setup.py or setup.cfg, or the workspace's root.
type project struct {
	folder, name string
	// roots are the folders that hold its top-level modules, its own folder last.
	roots []string
	// renamed maps a top-level package to a folder of another name.
	renamed map[string]string
	// requires holds the distributions it depends on, and provided the modules these probably install.
	requires, provided map[string]bool
	// compiled lists the extension modules that its build makes.
	compiled []string
}

func isManifest(name string) bool {
	return name == "pyproject.toml" || name == "setup.py" || name == "setup.cfg"
}

func readProject(workspace lang.Workspace, folder string) *project {
	p := &project{folder: folder, renamed: map[string]string{}, requires: map[string]bool{}, provided: map[string]bool{}}
	for _, file := range workspace.Files(folder) {
		var read func(content string)
		switch name := path.Base(file); {
		case name == "pyproject.toml":
			read = p.readPyproject
		case name == "setup.py":
			read = p.readSetupScript
		case name == "setup.cfg", name == "pytest.ini", name == "tox.ini":
			read = p.readSettings
		case strings.Contains(name, "requirements") && strings.HasSuffix(name, ".txt"):
			read = func(content string) { p.require(strings.Split(content, "\n")...) }
		default:
			continue
		}
		content, _ := workspace.Read(file)
		read(content)
	}
	if src := path.Join(folder, "src"); !workspace.IsFile(src + "/__init__.py") {
		p.addRoots("src")
	}
	p.roots = slices.DeleteFunc(p.roots, func(root string) bool { return root == folder || !workspace.IsFolder(root) })
	p.roots = append(p.roots, folder)
	return p
}

func (p *project) addRoots(folders ...string) {
	for _, folder := range folders {
		if root := path.Join(p.folder, folder); !slices.Contains(p.roots, root) {
			p.roots = append(p.roots, root)
		}
	}
}

// place records one entry of setuptools' package_dir.
func (p *project) place(name, folder string) {
	if name == "" {
		p.addRoots(folder)
	} else {
		p.renamed[name] = path.Join(p.folder, folder)
	}
}

var (
	requirementName = regexp.MustCompile(`^\s*[A-Za-z][\w.-]*`)
	separators      = strings.NewReplacer("-", "_", ".", "_")
)

// normalName spells a distribution's name as a module's.
func normalName(name string) string {
	return separators.Replace(strings.ToLower(strings.TrimSpace(name)))
}

// require guesses module names the way distributions are usually named: PyYAML, python-dotenv, discord.py.
func (p *project) require(requirements ...string) {
	for _, requirement := range requirements {
		name := normalName(requirementName.FindString(requirement))
		p.requires[name], p.provided[name] = true, true
		for _, affix := range []string{"python", "py"} {
			p.provided[strings.Trim(strings.TrimPrefix(name, affix), "_")] = true
			p.provided[strings.Trim(strings.TrimSuffix(name, affix), "_")] = true
		}
	}
}

// table is decoded TOML. Build tools allow several types for most keys, which a struct would reject.
type table = map[string]any

// lookUp returns the strings under a dotted key, looking through arrays. A "*" stands for every key.
func lookUp(value any, key string) []string {
	var found []string
	switch value := value.(type) {
	case string:
		if key == "" {
			found = []string{value}
		}
	case []any:
		for _, item := range value {
			found = append(found, lookUp(item, key)...)
		}
	case table:
		first, rest, _ := strings.Cut(key, ".")
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if (name == first && key != "") || first == "*" {
				found = append(found, lookUp(value[name], rest)...)
			}
		}
	}
	return found
}

func subtable(t table, keys ...string) table {
	for _, key := range keys {
		t, _ = t[key].(table)
	}
	return t
}

func (p *project) readPyproject(content string) {
	var file table
	if toml.Unmarshal([]byte(content), &file) != nil {
		return
	}
	values := func(keys ...string) (found []string) {
		for _, key := range keys {
			found = append(found, lookUp(file, key)...)
		}
		return found
	}
	if names := values("project.name", "tool.poetry.name"); len(names) > 0 {
		p.name = normalName(names[0])
	}
	p.require(values("project.dependencies", "project.optional-dependencies.*", "dependency-groups.*", "tool.uv.dev-dependencies")...)
	p.require(slices.Collect(maps.Keys(subtable(file, "tool", "poetry", "dependencies")))...)
	for name, folder := range subtable(file, "tool", "setuptools", "package-dir") {
		if folder, ok := folder.(string); ok {
			p.place(name, folder)
		}
	}
	p.addRoots(values("tool.setuptools.packages.find.where", "tool.poetry.packages.from", "tool.pdm.build.package-dir",
		"tool.maturin.python-source", "tool.uv.build-backend.module-root",
		"tool.hatch.build.sources", "tool.hatch.build.targets.wheel.sources")...)
	for _, build := range []table{subtable(file, "tool", "hatch", "build"), subtable(file, "tool", "hatch", "build", "targets", "wheel")} {
		sources := subtable(build, "sources")
		for _, folder := range slices.Sorted(maps.Keys(sources)) {
			if installed, ok := sources[folder].(string); ok {
				p.place(strings.ReplaceAll(strings.Trim(installed, "/"), "/", "."), folder)
			}
		}
	}
	for _, folder := range values("tool.hatch.build.packages", "tool.hatch.build.targets.wheel.packages", "tool.scikit-build.wheel.packages") {
		p.addRoots(path.Dir(path.Clean(folder)))
	}
	for _, folders := range values("tool.pytest.ini_options.pythonpath", "tool.pytest.pythonpath") {
		p.addRoots(strings.Fields(folders)...)
	}
	p.compiled = append(p.compiled, values("tool.maturin.module-name", "tool.setuptools.ext-modules.name")...)
}

var (
	setupName     = regexp.MustCompile(`\bsetup\(\s*name\s*=\s*["']([^"']+)`)
	setupFolders  = regexp.MustCompile(`\bpackage_dir\s*=\s*\{[^}]*`)
	setupPair     = regexp.MustCompile(`["']([\w.]*)["']\s*:\s*["']([^"']*)["']`)
	setupFind     = regexp.MustCompile(`\bfind_(?:namespace_)?packages\(\s*(?:where\s*=\s*)?["']([^"']+)`)
	setupRequires = regexp.MustCompile(`\binstall_requires\s*=\s*\[(?:"[^"]*"|'[^']*'|[^\]])*`)
	setupString   = regexp.MustCompile(`["']([^"']+)["']`)
	setupCompiled = regexp.MustCompile(`Extension\(\s*(?:name\s*=\s*)?["']([\w.]+)`)
)

// readSetupScript takes what a setup.py spells out in literals.
func (p *project) readSetupScript(content string) {
	if match := setupName.FindStringSubmatch(content); match != nil {
		p.name = normalName(match[1])
	}
	for _, match := range setupPair.FindAllStringSubmatch(setupFolders.FindString(content), -1) {
		p.place(match[1], match[2])
	}
	for _, match := range setupFind.FindAllStringSubmatch(content, -1) {
		p.addRoots(match[1])
	}
	for _, match := range setupString.FindAllStringSubmatch(setupRequires.FindString(content), -1) {
		p.require(match[1])
	}
	for _, match := range setupCompiled.FindAllStringSubmatch(content, -1) {
		p.compiled = append(p.compiled, match[1])
	}
}

// setting matches a key of an INI file, with the indented lines that continue its value.
var setting = regexp.MustCompile(`(?m)^(name|package_dir|where|pythonpath|install_requires) *[=:](.*(?:\n[ \t].*)*)`)

func (p *project) readSettings(content string) {
	for _, match := range setting.FindAllStringSubmatch(content, -1) {
		switch key, value := match[1], match[2]; key {
		case "name":
			p.name = cmp.Or(p.name, normalName(value))
		case "install_requires":
			p.require(strings.Split(value, "\n")...)
		case "package_dir":
			for entry := range strings.Lines(value) {
				if name, folder, ok := strings.Cut(entry, "="); ok {
					p.place(strings.TrimSpace(name), strings.TrimSpace(folder))
				}
			}
		default:
			p.addRoots(strings.Fields(value)...)
		}
	}
}
