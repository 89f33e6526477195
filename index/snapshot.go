// Package index turns a workspace into immutable snapshots. It alone reads and
// writes the workspace, runs git and opens the cache. It knows nothing of
// editors, and asks no questions of what it has read.
package index

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/state/review"
	"github.com/archls/archls/index/text"
)

// Snapshot is the workspace at one moment, with unsaved buffers over the disk.
// Graphs and look-up tables are made on first use, from those of earlier snapshots.
// Paths are relative to the root, with slashes; the root is ".".
type Snapshot struct {
	*tree
	Model *model.Model

	workspace *Workspace
	disk      *disk
	buffers   map[string]*buffer
	files     fileSet
	all       func() []*File
	// troubled lists the files that have a Problem.
	troubled []int32
	modules  *modules
	owners   *owners
	linked   func() *linking
	symbols  func() *symbolTable
}

// Root is the workspace's folder.
func (s *Snapshot) Root() string { return s.workspace.Root }

// Complete reports whether source files have been read. Until then a snapshot
// has paths, docs and the model only.
func (s *Snapshot) Complete() bool { return s.disk.complete }

// Origin is where the repository is published.
func (s *Snapshot) Origin() git.Origin { return s.disk.repository.origin() }

// File returns a file, or nil.
func (s *Snapshot) File(name string) *File {
	if v, ok := s.number[name]; ok {
		return s.files.at(v)
	}
	return nil
}

// All returns every file, in the order of Paths.
func (s *Snapshot) All() []*File { return s.all() }

// At returns the file at a place in Paths.
func (s *Snapshot) At(v int32) *File { return s.files.at(v) }

func (s *Snapshot) withRole(r role) []*File {
	files := make([]*File, len(s.byRole[r]))
	for i, v := range s.byRole[r] {
		files[i] = s.At(v)
	}
	return files
}

// Docs returns the Markdown files that could be read.
func (s *Snapshot) Docs() []*File {
	return slices.DeleteFunc(s.withRole(asDoc), func(f *File) bool { return f.Doc == nil })
}

// Reviews returns the review files, readable or not.
func (s *Snapshot) Reviews() []*File { return s.withRole(asReview) }

// Find returns a path as the workspace spells it, and whether anything is there,
// be it ignored or outside a sparse checkout. A symbolic link within the
// workspace gives what it leads to.
func (s *Snapshot) Find(name string) (string, bool) {
	spelt, found := s.Spelling(name)
	if found && !s.disk.links[spelt] {
		return spelt, true
	}
	if !filepath.IsLocal(name) {
		return name, false
	}
	if target, there := s.workspace.follow(name); there {
		return target, true
	}
	for folder := name; folder != ""; folder = folder[:max(0, strings.LastIndexByte(folder, '/'))] {
		if s.disk.opaque[folder] {
			return name, true
		}
	}
	return name, found
}

// Text returns a file's text. Source is read from the disk again, so while the
// disk is changing it may be newer than the snapshot's facts.
func (s *Snapshot) Text(name string) string {
	if f := s.File(name); f != nil && f.kept {
		return f.content
	}
	content, _ := s.workspace.readText(name) // unreadable, it has no text to point into
	return content
}

// Outline returns a source file's fingerprints.
func (s *Snapshot) Outline(f *File) (*lang.Outline, error) {
	if f.outline != nil {
		return f.outline()
	}
	if f.Facts == nil {
		return nil, errors.Join(fs.ErrInvalid, f.Problem)
	}
	return s.workspace.sources.Outline(f.Version(), func() (string, error) {
		if f.kept && git.BlobID([]byte(f.content)) == f.ID {
			return f.content, nil
		}
		raw, err := s.workspace.read(f.Path)
		if err != nil {
			return "", err
		}
		if s.workspace.commit == nil && git.BlobID(raw) != f.ID {
			return "", errChanged
		}
		return source.Decode(raw)
	})
}

// OutlineOf returns the fingerprints of any text in the language of a path.
func (s *Snapshot) OutlineOf(name, content string) (*lang.Outline, error) {
	return s.workspace.sources.Outline(source.Version{Path: name, ID: git.BlobID([]byte(content))}, func() (string, error) { return content, nil })
}

// Snippet returns the declarations that a piece of a doc restates, in the language of an extension.
func (s *Snapshot) Snippet(extension, content string) []lang.Signature {
	return s.workspace.sources.Snippet(extension, content)
}

// Findings returns what went wrong in reading the workspace.
func (s *Snapshot) Findings() []finding.Finding {
	findings := slices.Clone(s.Model.Findings)
	for _, v := range s.troubled {
		f := s.At(v)
		place := text.Place{Path: f.Path}
		unreadable, isReview := errors.AsType[*review.Error](f.Problem)
		switch {
		case isReview:
			place.Span = unreadable.Span
			findings = append(findings, finding.New(finding.InvalidReview, place, f.Path, "%v", f.Problem))
		case roleOf(f.Path) == asBaseline:
			findings = append(findings, finding.New(finding.InvalidBaseline, place, f.Path, "this baseline cannot be read, so it hides nothing: %v", f.Problem))
		case roleOf(f.Path) == asModel:
			findings = append(findings, finding.New(finding.InvalidModel, place, f.Path, "this model cannot be read: %v", f.Problem))
		case !lang.IsFixture(f.Path):
			findings = append(findings, finding.New(finding.SkippedFile, place, f.Path, "this file is left out because %v", f.Problem))
		}
	}
	return findings
}

// Edited returns a snapshot as it would be after some edits. Nothing is written.
func (s *Snapshot) Edited(edits []text.Edit) *Snapshot {
	buffers := map[string]*buffer{}
	maps.Copy(buffers, s.buffers)
	for name, ofFile := range text.ByFile(edits) {
		buffers[name] = &buffer{content: text.Apply(s.Text(name), ofFile), edited: true}
	}
	return s.workspace.build(s.disk, buffers)
}

// build lays buffers over the disk. It takes from the last snapshot built
// whatever the difference leaves valid, so its cost hardly grows with the workspace.
func (w *Workspace) build(d *disk, buffers map[string]*buffer) *Snapshot {
	w.building.Lock()
	defer w.building.Unlock()
	last := w.built
	s := &Snapshot{workspace: w, disk: d, buffers: buffers, files: fileSet{open: map[int32]*File{}}}
	s.tree, s.files.saved = d.with(buffers, last)
	for name, b := range buffers {
		if v, ok := s.number[name]; ok && s.role(name) == unread {
			s.files.open[v] = cmp.Or(d.file(name), newFile(name))
		} else if ok {
			earlier := d.file(name)
			if last != nil && last.File(name) != nil && last.Complete() {
				earlier = last.File(name)
			}
			s.files.open[v] = b.file(name, d.file(name), earlier)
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
		for _, f := range s.withRole(asModel) {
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
		s.modules = newModules(s.tree, w)
		s.modules.requirements = sync.OnceValue(s.loadRequirements(s.modules))
	}
	s.linked = sync.OnceValue(s.link)
	s.symbols = sync.OnceValue(s.tabulateSymbols)
	w.built = s
	return s
}

func (s *Snapshot) inherit(last *Snapshot) {
	s.Model, s.owners, s.modules = last.Model, last.owners, last.modules
	s.troubled = slices.Clone(last.troubled)
	for v := range s.files.differing(last.files) {
		f, old := s.At(v), last.At(v)
		if i, was := slices.BinarySearch(s.troubled, v); was && f.Problem == nil {
			s.troubled = slices.Delete(s.troubled, i, i+1)
		} else if !was && f.Problem != nil {
			s.troubled = slices.Insert(s.troubled, i, v)
		}
		if roleOf(f.Path) == asModel {
			s.Model = nil
		}
		if roleOf(f.Path) == asJambSettings {
			s.modules = nil
		}
		if !slices.Equal(annotationsOf(f), annotationsOf(old)) {
			s.owners = nil
		}
	}
	if s.disk != last.disk && last.modules.readAny(func(name string) bool { return s.disk.file(name) != last.disk.file(name) }) {
		s.modules = nil
	}
}

func annotationsOf(f *File) []lang.Annotation {
	if f.Facts == nil {
		return nil
	}
	return f.Facts.Annotations
}
