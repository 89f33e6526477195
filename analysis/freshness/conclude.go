package freshness

// The judgements of a doc become its findings, each cause told once, and then its verdict.

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/text"
)

// conclusion is the outcome of a doc's check.
type conclusion struct {
	Status
	judgements []judgement
	// ignored holds the symbols whose finding at a mention is switched off.
	ignored []text.Place
}

func (c *docCheck) conclude() {
	c.Verdict, c.Held = Unverified, c.held
	if c.file == nil || c.file.Doc == nil {
		c.concludeUnreadable()
		return
	}
	c.countReferences()
	c.judgements = c.judgeClaims()
	told := map[finding.Note]int{}
	for i := range c.judgements {
		c.admit(&c.judgements[i], told)
	}
	c.tellMissingAnchorsOnce()
	c.holdBackFixes()
	if c.held && c.againstCode() {
		c.concludeSurface()
	}
	if !c.describes {
		c.Verdict = Exempt
	} else if c.past != nil {
		c.giveVerdict()
	}
	// One place gets one finding, the most severe.
	finding.Sort(c.Findings)
	c.Findings = slices.CompactFunc(c.Findings, func(a, b finding.Finding) bool { return a.Place == b.Place })
}

func (c *docCheck) countReferences() {
	for _, r := range c.references {
		if len(r.Targets) > 0 {
			c.References++
		} else if r.Link.State == resolve.Unresolved || (r.Kind == prose.Code && c.looksLikeReference(r.Form)) {
			c.Unresolved++
		}
	}
}

// admit adds a judgement's finding, unless another tells of its cause. told maps a changed symbol to its finding.
func (c *docCheck) admit(j *judgement, told map[finding.Note]int) {
	if j.change != nil {
		c.record(*j.change)
	}
	f := j.finding
	if f.Code == "" {
		return
	}
	isStaleSnippet := func(other finding.Finding) bool { return other.Code == finding.StaleSnippet && other.Place == f.Place }
	if (j.isTreeEntry && c.isBelowDeadEntry(f)) || (j.change != nil && slices.ContainsFunc(c.Findings, isStaleSnippet)) {
		j.spared = toldElsewhere
		return
	}
	if j.change == nil {
		j.spared = c.add(f)
		return
	}
	if first, known := told[f.Related[0]]; known {
		c.Findings[first].Related = append(c.Findings[first].Related, finding.Note{Place: f.Place, Message: "named here too"})
		j.spared = toldElsewhere
		return
	}
	j.spared = c.add(f)
	if j.spared == nil {
		told[f.Related[0]] = len(c.Findings) - 1
	} else {
		c.ignored = append(c.ignored, j.change.Place)
	}
}

// isBelowDeadEntry reports whether an entry of a folder tree lies in the folder of the last finding, which stands above it.
func (c *docCheck) isBelowDeadEntry(f finding.Finding) bool {
	if len(c.Findings) == 0 {
		return false
	}
	last := c.Findings[len(c.Findings)-1]
	return last.Code == finding.DeadReference && strings.HasPrefix(f.Subject, last.Subject+"/") && c.inSameFence(last.Span.Start, f.Span.Start)
}

// add keeps a finding, or returns the rule by which the user has switched it off.
func (c *docCheck) add(f finding.Finding) *suppression {
	if (!c.describes && model.IsLog(c.path)) || (!c.held && c.isGenerated()) {
		f.Severity = finding.Info
	}
	f = c.snapshot.Model.Weigh(f)
	f.Fixes = slices.DeleteFunc(f.Fixes, c.breaksAlignment)
	spared := c.suppress(anyFinding, suspicion{finding: &f})
	if spared == nil {
		c.Findings = append(c.Findings, f)
	}
	return spared
}

// generatedMark matches a notice about a whole doc, but not one about its table of contents.
var generatedMark = regexp.MustCompile(`(?i)\bthis (file|doc|document|documentation|page|readme) (is|was|has been) (auto|automatically)?[- ]?generated|` +
	`generated .{0,80}do not edit[.!]|@generated|auto-?generated file|do not (edit|modify) this (file|page)`)

// noticeReach is how far into a doc, in bytes, such a notice stands.
const noticeReach = 1000

// isGenerated reports whether the doc says that a tool writes it, so that an edit would be lost.
func (c *docCheck) isGenerated() bool {
	content := c.snapshot.Text(c.path)
	return generatedMark.MatchString(content[:min(len(content), noticeReach)])
}

// breaksAlignment reports whether a fix would change the width of a title or a cell whose markup depends on that.
func (c *docCheck) breaksAlignment(fix finding.Fix) bool {
	return slices.ContainsFunc(fix.Edits, func(edit text.Edit) bool { return edit.Path == c.path && !c.file.Doc.Fits(edit) })
}

// record keeps a change of a held doc, once.
func (c *docCheck) record(change lang.Change) {
	i := slices.IndexFunc(c.Changes, func(other lang.Change) bool { return other.Symbol == change.Symbol && other.Place == change.Place })
	if i < 0 && c.Held {
		c.Changes = append(c.Changes, change)
	} else if i >= 0 && c.Changes[i].Kind == lang.Edited {
		c.Changes[i] = change
	}
}

func (c *docCheck) concludeUnreadable() {
	if _, found := c.snapshot.Find(c.path); !found {
		c.Verdict = Missing // the finding stands in the model
		return
	}
	c.Reason = "archls reads only Markdown, reStructuredText and AsciiDoc within the workspace"
	if c.file != nil && c.file.Problem != nil {
		c.Reason = c.file.Problem.Error()
	} else if c.snapshot.Unread(c.path) != nil {
		c.Reason = index.ErrSparse.Error()
	}
	c.Unknown = errors.New(c.Reason)
	for _, node := range c.nodes {
		for _, doc := range node.Docs {
			if doc.Value == c.path {
				c.add(finding.New(finding.UnverifiedDoc, doc.Place, node.ID.Value, "`%s` cannot be checked: %s", c.path, c.Reason))
			}
		}
	}
}

func (c *docCheck) giveVerdict() {
	unknown := c.gaps.cause()
	c.Unknown = cmp.Or(unknown, c.undated)
	finding.Sort(c.Findings)
	for _, f := range c.Findings {
		if reason := staleness(c.snapshot, f); reason != "" {
			c.Verdict, c.Reason = Stale, reason
			return
		}
	}
	if unknown == nil {
		c.Verdict = OK
		return
	}
	c.Reason = unknown.Error()
	if c.held {
		c.add(finding.New(finding.UnverifiedDoc, c.title(), c.subject(), "this doc cannot be checked against the code: %v", unknown))
	}
}
