package typescript

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"gopkg.in/yaml.v3"
)

// manifest is a package.json of the workspace.
type manifest struct {
	name, folder, tsconfig string
	// entries are the values of types, main and their kin, best first.
	entries          []string
	exports, imports jsonValue
	dependencies     map[string]string
	// projects are the tsconfig files beside it, which tell where built files come from.
	projects []*project
}

// readManifest returns the patterns of the workspaces that the file declares.
func (r *resolver) readManifest(file string) []string {
	document := readJSON(r.workspace, file)
	m := &manifest{
		name: document.get("name").text(), folder: path.Dir(file), tsconfig: document.get("tsconfig").text(),
		exports: document.get("exports"), imports: document.get("imports"), dependencies: map[string]string{},
	}
	for _, field := range []string{"source", "types", "typings", "main", "module"} {
		if entry := document.get(field).text(); entry != "" {
			m.entries = append(m.entries, entry)
		}
	}
	for _, field := range []string{"peerDependencies", "optionalDependencies", "devDependencies", "dependencies"} {
		for name, version := range document.get(field).entries() {
			m.dependencies[name] = version.text()
		}
	}
	r.manifests[m.folder] = m
	r.hasPlatforms = r.hasPlatforms || m.dependencies["react-native"] != ""
	workspaces := document.get("workspaces")
	return append(workspaces.texts(), workspaces.get("packages").texts()...)
}

func (r *resolver) readPnpmWorkspace(file string) []string {
	var document struct{ Packages []string }
	content, _ := r.workspace.Read(file)
	_ = yaml.Unmarshal([]byte(content), &document) // what did decode still counts
	return append(document.Packages, ".")
}

// addMembers makes the packages that match patterns known by name under root.
func (r *resolver) addMembers(root string, patterns []string) {
	members := map[string]*manifest{}
	for folder, m := range r.manifests {
		relative, inside := within(root, folder)
		if !inside || m.name == "" || !matchesWorkspaces(patterns, relative) {
			continue
		}
		// A build may leave a copy of the manifest in a folder below.
		if rival := members[m.name]; rival == nil || len(folder) < len(rival.folder) || (len(folder) == len(rival.folder) && folder < rival.folder) {
			members[m.name] = m
		}
	}
	r.members[root] = members
}

func matchesWorkspaces(patterns []string, folder string) bool {
	matched := false
	for _, pattern := range patterns {
		pattern, negated := strings.CutPrefix(pattern, "!")
		if doublestar.MatchUnvalidated(path.Clean(pattern), folder) {
			if negated {
				return false
			}
			matched = true
		}
	}
	return matched
}

// within returns file relative to folder, if it is the folder or lies in it.
func within(folder, file string) (string, bool) {
	switch folder {
	case file:
		return ".", true
	case ".":
		return file, true
	}
	return strings.CutPrefix(file, folder+"/")
}

// splitPackage splits "@scope/name/a" into "@scope/name" and "./a".
func splitPackage(spec string) (name, subpath string) {
	name, rest, _ := strings.Cut(spec, "/")
	if strings.HasPrefix(name, "@") && rest != "" {
		scope := name
		name, rest, _ = strings.Cut(rest, "/")
		name = scope + "/" + name
	}
	if rest == "" {
		return name, "."
	}
	return name, "./" + rest
}

// packageNamed finds the workspace's package that name means in a folder, as an install would link it.
func (r *resolver) packageNamed(folder, name string) *manifest {
	if own := r.manifestOf(folder); own != nil && own.name == name && own.exports.exists() {
		return own
	}
	for folder := range upward(folder) {
		if m := r.manifests[folder]; m != nil {
			protocol, target, _ := strings.Cut(m.dependencies[name], ":")
			switch {
			case protocol == "npm" && strings.LastIndex(target, "@") > 0:
				return nil
			case protocol == "file" || protocol == "link" || protocol == "portal" || (protocol == "workspace" && isRelative(target)):
				return r.linkedPackage(path.Join(folder, slashed(target)))
			case protocol == "workspace" && strings.LastIndex(target, "@") > 0:
				name = target[:strings.LastIndex(target, "@")]
			}
		}
		if member := r.members[folder][name]; member != nil {
			return member
		}
	}
	return nil
}

func (r *resolver) linkedPackage(folder string) *manifest {
	if m := r.manifests[folder]; m != nil || !r.workspace.IsFolder(folder) {
		return m
	}
	return &manifest{folder: folder}
}

func (r *resolver) manifestOf(folder string) *manifest {
	for folder := range upward(folder) {
		if m := r.manifests[folder]; m != nil {
			return m
		}
	}
	return nil
}

// isDependency reports whether a manifest in or above folder asks for a package.
func (r *resolver) isDependency(folder, name string) bool {
	for folder := range upward(folder) {
		if m := r.manifests[folder]; m != nil && m.dependencies[name] != "" {
			return true
		}
	}
	return false
}

// mapped looks a key up in `exports` or `imports`. It lists the targets under
// the given conditions first, then the others: when the usual ones are not
// built, a custom one often names the source.
func mapped(table jsonValue, key string, conditions []string) []string {
	var entry jsonValue
	star, best, keyed := "", "", false
	for pattern, value := range table.entries() {
		keyed = keyed || strings.HasPrefix(pattern, ".") || strings.HasPrefix(pattern, "#")
		if pattern == key {
			entry, star = value, ""
			break
		}
		middle, ok := matchStar(pattern, key)
		if gain := strings.Index(pattern, "*") - strings.Index(best, "*"); ok && (gain > 0 || (gain == 0 && len(pattern) > len(best))) {
			entry, star, best = value, middle, pattern
		}
	}
	if !keyed && key == "." {
		entry = table
	}
	var targets, others []string
	var collect func(value jsonValue, met bool)
	collect = func(value jsonValue, met bool) {
		if target := strings.ReplaceAll(value.text(), "*", star); target != "" && met {
			targets = append(targets, target)
		} else if target != "" {
			others = append(others, target)
		}
		for _, element := range value.elements() {
			collect(element, met)
		}
		for condition, nested := range value.entries() {
			collect(nested, met && (condition == "default" || slices.Contains(conditions, condition)))
		}
	}
	collect(entry, true)
	return append(targets, others...)
}
