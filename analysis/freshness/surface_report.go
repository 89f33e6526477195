package freshness

import (
	"fmt"
	"slices"
	"strings"

	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
)

// concludeSurface reports what the doc's nodes gained, lost or changed, and no other finding has told.
func (c *docCheck) concludeSurface() {
	var changes []lang.Change
	var codeDiffers bool
	var err error
	if c.meetsGap(func() { changes, codeDiffers, err = c.judgeSurface() }) || err != nil {
		c.gaps.doubt(err)
		return
	}
	for _, change := range append(changes, c.gonePlainWords()...) {
		c.record(change)
	}
	c.reportSurface(codeDiffers)
	for _, change := range c.reportNamesakes() {
		c.record(change)
	}
}

// maxNotes bounds the changes that one finding points at.
const maxNotes = 50

// reportSurface puts one finding on the title.
func (c *docCheck) reportSurface(codeDiffers bool) {
	reported := map[finding.Note]bool{}
	for _, f := range c.Findings {
		if f.Code == finding.StaleDoc {
			reported[f.Related[0]] = true
		}
	}
	var breaking, edited []lang.Change
	for _, change := range c.Changes {
		if change.Kind == lang.Edited {
			edited = append(edited, change)
		} else if !reported[finding.Note{Place: change.Place, Message: change.String()}] && !c.isIgnored(change) {
			breaking = append(breaking, change)
		}
	}
	since := vouched(c.reviewed != nil)
	switch {
	case len(breaking) > 0:
		subject := c.subject()
		if owner := c.snapshot.Model.Owner(breaking[0].Place.Path, nil); slices.Contains(c.nodes, owner) {
			subject = owner.ID.Value
		}
		f := finding.New(finding.StaleDoc, c.title(), subject, "`%s` changed since this doc was %s: %s", subject, since, listed(breaking))
		if len(breaking) == 1 && breaking[0].Kind == lang.Changed {
			f.Message = fmt.Sprintf("`%s` changed since this doc was %s: %s", breaking[0].Symbol, since, c.difference(breaking[0], ""))
		}
		if node := c.nodeOfUnnamed(breaking); node != nil {
			f = c.offerNamed(f, node)
		}
		c.add(c.withChanges(f, breaking))
	case len(edited) == len(c.Changes) && (codeDiffers || len(edited) > 0):
		f := finding.New(finding.ChangedCode, c.title(), c.subject(), "only bodies or private code changed since this doc was %s", since)
		if len(edited) > 0 {
			f.Message += ": " + listed(edited)
		}
		f = c.withChanges(f, edited)
		f.Details = nil
		c.add(f)
	}
}

// nodeOfUnnamed returns the node by whose surface the doc answers for a change to a symbol that it does not name, or nil.
func (c *docCheck) nodeOfUnnamed(changes []lang.Change) *model.Node {
	named := map[string]bool{}
	for _, r := range c.references {
		if len(r.Form.Names) > 0 {
			named[r.Form.Name()] = true
		}
	}
	for _, s := range c.snippets {
		named[s.Name] = true
	}
	nodes := c.surfaceNodes()
	i := slices.IndexFunc(changes, func(change lang.Change) bool { return !named[change.Before.Name] && !named[change.After.Name] })
	if i < 0 || len(nodes) == 0 {
		return nil
	}
	if owner := c.snapshot.Model.Owner(changes[i].Place.Path, nil); c.isSurfaceNode(owner) {
		return owner
	}
	return nodes[0]
}

// isIgnored reports whether the doc only names a symbol, and switches off the finding there.
func (c *docCheck) isIgnored(change lang.Change) bool {
	return slices.Contains(c.ignored, change.Place) && (!change.After.Public || !c.isInSurface(change.Place.Path))
}

func (c *docCheck) withChanges(f finding.Finding, changes []lang.Change) finding.Finding {
	for _, change := range changes {
		f.Details = append(f.Details, change.Symbol)
		if len(f.Related) < maxNotes && c.snapshot.IsFile(change.Place.Path) {
			f.Related = append(f.Related, finding.Note{Place: change.Place, Message: change.String()})
		}
	}
	return f
}

func listed(changes []lang.Change) string {
	const most = 6
	var words []string
	for _, change := range changes[:min(len(changes), most)] {
		words = append(words, change.String())
	}
	if len(changes) > most {
		words = append(words, fmt.Sprintf("and %d more", len(changes)-most))
	}
	return strings.Join(words, ", ")
}
