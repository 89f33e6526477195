package index

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/archls/archls/index/store"
)

// This file keeps an answer for as long as nothing that it can rest on changes. That is:
//   - the listing, with a settled stamp for each file;
//   - the commit, the clone's boundary, git's settings and the ignore files;
//   - what the snapshot has read or looked for beside the listing, such as a file that git ignores;
//   - the day.
// A workspace below the top of its repository also rests on what lies above, so it keeps none.

// keptAnswer is an answer with what it rests on.
type keptAnswer[T any] struct {
	State  uint64
	Probes []probe
	Answer T
}

// probe is a look at a path beside the listing: where it leads, or with IsText what it holds.
type probe struct {
	Path   string
	IsText bool
	Result uint64
}

// state sums up a listing. It reports false if a stamp cannot vouch for its file.
func (d *disk) state() (uint64, bool) {
	sum := xxh3.New()
	fmt.Fprintln(sum, time.Now().Format(time.DateOnly), d.head, d.boundary, d.ignores, d.marks, d.repository.marks, d.repository.fetched, d.links, d.opaque)
	var line []byte
	for v, s := range d.stamps {
		if !s.Settled {
			return 0, false
		}
		line = strconv.AppendBool(append(line[:0], d.paths[v]...), d.tracked[v])
		for _, number := range []int64{s.Size, s.Modified, s.Changed} {
			line = binary.LittleEndian.AppendUint64(line, uint64(number))
		}
		_, _ = sum.Write(line) // a hash takes anything
	}
	return sum.Sum64(), d.Prefix() == "" && d.repository.failure() == nil
}

func (a textAnswer) sum() uint64  { return xxh3.HashString(fmt.Sprint(a.err == nil, a.content)) }
func (a placeAnswer) sum() uint64 { return xxh3.HashString(fmt.Sprint(a.found, a.target)) }

func (a *firstAnswers) probes(d *disk) (probes []probe) {
	for name, first := range a.places.All() {
		probes = append(probes, probe{name, false, first.sum()})
	}
	for name, first := range a.texts.All() {
		if !d.IsFile(name) || d.links[name] {
			probes = append(probes, probe{name, true, first.sum()})
		}
	}
	return probes
}

func (p probe) holds(files fileSource) bool {
	if p.IsText {
		return readText(files, p.Path).sum() == p.Result
	}
	return readPlace(files, p.Path).sum() == p.Result
}

// Keep stores the answer to a question, once all the work on a snapshot is done. One that rests on a failure is not kept.
func Keep[T any](w *Workspace, s *Snapshot, question string, answer T) {
	state, isSound := s.disk.state()
	mayPass := slices.ContainsFunc(s.troubled, func(v int32) bool { return s.At(v).MayPass() })
	if isSound && !mayPass && len(s.changedFiles()) == 0 {
		probes := append(s.seen.probes(s.disk), s.modules.manifests.probes(s.disk)...)
		w.store.Put("answer"+question, store.Encode(keptAnswer[T]{state, probes, answer}))
	}
}

// Recall returns the answer that an earlier run kept, if it still holds. It is called before the first Scan, and parses no file.
func Recall[T any](ctx context.Context, w *Workspace, question string) (answer T, holds bool) {
	w.scanning.Lock()
	defer w.scanning.Unlock()
	d, err := w.list(ctx, w.currentDisk())
	if err != nil {
		return answer, false // Scan will tell
	}
	w.listed = d
	state, isSound := d.state()
	kept, found := store.Load[keptAnswer[T]](w.store, "answer"+question)
	if !isSound || !found || kept.State != state || slices.ContainsFunc(kept.Probes, func(p probe) bool { return !p.holds(d.source) }) {
		return answer, false
	}
	return kept.Answer, true
}
