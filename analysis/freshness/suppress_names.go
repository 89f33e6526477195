package freshness

import (
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/names"
)

func isSpeltElsewhere(c *docCheck, s suspicion) bool {
	return s.given.Kind != names.Package && c.othersSpell(s.given.Word(), func(string) bool { return true })
}

// othersSpell reports whether a file that is no doc and was not parsed has a word, and counts.
func (c *docCheck) othersSpell(word names.Word, counts func(file string) bool) bool {
	return slices.ContainsFunc(c.snapshot.OthersSpelling(word), func(file string) bool {
		// The snapshot follows the files whose text it has given.
		return counts(file) && c.snapshot.Text(file) != ""
	})
}

// mayBePutTogether covers libraries that make APP_ROW_GAP of a prefix and the setting row-gap.
func mayBePutTogether(c *docCheck, s suspicion) bool {
	_, rest, _ := strings.Cut(s.given.Text, "_")
	return s.given.Kind == names.Variable && c.snapshot.CodeSpells(names.WordOf(rest))
}

func fitsNamePattern(c *docCheck, s suspicion) bool {
	return slices.ContainsFunc(c.snapshot.NamePatterns(), func(pattern index.GivenName) bool {
		isNear := path.Dir(pattern.Path) == path.Dir(s.given.Path) || pattern.Text != names.Any
		return isNear && pattern.Covers(s.given.Name)
	})
}

func mayBeGivenInUnreadFile(c *docCheck, s suspicion) bool {
	if c.isSparse && c.snapshot.IsSparseBeyondFixtures() {
		c.gaps.doubt(index.ErrSparse)
		return true
	}
	return c.mayBeUnread(s.given.Text, s.given.Path)
}

func isGivenAboveWorkspace(c *docCheck, s suspicion) bool {
	return c.snapshot.CodeAboveHas(strings.TrimLeft(s.given.Text, "-"), s.given.Path)
}

func wasRewordedAsPast(c *docCheck, s suspicion) bool {
	return s.sinceOrigin && c.speaksOfPast(s.name.Span)
}

var settingsExtensions = []string{".json", ".yaml", ".yml", ".toml", ".ini", ".cfg", ".conf", ".properties", ".xml"}

func isInShippedSettings(c *docCheck, s suspicion) bool {
	name, whole := s.Form.Name(), strings.Join(s.Form.Names, ".")
	isShipped := func(file string) bool {
		isTools := strings.HasPrefix(file, ".") || c.snapshot.ClassOf(file).IsForTests()
		if isTools || !slices.Contains(settingsExtensions, path.Ext(file)) {
			return false
		}
		settings := c.snapshot.Text(file)
		return strings.Contains(settings, whole) && hasAsValue(settings, name)
	}
	return !s.Form.InPath && !s.Form.Call && c.othersSpell(names.WordOf(name), isShipped)
}

// hasAsValue reports whether settings have a word other than as a key, which a table of sizes or timings has for every name that ever was.
func hasAsValue(settings, word string) bool {
	for start, token := range names.Tokens(settings) {
		rest := strings.TrimLeft(settings[start+len(token):], `"' `)
		if token == word && !strings.HasPrefix(rest, ":") {
			return true
		}
	}
	return false
}

// isLibraryNow reports whether the code imports a module that an example does, though its file is gone.
func isLibraryNow(c *docCheck, s suspicion) bool {
	isSame := func(i lang.Import) bool { return i.Spec == s.Text || strings.HasPrefix(i.Spec, s.Text+".") }
	return s.Kind == prose.Import && slices.ContainsFunc(c.snapshot.All(), func(f *index.File) bool {
		return f.Facts != nil && !f.Class.IsTest() && !exampleFolder.MatchString(f.Path) && slices.ContainsFunc(f.Facts.Imports, isSame)
	})
}
