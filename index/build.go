package index

// A snapshot is built from the last one, so that a keystroke costs as much as the files that
// are open. That is safe because:
//   - Nothing that a snapshot holds is changed once it is built. A part is shared or replaced.
//   - Two snapshots share parts only if they share a tree, so a file's number means the same in both.
//   - A File that has not changed is the same pointer, so the difference is found without reading any.
//   - "The last" may be any snapshot of the workspace, such as a trial of a fix. It affects speed alone.

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/names"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/symbolgraph"
)

// builder makes the snapshots of a folder or a commit, and holds what they share.
type builder struct {
	root    string
	sources *source.Reader

	mu   sync.Mutex
	last *Snapshot
	// The latest of each table, for the next snapshot to start from.
	lastLinking atomic.Pointer[linking]
	lastSymbols atomic.Pointer[symbolTable]
	lastWords   atomic.Pointer[wordTable]
	otherWords  otherWords
}

// build lays buffers over the disk. It takes from the last snapshot built
// whatever the difference leaves valid, so its cost hardly grows with the workspace.
func (b *builder) build(d *disk, buffers map[string]*buffer) *Snapshot {
	b.mu.Lock()
	defer b.mu.Unlock()
	last := b.last
	s := &Snapshot{builder: b, disk: d, seen: firstAnswers{files: d.source}, buffers: buffers, files: fileSet{open: map[int32]*File{}}}
	s.tree, s.files.saved = d.with(buffers, last)
	for name, open := range buffers {
		if v, ok := s.number[name]; ok && !s.isRead(name) {
			s.files.open[v] = cmp.Or(d.file(name), s.newFile(name))
		} else if ok {
			earlier := d.file(name)
			if last != nil && last.File(name) != nil && last.Complete() {
				earlier = last.File(name)
			}
			s.files.open[v] = open.file(s.tree, name, d.file(name), earlier)
		}
	}
	s.all = sync.OnceValue(s.files.all)
	if last != nil && last.tree == s.tree {
		s.inherit(last)
	} else {
		for v, f := range s.All() {
			if f.Problem != nil {
				s.troubled = append(s.troubled, int32(v))
			}
		}
	}
	if s.Model == nil {
		var sources []model.Source
		for _, f := range s.withRole(format.Model) {
			if f.YAML != nil {
				sources = append(sources, model.Source{Path: f.Path, YAML: f.YAML})
			}
		}
		s.Model, s.owners = model.Load(sources, s), nil
	}
	if s.owners == nil {
		s.owners = &owners{}
	}
	if s.modules == nil {
		s.modules = newModules(s.tree, d.source)
		s.modules.requirements = sync.OnceValue(s.loadRequirements(s.modules))
	}
	s.linked = sync.OnceValue(s.link)
	s.nodes = sync.OnceValue(s.deriveNodeGraph)
	s.symbols = sync.OnceValue(s.tabulateSymbols)
	if s.declarations == nil {
		s.declarations = sync.OnceValue(func() *symbolgraph.Graph { return symbolgraph.New(symbolSource{s}) })
	}
	if s.wiring == nil {
		s.wiring = s.newWiring()
	}
	s.containers = sync.OnceValue(s.findContainers)
	s.words = sync.OnceValue(s.tabulateWords)
	if s.manifests == nil {
		s.manifests = sync.OnceValue(s.readManifests)
	}
	s.others = sync.OnceValue(s.readOthers)
	b.last = s
	return s
}

func (b *builder) latest() *Snapshot {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.last
}

func (s *Snapshot) inherit(last *Snapshot) {
	s.Model, s.owners, s.modules = last.Model, last.owners, last.modules
	s.troubled = slices.Clone(last.troubled)
	if s.disk == last.disk {
		s.declarations, s.wiring, s.manifests = last.declarations, last.wiring, last.manifests
	}
	for v := range s.files.differing(last.files) {
		f, old := s.At(v), last.At(v)
		if i, was := slices.BinarySearch(s.troubled, v); was && f.Problem == nil {
			s.troubled = slices.Delete(s.troubled, i, i+1)
		} else if !was && f.Problem != nil {
			s.troubled = slices.Insert(s.troubled, i, v)
		}
		if f.roles.Has(format.Source) {
			s.declarations = nil
		}
		if names.IsManifest(f.Path) {
			s.manifests = nil
		}
		if f.roles.Has(format.Model) {
			s.Model = nil
		}
		if f.roles.Has(format.Config) {
			s.wiring = nil
		}
		if f.roles.Has(format.JambSettings) || f.Config.IsContract() != old.Config.IsContract() {
			s.modules = nil
		}
		if !slices.Equal(annotationsOf(f), annotationsOf(old)) {
			s.owners = nil
		}
	}
	if s.disk != last.disk && last.modules.differBetween(last.disk, s.disk) {
		s.modules = nil
	}
}

func annotationsOf(f *File) []lang.Annotation {
	if f.Facts == nil {
		return nil
	}
	return f.Facts.Annotations
}
