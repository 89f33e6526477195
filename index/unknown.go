package index

// This file tells what a snapshot could not see, so that no answer takes it for absent.

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/lang"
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
	case s.disk.opaque[name] && f.ID == "" && s.role(name) != unread:
		return fmt.Errorf("`%s` is left out because %w", name, ErrSparse)
	}
	return nil
}

// Skipped lists the source files that are on disk and could not be read, without fixtures.
func (s *Snapshot) Skipped() []*File {
	var skipped []*File
	for _, v := range s.troubled {
		if f := s.At(v); f.IsSource() && !lang.IsFixture(f.Path) {
			skipped = append(skipped, f)
		}
	}
	return skipped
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
		if s.IsFile(name) && s.role(name) != unread && s.File(name).ID == "" {
			absent = append(absent, name)
		}
	}
	slices.Sort(absent)
	return absent
}

// Unseen says, a sentence each, what bears on any answer: a failure of git, and a sparse checkout.
func (s *Snapshot) Unseen() []string {
	var notes []string
	if err := s.GitFailure(); err != nil {
		notes = append(notes, "History is unknown: "+err.Error())
	}
	if absent := s.Sparse(); len(absent) > 0 {
		notes = append(notes, "What lies outside this sparse checkout is unknown: "+Some(absent))
	}
	return notes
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
	if s.workspace.commit != nil {
		return true
	}
	file, err := s.workspace.folder.OpenFile(f.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // or a pipe would keep it waiting
	if err != nil {
		return true
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return err != nil
	}
	const chunk, mostChunks = 1 << 20, 256
	window := make([]byte, chunk+len(word)) // the chunks overlap, so that none cuts the word
	for i := range int64(mostChunks) {
		n, err := file.ReadAt(window, i*chunk)
		if bytes.Contains(window[:n], []byte(word)) || (i == 0 && isUTF16(window)) {
			return true
		}
		if err != nil {
			return !errors.Is(err, io.EOF)
		}
	}
	return true
}

func isUTF16(start []byte) bool {
	return bytes.HasPrefix(start, []byte{0xff, 0xfe}) || bytes.HasPrefix(start, []byte{0xfe, 0xff})
}
