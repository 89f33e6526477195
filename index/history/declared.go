package history

import (
	"cmp"
	"errors"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/parallel"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/store"
)

// Declarers maps a name to the files that declared it at some commit.
type Declarers map[string][]source.Version

// Declaring finds, for each commit, the files outside tests that declared each
// name as anything but a field. What git cannot read declares nothing.
//
// Commits share most of their files, so each version is read once for all names,
// and parsed only if one that its own commits ask for stands where a declaration's name could.
func (h *History) Declaring(wanted map[git.ID][]string) map[git.ID]Declarers {
	answers := map[git.ID]Declarers{}
	search := search{History: h, names: map[string]*big.Int{}, folders: map[source.Version]*folder{}, files: map[source.Version]*file{}}
	tops := map[git.ID]*folder{}
	commits := slices.Sorted(maps.Keys(wanted))
	for i, commit := range commits {
		known, _ := store.Load[Declarers](h.store, "declared"+string(commit))
		if known == nil {
			known = Declarers{}
		}
		answers[commit] = known
		for _, name := range wanted[commit] {
			if _, ok := known[name]; !ok {
				asking := cmp.Or(search.names[name], new(big.Int))
				search.names[name], tops[commit] = asking.SetBit(asking, i, 1), nil
			}
		}
	}
	for commit := range tops {
		entry, err := h.Lookup(commit, ".")
		if tops[commit] = (&folder{err: err}); entry.Folder {
			tops[commit] = search.list(".", entry.ID)
			i, _ := slices.BinarySearch(commits, commit)
			tops[commit].mark(i)
		}
	}
	parallel.Each(h.ctx, len(search.queue), func(i int) { search.read(search.queue[i]) })
	for commit, top := range tops {
		if top.gather(); h.ctx.Err() != nil {
			return nil
		}
		for _, name := range wanted[commit] {
			if _, ok := answers[commit][name]; ok {
				continue
			}
			answers[commit][name] = nil
			for _, f := range top.hits {
				if slices.Contains(f.declares, name) {
					answers[commit][name] = append(answers[commit][name], f.Version)
				}
			}
		}
		if top.err == nil {
			h.store.Put("declared"+string(commit), store.Encode(answers[commit]))
		}
	}
	return answers
}

// search is one look for names in the trees of several commits.
type search struct {
	*History
	// names maps each name to the commits that ask for it, as bits.
	names   map[string]*big.Int
	folders map[source.Version]*folder
	files   map[source.Version]*file
	queue   []*file
}

type folder struct {
	folders []*folder
	files   []*file
	// After gather, hits holds the files at any depth that declare a name.
	hits []*file
	err  error
}

type file struct {
	source.Version
	// commits has a bit for each commit that holds this version.
	commits  big.Int
	declares []string
	err      error
}

func (s *search) list(name string, tree git.ID) *folder {
	key := source.Version{Path: name, ID: tree}
	if known := s.folders[key]; known != nil {
		return known
	}
	entries, err := s.repository.Tree(tree)
	f := &folder{err: errors.Join(err, s.ctx.Err())}
	for _, entry := range entries {
		v := source.Version{Path: join(name, entry.Name), ID: entry.ID}
		switch language := source.LanguageOf(entry.Name); {
		case f.err != nil:
		case entry.Folder && !source.IsVendored(entry.Name) && !lang.IsFixture(entry.Name+"/"):
			f.folders = append(f.folders, s.list(v.Path, v.ID))
		case entry.Regular && language != nil:
			if s.files[v] == nil && !language.IsTest(v.Path) {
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
		if f.hits = append(f.hits, below.hits...); f.err == nil {
			f.err = below.err
		}
	}
	for _, file := range f.files {
		if len(file.declares) > 0 {
			f.hits = append(f.hits, file)
		}
		if f.err == nil {
			f.err = file.err
		}
	}
	f.folders, f.files = nil, nil
}

func (s *search) read(f *file) {
	note := func(decl lang.Decl) {
		if decl.Kind != lang.Field && s.names[decl.Name] != nil {
			f.declares = append(f.declares, decl.Name)
		}
	}
	if id, facts := s.present.Content(f.Path); id == f.ID && facts != nil {
		for _, decl := range facts.Decls {
			note(decl)
		}
		return
	}
	content, err := s.Text(f.ID)
	asked := func(name string) bool {
		asking := s.names[name]
		return asking != nil && new(big.Int).And(asking, &f.commits).Sign() != 0
	}
	if err == nil && mayDeclare(source.LanguageOf(f.Path), content, asked) {
		// Whoever asked will want the outline of a file that declares the name, so one parse serves both.
		var outline *lang.Outline
		if outline, err = s.sources.Outline(f.Version, func() (string, error) { return content, nil }); err == nil {
			for _, shape := range outline.Shapes {
				note(shape.Decl)
			}
		}
	}
	if !errors.Is(err, source.ErrBinary) && !errors.Is(err, source.ErrTooLarge) {
		f.err = err
	}
}

var wordBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = c >= 0x80 || c == '_' || c == '$' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
	}
	return table
}()

// sealer is a language in which a line alone often cannot tell a declaration from a local name or a key.
type sealer interface {
	// Seals reports whether the indented lines below a line at the margin can declare nothing but fields.
	Seals(line string) bool
}

func mayDeclare(language lang.Language, content string, asked func(name string) bool) bool {
	blocks, _ := language.(sealer)
	sealed := false
	for line := range strings.Lines(content) {
		switch trimmed := strings.TrimSpace(line); {
		case blocks == nil || trimmed == "":
		case line[0] == ' ' || line[0] == '\t':
			if sealed {
				continue
			}
		case strings.ContainsAny(line[:1], ")]}>") && strings.ContainsAny(trimmed[len(trimmed)-1:], "{(<>:") && !strings.Contains(line, "class"):
			// A long signature comes back to the margin, and goes on.
		default:
			sealed = blocks.Seals(trimmed)
		}
		// No declaration's name stands far into a line, and minified lines are long.
		for start, limit := 0, min(len(line), 200); start < limit; start++ {
			end := start
			for end < len(line) && wordBytes[line[end]] {
				end++
			}
			if end > start+1 && asked(line[start:end]) && language.MayDeclare(line[:start], strings.TrimRight(line[end:], "\r\n")) {
				return true
			}
			start = end
		}
	}
	return false
}
