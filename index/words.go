package index

// This file tells which names the workspace gives today, and which words it still spells outside its docs.

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/memo"
	"github.com/archls/archls/index/names"
)

// wordTable counts the source files that have each word.
type wordTable struct {
	tree   *tree
	files  fileSet
	counts map[names.Word]int32
	// edited lists the files that have changed since counts was made.
	edited []int32
}

func wordsOf(f *File) []names.Word {
	if f.Facts == nil {
		return nil
	}
	return f.Facts.Words
}

func (s *Snapshot) tabulateWords() *wordTable {
	if last := s.builder.lastWords.Load(); last != nil && last.tree == s.tree {
		table := *last
		table.edited = slices.DeleteFunc(slices.Collect(s.files.differing(last.files)), func(v int32) bool { return s.At(v).Facts == last.files.at(v).Facts })
		if len(table.edited) <= maxEdited {
			return &table
		}
	}
	table := &wordTable{tree: s.tree, files: s.files, counts: map[names.Word]int32{}}
	for _, f := range s.All() {
		for _, word := range wordsOf(f) {
			table.counts[word]++
		}
	}
	s.builder.lastWords.Store(table)
	return table
}

// CodeSpells reports whether any source file has a word. It reads none.
func (s *Snapshot) CodeSpells(word names.Word) bool {
	table := s.words()
	count := table.counts[word]
	for _, v := range table.edited {
		if names.Has(wordsOf(s.At(v)), word) {
			return true
		}
		if names.Has(wordsOf(table.files.at(v)), word) {
			count--
		}
	}
	return count > 0
}

// GivenName is a name that a file of the workspace gives.
type GivenName struct {
	Path string
	names.Given
}

// Giving lists the places where the product gives a name, by path.
func (s *Snapshot) Giving(name names.Name) []GivenName {
	if !name.Kind.IsInCode() {
		return s.manifests().byName[name]
	}
	var places []GivenName
	word, key := name.Word(), name.Key()
	for _, f := range s.All() {
		if f.Class.IsTest() || f.Class.IsFixture() || !names.Has(wordsOf(f), word) {
			continue
		}
		for _, given := range names.Read(f.Path, s.Text(f.Path)) {
			if given.Key() == key {
				places = append(places, GivenName{f.Path, given})
			}
		}
	}
	return places
}

// manifestNames is what the manifests give.
type manifestNames struct {
	byName map[names.Name][]GivenName
	// patterns holds the names that stand for many.
	patterns []GivenName
}

// NamePatterns lists the names in manifests that stand for many, such as a pattern rule's.
func (s *Snapshot) NamePatterns() []GivenName { return s.manifests().patterns }

type manifestText struct{ base, content string }

// rememberedManifests is more than nearly any workspace has, so that a keystroke parses none.
const rememberedManifests = 5000

var parseManifest = memo.Of(rememberedManifests, func(m manifestText) []names.Given { return names.Read(m.base, m.content) })

// GivenIn lists the names that a manifest gives.
func (s *Snapshot) GivenIn(manifest string) []names.Given {
	return parseManifest(manifestText{path.Base(manifest), s.Text(manifest)})
}

func (s *Snapshot) readManifests() *manifestNames {
	all := &manifestNames{byName: map[names.Name][]GivenName{}}
	for _, file := range s.paths {
		if !names.IsManifest(file) || s.ClassOf(file).IsFixture() {
			continue
		}
		for _, given := range s.GivenIn(file) {
			if strings.Contains(given.Text, names.Any) {
				all.patterns = append(all.patterns, GivenName{file, given})
			} else {
				all.byName[given.Name] = append(all.byName[given.Name], GivenName{file, given})
			}
		}
	}
	return all
}

// otherWords holds the words of the files that are neither docs nor parsed, each for as long as its stamp stays.
type otherWords struct {
	mu     sync.Mutex
	byPath map[string]stampedWords
}

type stampedWords struct {
	stamp stamp
	words []names.Word
}

// largestSettings is the size from which a file is data, or what a tool made.
const largestSettings = 1 << 20

// OthersSpelling lists the files that have a word among the settings, scripts, templates and code that has no parser.
// The first call reads them all, so ask only about a name that seems to be gone.
func (s *Snapshot) OthersSpelling(word names.Word) (files []string) {
	for file, read := range s.others() {
		if names.Has(read.words, word) {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return files
}

func (s *Snapshot) readOthers() map[string]stampedWords {
	shared := &s.builder.otherWords
	shared.mu.Lock()
	defer shared.mu.Unlock()
	all := map[string]stampedWords{}
	for v, file := range s.disk.paths {
		var now stamp
		if v < len(s.disk.stamps) { // the files of a commit have none
			now = s.disk.stamps[v]
		}
		if f := s.File(file); f.Facts != nil || f.Class.IsFixture() || now.Size > largestSettings || isRecord(file) || f.roles.Has(format.Review) || f.roles.Has(format.Baseline) {
			continue
		}
		read, known := shared.byPath[file]
		if !known || !read.stamp.Settled || !read.stamp.equal(now) {
			content, _ := decoded(s.disk.source.read(file)) // a picture spells nothing
			read = stampedWords{now, names.Words(content)}
		}
		all[file] = read
	}
	shared.byPath = all
	return all
}

// isRecord reports whether a file tells of the product and is no part of it: a doc, its translation, a picture or a lock file.
func isRecord(file string) bool {
	base := path.Base(file)
	isNotice := base == strings.ToUpper(base) && path.Ext(base) == "" // CHANGES, NEWS
	endings := []string{".lock", "-lock.json", "-lock.yaml", ".sum", ".po", ".pot", ".ipynb", ".svg", ".png", ".jpg", ".gif", ".pdf"}
	return isNotice || format.IsDoc(file) || format.IsUnreadDoc(file) || slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(base, ending) })
}
