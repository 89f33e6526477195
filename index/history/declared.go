package history

// The invariants of DeclaringFiles:
//   - The answer for a commit and a name depends on those two alone, since it is cached by them.
//   - The only short cut is that a file which lacks a word neither declares nor gives it.
//   - A folder or file that several commits share is one node, so it is listed and read once.
//   - What could not be read makes an answer unknown, and an unknown answer is not cached.

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/archls/archls/index/class"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/names"
	"github.com/archls/archls/index/parallel"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/store"
	"github.com/archls/archls/index/yamldoc"
)

// Declarers tells, for each name, what declared it at some commit.
type Declarers map[string]Declared

// Declared is the files that declared a name.
type Declared struct {
	Files []source.Version
	// Unknown says why there may be more. Such an answer is never cached.
	Unknown error `cbor:"-"`
}

// DeclaringFiles finds, for each commit, the files outside tests that declared each
// name as anything but a field. A name may also be the Key of one that a manifest or code gives.
//
// Commits share most of their files, so each version is read once for all names,
// and parsed only if it has, as a whole word, one that its own commits ask for.
func (h *History) DeclaringFiles(wanted map[git.ID][]string) map[git.ID]Declarers {
	answers := map[git.ID]Declarers{}
	search := search{History: h, names: map[string]*big.Int{}, folders: map[source.Version]*folder{}, files: map[source.Version]*file{}}
	search.stems = map[names.Word]*big.Int{}
	tops := map[git.ID]*folder{}
	commits := slices.Sorted(maps.Keys(wanted))
	for i, commit := range commits {
		known, _ := store.Load[Declarers](h.store, "declared"+string(commit)+h.Classes().Key)
		if known == nil {
			known = Declarers{}
		}
		answers[commit] = known
		for _, name := range wanted[commit] {
			if _, ok := known[name]; !ok {
				search.ask(name, i)
				tops[commit] = nil
			}
		}
	}
	for commit := range tops {
		entry, err := h.Lookup(commit, ".")
		tops[commit] = &folder{err: err}
		if entry.Folder {
			tops[commit] = search.list(".", entry.ID)
			i, _ := slices.BinarySearch(commits, commit)
			tops[commit].mark(i)
		}
	}
	parallel.Each(h.ctx, len(search.queue), func(i int) { search.read(search.queue[i]) })
	for commit, top := range tops {
		top.gather()
		if h.ctx.Err() != nil {
			return nil
		}
		for _, name := range wanted[commit] {
			if _, ok := answers[commit][name]; ok {
				continue
			}
			answers[commit][name] = top.declared(name)
		}
		known := maps.Clone(answers[commit])
		maps.DeleteFunc(known, func(_ string, d Declared) bool { return d.Unknown != nil })
		h.store.Put("declared"+string(commit)+h.Classes().Key, store.Encode(known))
	}
	return answers
}

// search is one look for names in the trees of several commits.
type search struct {
	*History
	// names maps each name to the commits that ask for it, as bits.
	names map[string]*big.Int
	// stems does the same for the words by which code shows that it may give a name.
	stems map[names.Word]*big.Int
	// ofCode, ofManifests and ofYAML have the commits that ask anything of such files.
	ofCode, ofManifests, ofYAML big.Int
	folders                     map[source.Version]*folder
	files                       map[source.Version]*file
	queue                       []*file
}

// ask notes that a commit asks for a name.
func (s *search) ask(key string, commit int) {
	with := func(commits *big.Int) *big.Int {
		commits = cmp.Or(commits, new(big.Int))
		return commits.SetBit(commits, commit, 1)
	}
	s.names[key] = with(s.names[key])
	name, isGiven := names.OfKey(key)
	switch {
	case !isGiven:
		with(&s.ofCode)
	case name.Kind == names.Service:
		with(&s.ofYAML)
	case name.Kind.IsInCode():
		with(&s.ofCode)
		s.stems[name.Stem()] = with(s.stems[name.Stem()])
	default:
		with(&s.ofManifests)
	}
}

// isIn reports whether one of some commits holds the file.
func (f *file) isIn(commits *big.Int) bool {
	return commits != nil && new(big.Int).And(commits, &f.commits).Sign() != 0
}

type folder struct {
	folders []*folder
	files   []*file
	// After gather, hits holds the files at any depth that may declare a name.
	hits []*file
	err  error
}

type file struct {
	source.Version
	// commits has a bit for each commit that holds this version.
	commits  big.Int
	declares []string
	// unparsed is set if declares holds the asked words of a file that did not parse.
	unparsed error
	// err is set if the file could not be read at all.
	err error
}

func (s *search) list(name string, tree git.ID) *folder {
	key := source.Version{Path: name, ID: tree}
	if known := s.folders[key]; known != nil {
		return known
	}
	entries, err := s.repository.Tree(tree)
	f := &folder{err: errors.Join(err, s.ctx.Err())}
	classes := s.Classes()
	for _, entry := range entries {
		v := source.Version{Path: join(name, entry.Name), ID: entry.ID}
		switch language := source.LanguageOf(entry.Name); {
		case f.err != nil:
		case entry.Folder && classes.MayHoldProduction(v.Path):
			f.folders = append(f.folders, s.list(v.Path, v.ID))
		case entry.Regular && (language != nil || names.IsManifest(entry.Name) || (s.ofYAML.Sign() != 0 && yamldoc.IsYAML(entry.Name))):
			if s.files[v] == nil && isProduct(classes, v.Path) {
				s.files[v] = &file{Version: v}
				s.queue = append(s.queue, s.files[v])
			}
			if s.files[v] != nil {
				f.files = append(f.files, s.files[v])
			}
		}
	}
	s.folders[key] = f
	return f
}

// isProduct reports whether what a file declares is the product's.
func isProduct(classes class.Rules, file string) bool {
	c := classes.Of(file)
	return !c.IsTest() && !c.IsFixture() && !classes.LeavesOut(file, false)
}

func (f *folder) mark(commit int) {
	for _, below := range f.folders {
		below.mark(commit)
	}
	for _, file := range f.files {
		file.commits.SetBit(&file.commits, commit, 1)
	}
}

func (f *folder) gather() {
	for _, below := range f.folders {
		below.gather()
		f.hits = append(f.hits, below.hits...)
		f.err = cmp.Or(f.err, below.err)
	}
	for _, file := range f.files {
		if len(file.declares) > 0 {
			f.hits = append(f.hits, file)
		}
		f.err = cmp.Or(f.err, file.err)
	}
	f.folders, f.files = nil, nil
}

// declared answers for a name, after gather.
func (f *folder) declared(name string) Declared {
	d := Declared{Unknown: f.err}
	for _, hit := range f.hits {
		switch {
		case !slices.Contains(hit.declares, name):
		case hit.unparsed != nil:
			d.Unknown = fmt.Errorf("an old version of `%s` is left out because %w", hit.Path, hit.unparsed)
		default:
			d.Files = append(d.Files, hit.Version)
		}
	}
	return d
}

// maxSearched is the largest file that is searched for words. One too large to parse
// then leaves unknown only the names that it has.
const maxSearched = 128 << 20

// read finds the asked names that a file declares or gives.
func (s *search) read(f *file) {
	isManifest, askers := true, &s.ofManifests
	if yamldoc.IsYAML(f.Path) {
		askers = &s.ofYAML
	} else if !names.IsManifest(f.Path) {
		isManifest, askers = false, &s.ofCode
	}
	if !f.isIn(askers) || (askers == &s.ofYAML && s.Classes().Of(f.Path).IsForTests()) {
		return
	}
	id, facts := s.present.Content(f.Path)
	isParsed := id == f.ID && facts != nil
	if isParsed && len(s.stems) == 0 {
		s.findDeclared(f, facts, func(name string) bool { return f.isIn(s.names[name]) })
		return
	}
	raw, err := s.repository.ReadUpTo(f.ID, maxSearched)
	if errors.Is(err, git.ErrTooLarge) {
		err = fmt.Errorf("an old version of `%s` is left out because %w", f.Path, err)
	}
	if err != nil {
		f.err = err
		return
	}
	content, undecoded := source.Decode(raw)
	if undecoded != nil {
		content = string(raw)
	}
	if askers == &s.ofYAML && !s.namesService(f, content) {
		return
	}
	if isManifest || s.hasStem(f, content) {
		s.findGiven(f, content)
	}
	words := wordsAmong(content, func(name string) bool { return f.isIn(s.names[name]) })
	if isManifest || len(words) == 0 {
		return
	}
	if !isParsed {
		facts, f.unparsed = s.sources.Facts(f.Version, func() (string, error) { return content, undecoded })
	}
	if f.unparsed != nil {
		f.declares = slices.AppendSeq(f.declares, maps.Keys(words))
		return
	}
	// A name that is no word of the file, such as an implied one, must not ride on another's parse.
	s.findDeclared(f, facts, func(name string) bool { return words[name] })
}

func (s *search) findDeclared(f *file, facts *lang.Facts, asked func(name string) bool) {
	for _, decl := range facts.Decls {
		if decl.Kind != lang.Field && asked(decl.Name) {
			f.declares = append(f.declares, decl.Name)
		}
	}
}

func (s *search) findGiven(f *file, content string) {
	for _, given := range names.Read(f.Path, content) {
		if key := given.Key(); f.isIn(s.names[key]) {
			f.declares = append(f.declares, key)
		}
	}
}

// namesService spares the parse of a YAML file that has none of the names which are asked for.
func (s *search) namesService(f *file, content string) bool {
	for _, token := range names.Tokens(content) {
		if f.isIn(s.names[names.Name{Kind: names.Service, Text: token}.Key()]) {
			return true
		}
	}
	return false
}

func (s *search) hasStem(f *file, content string) bool {
	if len(s.stems) == 0 {
		return false
	}
	for _, token := range names.Tokens(content) {
		word := names.WordOf(token)
		if strings.HasPrefix(token, "--") || strings.HasPrefix(token, "no-") {
			word = names.Name{Kind: names.Flag, Text: token}.Stem()
		}
		if f.isIn(s.stems[word]) {
			return true
		}
	}
	return false
}

var wordBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = c >= 0x80 || c == '_' || c == '$' || ('0' <= c && c <= '9') || ('a' <= c|0x20 && c|0x20 <= 'z')
	}
	return table
}()

// wordsAmong returns the whole words of content that are asked for.
func wordsAmong(content string, asked func(name string) bool) map[string]bool {
	words := map[string]bool{}
	for start := 0; start < len(content); start++ {
		end := start
		for end < len(content) && wordBytes[content[end]] {
			end++
		}
		if end > start && asked(content[start:end]) {
			words[content[start:end]] = true
		}
		start = end
	}
	return words
}
