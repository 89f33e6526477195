package freshness

// A label that no doc has may come from another project or from an extension. So a reference
// to one is broken only if a doc had the label when the reference was written.

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/text"
)

// oldFolder is a folder in a commit.
type oldFolder struct {
	commit git.ID
	folder string
}

// oldLabels maps each label in an oldFolder to its doc. err is set if some may be missing.
type oldLabels struct {
	docs map[string]string
	err  error
}

func (e *evidence) readLabels(old oldFolder) oldLabels {
	files, err := e.past.Files(old.commit, old.folder)
	found := oldLabels{docs: map[string]string{}, err: err}
	for _, file := range files {
		if !format.IsDoc(file.Path) {
			continue
		}
		labels, err := e.past.Labels(file)
		if err != nil {
			found.err = fmt.Errorf("an old version of `%s` is left out because %w", file.Path, err)
		}
		for _, label := range labels {
			found.docs[label] = file.Path
		}
	}
	return found
}

func (c *docCheck) judgeLabel(r *reference) judgement {
	label, commit := r.Link.Fragment, r.baseline.commit()
	if len(r.Targets) > 0 || commit == "" {
		return judgement{}
	}
	// A site seldom reaches beyond its folder at the top, and the rest of the tree may be large.
	top, _, _ := strings.Cut(c.folderAt(commit), "/")
	old := c.labelsIn(oldFolder{commit, top})
	doc := old.docs[label]
	if doc == "" {
		c.gaps.note(old.err)
		return judgement{}
	}
	if c.mayBeLabelled(label) {
		return judgement{}
	}
	f := finding.New(finding.BrokenLink, c.wordsOf(r), label, "the label `%s` is gone; it was in `%s`", label, doc)
	if now := c.snapshot.File(doc); now != nil && now.Doc != nil {
		added := slices.DeleteFunc(slices.Clone(now.Doc.Labels), func(name string) bool { return old.docs[name] != "" })
		f = f.Suggest(c.at(r.Words), text.Nearest(label, slices.Values(added), 1))
	}
	return judgement{finding: f}
}

// labelCarriers are the extensions of the files, other than docs, whose text a build takes into its pages.
var labelCarriers = []string{".py", ".inc", ".txt", ".ipynb"}

// mayBeLabelled reports whether a label that no doc has may live on: as a title, of which
// the build makes a label, in a docstring or an included file, or in a doc that was not read.
func (c *docCheck) mayBeLabelled(label string) bool {
	hasTitle := func(f *index.File) bool {
		_, found := f.Doc.HeadingNamed(label)
		return found
	}
	if hasTitle(c.file) || (c.titlesAreLabels() && slices.ContainsFunc(c.snapshot.Docs(), hasTitle)) {
		return true
	}
	return slices.ContainsFunc(c.snapshot.Paths(), func(name string) bool {
		if err := c.snapshot.Unread(name); err != nil && format.IsDoc(name) {
			c.gaps.note(fmt.Errorf("`%s` is left out because %w", name, err))
			return true
		}
		return slices.Contains(labelCarriers, path.Ext(name)) && strings.Contains(strings.ToLower(c.snapshot.Text(name)), ".. _"+label+":")
	})
}

// titlesAreLabels reports whether a Sphinx site of the workspace makes a label of each title.
func (c *docCheck) titlesAreLabels() bool {
	return slices.ContainsFunc(c.snapshot.Named("conf.py"), func(name string) bool { return strings.Contains(c.code(name), "autosectionlabel") })
}
