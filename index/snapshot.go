// Package index turns a workspace into immutable snapshots. It alone reads and
// writes the workspace, runs git and opens the cache. It knows nothing of
// editors, and asks no questions of what it has read.
package index

import (
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/memo"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/symbolgraph"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/wiring"
)

// Snapshot is the workspace at one moment, with unsaved buffers over the disk.
// Graphs and look-up tables are made on first use, from those of earlier snapshots.
// Paths are relative to the root, with slashes; the root is ".".
type Snapshot struct {
	*tree
	Model *model.Model

	builder *builder
	disk    *disk
	buffers map[string]*buffer
	files   fileSet
	all     func() []*File
	// troubled lists the files that have a Problem.
	troubled   []int32
	modules    *modules
	owners     *owners
	linked     func() *linking
	nodes      func() *NodeGraph
	symbols    func() *symbolTable
	containers func() []int32
	wiring     *wiring.Wiring
	// declarations is the graph of them.
	declarations func() *symbolgraph.Graph
	// words, manifests and others tell of the names that no language declares.
	words     func() *wordTable
	manifests func() *manifestNames
	others    func() map[string]stampedWords
	// seen holds what was read of paths that have no id, and changed the files that no longer have theirs.
	seen    firstAnswers
	changed memo.Map[string, bool]
}

// Root is the workspace's folder.
func (s *Snapshot) Root() string { return s.builder.root }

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

func (s *Snapshot) withRole(r format.Role) []*File {
	files := make([]*File, len(s.byRole[r]))
	for i, v := range s.byRole[r] {
		files[i] = s.At(v)
	}
	return files
}

// Docs returns the docs that could be read.
func (s *Snapshot) Docs() []*File {
	return slices.DeleteFunc(s.withRole(format.Doc), func(f *File) bool { return f.Doc == nil })
}

// Reviews returns the review files, readable or not.
func (s *Snapshot) Reviews() []*File { return s.withRole(format.Review) }

// Find returns a path as the workspace spells it, and whether anything is there,
// be it ignored or outside a sparse checkout. A symbolic link within the
// workspace gives what it leads to.
func (s *Snapshot) Find(name string) (string, bool) {
	spelling, found := s.Spelling(name)
	if found && !s.disk.links[spelling] {
		return spelling, true
	}
	if !filepath.IsLocal(name) {
		return name, false
	}
	if target, there := s.seen.follow(name); there {
		return target, true
	}
	for folder := name; folder != "" && len(s.disk.opaque) > 0; folder = folder[:max(0, strings.LastIndexByte(folder, '/'))] {
		if s.disk.opaque[folder] {
			return name, true
		}
	}
	return name, found
}

// Read returns a file's text as the snapshot has it. Source is not kept in memory, so
// if the disk no longer has that text, the error is ErrChanged and Unseen names the file.
func (s *Snapshot) Read(name string) (string, error) {
	switch f := s.File(name); {
	case f != nil && f.kept:
		return f.content, nil
	case f != nil && f.ID != "":
		return s.readVersion(f)
	}
	return s.seen.text(name)
}

func (s *Snapshot) readVersion(f *File) (string, error) {
	content, err := decoded(s.disk.source.readVersion(f.Version()))
	if errors.Is(err, ErrChanged) {
		s.changed.Get(f.Path, func() bool { return true })
	}
	return content, err
}

// Text is Read for a caller to whom no text means nothing to show. It is empty if Read fails.
func (s *Snapshot) Text(name string) string {
	content, _ := s.Read(name)
	return content
}

// isOutdated reports whether a new snapshot of the same listed files could answer otherwise, as when an ignored file has come.
func (s *Snapshot) isOutdated() bool {
	return len(s.changedFiles()) > 0 || s.seen.areOutdated(s.disk) || s.modules.manifests.areOutdated(s.disk)
}

// Outline returns a source file's fingerprints.
func (s *Snapshot) Outline(f *File) (*lang.Outline, error) {
	if f.outline != nil {
		return f.outline()
	}
	if f.Facts == nil {
		return nil, errors.Join(fs.ErrInvalid, f.Problem)
	}
	return s.builder.sources.Outline(f.Version(), func() (string, error) { return s.parsedText(f) })
}

// parsedText returns the text that a source file's facts were read from.
func (s *Snapshot) parsedText(f *File) (string, error) {
	if f.kept && git.BlobID([]byte(f.content)) == f.ID {
		return f.content, nil
	}
	return s.readVersion(f)
}

// OutlineOf returns the fingerprints of any text in the language of a path.
func (s *Snapshot) OutlineOf(name, content string) (*lang.Outline, error) {
	return s.builder.sources.Outline(source.Version{Path: name, ID: git.BlobID([]byte(content))}, func() (string, error) { return content, nil })
}

// Snippet returns the declarations that a piece of a doc restates, in the language of an extension.
func (s *Snapshot) Snippet(extension, content string) []lang.Signature {
	return s.builder.sources.Snippet(extension, content)
}

// Findings returns what went wrong in reading the workspace.
func (s *Snapshot) Findings() []finding.Finding {
	findings := slices.Clone(s.Model.Findings)
	for _, v := range s.troubled {
		f := s.At(v)
		isGuest := f.Class.IsFixture() || f.roles == format.Config
		if found := f.roles.Unreadable(f.Path, f.Problem); found.Code != finding.SkippedFile || !isGuest {
			findings = append(findings, found)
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
	return s.builder.build(s.disk, buffers)
}

// Excerpt returns a snapshot in which a doc has only a piece of text, and still all its anchors. It is nil if the piece cannot be read.
func (s *Snapshot) Excerpt(name, piece string) *Snapshot {
	whole, f := s.File(name), s.newFile(name)
	f.ID, f.content, f.kept = git.BlobID([]byte(piece)), piece, true
	f.parse(f.roles, piece, nil)
	if f.Doc == nil {
		return nil
	}
	f.Doc.Anchors = slices.Concat(f.Doc.Anchors, whole.Doc.Anchors)
	slices.Sort(f.Doc.Anchors)
	f.Doc.Labels = slices.Concat(f.Doc.Labels, whole.Doc.Labels)
	f.Doc.Includes, f.Doc.Generated, f.Doc.Page = whole.Doc.Includes, whole.Doc.Generated, whole.Doc.Page
	buffers := map[string]*buffer{}
	maps.Copy(buffers, s.buffers)
	buffers[name] = &buffer{content: piece, edited: true, read: f, rules: s.Classes().Key}
	return s.builder.build(s.disk, buffers)
}
