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
	"time"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/listing"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/parallel"
	"github.com/archls/archls/index/store"
	"github.com/archls/archls/index/yamldoc"
)

// Progress is told how many source files have been read. The first call comes
// when docs and the model are in the snapshot. It may be called from any goroutine.
type Progress func(done, total int)

const stampsKey = "stamps"

func newFilter(files fileSource, exclude model.Globs, around listing.Surroundings) *listing.Filter {
	return listing.NewFilter(exclude, func(name string) (string, error) { return decoded(files.read(name)) }, around)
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
	d, err := w.list(ctx, old)
	if err != nil {
		return false, err
	}
	l := &loader{store: w.store, disk: d, old: old}
	var sources, others []int32
	for v, name := range d.paths {
		switch {
		case l.reuse(int32(v)):
		case roleOf(name) == asSource:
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
		early := *d
		early.files, early.stamps = slices.Clone(d.files), nil
		for _, v := range sources {
			early.files[v] = newFile(d.paths[v])
		}
		w.advance(func() { w.disk = &early })
		progress(0, len(sources))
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
		if !old.complete || !known || err != nil || !info.Mode().IsRegular() || old.links[name] || signaturesListing(name) {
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

func signaturesListing(name string) bool {
	return name == model.RootFile || path.Base(name) == ".gitignore"
}

// list finds and stamps the files. The result has no File yet.
func (w *Workspace) list(ctx context.Context, old *disk) (*disk, error) {
	repository, err := w.followRepository(ctx)
	if err != nil {
		return nil, err
	}
	d := &disk{source: w.folder, links: map[string]bool{}, opaque: map[string]bool{}, repository: repository}
	head := make(chan git.ID, 1)
	if d.repository.git != nil {
		d.boundary = d.repository.git.Boundary()
		go func() { head <- d.repository.git.Head(ctx) }()
	} else {
		head <- ""
	}
	settings, _ := decoded(w.folder.read(model.RootFile)) // its problems are reported when it is loaded
	exclude := model.Excludes(yamldoc.Parse(settings))
	filter := newFilter(w.folder, exclude, listing.Surround(ctx, w.real, d.repository.git))
	listed, err := listing.List(ctx, w.real, d.repository.git, filter)
	if err != nil {
		return nil, err
	}
	infos := make([]fs.FileInfo, len(listed))
	now := time.Now()
	parallel.Each(ctx, len(listed), func(i int) {
		infos[i], _ = os.Lstat(w.real + "/" + listed[i].Path) // nil if it is gone
	})
	d.ignores = fmt.Sprint(exclude, filter.Around.State())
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
	if !slices.Equal(paths, old.paths) || d.ignores != old.ignores || !maps.Equal(d.links, old.links) || !maps.Equal(d.opaque, old.opaque) {
		d.tree = newTree(paths, filter)
	}
	return d, ctx.Err()
}
