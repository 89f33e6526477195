package index

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
)

// A workspace may be a subfolder of its repository. The rest of that has paths that start with "..".

// Prefix is the workspace's path in its repository, with a final slash, or empty.
func (t *tree) Prefix() string { return t.filter.Around.Prefix }

// FromTop turns a path from the repository's top into one from the workspace's root.
func (t *tree) FromTop(name string) string {
	if t.Prefix() == "" || !filepath.IsLocal(name) {
		return path.Join(strings.Repeat("../", strings.Count(t.Prefix(), "/")), name)
	}
	return text.RelativePath(t.Prefix(), name)
}

// IsAbove reports whether a path lies outside the workspace, but within its repository.
func (t *tree) IsAbove(name string) bool {
	return text.Within(name, "..") && filepath.IsLocal(path.Join(t.Prefix(), name))
}

// ExistsAbove reports whether anything is at a path that IsAbove, or may be in a fuller checkout.
func (t *tree) ExistsAbove(name string) bool {
	return t.IsAbove(name) && t.filter.Around.Holds(path.Join(t.Prefix(), name))
}

// NamesAbove lists what lies directly in a folder that IsAbove.
func (t *tree) NamesAbove(folder string) []string {
	return t.filter.Around.Names(path.Join(t.Prefix(), folder))
}

// CodeAboveHas reports whether code above the workspace, in the language of a file, has a word.
// That code is not parsed, so this is all that tells of a symbol that moved there.
func (s *Snapshot) CodeAboveHas(word, file string) bool {
	if s.Prefix() == "" {
		return false
	}
	files, known := s.wordsAbove.Load(word)
	if !known {
		found, err := s.disk.repository.git.OutsideWith(context.Background(), word)
		if err != nil {
			return true // the repository keeps its failure, which makes the check unknown
		}
		files = found
		s.wordsAbove.Store(word, found)
	}
	return slices.ContainsFunc(files.([]string), func(name string) bool { return source.LanguageOf(name) == source.LanguageOf(file) })
}
