package history

// This file finds the moves that are not committed, which git itself sees only once they are staged.
// A History lasts for one keystroke, so what costs as much as the workspace is kept in the Reader:
// the paths that came and went, for as long as HEAD and the paths stay, and the lines of each content.

import (
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/memo"
	"github.com/archls/archls/index/source"
)

const (
	// mostPairs bounds the comparisons of gone files with new ones. Beyond it only namesakes are compared.
	mostPairs = 2500
	// gitSimilarity is the share of lines from which git sees a rename, so that staging a move changes no answer.
	gitSimilarity = 0.5
	// rememberedContents bounds the contents whose lines are kept.
	rememberedContents = 20_000
)

// changedPaths is how the paths of the workspace differ from those of HEAD.
type changedPaths struct {
	head  git.ID
	paths []string
	gone  map[string]source.Version
	// goneByName maps a base name to the gone files, and the folders above them, that have it.
	goneByName map[string][]string
	added      []string
}

func (c *changedPaths) isFor(head git.ID, paths []string) bool {
	return c != nil && c.head == head && len(paths) > 0 && len(c.paths) == len(paths) && &c.paths[0] == &paths[0]
}

func (h *History) findChangedPaths() *changedPaths {
	paths := h.present.Paths()
	if last := h.lastChanged.Load(); last.isFor(h.head, paths) {
		return last
	}
	committed, err := h.Files(h.head, ".") // without a listing, no move is seen
	c := &changedPaths{head: h.head, paths: paths, gone: map[string]source.Version{}, goneByName: map[string][]string{}}
	known := make(map[string]bool, len(committed))
	for _, v := range committed {
		known[v.Path] = true
		if h.present.IsFile(v.Path) || h.present.Ignored(v.Path) {
			continue
		}
		c.gone[v.Path] = v
		for name := v.Path; name != "."; name = path.Dir(name) {
			c.goneByName[path.Base(name)] = append(c.goneByName[path.Base(name)], name)
		}
	}
	c.added = slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return known[name] })
	if err == nil {
		h.lastChanged.Store(c)
	}
	return c
}

// moves matches gone files with added ones, each when it is asked about.
type moves struct {
	*changedPaths
	history   *History
	identical map[git.ID][]string
	// byKin holds the added files by base name, and by "*" and their extension.
	byKin   map[string][]string
	indexes memo.Once[string, *lineIndex]
	to      memo.Once[string, string]
}

// lineIndex finds files by their lines.
type lineIndex struct {
	files   []string
	sizes   []int
	holders map[uint64][]int32
}

func (h *History) newMoves() *moves {
	m := &moves{changedPaths: h.changedPaths(), history: h, identical: map[git.ID][]string{}, byKin: map[string][]string{}}
	if len(m.gone) == 0 {
		return m
	}
	for _, name := range m.added {
		id, _ := h.present.Content(name)
		m.identical[id] = append(m.identical[id], name)
		for _, key := range []string{path.Base(name), "*" + path.Ext(name)} {
			m.byKin[key] = append(m.byKin[key], name)
		}
	}
	return m
}

// target returns the added file most like one of HEAD, or "", and whether that one is gone.
func (m *moves) target(file string) (to string, isGone bool) {
	_, isGone = m.gone[file]
	if isGone {
		to = m.to.Get(file, m.find)
	}
	return to, isGone
}

// source returns the first gone file that was moved to a path, or "".
func (m *moves) source(file string) string {
	for _, from := range slices.Sorted(maps.Keys(m.gone)) {
		if path.Ext(from) != path.Ext(file) && !slices.Contains(m.identical[m.gone[from].ID], file) {
			continue
		}
		if to, _ := m.target(from); to == file {
			return from
		}
	}
	return ""
}

func (m *moves) find(file string) string {
	old := m.gone[file]
	if copies := m.identical[old.ID]; len(copies) > 0 {
		return copies[max(0, slices.IndexFunc(copies, func(name string) bool { return sameName(name, file) }))]
	}
	among := path.Base(file)
	if isReadable := format.IsDoc(file) || source.LanguageOf(file) != nil; isReadable && len(m.gone)*len(m.added) <= mostPairs {
		among = "*" + path.Ext(file)
	}
	if len(m.byKin[among]) == 0 {
		return ""
	}
	before, err := m.history.lineSets.of(old, func() (string, error) { return m.history.Text(old.ID) })
	if err != nil {
		return ""
	}
	return m.indexes.Get(among, m.index).mostAlike(before)
}

func (m *moves) index(among string) *lineIndex {
	present := m.history.present
	x := &lineIndex{files: m.byKin[among], holders: map[uint64][]int32{}}
	for i, name := range x.files {
		id, _ := present.Content(name)
		lines, _ := m.history.lineSets.of(source.Version{Path: name, ID: id}, func() (string, error) { return present.Read(name) }) // one that cannot be read is like none
		x.sizes = append(x.sizes, len(lines))
		for _, line := range lines {
			x.holders[line] = append(x.holders[line], int32(i))
		}
	}
	return x
}

// mostAlike finds the first of the files that share most lines with another, and at least half.
func (x *lineIndex) mostAlike(lines []uint64) string {
	shared := make([]int32, len(x.files))
	for _, line := range lines {
		for _, i := range x.holders[line] {
			shared[i]++
		}
	}
	best, share := "", gitSimilarity
	for i, count := range shared {
		if s := float64(count) / float64(max(len(lines), x.sizes[i], 1)); s > share || (s == share && best == "") {
			best, share = x.files[i], s
		}
	}
	return best
}

// lineSets keeps the hashes of the distinct lines of contents, by their words.
type lineSets struct {
	mu    sync.Mutex
	known map[source.Version][]uint64
}

func (s *lineSets) of(v source.Version, read func() (string, error)) ([]uint64, error) {
	s.mu.Lock()
	lines, found := s.known[v]
	s.mu.Unlock()
	if found {
		return lines, nil
	}
	content, err := read()
	for line := range newWording(format.OfDoc(v.Path), content).lines {
		if line != "" {
			lines = append(lines, xxh3.HashString(line))
		}
	}
	if err != nil || v.ID == "" {
		return lines, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.known == nil || len(s.known) >= rememberedContents {
		s.known = map[source.Version][]uint64{}
	}
	s.known[v] = lines
	return lines, nil
}
