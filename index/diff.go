package index

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/github"
	"github.com/archls/archls/index/input/patch"
	"github.com/archls/archls/index/text"
)

// DiffRequest says which change is meant. The zero request means all that is not committed.
type DiffRequest struct {
	// Base is where a branch parted; without Head, the change runs to the working tree.
	Base, Head string
	// Patch, if set, is a unified diff: to Base if that is given, else to the working tree, which may already have it.
	Patch *string
	// Paths are files and folders. Alone they count as changed whole; otherwise they narrow the change.
	Paths []string
	// Pull, if set, gives the base and the head.
	Pull *github.Details
	// TextsOnly spares the parsing of other commits; see TextsAt.
	TextsOnly bool
}

// The sources of a Diff.
const (
	FromFiles       = "files"
	FromWorkingTree = "working_tree"
	FromCommits     = "commits"
	FromPatch       = "diff"
)

// Diff is a change, in one form wherever it came from.
type Diff struct {
	Source string
	// Base is the commit that the change starts from. Head is where it ends, if it is committed.
	Base, Head git.Commit
	Branch     string
	// Pull is set if the change was given as a pull request.
	Pull *github.Details
	// Commits lists those between the two, newest first.
	Commits []git.Commit
	// Files is sorted by path.
	Files []*FileDiff
	// Untold lists the files under a filter that are taken as unchanged, though only the filter could tell.
	Untold []*FileDiff
	After  *Snapshot
	// Before is made on first use, since most questions need only the old texts.
	Before func() (*Snapshot, error)
}

// FileDiff is the change to one file.
type FileDiff struct {
	*patch.File
	// Whole is set on a file that was only named, so that anything in it may have changed.
	Whole bool
	// OldText is empty for a new file, and for one that is no text.
	OldText func() string
}

// Name is the file's path, or if it is gone, the one it had.
func (f *FileDiff) Name() string { return cmp.Or(f.Path, f.OldPath) }

func (f *FileDiff) lies(within string) bool {
	return text.Within(f.Name(), within) || (f.OldPath != "" && text.Within(f.OldPath, within))
}

// mostCommits bounds the messages that are read of a long branch.
const mostCommits = 500

// Diff works out a change. Nothing is checked out, and no ref moves.
func (h *History) Diff(request DiffRequest) (*Diff, error) {
	s := h.from
	d := &Diff{After: s, Before: func() (*Snapshot, error) { return s, nil }}
	if base, head, isRange := strings.Cut(request.Base, ".."); isRange && request.Head == "" {
		request.Base = base
		request.Head = cmp.Or(strings.TrimPrefix(head, "."), "HEAD")
	}
	var err error
	switch {
	case request.Head != "" && (request.Base == "" || request.Patch != nil):
		return nil, errors.New("a head needs a base to be compared with, and no diff")
	case request.Pull != nil:
		err = h.diffOfPull(d, request)
	case request.Patch != nil:
		err = h.diffOfPatch(d, request)
	case request.Base == "" && len(request.Paths) > 0:
		h.diffOfPaths(d, request.Paths)
	default:
		err = h.diffFromGit(d, request)
	}
	for _, name := range request.Paths {
		inChange := slices.ContainsFunc(d.Files, func(f *FileDiff) bool { return f.lies(name) })
		if err == nil && !inChange && !d.After.IsFile(name) && !d.After.IsFolder(name) {
			err = fmt.Errorf("%s is neither in the workspace nor in the change", name)
		}
	}
	unwanted := func(f *FileDiff) bool {
		return d.After.filter.Excluded(f.Name()) || (len(request.Paths) > 0 && !slices.ContainsFunc(request.Paths, f.lies))
	}
	d.Files = slices.DeleteFunc(d.Files, unwanted)
	d.Untold = slices.DeleteFunc(d.Untold, unwanted)
	slices.SortStableFunc(d.Files, func(a, b *FileDiff) int { return strings.Compare(a.Name(), b.Name()) })
	if d.Source != FromFiles && d.Source != FromPatch { // those two need no git
		err = cmp.Or(s.GitFailure(), err)
	}
	return d, cmp.Or(err, h.ctx.Err())
}

func (h *History) diffOfPaths(d *Diff, paths []string) {
	s := h.from
	d.Source = FromFiles
	d.Base, _ = h.Resolve("HEAD") // without git, there is no history to ask
	for _, name := range s.paths {
		if slices.ContainsFunc(paths, func(p string) bool { return text.Within(name, p) }) {
			d.Files = append(d.Files, &FileDiff{File: &patch.File{OldPath: name, Path: name}, Whole: true, OldText: func() string { return s.Text(name) }})
		}
	}
}

func (h *History) diffFromGit(d *Diff, request DiffRequest) error {
	ctx, s := h.ctx, h.from
	r := s.disk.repository.git
	if err := s.GitFailure(); err != nil {
		return err
	}
	if request.Base == "" && s.disk.head == "" {
		return errors.New("there is no commit to compare the working tree with; name the files that changed")
	}
	base, err := h.Resolve(cmp.Or(request.Base, "HEAD"))
	if err != nil {
		return err
	}
	head, err := h.Resolve(cmp.Or(request.Head, "HEAD"))
	if err != nil {
		return err
	}
	d.Base = base
	if base.ID != head.ID {
		parted := r.MergeBase(ctx, base.ID, head.ID)
		if parted == "" && len(s.disk.boundary) > 0 {
			return fmt.Errorf("this shallow clone does not reach back to where %s parted from %s; run `git fetch --unshallow`", cmp.Or(request.Head, "HEAD"), request.Base)
		} else if parted == "" {
			return fmt.Errorf("%s and %s share no history", request.Base, cmp.Or(request.Head, "HEAD"))
		}
		if d.Base, err = h.Resolve(string(parted)); err == nil {
			d.Commits, err = r.Latest(ctx, head.ID, parted, mostCommits)
		}
	}
	d.Source = FromWorkingTree
	if err == nil && request.Head != "" {
		d.Source, d.Head = FromCommits, head
		d.After, err = h.atCommit(string(head.ID), request.TextsOnly)
	}
	if err != nil {
		return err
	}
	d.Branch = r.Branch(ctx, cmp.Or(request.Head, "HEAD"))
	d.Before = sync.OnceValues(func() (*Snapshot, error) { return h.atCommit(string(d.Base.ID), request.TextsOnly) })
	written, err := r.Diff(ctx, d.Base.ID, d.Head.ID)
	if err != nil {
		return fmt.Errorf("%w; if this is a partial clone, %s", err, fetchWhole)
	}
	files, err := patch.Parse(written)
	if err != nil {
		return fmt.Errorf("cannot read git's diff: %w", err)
	}
	if request.Head == "" {
		if files, err = h.withoutFiltered(d, files); err != nil {
			return err
		}
		files = s.withUncommitted(files)
	}
	for _, f := range files {
		changed := &FileDiff{File: f, OldText: sync.OnceValue(func() string {
			content, _ := h.TextAt(d.Base.ID, cmp.Or(f.OldPath, f.Path)) // what is no text has no lines
			return content
		})}
		if f.Opaque && !f.Submodule {
			d.readOpaque(h, f)
		}
		// git has not seen an untracked file or an unsaved buffer.
		now := s.File(f.Path)
		unseen := now != nil && (now != s.disk.file(f.Path) || !(present{s}).Tracked(f.Path))
		if unseen && request.Head == "" {
			content, err := s.Read(f.Path)
			if errors.Is(err, ErrChanged) { // what is no text has no lines
				return fmt.Errorf("cannot compare %s, since %w; try again", f.Path, err)
			}
			f.Hunks = patch.Between(changed.OldText(), content)
			if f.Hunks == nil && f.OldPath == f.Path {
				continue
			}
		}
		d.Files = append(d.Files, changed)
	}
	return nil
}

// readOpaque finds the changed lines of a file that git calls binary, if it is text on both sides.
func (d *Diff) readOpaque(h *History, f *patch.File) {
	before, err := h.TextAt(d.Base.ID, f.OldPath)
	if err != nil || lfsPointer.MatchString(before) {
		return
	}
	after := ""
	if f.Path != "" {
		after, err = d.After.Read(f.Path)
	}
	if err == nil {
		f.Compare(before, after)
	}
}

// withUncommitted adds the files that git's own diff cannot know of.
func (s *Snapshot) withUncommitted(files []*patch.File) []*patch.File {
	known := map[string]bool{}
	for _, f := range files {
		if f.Path == "" && s.IsFile(f.OldPath) && !(present{s}).Tracked(f.OldPath) { // only git has forgotten it
			f.Path = f.OldPath
		}
		known[f.Path] = true
	}
	for v, name := range s.paths {
		if tracked := (present{s}).Tracked(name); known[name] {
			continue
		} else if !tracked && !s.Ignored(name) {
			files = append(files, &patch.File{Path: name})
		} else if tracked && s.files.open[int32(v)] != nil {
			files = append(files, &patch.File{OldPath: name, Path: name})
		}
	}
	return files
}
