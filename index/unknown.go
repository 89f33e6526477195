package index

// This file tells what a snapshot could not see, so that no answer takes it for absent.

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/archls/archls/index/git"
)

// ErrSparse is why a file of the repository is not on disk.
var ErrSparse = errors.New("it lies outside this sparse checkout")

// GitFailure says why git cannot be relied on, or is nil. It covers every call so far
// on the snapshot's repository, so ask after the work. The next Scan tries git again.
// A folder that is no repository has no failure.
func (s *Snapshot) GitFailure() error { return s.disk.repository.failure() }

// Head is the commit that is checked out, or "".
func (s *Snapshot) Head() git.ID { return s.disk.head }

// Unread says why a file that archls would read was not read, or is nil.
func (s *Snapshot) Unread(name string) error {
	f := s.File(name)
	switch {
	case f == nil:
		return nil
	case f.Problem != nil:
		return fmt.Errorf("`%s` is left out because %w", name, f.Problem)
	case s.disk.opaque[name] && f.ID == "" && s.isRead(name):
		return fmt.Errorf("`%s` is left out because %w", name, ErrSparse)
	}
	return nil
}

// Skipped lists the source files that are on disk and could not be read, without fixtures.
func (s *Snapshot) Skipped() []*File {
	var skipped []*File
	for _, v := range s.troubled {
		if f := s.At(v); f.IsSource() && !f.Class.IsFixture() {
			skipped = append(skipped, f)
		}
	}
	return skipped
}

// UnreadCode lists the Skipped files, and those in a language that has no parser, without fixtures.
func (s *Snapshot) UnreadCode() []*File {
	unread := s.Skipped()
	for _, v := range s.withoutParser() {
		if f := s.At(v); !f.Class.IsFixture() {
			unread = append(unread, f)
		}
	}
	return unread
}

// IsSparseBeyondFixtures reports whether a sparse checkout leaves out more than test data.
func (s *Snapshot) IsSparseBeyondFixtures() bool {
	for name := range s.disk.opaque {
		if s.IsFile(name) && !s.ClassOf(name).IsFixture() {
			return true
		}
	}
	return false
}

// IsSparse reports whether a sparse checkout leaves out any file.
func (s *Snapshot) IsSparse() bool {
	for name := range s.disk.opaque {
		if s.IsFile(name) { // the others are submodules
			return true
		}
	}
	return false
}

// Sparse lists the files that archls would read and that a sparse checkout leaves out, sorted.
func (s *Snapshot) Sparse() []string {
	var absent []string
	for name := range s.disk.opaque {
		if s.IsFile(name) && s.isRead(name) && s.File(name).ID == "" {
			absent = append(absent, name)
		}
	}
	slices.Sort(absent)
	return absent
}

// Unseen says, a sentence each, what bears on any answer: a failure of git, a sparse checkout,
// and files that changed under the snapshot. It covers every read so far, so ask after the work.
func (s *Snapshot) Unseen() []string {
	var notes []string
	if err := s.GitFailure(); err != nil {
		notes = append(notes, "History is unknown: "+err.Error())
	}
	if absent := s.Sparse(); len(absent) > 0 {
		notes = append(notes, "What lies outside this sparse checkout is unknown: "+Some(absent))
	}
	if changed := s.changedFiles(); len(changed) > 0 {
		notes = append(notes, "These files changed while they were read: "+Some(changed))
	}
	return notes
}

// changedFiles lists those of which Read has had to say ErrChanged.
func (s *Snapshot) changedFiles() []string {
	return slices.Sorted(maps.Keys(maps.Collect(s.changed.All())))
}

// UnseenCode is Unseen for answers from the graph, which also lacks the skipped files.
func (s *Snapshot) UnseenCode() []string {
	notes := s.Unseen()
	var skipped []string
	for _, f := range s.Skipped() {
		skipped = append(skipped, f.Path)
	}
	if len(skipped) > 0 {
		notes = append(notes, "These files could not be read: "+Some(skipped))
	}
	return notes
}

// Some names the first few paths, and counts the rest.
func Some(paths []string) string {
	const named = 3
	if len(paths) <= named {
		return strings.Join(paths, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(paths[:named], ", "), len(paths)-named)
}

// MaySpell reports whether a word may be in a file of any size. It says no only if it has read all of it.
func (s *Snapshot) MaySpell(f *File, word string) bool {
	if f.kept {
		return strings.Contains(f.content, word)
	}
	return s.disk.source.mayContain(f.Path, word)
}
