package freshness

// This file finds the commit behind a change, and the declaration as it was.

import (
	"slices"
	"sort"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
)

// Explained is a change with its story, as far as history has it.
type Explained struct {
	lang.Change
	// Commit has no ID if the change is not committed, or not in this clone.
	Commit      git.Commit
	Uncommitted bool
	// Old and New are the declaration's source, or its signature where that is all there is.
	Old, New string
	// oldLines and newLines show a change that the signatures do not. They are empty if history lacks the old source.
	oldLines, newLines []string
}

// maxExplained bounds the changes per doc that history is searched for.
const maxExplained = 40

func (c *docCheck) explain(change lang.Change, search bool) Explained {
	explained := Explained{Change: change, Old: change.Before.Text}
	if change.Kind != lang.Removed {
		explained.New = change.After.Span.In(c.code(change.Place.Path))
	}
	var before source.Version
	if search && change.Kind != lang.Edited {
		symbol := change.Symbol
		if change.Kind == lang.Renamed {
			symbol = change.After.Symbol()
		}
		explained.Commit, before = c.forHints().changedBy(change.Place.Path, symbol, change.After.SignatureHash)
		explained.Uncommitted = explained.Commit.ID == "" && before.Path != ""
		// A change from before a move is not the work of the commit that moved it.
		if _, there := c.signatureIn(before, symbol); !there && change.Kind == lang.Changed {
			explained.Commit, explained.Uncommitted = git.Commit{}, false
		}
	}
	if c.whole.Commit != "" && c.reviewed == nil {
		if v := c.versionAt(c.whole.Commit, change.Place.Path); v.ID != "" {
			before = v
		}
	}
	if old, ok := c.signatureIn(before, change.Symbol); ok && old.SignatureHash == change.Before.SignatureHash {
		content, _ := c.past.Text(before.ID) // its outline was just read from it
		explained.Old, explained.Before = old.Span.In(content), old
		c.addLines(&explained, content)
	} else if change.Kind != lang.Added {
		explained.New = change.After.Text
	}
	return explained
}

// addLines gives a changed symbol the lines to compare. content is its old file.
func (c *docCheck) addLines(explained *Explained, content string) {
	if explained.Kind == lang.Changed {
		explained.oldLines = promisingLines(explained.Before, content)
		explained.newLines = promisingLines(explained.After, c.code(explained.Place.Path))
	}
}

// difference words a change since a commit, or with none since the doc's own baseline. It reads the old source
// only if the signatures do not tell, as with a new attribute or the last member of a long type.
func (c *docCheck) difference(change lang.Change, since git.ID) string {
	if told := differenceOfTexts(change); told != "" {
		return told
	}
	hints := c.forHints()
	if since == "" {
		return Difference(hints.explain(change, true))
	}
	explained := Explained{Change: change}
	versions := append([]source.Version{hints.versionAt(since, change.Place.Path)}, hints.declaring(since, change.Before.Name)...)
	for _, v := range versions {
		if old, ok := hints.signatureIn(v, change.Symbol); ok && old.SignatureHash == change.Before.SignatureHash {
			content, _ := hints.past.Text(v.ID) // its outline was just read from it
			explained.Before = old
			hints.addLines(&explained, content)
			break
		}
	}
	return Difference(explained)
}

// maxInterleaved is how far, in a file's commits, a change is looked for around the place where it seems to be.
const maxInterleaved = 10

// nearestFirst orders commits from a place outwards: those before it, and then the rest.
func nearestFirst(commits []*git.Commit, place int) []*git.Commit {
	ordered := slices.Clone(commits)
	slices.Reverse(ordered[:place])
	return ordered
}

// changedBy is History.ChangedBy for many files: it reads the one log of all, and not one for each.
func (c *docCheck) changedBy(file, symbol string, signature lang.Hash) (by git.Commit, before source.Version) {
	log, err := c.past.Log()
	if err != nil {
		return git.Commit{}, source.Version{}
	}
	unread := false
	isAsNow := func(commit git.ID) bool {
		var then lang.Signature
		entry, err := c.past.Lookup(commit, file)
		if entry.Regular {
			var outline *lang.Outline
			if outline, err = c.past.Outline(source.Version{Path: file, ID: entry.ID}); err == nil {
				then, _ = signatureOf(outline, symbol)
			}
		}
		unread = unread || err != nil
		return then.SignatureHash == signature
	}
	if head := c.snapshot.Head(); !isAsNow(head) && !unread {
		return git.Commit{}, c.versionAt(head, file)
	}
	commits := log.Of(file)
	// Each version costs a parse, so this bisects for one without the change. As the commits of
	// branches are interleaved, the change may be any of the few around that.
	without := sort.Search(len(commits), func(i int) bool { return !isAsNow(commits[i].ID) })
	nearby := commits[max(without-maxInterleaved, 0):min(without+maxInterleaved, len(commits))]
	for _, commit := range nearestFirst(nearby, min(without, maxInterleaved)) {
		made := isAsNow(commit.ID) && (commit.Parent == "" || !isAsNow(commit.Parent))
		switch {
		case unread:
			return git.Commit{}, source.Version{}
		case made && commit.Parent == "":
			return *commit, source.Version{}
		case made:
			return *commit, c.versionAt(commit.Parent, file)
		}
	}
	return git.Commit{}, source.Version{}
}
