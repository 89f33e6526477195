package freshness

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
)

// compare pairs symbols by name, then by path. One that only moved is no change.
func compare(old, now []placed) []Change {
	var changes []Change
	pair := func(key func(placed) string, onlyUnique bool) {
		waiting := map[string][]int{}
		for i, p := range now {
			waiting[key(p)] = append(waiting[key(p)], i)
		}
		old = slices.DeleteFunc(old, func(was placed) bool {
			candidates := waiting[key(was)]
			if len(candidates) == 0 || (onlyUnique && len(candidates) > 1) {
				return false
			}
			match := &now[candidates[0]]
			if change := changeOf(was, *match); change.Kind != Edited || was.BodyHash != match.BodyHash {
				changes = append(changes, change)
			}
			match.Name, waiting[key(was)] = "", candidates[1:]
			return true
		})
		now = slices.DeleteFunc(now, func(p placed) bool { return p.Name == "" })
	}
	pair(func(p placed) string { return p.Symbol() + " " + string(p.SignatureHash) + p.path }, false)
	pair(func(p placed) string { return p.Symbol() + " " + p.path }, false)
	pair(func(p placed) string { return p.Symbol() + " " + string(p.SignatureHash) }, false)
	pair(func(p placed) string { return p.Symbol() }, false)
	pair(func(p placed) string { return p.Owner + " " + string(p.SignatureHash+p.BodyHash) + p.path }, true)
	for _, was := range old {
		changes = append(changes, changeOf(was, placed{}))
	}
	for _, is := range now {
		changes = append(changes, changeOf(placed{}, is))
	}
	// The members of a type that came or went go without saying.
	whole := map[string]bool{}
	for _, change := range changes {
		if change.Kind != Changed && change.Kind != Edited {
			whole[change.Before.Symbol()], whole[change.After.Symbol()] = true, true
		}
	}
	delete(whole, "")
	changes = slices.DeleteFunc(changes, func(c Change) bool { return whole[c.Before.Owner] || whole[c.After.Owner] })
	order := []ChangeKind{Changed, Renamed, Lost, Gained, Edited}
	slices.SortStableFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(slices.Index(order, a.Kind), slices.Index(order, b.Kind)), cmp.Compare(a.Symbol, b.Symbol))
	})
	return changes
}

// isVariant reports whether a symbol that came or went is a build variant of one that stays.
func (c *docCheck) isVariant(change Change) bool {
	if change.Kind != Gained && change.Kind != Lost {
		return false
	}
	return slices.ContainsFunc(c.snapshot.Declarations(cmp.Or(change.Before.Name, change.After.Name)), func(other index.Symbol) bool {
		name := other.File.Path
		if other.Symbol() != change.Symbol || other.File.Facts.Package == "" || other.File.Test || name == change.Place.Path || path.Dir(name) != path.Dir(change.Place.Path) {
			return false
		}
		if change.Kind == Lost {
			return true
		}
		var was bool
		if c.reviewed != nil {
			_, was = c.reviewed.outline(name).Signature(change.Symbol)
		} else {
			_, was = c.signatureIn(c.versionAt(c.whole.Commit, name), change.Symbol)
		}
		return was
	})
}

// reportSurface puts one finding on the title.
func (c *docCheck) reportSurface(codeDiffers bool) {
	reported := map[finding.Note]bool{}
	for _, f := range c.Findings {
		if f.Code == finding.StaleDoc {
			reported[f.Related[0]] = true
		}
	}
	var breaking, edited []Change
	for _, change := range c.Changes {
		if change.Kind == Edited {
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
		if len(breaking) == 1 && breaking[0].Kind == Changed {
			f.Message = fmt.Sprintf("`%s` changed since this doc was %s: %s", breaking[0].Symbol, since, breaking[0].Difference())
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

// isIgnored reports whether the doc only names a symbol, and switches off the finding there.
func (c *docCheck) isIgnored(change Change) bool {
	return slices.Contains(c.ignored, change.Place) && (!change.After.Public || !c.owns(change.Place.Path))
}

func (c *docCheck) withChanges(f finding.Finding, changes []Change) finding.Finding {
	for _, change := range changes {
		f.Details = append(f.Details, change.Symbol)
		if len(f.Related) < 50 && c.snapshot.IsFile(change.Place.Path) {
			f.Related = append(f.Related, finding.Note{Place: change.Place, Message: change.String()})
		}
	}
	return f
}

func listed(changes []Change) string {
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
