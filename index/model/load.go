package model

import (
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/yamldoc"
)

// Source is a parsed model file.
type Source struct {
	Path string
	YAML *yamldoc.File
}

// Workspace is what loading needs to know of the files.
type Workspace interface {
	Origin() git.Origin
	// Find returns a path as the workspace spells it, and whether anything is there.
	Find(path string) (string, bool)
	// DocsIn lists the docs directly in a folder, sorted.
	DocsIn(folder string) []string
}

// IsModelFile reports whether the model is read from a path.
func IsModelFile(file string) bool {
	return IsNative(file) || IsCatalog(file) || file == beadloomConfig || (path.Dir(file) == beadloomGraph && path.Ext(file) == ".yml")
}

// IsNative reports whether a path is a model in archls's own format.
func IsNative(file string) bool { return file == RootFile || strings.HasSuffix(file, "."+RootFile) }

// loader merges model files.
type loader struct {
	*Model
	workspace Workspace
	// damaged is set once a file has a syntax error, after which a node may only seem unknown.
	damaged bool
	// faults counts what was reported, or kept quiet.
	faults int
	edges  map[[4]string]bool
}

// Load merges sources. Nodes from all files load before any edge or rule.
func Load(sources []Source, workspace Workspace) *Model {
	l := &loader{workspace: workspace, edges: map[[4]string]bool{}, Model: &Model{
		docsDir: "docs",
		byID:    map[string]*Node{}, bySource: map[string]*Node{}, byDoc: map[string][]*Node{}, byEntity: map[string]*Node{},
	}}
	sources = slices.Clone(sources)
	slices.SortStableFunc(sources, func(a, b Source) int { return rank(a.Path) - rank(b.Path) })
	var edges, rules []func()
	var entities []*catalogued
	for _, source := range sources {
		if IsCatalog(source.Path) {
			if !isTemplated(source.YAML) {
				entities = append(entities, l.reader(source).readEntities(source.YAML.Documents)...)
			}
			continue
		}
		r := l.reader(source)
		for _, root := range source.YAML.Documents {
			if source.Path == beadloomConfig {
				r.readBeadloomConfig(root)
			} else if r.mapping(root, "a model", TopKeys) {
				r.readSettings(root)
				r.readNodes(root.Get("nodes"))
				edges = append(edges, func() { r.readEdges(root.Get("edges")) })
				rules = append(rules, func() {
					r.readTags(root.Get("tags"))
					r.readRules(root.Get("rules"))
					r.readAuthorities(root.Get("authorities"))
				})
			}
		}
	}
	l.addEntities(entities)
	for _, e := range entities {
		if e.node != nil {
			e.readRelations()
		}
	}
	for _, read := range slices.Concat(edges, rules) {
		read()
	}
	return l.Model
}

// rank loads Beadloom's settings, then the root file, whose nodes win ties.
func rank(file string) int { return -slices.Index([]string{RootFile, beadloomConfig}, file) }

func (l *loader) reader(source Source) *reader {
	r := &reader{loader: l, path: source.Path, base: ".", native: IsNative(source.Path)}
	if r.native {
		r.base = path.Dir(source.Path)
	}
	for _, problem := range source.YAML.Problems {
		r.report(finding.New(finding.InvalidModel, text.Place{Path: r.path, Span: problem.Span}, r.path, "%s", problem.Message))
	}
	r.quiet = len(source.YAML.Problems) > 0
	l.damaged = l.damaged || r.quiet
	return r
}
