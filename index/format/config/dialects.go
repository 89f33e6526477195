package config

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index/yamldoc"
)

// Dialect is a kind of file whose keys archls knows.
type Dialect string

// The dialects that others ask for.
const (
	Compose  Dialect = "Compose"
	Workflow Dialect = "GitHub workflow"
	GitLabCI Dialect = "GitLab CI"
	API      Dialect = "OpenAPI or AsyncAPI"
	Proto    Dialect = "Protocol Buffers"
	Owners   Dialect = "CODEOWNERS"
)

type dialect struct {
	name    Dialect
	matches func(file string, root *yamldoc.Value) bool
	// keys lists where the paths are. The first that fits counts.
	keys []key
	// runsIn, if set, gives the Base and the Anchor of the paths at all other keys. With no Base there are none.
	runsIn func(site) Path
	// read, if set, finds what is no path.
	read func(r *reader, root *yamldoc.Value)
	// makesFiles, if set, reports whether a document may name files that are in no checkout.
	makesFiles func(r *reader, root *yamldoc.Value) bool
}

// key is a row of a dialect's table.
type key struct {
	// at lists the keys from the top. A * is any key, a | parts choices, and ** is any number of keys.
	at       string
	syntax   Syntax
	required bool
	isImport bool
	// part, if set, picks the path from a value, or returns "".
	part func(value string) string
	// from, if set, changes where the path is read from. Otherwise that is the file's folder.
	from func(s site, p *Path)
}

func (k key) matches(keys []string) bool { return fits(k.at, keys) }

func fits(pattern string, keys []string) bool {
	if pattern == "" || len(keys) == 0 {
		return pattern == "**" || (pattern == "" && len(keys) == 0)
	}
	first, rest, _ := strings.Cut(pattern, " ")
	if first == "**" {
		return fits(rest, keys) || fits(pattern, keys[1:])
	}
	for choice := range strings.SplitSeq(first, "|") {
		if choice == "*" || choice == keys[0] {
			return fits(rest, keys[1:])
		}
	}
	return false
}

var (
	dialects = []*dialect{&workflow, &action, &gitLab, &dependabot, &codecov, &mkDocs, &pnpm, &chart, &kustomize, &backstage, &kubernetes, &api, &compose}
	unknown  dialect
)

func dialectOf(file string, root *yamldoc.Value) *dialect {
	for _, d := range dialects {
		if d.matches(file, root) {
			return d
		}
	}
	return &unknown
}

// named matches the files with one of some names, but for the extension.
func named(stems ...string) func(string, *yamldoc.Value) bool {
	return func(file string, _ *yamldoc.Value) bool {
		return slices.Contains(stems, strings.TrimSuffix(path.Base(file), path.Ext(file)))
	}
}

// fromTop reads a path from the top of the repository. A host reads only the files at the top, so a copy further down binds nothing.
func fromTop(s site, p *Path) {
	p.Base, p.Anchor = topOf(s.file), Fixed
	p.Required = p.Required && p.Base == "."
}

// topOf returns the folder that holds a file's .github or .gitlab folder, or else the file.
func topOf(file string) string {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if name := path.Base(folder); name == ".github" || name == ".gitlab" {
			return path.Dir(folder)
		}
	}
	return path.Dir(file)
}

func nothing(string) string { return "" }

func relative(value string) string {
	if path.IsAbs(value) {
		return ""
	}
	return value
}

func dotted(value string) string {
	if !strings.HasPrefix(value, ".") {
		return ""
	}
	return value
}

func beforeFragment(value string) string {
	file, _, _ := strings.Cut(value, "#")
	return relative(file)
}

func after(prefix string) func(string) string {
	return func(value string) string {
		if rest, found := strings.CutPrefix(value, prefix); found {
			return relative(rest)
		}
		return ""
	}
}

var dependabot = dialect{
	name: "Dependabot", matches: named("dependabot"),
	keys: []key{
		{at: "updates directory", required: true, from: fromTop},
		{at: "updates directories", syntax: Glob, required: true, from: fromTop},
		{at: "**", part: nothing},
	},
}

// Codecov also takes a prefix or a regular expression, so a pattern that seems to match nothing proves nothing.
var codecov = dialect{
	name: "Codecov", matches: named("codecov", ".codecov"),
	keys: []key{{at: "ignore", syntax: Glob, from: fromTop}, {at: "coverage ignore", syntax: Glob, from: fromTop}, {at: "** paths", syntax: Glob, from: fromTop}},
}

var mkDocs = dialect{
	name: "MkDocs", matches: named("mkdocs"),
	keys: []key{
		{at: "nav **", required: true, part: page, from: fromDocs},
		{at: "extra_css|extra_javascript", part: relative, from: fromDocs},
		{at: "theme logo|favicon", part: relative, from: fromDocs},
		{at: "plugins redirects ** *", part: nothing},
		{at: "edit_uri", part: nothing},
	},
	makesFiles: func(_ *reader, root *yamldoc.Value) bool {
		hasPlugins := slices.ContainsFunc(root.Get("plugins").All(), func(plugin *yamldoc.Value) bool { return plugin.Text != "search" })
		return hasPlugins || root.Get("hooks") != nil || root.Get("INHERIT") != nil
	},
}

func page(value string) string {
	if file := beforeFragment(value); path.Ext(file) == ".md" && !strings.HasPrefix(file, "!") {
		return file
	}
	return ""
}

func fromDocs(s site, p *Path) {
	p.Base, p.Anchor = below(s.folder, cmp.Or(s.root().Get("docs_dir").String(), "docs")), Fixed
}

var pnpm = dialect{
	name: "pnpm workspace", matches: named("pnpm-workspace"),
	keys: []key{{at: "packages", syntax: Glob, required: true}, {at: "patchedDependencies *", required: true}},
}

var chart = dialect{
	name: "Helm chart", matches: named("Chart", "requirements"),
	keys: []key{{at: "dependencies repository", required: true, part: after("file://")}},
}

var kustomize = dialect{
	name: "Kustomize", matches: named("kustomization"),
	keys: []key{
		{at: "resources|bases|components|crds|configurations|generators|transformers|validators|patchesStrategicMerge", required: true, part: relative},
		{at: "patches|patchesJson6902|replacements|openapi path", required: true, part: relative},
		{at: "configMapGenerator files", required: true, part: afterKey},
		{at: "configMapGenerator envs|env", required: true, part: relative},
		// Secrets are seldom committed.
		{at: "secretGenerator files|envs|env", part: afterKey},
		{at: "helmCharts valuesFile|additionalValuesFiles", required: true, part: relative},
		{at: "**", part: nothing},
	},
	read: (*reader).readGenerators,
}

func afterKey(value string) string { return relative(value[strings.IndexByte(value, '=')+1:]) }

var backstage = dialect{
	name: "Backstage",
	matches: func(_ string, root *yamldoc.Value) bool {
		return strings.HasPrefix(root.Get("apiVersion").String(), "backstage.io/")
	},
	keys: []key{
		{at: "spec target|targets", syntax: Glob, required: true, part: relative},
		{at: "** $text|$json|$yaml|$openapi|$asyncapi", required: true, part: relative},
		{at: "metadata annotations backstage.io/techdocs-ref", required: true, part: after("dir:")},
	},
}

var api = dialect{
	name: API,
	matches: func(_ string, root *yamldoc.Value) bool {
		return slices.ContainsFunc([]string{"openapi", "swagger", "asyncapi"}, func(key string) bool { return root.Get(key).Is(yamldoc.Scalar) })
	},
	keys: []key{
		{at: "** example|examples ** $ref", isImport: true, part: beforeFragment},
		{at: "** $ref", required: true, isImport: true, part: beforeFragment},
		{at: "**", part: nothing},
	},
}
