package index

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/archls/archls/index/class"
	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/listing"
	"github.com/archls/archls/index/source"
)

// AtCommit returns the workspace as it is in the commit that ref names: its files,
// manifests, ignore files and model, with History looking back from there. Nothing
// is checked out. The result can be used until the workspace is closed.
//
// A file whose content the clone lacks has a Problem; see Lacking.
func (h *History) AtCommit(ref string) (*Snapshot, error) {
	return h.atCommit(ref, false)
}

// TextsAt is AtCommit for questions about paths and texts alone. It parses no code or docs, so its graphs are partial.
func (h *History) TextsAt(ref string) (*Snapshot, error) {
	return h.atCommit(ref, true)
}

func (h *History) atCommit(ref string, textsOnly bool) (*Snapshot, error) {
	ctx, s := h.ctx, h.from
	commit, err := h.Resolve(ref)
	if err != nil {
		return nil, err
	}
	r := *s.disk.repository
	r.history = r.history.Aside()
	listed, err := r.git.ListCommit(ctx, commit.ID)
	if git.IsFailure(err) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("cannot list the files of %s; %s (%w)", commit.ID.Short(), fetchWhole, err)
	}
	c := newCommitFiles(r.git, commit.ID, listed)
	classes := class.ReadRules(textOf(c)).WithModels(slices.Sorted(maps.Keys(c.files)), textOf(c))
	filter := listing.NewFilter(classes, textOf(c), s.filter.Around)
	d := &disk{source: c, links: map[string]bool{}, opaque: map[string]bool{}, repository: &r, head: commit.ID, boundary: s.disk.boundary, complete: true}
	var paths []string
	for _, f := range listed {
		if f.Submodule {
			d.opaque[f.Path] = true
		} else if !filter.Excluded(f.Path) {
			paths, d.links[f.Path] = append(paths, f.Path), f.Link
		}
	}
	slices.Sort(paths)
	d.tree = newTree(paths, filter)
	d.files = make([]*File, len(paths))
	d.stamps = make([]stamp, len(paths))
	d.tracked = slices.Repeat([]bool{true}, len(paths))
	l := &loader{store: h.workspace.store, disk: d, old: &disk{tree: newTree(nil, filter)}, cached: map[string]stamp{}}
	var differing []int32
	for v, name := range paths {
		id := c.files[name].ID
		if f := s.disk.file(name); f != nil && f.ID == id && d.isRead(name) && d.readsAlike(s.disk.tree, name) && !d.links[name] {
			d.files[v] = f
			continue
		}
		if textsOnly && (isReadLate(d.roles[v]) || d.roles[v].Has(format.Doc)) {
			d.files[v] = d.newFile(name)
			continue
		}
		differing = append(differing, int32(v))
		if isReadLate(d.roles[v]) {
			l.cached[name] = stamp{Settled: true, ID: id} // so that cached facts need no blob
		}
	}
	l.load(ctx, differing, nil)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	// A builder of its own leaves the workspace's next snapshot to start from the last.
	return (&builder{root: s.builder.root, sources: s.builder.sources}).build(d, nil), nil
}

const fetchWhole = "fetch them with `git fetch --refetch --no-filter`"

// Lacking is an error if, so far, a snapshot of a commit has needed content that
// the clone lacks. Manifests are read late, so ask after using the graphs.
func (s *Snapshot) Lacking() error {
	if c, isCommit := s.disk.source.(*commitFiles); isCommit && c.lacked.Load() {
		if err := s.GitFailure(); err != nil {
			return err
		}
		return fmt.Errorf("this clone lacks files of commit %s; %s", c.id.Short(), fetchWhole)
	}
	return nil
}

var errAbsent = errors.New("the clone lacks its content")

// commitFiles is the fileSource of a commit.
type commitFiles struct {
	repository *git.Repository
	id         git.ID
	files      map[string]git.TreeFile
	folders    map[string]bool
	// absent is asked once a read has failed, since each failure costs a git process.
	absent         func() (map[git.ID]bool, error)
	failed, lacked atomic.Bool
}

func newCommitFiles(repository *git.Repository, id git.ID, listed []git.TreeFile) *commitFiles {
	c := &commitFiles{repository: repository, id: id, files: make(map[string]git.TreeFile, len(listed)), folders: map[string]bool{".": true}}
	c.absent = sync.OnceValues(func() (map[git.ID]bool, error) { return repository.Absent(context.Background(), id) })
	for _, f := range listed {
		c.files[f.Path] = f
		for folder := path.Dir(f.Path); !c.folders[folder]; folder = path.Dir(folder) {
			c.folders[folder] = true
		}
	}
	return c
}

func (c *commitFiles) lacks(id git.ID) bool {
	absent, err := c.absent()
	return err != nil || absent[id]
}

func (c *commitFiles) blob(id git.ID) ([]byte, error) {
	if !c.failed.Load() || !c.lacks(id) {
		raw, err := c.repository.Read(id)
		if err == nil {
			return raw, nil
		}
		if errors.Is(err, git.ErrTooLarge) {
			return nil, source.ErrTooLarge
		}
		c.failed.Store(true)
	}
	c.lacked.Store(true)
	return nil, errAbsent
}

func (c *commitFiles) read(name string) ([]byte, error) {
	name, found := c.follow(name)
	if f, isFile := c.files[name]; found && isFile && !f.Submodule {
		return c.blob(f.ID)
	}
	return nil, fs.ErrNotExist
}

func (c *commitFiles) readVersion(v source.Version) ([]byte, error) { return c.read(v.Path) }

// mayContain is asked of files that could not be read, and git gives no more of them than it did.
func (*commitFiles) mayContain(_, _ string) bool { return true }

func (c *commitFiles) follow(name string) (string, bool) {
	const mostLinks = 40 // as on Linux; more is taken for a loop
	at, rest := ".", strings.Split(name, "/")
	for links := 0; len(rest) > 0; {
		at, rest = path.Join(at, rest[0]), rest[1:]
		f, isFile := c.files[at]
		if !isFile && !c.folders[at] {
			return name, false
		}
		if f.Link {
			target, err := c.blob(f.ID)
			links++
			if err != nil || links > mostLinks || path.IsAbs(string(target)) {
				return name, false
			}
			at = path.Dir(at)
			rest = append(strings.Split(string(target), "/"), rest...)
		}
	}
	return at, true
}
