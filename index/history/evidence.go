package history

// git calls any two files a rename if one goes and the other comes in one commit, and half
// their text is the same. That holds of two empty files, of two copies of some boilerplate,
// and of two short files under one licence. This file tells such a likeness from a record.

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/store"
)

// Evidence is how far a file's content bears out where it went.
type Evidence uint8

const (
	// Anonymous content is empty or boilerplate, and says nothing of where a file went.
	Anonymous Evidence = iota
	// Likeness makes a suggestion.
	Likeness
	// Record is the ground for an edit that nobody confirms.
	Record
)

// maxNamesakes bounds the files that are searched for a copy of a renamed one.
const maxNamesakes = 50

// Evidence judges a rename target by the weakest of its renames.
func (h *History) Evidence(target RenameTarget) Evidence {
	if target.First().ID == "" { // history does not have it
		return Likeness
	}
	if len(target.renames) == 0 {
		if lines, _ := h.substance(target.Last); lines != nil && len(lines) == 0 {
			return Anonymous
		}
		return Record
	}
	weakest := Record
	if target.reused || h.wentElsewhereBefore(target.renames[0]) {
		weakest = Likeness
	}
	for _, r := range target.renames {
		weakest = min(weakest, h.evidenceOf(r))
	}
	return weakest
}

// wentElsewhereBefore reports whether another file once had the path, which a doc may mean just as well.
func (h *History) wentElsewhereBefore(first rename) bool {
	j, err := h.journal()
	return err != nil || slices.ContainsFunc(j.Events[first.from.Path], func(e event) bool {
		return e.Blob == "" && e.Commit != first.commit && h.renamesIn(e.Commit)[first.from.Path] != first.to
	})
}

func (h *History) evidenceOf(r rename) Evidence {
	after := h.versionAfter(r.commit, r.to)
	old, err := h.substance(r.from)
	now, otherErr := h.substance(after)
	switch {
	case errors.Is(err, source.ErrBinary) || errors.Is(err, source.ErrTooLarge):
	case err != nil || otherErr != nil:
		return Likeness
	case len(old) == 0:
		return Anonymous
	case !mostlyShared(old, now):
		return Likeness
	}
	if h.hasTwin(r, after) {
		return Anonymous
	}
	return Record
}

// versionAfter returns a file as a commit left it. An empty commit is the working tree.
func (h *History) versionAfter(commit git.ID, name string) source.Version {
	if commit != "" {
		entry, _ := h.Lookup(commit, name)
		return source.Version{Path: name, ID: entry.ID}
	}
	id, _ := h.present.Content(name)
	return source.Version{Path: name, ID: id}
}

// mostlyShared reports whether two files have half the lines of the shorter one in common.
func mostlyShared(a, b map[string]bool) bool {
	shared := 0
	for line := range a {
		if b[line] {
			shared++
		}
	}
	return shared > 0 && 2*shared >= min(len(a), len(b))
}

var (
	commentLine = regexp.MustCompile(`^(//|/\*|\*|#(\s|!|$)|<!--)`)
	// preamble matches the lines that a source file has before it has any code of its own.
	preamble  = regexp.MustCompile(`^(package\s|from __future__|export\s*\{\s*\}|pass$|__all__\s*=\s*[\[(]\s*[\])]|#pragma|["']use \w+["'])`)
	docstring = regexp.MustCompile(`(?s)""".*?"""|'''.*?'''|/\*.*?\*/`)
)

// substance returns the lines that are a file's own: not its comments, and not what every file starts with.
func (h *History) substance(v source.Version) (map[string]bool, error) {
	var content string
	var err error
	if id, _ := h.present.Content(v.Path); id == v.ID && h.present.IsFile(v.Path) {
		content, err = h.present.Read(v.Path)
	} else {
		content, err = h.Text(v.ID)
	}
	if err != nil {
		return nil, err
	}
	lines := map[string]bool{}
	if base := path.Base(v.Path); strings.HasPrefix(base, ".git") || base == ".keep" {
		return lines, nil // these hold a folder open, or say the same in many
	}
	isSource := source.LanguageOf(v.Path) != nil
	if isSource {
		content = docstring.ReplaceAllString(content, "")
	}
	for line := range strings.Lines(content) {
		line = strings.Join(strings.Fields(line), " ")
		isComment := !format.IsDoc(v.Path) && commentLine.MatchString(line)
		if strings.ContainsFunc(line, isWordCharacter) && !isComment && (!isSource || !preamble.MatchString(line)) {
			lines[line] = true
		}
	}
	return lines, nil
}

func isWordCharacter(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// hasTwin reports whether another file had the very same content as either side of a rename:
// one that came or went with it, or a namesake that stayed.
func (h *History) hasTwin(r rename, after source.Version) bool {
	twins, err := h.twins(r.commit)
	if err != nil || twins[r.from.ID] || twins[after.ID] {
		return true
	}
	commit := cmp.Or(r.commit, h.head)
	namesakes := h.present.Named(path.Base(r.from.Path))
	return slices.ContainsFunc(namesakes[:min(len(namesakes), maxNamesakes)], func(name string) bool {
		return name != r.to && name != r.from.Path && h.versionAfter(commit, name).ID == r.from.ID
	})
}

// twins returns the contents that a commit removed more than once, or added more than once.
func (h *History) twins(commit git.ID) (map[git.ID]bool, error) {
	if commit == "" {
		return h.uncommittedTwins(), nil
	}
	return store.Remember(h.store, "twins"+string(commit), func() (map[git.ID]bool, error) {
		var removed, added []git.ID
		err := h.repository.Changes(h.ctx, []git.ID{commit}, func(c git.Change) {
			if len(c.Before) == 0 {
				added = append(added, c.Blob)
			} else if c.Blob == "" {
				removed = append(removed, c.Before[0])
			}
		})
		return repeated(removed, added), err
	})
}

func (h *History) findUncommittedTwins() map[git.ID]bool {
	var removed, added []git.ID
	for _, v := range h.changedPaths().gone {
		removed = append(removed, v.ID)
	}
	for _, name := range h.changedPaths().added {
		if id, _ := h.present.Content(name); id != "" {
			added = append(added, id)
		}
	}
	return repeated(removed, added)
}

// repeated returns the ids that one of the lists has more than once.
func repeated(lists ...[]git.ID) map[git.ID]bool {
	found := map[git.ID]bool{}
	for _, ids := range lists {
		slices.Sort(ids)
		for i := 1; i < len(ids); i++ {
			if ids[i] == ids[i-1] {
				found[ids[i]] = true
			}
		}
	}
	return found
}
