package index

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/archls/archls/index/class"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/listing"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/parallel"
	"github.com/archls/archls/index/store"
)

// Progress is told how many source files have been read. The first call comes
// when docs and the model are in the snapshot. It may be called from any goroutine.
type Progress func(done, total int)

const stampsKey = "stamps"

// textOf reads the texts that decide which files count.
func textOf(files fileSource) func(name string) (string, error) {
	return func(name string) (string, error) { return decoded(files.read(name)) }
}

// listFiles lists the workspace by the rules of its models. All but the root's are
// known only from a listing, so if they add to the rules there is a second.
func (w *Workspace) listFiles(ctx context.Context, repository *git.Repository) ([]git.Listed, *listing.Filter, error) {
	read := textOf(w.folder())
	around := listing.Surround(ctx, w.real, repository)
	filter := listing.NewFilter(class.ReadRules(read), read, around)
	listed, err := listing.List(ctx, w.real, repository, filter)
	if err != nil {
		return nil, nil, err
	}
	names := make([]string, len(listed))
	for i, entry := range listed {
		names[i] = entry.Path
	}
	classes := filter.Classes.WithModels(names, read)
	if classes.Key != filter.Classes.Key {
		filter = listing.NewFilter(classes, read, around)
		listed, err = listing.List(ctx, w.real, repository, filter)
	}
	return listed, filter, err
}

func (w *Workspace) currentDisk() *disk {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.disk
}

// Scan brings the workspace up to date with the disk, and reports whether anything differed.
func (w *Workspace) Scan(ctx context.Context, progress Progress) (changed bool, err error) {
	w.scanning.Lock()
	defer w.scanning.Unlock()
	old := w.currentDisk()
	d := w.listed
	w.listed = nil
	if d == nil {
		d, err = w.list(ctx, old)
	}
	if err != nil {
		return false, err
	}
	l := &loader{store: w.store, disk: d, old: old}
	var sources, others []int32
	for v := range d.paths {
		switch {
		case l.reuse(int32(v)):
		case isReadLate(d.roles[v]):
			sources = append(sources, int32(v))
		default:
			others = append(others, int32(v))
		}
	}
	if !old.complete {
		l.cached, _ = store.Load[map[string]stamp](w.store, stampsKey)
	}
	l.load(ctx, others, nil)
	if !old.complete && progress != nil && ctx.Err() == nil {
		w.showEarly(d)
		progress(0, len(sources))
		named := w.Snapshot().namedByBuffers()
		first := slices.DeleteFunc(slices.Clone(sources), func(v int32) bool { return !named[d.paths[v]] })
		sources = slices.DeleteFunc(sources, func(v int32) bool { return named[d.paths[v]] })
		l.load(ctx, first, nil)
		if len(first) > 0 && ctx.Err() == nil {
			w.showEarly(d)
		}
	}
	l.load(ctx, sources, progress)
	if ctx.Err() != nil {
		return false, ctx.Err()
	}
	if !old.complete {
		l.saveStamps()
	}
	d.complete = true
	return w.adopt(old, d), nil
}

// showEarly starts a snapshot of what a first scan has read so far.
func (w *Workspace) showEarly(d *disk) {
	early := *d
	early.files, early.stamps = slices.Clone(d.files), nil
	for v, f := range early.files {
		if f == nil {
			early.files[v] = d.newFile(d.paths[v])
		}
	}
	w.advance(func() { w.disk = &early })
}

// namedByBuffers gathers the open files, and those that an open doc names by their path.
func (s *Snapshot) namedByBuffers() map[string]bool {
	named := map[string]bool{}
	for name := range s.buffers {
		named[name] = true
		f := s.File(name)
		if f == nil || f.Doc == nil {
			continue
		}
		for _, r := range f.Doc.References {
			written, _, _ := strings.Cut(r.Text, "#")
			named[path.Join(path.Dir(name), written)], named[path.Join(".", written)] = true, true
		}
	}
	return named
}

// adopt makes d the state of the disk, and starts a new snapshot if it differs from old.
func (w *Workspace) adopt(old, d *disk) bool {
	w.store.Flush()
	if old.complete && d.tree == old.tree && d.repository == old.repository && d.head == old.head && slices.Equal(d.boundary, old.boundary) &&
		slices.Equal(d.files, old.files) && slices.Equal(d.tracked, old.tracked) && !w.Snapshot().isOutdated() {
		w.mu.Lock()
		w.disk = d // for its stamps
		w.mu.Unlock()
		return false
	}
	w.advance(func() { w.disk = d })
	return true
}

// Refresh reads files again that are thought to have changed. If that may have
// changed which files there are, it scans.
func (w *Workspace) Refresh(ctx context.Context, names []string) (changed bool, err error) {
	w.scanning.Lock()
	old := w.currentDisk()
	d := *old
	d.files = slices.Clone(old.files)
	d.stamps = slices.Clone(old.stamps)
	var stale []int32
	for _, name := range names {
		v, known := old.number[name]
		info, err := os.Lstat(filepath.Join(w.real, name))
		if !old.complete || !known || err != nil || !info.Mode().IsRegular() || old.links[name] || affectsListing(name) {
			w.scanning.Unlock()
			return w.Scan(ctx, nil)
		}
		d.stamps[v] = stampOf(info, time.Now())
		stale = append(stale, v)
	}
	defer w.scanning.Unlock()
	slices.Sort(stale)
	(&loader{store: w.store, disk: &d, old: old}).load(ctx, slices.Compact(stale), nil)
	if ctx.Err() != nil {
		return false, ctx.Err()
	}
	return w.adopt(old, &d), nil
}

// affectsListing reports whether a file has a say in which files there are, or in their classes.
func affectsListing(name string) bool {
	return model.HasScope(name) || path.Base(name) == ".gitignore"
}

// list finds and stamps the files. The result has no File yet.
func (w *Workspace) list(ctx context.Context, old *disk) (*disk, error) {
	if w.isReplaced() {
		if err := w.openFolder(); err != nil {
			return nil, fmt.Errorf("cannot open the project %s: %w", w.Root, cause(err))
		}
	}
	repository, err := w.followRepository(ctx)
	if err != nil {
		return nil, err
	}
	d := &disk{source: w.folder(), links: map[string]bool{}, opaque: map[string]bool{}, repository: repository}
	head := make(chan git.ID, 1)
	if d.repository.git != nil {
		d.boundary = d.repository.git.Boundary()
		go func() { head <- d.repository.git.Head(ctx) }()
	} else {
		head <- ""
	}
	listed, filter, err := w.listFiles(ctx, d.repository.git)
	if err != nil {
		return nil, err
	}
	infos := make([]fs.FileInfo, len(listed))
	now := time.Now()
	parallel.Each(ctx, len(listed), func(i int) {
		infos[i], _ = os.Lstat(w.real + "/" + listed[i].Path) // nil if it is gone
	})
	d.ignores = fmt.Sprint(filter.Classes.Key, filter.Around.State())
	paths := make([]string, 0, len(listed))
	for i, entry := range listed {
		switch info := infos[i]; {
		case info == nil && !entry.Sparse:
			continue
		case info == nil || info.IsDir():
			d.opaque[entry.Path] = true
			if info != nil {
				continue
			}
			d.stamps = append(d.stamps, stamp{Settled: true})
		default:
			if info.Mode()&fs.ModeSymlink != 0 {
				d.links[entry.Path] = true
			}
			d.stamps = append(d.stamps, stampOf(info, now))
			if path.Base(entry.Path) == ".gitignore" {
				d.ignores += fmt.Sprint(entry.Path, info.Size(), info.ModTime())
			}
		}
		paths = append(paths, entry.Path)
		d.tracked = append(d.tracked, entry.Tracked)
	}
	d.tree, d.files, d.head = old.tree, make([]*File, len(paths)), <-head
	if d.source != old.source || !slices.Equal(paths, old.paths) || d.ignores != old.ignores || !maps.Equal(d.links, old.links) || !maps.Equal(d.opaque, old.opaque) {
		d.tree = newTree(paths, filter)
	}
	d.marks = marksOf(w.unwatchedFiles(d))
	return d, ctx.Err()
}
