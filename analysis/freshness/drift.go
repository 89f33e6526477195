package freshness

// Drift is how far the code of each section has moved since the section was written. It is no finding
// and no verdict: it tells a person or an agent which prose to read again, and against what.

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/text"
)

// DocDrift lists the sections of a doc whose code has moved.
type DocDrift struct {
	Doc      string
	Sections []Section
	// Unknown says why these may not be all.
	Unknown error
}

// Section is the text from one heading to the next, with what became of its code.
type Section struct {
	// Heading is zero for the text above the first.
	Heading prose.Heading
	// Reviewed is set if the doc has a review, which counts as writing it.
	Reviewed bool
	// Changes holds the new signatures of the symbols that it names, each since its own baseline.
	Changes []Explained
	// Commits changed its code since any of its words last changed, newest first. With More, there may be older ones.
	Commits []*git.Commit
	More    bool
}

// Drift measures a doc. Only with stories does it search history for the commit behind each signature.
func Drift(ctx context.Context, snapshot *index.Snapshot, past History, doc string, stories bool) (DocDrift, error) {
	if f := snapshot.File(doc); f == nil || f.Doc == nil {
		return DocDrift{}, fmt.Errorf("%s is not a doc of this workspace", doc)
	}
	checks := check(ctx, snapshot, past, nil, []string{doc}, false)
	if err := ctx.Err(); err != nil {
		return DocDrift{}, err
	}
	return checks[0].drift(stories), ctx.Err()
}

// sectionCode is the code that a section names.
type sectionCode struct {
	heading prose.Heading
	span    text.Span
	// paths holds the files and folders that it names, and the files of its symbols that have changed in any way.
	paths   []string
	changes []lang.Change
}

func (c *docCheck) drift(stories bool) DocDrift {
	drift := DocDrift{Doc: c.path, Unknown: c.Unknown}
	all := c.codeBySection()
	if len(all) == 0 {
		return drift
	}
	spans := make([]text.Span, len(all))
	for i, code := range all {
		spans[i] = code.span
	}
	_, written := c.past.Baselines(c.path, spans)
	for i, code := range all {
		section := Section{Heading: code.heading, Reviewed: c.reviewed != nil}
		var err error
		section.Commits, section.More, err = c.commitsSince(written[i].Commit, code.paths)
		drift.Unknown = cmp.Or(drift.Unknown, written[i].Unknown, err)
		for n, change := range code.changes {
			section.Changes = append(section.Changes, c.explain(change, stories && n < maxExplained))
		}
		if len(section.Changes)+len(section.Commits) > 0 {
			drift.Sections = append(drift.Sections, section)
		}
	}
	return drift
}

// codeBySection lists, in order, the sections that name code which may have moved.
func (c *docCheck) codeBySection() []*sectionCode {
	if !c.againstCode() {
		return nil
	}
	changes := map[text.Span]*lang.Change{}
	for _, j := range c.judgements {
		if j.change != nil {
			changes[j.at] = j.change
		}
	}
	var all []*sectionCode
	for _, r := range c.references {
		change := changes[r.Words]
		paths := c.codePaths(r, change)
		if len(paths) == 0 {
			continue
		}
		if len(all) == 0 || r.Span.Start >= all[len(all)-1].span.End {
			all = append(all, c.sectionAt(r.Span.Start))
		}
		code := all[len(all)-1]
		code.paths = append(code.paths, paths...)
		isListed := func(other lang.Change) bool { return other.Place == change.Place }
		if change != nil && change.Kind == lang.Changed && !slices.ContainsFunc(code.changes, isListed) {
			code.changes = append(code.changes, *change)
		}
	}
	return all
}

// codePaths lists the paths whose commits bear on a reference. change is that of its symbol, or nil.
func (c *docCheck) codePaths(r reference, change *lang.Change) []string {
	t, ok := r.Target()
	switch {
	case change != nil:
		return []string{change.Place.Path}
	case !ok:
		return nil
	case t.Kind == resolve.Node:
		return sourcesOf([]*model.Node{t.Node})
	case t.Kind == resolve.File && c.isProductSource(t.Path), t.Kind == resolve.Folder && t.Path != "." && !r.Form.IsPlainWord():
		return []string{t.Path}
	}
	return nil
}

// sectionAt returns the section around an offset, up to the line of the next heading.
func (c *docCheck) sectionAt(offset int32) *sectionCode {
	content := c.snapshot.Text(c.path)
	code := &sectionCode{span: c.file.Doc.Section(offset)}
	if int(code.span.End) > len(content) {
		code.span.End = int32(len(content))
	} else {
		code.span.End = max(offset+1, int32(strings.LastIndexByte(content[:code.span.End], '\n')))
	}
	for _, heading := range c.file.Doc.Headings {
		if heading.Span.Start <= offset {
			code.heading = heading
		}
	}
	return code
}

// commitsSince lists the commits to the source files at or below some paths, since a section was written and its doc reviewed.
func (c *docCheck) commitsSince(written git.ID, paths []string) (commits []*git.Commit, more bool, err error) {
	reviewIsNew := c.reviewed != nil && written != "" && c.versionAt(c.snapshot.Head(), c.reviewFile.Path).ID != c.reviewFile.ID
	if written == "" || reviewIsNew {
		return nil, false, nil
	}
	log, err := c.past.Log()
	if err != nil {
		return nil, false, err
	}
	bases := []git.ID{written}
	if c.reviewed != nil {
		if reviews := log.Of(c.reviewFile.Path); len(reviews) > 0 {
			bases = append(bases, reviews[0].ID)
		}
	}
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	commits, more = log.Since(bases, func(file string) bool {
		return slices.ContainsFunc(paths, func(named string) bool { return text.Within(file, named) }) && c.isProductSource(file)
	})
	return commits, more, nil
}
