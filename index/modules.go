package index

import (
	"sync"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/requirement"
	"github.com/archls/archls/index/source"
)

// modules holds each language's resolver, for as long as the paths and the
// manifests that they have read stay the same. Manifests are read as saved.
type modules struct {
	*tree
	manifests firstAnswers
	resolvers map[lang.Language]func() lang.Resolver
	// requirements is the resolver of ids. It also changes with a document's settings.
	requirements func() *requirement.Catalog
	testFiles    testFiles
}

func newModules(t *tree, files fileSource) *modules {
	m := &modules{tree: t, manifests: firstAnswers{files: files}, resolvers: map[lang.Language]func() lang.Resolver{}}
	m.testFiles.known = map[int32]testFile{}
	for _, language := range source.Languages {
		m.resolvers[language] = sync.OnceValue(func() lang.Resolver { return language.NewResolver(m) })
	}
	return m
}

// Read implements lang.Workspace.
func (m *modules) Read(name string) (string, bool) {
	content, err := m.manifests.text(name)
	return content, err == nil
}

// differBetween reports whether a manifest that was read is another on a later disk, be it listed, ignored or linked.
func (m *modules) differBetween(was, now *disk) bool {
	for name := range m.manifests.texts.All() {
		if now.file(name) != was.file(name) {
			return true
		}
	}
	return m.manifests.areOutdated(now)
}

// Linker returns a function that links any source file against the snapshot.
// instead, if not nil, stands in for the file at its path, which need not exist.
func (s *Snapshot) Linker(instead *File) lang.Linker {
	facts := func(name string) *lang.Facts {
		if instead != nil && name == instead.Path {
			return instead.Facts
		}
		if f := s.File(name); f != nil {
			return f.Facts
		}
		return nil
	}
	linkers := map[lang.Language]func() lang.Linker{}
	for language, resolver := range s.modules.resolvers {
		linkers[language] = sync.OnceValue(func() lang.Linker { return resolver().Linker(facts) })
	}
	return func(name string) lang.Links {
		if facts(name) == nil {
			return lang.Links{}
		}
		return linkers[source.LanguageOf(name)]()(name)
	}
}

// ImportsUnseen names the framework that imports a file with no statement, or is empty.
func (s *Snapshot) ImportsUnseen(name string) string {
	if language := source.LanguageOf(name); language != nil {
		if resolver, ok := s.modules.resolvers[language]().(lang.AutoImporter); ok {
			return resolver.ImportsUnseen(name)
		}
	}
	return ""
}
