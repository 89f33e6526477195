package history

// This file is blame by words. The invariants:
//   - A unit goes back from version to version for as long as its words are there, in order.
//     Its baseline is the last version reached, so text that went and came back is new.
//   - At a merge it follows the first parent that has it. Versions are visited newest first,
//     so each is read for all the units that reach it.
//   - A unit's answer depends on its own words and neighbours, never on which others are asked.
//     So answers are cached by unit, under the doc's last commit and the clone's boundary.
//   - If a version cannot be read, every unit is unknown and nothing is cached.

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/store"
	"github.com/archls/archls/index/text"
)

// Baseline is when some text was last vouched for: in a commit, now (both fields
// are empty), or at an unknown time.
type Baseline struct {
	Commit git.ID
	// Unknown says why history cannot tell.
	Unknown error
}

var (
	errUntracked = errors.New("it is not in git yet")
	errShallow   = errors.New("its last change lies beyond this shallow clone's history")
)

// Baselines finds the last commit that changed the words of a doc, and of each
// span: a line, or the lines of a fence. Layout, punctuation and moves do not count.
func (h *History) Baselines(doc string, spans []text.Span) (whole Baseline, each []Baseline) {
	whole, each, _ = h.BaselinesAndOrigins(doc, spans, nil)
	return whole, each
}

// BaselinesAndOrigins is Baselines, and in the same pass finds the commit that wrote each of some
// names. A name keeps its origin through any edit of its line that leaves it one of its neighbours.
func (h *History) BaselinesAndOrigins(doc string, spans, names []text.Span) (whole Baseline, each, origins []Baseline) {
	commits, err := h.commitsOf(doc, spans, names)
	baselines := make([]Baseline, len(spans)+len(names)+1)
	for i := range baselines {
		switch {
		case err != nil:
			baselines[i].Unknown = err
		case slices.Contains(h.boundary, commits[i]):
			baselines[i].Unknown = errShallow
		default:
			baselines[i].Commit = commits[i]
		}
	}
	last := len(baselines) - 1
	return baselines[last], slices.Clip(baselines[:len(spans)]), baselines[len(spans):last]
}

// commitsOf returns the commit of each span, of each name, then of the whole doc. For a doc that
// is as committed the answer is cached, which spares reading its words.
func (h *History) commitsOf(doc string, spans, names []text.Span) ([]git.ID, error) {
	find := func() ([]git.ID, error) {
		content := h.present.Text(doc)
		syntax := format.OfDoc(doc)
		units := unitsOf(syntax, content, slices.Concat(spans, names))
		for i, span := range names {
			units[len(spans)+i].follow(lineWords(nil, span.In(content)))
		}
		units = append(units, wholeOf(syntax, content))
		known, err := h.blame(doc, units)
		commits := make([]git.ID, len(units))
		for i, u := range units {
			commits[i] = known[u.key]
		}
		return commits, err
	}
	j, err := h.journal()
	if err != nil {
		return nil, err
	}
	id, _ := h.present.Content(doc)
	last, known := j.maker(doc, id, 0)
	if entry, _ := h.Lookup(h.head, doc); !known || entry.ID != id {
		return find()
	}
	key := fmt.Sprintf("spans%s%s%x%s", last.Commit, boundaryKey(h.boundary), xxh3.Hash(store.Encode([][]text.Span{spans, names})), doc)
	return store.Remember(h.store, key, find)
}

// blame maps the key of each unit to its commit. A unit that is not committed has none.
func (h *History) blame(doc string, units []unit) (map[uint64]git.ID, error) {
	j, err := h.journal()
	if err != nil {
		return nil, err
	}
	committed := doc
	entry, err := h.Lookup(h.head, doc)
	if err == nil && entry.ID == "" {
		committed = cmp.Or(h.uncommitted().source(doc), doc)
		entry, err = h.Lookup(h.head, committed)
	}
	switch {
	case err != nil:
		return nil, err
	case entry.ID == "" && h.present.Tracked(doc):
		return nil, nil
	case entry.ID == "":
		return nil, errUntracked
	}
	last, ok := j.maker(committed, entry.ID, 0)
	if !ok {
		return nil, git.ErrMissing
	}
	key := "blame" + string(last.Commit) + boundaryKey(h.boundary) + committed
	known, _ := store.Load[map[uint64]git.ID](h.store, key)
	units = slices.DeleteFunc(slices.Clone(units), func(u unit) bool { return known[u.key] != "" })
	if len(units) == 0 {
		return known, nil
	}
	found, err := h.trace(j, format.OfDoc(doc), committed, last, units)
	if err != nil {
		return nil, err
	}
	if len(found) > 0 {
		maps.Copy(found, known)
		h.store.Put(key, store.Encode(found))
		return found, nil
	}
	return known, nil
}

func boundaryKey(boundary []git.ID) string {
	key := ""
	for _, commit := range boundary {
		key += commit.Short()
	}
	return key + ":"
}

// stop is a version of a doc, with the units that it is known to hold.
type stop struct {
	path string
	event
	units []unit
}

// trace hands each unit back from version to version for as long as it is there.
func (h *History) trace(j *journal, syntax prose.Format, doc string, last event, units []unit) (map[uint64]git.ID, error) {
	var queue []stop
	// pass moves the units that a version holds to its stop, and returns the rest.
	pass := func(units []unit, to stop) ([]unit, error) {
		content, err := h.Text(to.Blob)
		if err != nil {
			return nil, err
		}
		held, rest := newWording(syntax, content).split(units)
		if i := slices.IndexFunc(queue, func(s stop) bool { return s.path == to.path && s.Commit == to.Commit }); i >= 0 {
			queue[i].units = append(queue[i].units, held...)
		} else if len(held) > 0 {
			to.units = held
			queue = append(queue, to)
		}
		return rest, nil
	}
	found := map[uint64]git.ID{}
	_, err := pass(units, stop{path: doc, event: last})
	for len(queue) > 0 && err == nil {
		slices.SortStableFunc(queue, func(a, b stop) int { return cmp.Compare(a.Age, b.Age) })
		at := queue[0]
		queue = queue[1:]
		var versions []stop
		versions, err = h.earlier(j, at)
		for _, earlier := range versions {
			if len(at.units) > 0 && err == nil {
				at.units, err = pass(at.units, earlier)
			}
		}
		for _, u := range at.units {
			found[u.key] = at.Commit
		}
	}
	return found, cmp.Or(err, h.ctx.Err())
}

// earlier lists the versions that a version was made from, across a rename too.
func (h *History) earlier(j *journal, at stop) ([]stop, error) {
	name, blobs := at.path, at.Before
	if len(blobs) == 0 && j.index().docRemovals[at.Commit] {
		renames, unknown := h.renames([]git.ID{at.Commit})
		for from, to := range renames[at.Commit] {
			if removal, ok := j.maker(from, "", at.Age); ok && to == at.path {
				name, blobs = from, removal.Before
			}
		}
		if err := unknown[at.Commit]; err != nil && len(blobs) == 0 {
			return nil, err
		}
	}
	var stops []stop
	for _, blob := range blobs {
		if e, ok := j.maker(name, blob, at.Age+1); ok {
			stops = append(stops, stop{path: name, event: e})
		}
	}
	return stops, nil
}
