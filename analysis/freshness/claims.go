package freshness

// Step 1 lists what a doc says of the workspace. It asks nothing of history.

import (
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/model"
)

// claims is a doc, with all that it says.
type claims struct {
	path       string
	file       *index.File
	reviewFile *index.File
	nodes      []*model.Node
	held       bool
	// describes is set if the doc is checked against the code. In any other, only links are.
	describes bool
	// resolver is nil if the doc is not read at all.
	resolver   *resolve.Resolver
	references []reference
	snippets   []snippet
	lists      []list
	names      []nameClaim
	defaults   []defaultClaim
}

// reference is a link, a code span or an entry of a folder tree. Step 2 gives it its prior.
type reference struct {
	resolve.Reference
	prior
	// inList is set on a row of a list that lacks a member.
	inList bool
	// isGoneRoute is set on a link to a site's route whose page is gone.
	isGoneRoute bool
	// atOrigin is the same words as they were first written, if they name nothing and their line has changed since.
	atOrigin *reference
}

func (c *docCheck) collectClaims(mentions *resolve.Mentions) {
	c.nodes = c.snapshot.Model.NodesOfDoc(c.path)
	c.held = c.held || len(c.nodes) > 0 || c.reviewFile != nil
	if c.file == nil || c.file.Doc == nil || (!c.held && resolve.IsExempt(c.snapshot, c.path)) {
		return
	}
	c.resolver = resolve.In(c.snapshot, c.file)
	c.describes = c.snapshot.Model.Describes(c.path, c.held)
	var resolved []resolve.Reference
	if mentions != nil && c.describes {
		resolved = mentions.References(c.path)
	}
	if resolved == nil {
		for _, written := range c.file.Doc.References {
			if c.describes || written.Kind == prose.Link {
				resolved = append(resolved, c.resolver.Resolve(written))
			}
		}
	}
	c.references = make([]reference, len(resolved))
	for i, r := range resolved {
		c.references[i] = reference{Reference: r, prior: prior{baseline: gitBaseline{}}}
	}
	if c.againstCode() {
		c.findSnippets()
		c.findLists()
		c.findImports()
		c.findNames()
		c.findDefaults()
	}
}

// againstCode reports whether the doc is compared with the code's past.
func (c *docCheck) againstCode() bool { return c.describes && c.past != nil }
