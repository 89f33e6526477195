package index

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/archls/archls/index/input/patch"
)

func (h *History) diffOfPatch(d *Diff, request DiffRequest) error {
	s := h.from
	files, err := patch.Parse(*request.Patch)
	if err != nil {
		return fmt.Errorf("cannot read the diff: %w", err)
	}
	d.Source = FromPatch
	if d.Base, err = h.Resolve(cmp.Or(request.Base, "HEAD")); request.Base != "" {
		if err == nil {
			s, err = h.atCommit(string(d.Base.ID), request.TextsOnly)
		}
		if err != nil {
			return err
		}
	}
	files = s.ownPart(files)
	// A diff that mostly adds also fits the text that has it, and one that mostly removes the text that lacks it.
	growth := 0
	for _, f := range files {
		growth += f.Growth()
	}
	applied := growth > 0 && request.Base == ""
	other, misfit := s.replay(files, applied)
	if misfit != "" {
		var again string
		other, again = s.replay(files, !applied)
		if again != "" {
			return fmt.Errorf("the diff fits %s neither as applied nor as yet to apply; give the commit that it applies to as the base", misfit)
		}
		applied = !applied
	}
	before, after := &overlay{Snapshot: s}, other
	if applied {
		before, after = after, before
	}
	d.Files = netChanges(files, before, after)
	d.After = after.snapshot()
	d.Before = sync.OnceValues(func() (*Snapshot, error) { return before.snapshot(), nil })
	return nil
}

// ownPart keeps what a diff says of the workspace. git writes paths from the top of the repository, unless told not to.
func (s *Snapshot) ownPart(files []*patch.File) []*patch.File {
	prefix := s.Origin().Prefix
	if slices.ContainsFunc(files, func(f *patch.File) bool { return strings.HasPrefix(cmp.Or(f.Path, f.OldPath), prefix) }) {
		for _, f := range files {
			for _, name := range []*string{&f.OldPath, &f.Path} {
				if own, inside := strings.CutPrefix(*name, prefix); inside {
					*name = own
				} else if *name != "" {
					*name, f.Opaque = "", true
				}
			}
		}
	}
	return slices.DeleteFunc(files, func(f *patch.File) bool {
		return f.Path+f.OldPath == "" || s.filter.Excluded(cmp.Or(f.Path, f.OldPath))
	})
}

// overlay is a snapshot with other texts for some files. A nil text is a file that is gone.
type overlay struct {
	*Snapshot
	texts map[string]*string
}

func (o *overlay) text(name string) (content string, exists bool) {
	if text, changed := o.texts[name]; text != nil {
		return *text, true
	} else if changed || name == "" {
		return "", false
	}
	_, exists = o.Find(name)
	return o.Text(name), exists
}

// snapshot keeps the files that are gone, which no question about a change minds.
func (o *overlay) snapshot() *Snapshot {
	buffers := map[string]*buffer{}
	for name, text := range o.texts {
		if text != nil {
			buffers[name] = &buffer{content: *text, edited: !o.IsFile(name)}
		}
	}
	if len(buffers) == 0 {
		return o.Snapshot
	}
	return o.builder.build(o.disk, buffers)
}

// replay applies a series of changes, or undoes it. misfit is the first file that it does not fit.
func (s *Snapshot) replay(files []*patch.File, undo bool) (o *overlay, misfit string) {
	o = &overlay{s, map[string]*string{}}
	files = slices.Clone(files)
	if undo {
		slices.Reverse(files)
	}
	for _, f := range files {
		from, to := f.OldPath, f.Path
		if undo {
			from, to = to, from
		}
		if f.Opaque {
			continue
		}
		content, exists := o.text(from)
		_, taken := o.text(to)
		content, fits := f.Apply(content, undo)
		if !fits || (from != "" && !exists) || (from != to && taken) {
			return nil, cmp.Or(f.Path, f.OldPath)
		}
		o.texts[from] = nil
		if to != "" {
			o.texts[to] = &content
		}
	}
	return o, ""
}

// netChanges folds the changes that a series makes to one file into one.
func netChanges(files []*patch.File, before, after *overlay) []*FileDiff {
	var net []*FileDiff
	latest := map[string]*FileDiff{}
	for _, f := range files {
		change := latest[f.OldPath]
		if change == nil || f.OldPath == "" {
			change = &FileDiff{File: f, OldText: func() string {
				content, _ := before.text(f.OldPath)
				return content
			}}
			net = append(net, change)
		} else {
			delete(latest, f.OldPath)
			change.File = &patch.File{OldPath: change.OldPath, Path: f.Path, Opaque: f.Opaque}
			content, _ := after.text(f.Path)
			change.Hunks = patch.Between(change.OldText(), content)
		}
		latest[f.Path] = change
	}
	return slices.DeleteFunc(net, func(f *FileDiff) bool { return f.Name() == "" })
}
