package typescript

// This file knows the aliases that a bundler or a framework adds to those of a tsconfig.

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/archls/archls/index/lang/syntax"
)

var bundlerConfig = regexp.MustCompile(`^(vite|vitest|webpack|rspack|rollup|svelte|astro|nuxt|vue|babel|craco|electron\.vite)\.(\w+\.)?conf(ig)?(\.\w+)?\.[cm]?[jt]s$`)

// readAliases takes those that a config spells out under a key `alias`. It is code, and is not run: a target is
// the strings of its expression, joined, so path.resolve(__dirname, 'src') and new URL('./src', import.meta.url) both give src.
func (r *resolver) readAliases(file string) {
	content, _ := r.workspace.Read(file)
	if !strings.Contains(content, "alias") {
		return
	}
	tree, err := Language{}.Parse(path.Ext(file), content)
	if err != nil {
		return
	}
	folder := path.Dir(file)
	add := func(name string, target syntax.Node) {
		name = strings.TrimRight(name, "/$")
		parts := []string{folder}
		for n := range target.Walk() {
			if n.Kind() == "string_fragment" {
				parts = append(parts, n.Text())
			}
		}
		if place := path.Join(parts...); name != "" && len(parts) > 1 {
			r.bundled[folder] = append(r.bundled[folder], alias{name, []string{place}}, alias{name + "/*", []string{path.Join(place, "*")}})
		}
	}
	for n := range tree.Root().Walk() {
		table := n.Field("value")
		if keyName(n.Field("key")) != "alias" && n.Field("name").Text() != "alias" {
			continue
		}
		for entry := range unwrap(table).Named() {
			if entry.Kind() == "pair" {
				add(keyName(entry.Field("key")), entry.Field("value"))
			} else if name, ok := constantString(propertyOf(entry, "find")); ok {
				add(name, propertyOf(entry, "replacement"))
			}
		}
	}
}

func propertyOf(object syntax.Node, name string) syntax.Node {
	for pair := range object.Named() {
		if keyName(pair.Field("key")) == name {
			return pair.Field("value")
		}
	}
	return syntax.Node{}
}

// ownPrefix matches the start of a specifier that no npm package can have, and which frameworks give to a project's own folders.
var ownPrefix = regexp.MustCompile(`^(?:(~~|@@|~|@)/|\$(lib)\b|\$[a-z])`)

// generatedModules are those that SvelteKit makes.
var generatedModules = []string{"$app/", "$env/", "$service-worker"}

// aliased lists the paths that a specifier may mean by the aliases of the nearest bundlers, or else by the frameworks' customs.
// isOwn is set if it can only be the workspace's.
func (r *resolver) aliased(folder, spec string) (targets []string, isOwn bool) {
	for above := range upward(folder) {
		if a, star, ok := (&project{aliases: r.bundled[above]}).alias(spec); ok {
			targets = append(targets, strings.Replace(a.targets[0], "*", star, 1))
		}
	}
	root := "."
	if m := r.manifestOf(folder); m != nil {
		root = m.folder
	}
	if rest, isNuxts := strings.CutPrefix(spec, "#shared/"); isNuxts {
		targets = append(targets, path.Join(root, "shared", rest))
	}
	match := ownPrefix.FindStringSubmatch(spec)
	if match == nil || slices.ContainsFunc(generatedModules, func(prefix string) bool { return strings.HasPrefix(spec, prefix) }) {
		return targets, false
	}
	switch rest := spec[len(match[0]):]; {
	case match[2] != "":
		targets = append(targets, path.Join(root, "src/lib", rest))
	case len(match[1]) == 2:
		targets = append(targets, path.Join(root, rest))
	case match[1] != "":
		targets = append(targets, path.Join(root, "src", rest), path.Join(root, "app", rest), path.Join(root, rest))
	}
	return targets, true
}

// matching lists the source files that a pattern means. One that starts with a slash runs from its package.
func (r *resolver) matching(from importer, pattern string) []string {
	var patterns []string
	switch a, star, isAlias := from.project.alias(pattern); {
	case isRelative(pattern):
		patterns = []string{path.Join(escapeGlob(from.folder), pattern)}
	case strings.HasPrefix(pattern, "/") && r.manifestOf(from.folder) != nil:
		patterns = []string{path.Join(r.manifestOf(from.folder).folder, pattern)}
	case isAlias && len(a.targets) > 0:
		patterns = []string{strings.Replace(a.targets[0], "*", star, 1)}
	default:
		patterns, _ = r.aliased(from.folder, pattern)
	}
	var files []string
	for _, pattern := range patterns {
		folder, _ := doublestar.SplitPattern(pattern)
		paths := r.workspace.Paths()
		start, _ := slices.BinarySearch(paths, folder+"/")
		if folder == "." {
			start = 0
		}
		for _, file := range paths[start:] {
			if _, inside := within(folder, file); !inside {
				break
			}
			if isModuleFile(file) && doublestar.MatchUnvalidated(pattern, file) {
				files = append(files, file)
			}
		}
	}
	return files
}

// escapeGlob spares the brackets in the name of a folder such as routes/[slug].
var escapeGlob = strings.NewReplacer("[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace

// platforms are the marks by which React Native picks one of several files for an import.
var platforms = []string{".ios", ".android", ".native", ".web"}

// platformFiles lists the variants of the module at a path without its extension.
func (r *resolver) platformFiles(stem string) (files []string) {
	for _, module := range []string{stem, stem + "/index"} {
		for _, platform := range platforms {
			for _, ending := range compilerEndings {
				if file := module + platform + ending; r.workspace.IsFile(file) {
					files = append(files, file)
				}
			}
		}
	}
	return files
}
