package index

// A file is read and parsed only if nothing cheaper vouches for it. In order of cost:
//   - A settled stamp that equals the last scan's keeps the old File.
//   - A settled stamp that equals an earlier run's gives the id, and the cache the facts.
//   - Content with the old id keeps the old File; any other is looked up in the cache by its id.
// An old File is kept as the same pointer, and only if its roles and class stay the same.

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/parallel"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/store"
)

// loader fills in the files of a disk.
type loader struct {
	store     *store.Store
	disk, old *disk
	// cached holds the stamps of an earlier run.
	cached map[string]stamp
}

// isReadLate reports whether a file is of the many that are read after the docs and the model, and whose text is not kept.
func isReadLate(roles format.Role) bool { return roles.Has(format.Source) || roles == format.Config }

// reuse keeps the old File of a path that plainly has not changed.
func (l *loader) reuse(v int32) bool {
	was, ok := l.old.number[l.disk.paths[v]]
	if !ok || !l.old.complete || !l.old.stamps[was].Settled || !l.old.stamps[was].equal(l.disk.stamps[v]) || !l.disk.readsAlike(l.old.tree, l.disk.paths[v]) {
		return false
	}
	if l.old.files[was].isDue() {
		return false
	}
	l.disk.files[v], l.disk.stamps[v] = l.old.files[was], l.old.stamps[was]
	return true
}

// knownID returns the id of a source file that an earlier run read and that has not changed since.
func (l *loader) knownID(v int32) git.ID {
	if cached := l.cached[l.disk.paths[v]]; cached.Settled && cached.equal(l.disk.stamps[v]) {
		return cached.ID
	}
	return ""
}

func (l *loader) saveStamps() {
	stamps := make(map[string]stamp, len(l.cached))
	for v, roles := range l.disk.roles {
		if s := l.disk.stamps[v]; isReadLate(roles) && s.Settled && s.ID != "" {
			stamps[l.disk.paths[v]] = s
		}
	}
	if !maps.Equal(stamps, l.cached) {
		l.store.Put(stampsKey, store.Encode(stamps))
	}
}

const (
	// batchFiles bounds one query to the cache.
	batchFiles = 100
	// batchBytes bounds what a batch has to read, so that the cores finish together.
	batchBytes = 128 << 10
)

// load reads files on all cores. Each batch is one query to the cache, and the
// largest files go first so that no core is left with one at the end.
func (l *loader) load(ctx context.Context, vertices []int32, progress Progress) {
	slices.SortFunc(vertices, func(a, b int32) int { return cmp.Compare(l.disk.stamps[b].Size, l.disk.stamps[a].Size) })
	var batches [][]int32
	for rest := vertices; len(rest) > 0; {
		n := 0
		for toRead := int64(0); n < min(len(rest), batchFiles) && toRead < batchBytes; n++ {
			if l.knownID(rest[n]) == "" {
				toRead += l.disk.stamps[rest[n]].Size
			}
		}
		batches, rest = append(batches, rest[:n]), rest[n:]
	}
	var done atomic.Int64
	parallel.Each(ctx, len(batches), func(i int) {
		l.loadBatch(ctx, batches[i])
		if progress != nil {
			progress(int(done.Add(int64(len(batches[i])))), len(vertices))
		}
	})
}

func (l *loader) loadBatch(ctx context.Context, batch []int32) {
	var pending []int32
	for _, v := range batch {
		if l.identify(v) {
			pending = append(pending, v)
		}
	}
	restored := l.restore(pending)
	for _, v := range pending {
		f := l.disk.files[v]
		if missing := f.roles &^ restored[f]; missing != 0 && ctx.Err() == nil && (f.kept || l.fetch(f)) {
			f.parse(missing, f.content, l.store)
		}
		if isReadLate(f.roles) || f.roles.Has(format.OtherCode) {
			f.content, f.kept = "", false
		}
		l.disk.stamps[v].ID = f.ID
	}
	for _, v := range batch {
		if f := l.disk.files[v]; f.MayPass() && f.tries == 0 {
			f.failAgain(l.old.file(f.Path))
		}
	}
}

// restore fills in what the cache has of some files, in one query, and returns for which roles it did.
func (l *loader) restore(vertices []int32) map[*File]format.Role {
	type entry struct {
		file *File
		as   *format.Format
	}
	wanted := map[string][]entry{}
	for _, v := range vertices {
		f := l.disk.files[v]
		for as := range f.roles.Formats() {
			if as.Key != nil {
				key := as.Key(f.Version())
				wanted[key] = append(wanted[key], entry{f, as})
			}
		}
	}
	restored := make(map[*File]format.Role, len(vertices))
	l.store.GetAll(slices.Collect(maps.Keys(wanted)), func(key string, encoded []byte) {
		for _, e := range wanted[key] {
			if e.as.Restore(&e.file.Content, encoded) {
				restored[e.file] |= e.as.Role
			}
		}
	})
	return restored
}

// identify gives a path its File, and reports whether that still lacks its facts.
func (l *loader) identify(v int32) bool {
	name := l.disk.paths[v]
	f := l.disk.newFile(name)
	l.disk.files[v] = f
	was, existed := l.old.number[name]
	existed = existed && l.old.complete && l.disk.readsAlike(l.old.tree, name)
	// What a link leads to is read under its own name, if it is in the workspace.
	if !l.disk.isRead(name) || l.disk.links[name] || l.disk.opaque[name] {
		if existed && l.old.files[was].ID == "" && l.old.stamps[was].equal(l.disk.stamps[v]) && !l.mayHideChange(was) {
			l.disk.files[v] = l.old.files[was]
		}
		return false
	}
	f.ID = l.knownID(v)
	if f.ID == "" && !l.fetch(f) {
		return false
	}
	if existed && l.old.files[was].ID == f.ID && !l.old.files[was].MayPass() {
		l.disk.files[v], l.disk.stamps[v].ID = l.old.files[was], f.ID
		return false
	}
	return true
}

// mayHideChange reports whether an unread file's stamp cannot vouch for it. On a
// file system with coarse times, two writes can share one.
func (l *loader) mayHideChange(was int32) bool {
	return !l.old.stamps[was].Settled && l.old.stamps[was].Modified%1e9 == 0
}

func (l *loader) fetch(f *File) bool {
	raw, err := l.disk.source.read(f.Path)
	if err == nil {
		f.content, err = source.Decode(raw)
	}
	f.Problem, f.ID = err, ""
	if err == nil {
		f.ID, f.kept = git.BlobID(raw), true
	}
	return err == nil
}
