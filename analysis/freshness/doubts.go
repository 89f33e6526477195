package freshness

// Where docs have many readers, true findings get mended, and those that last are mostly harmless.
// So some kinds of finding are warnings while their cause is recent, and infos once it is old.
// The rows of the stage oldFinding name those kinds. A held doc has none.

import (
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/source"
)

// doubt lowers a judgement's finding to an info if it is of such a kind, and its cause is old.
func (c *docCheck) doubt(j judgement, about suspicion) judgement {
	if c.held || c.past == nil || j.finding.Code == "" || j.finding.Severity != finding.Warning {
		return j
	}
	about.finding, about.broken = &j.finding, j.broken
	if row := c.suppress(oldFinding, about); row != nil && c.forHints().hasOldCause(about) {
		j.finding.Severity, j.doubted = finding.Info, row
	}
	return j
}

func isGoneFromManual(c *docCheck, s suspicion) bool {
	isGone := s.finding.Code == finding.DeadReference || (s.snippet != nil && s.snippet.target.Path == "")
	return isGone && c.isManual()
}

func isWorkedExample(c *docCheck, s suspicion) bool {
	return s.snippet != nil && s.snippet.Callable && !s.snippet.inline && s.snippet.showsBody(c.snapshot.Text(c.path))
}

func differsOnlyInTypes(_ *docCheck, s suspicion) bool {
	isOther := func(said statement) bool { return !strings.HasSuffix(said.key, typeSuffix) }
	return len(s.broken) > 0 && !slices.ContainsFunc(s.broken, isOther)
}

// isLinkInOldPaper leaves out the links of an earlier manual that worked until the main branch lost their file.
func isLinkInOldPaper(c *docCheck, s suspicion) bool {
	if s.finding.Code != finding.BrokenLink || c.describes {
		return false
	}
	return !model.IsOldManual(c.path) || s.reference.gone == ""
}

// isUnusedDefinition knows one by its destination, which is all that it covers and follows its label.
func isUnusedDefinition(c *docCheck, s suspicion) bool {
	if s.finding.Code != finding.BrokenLink || s.Span != s.Words {
		return false
	}
	return strings.HasSuffix(strings.TrimRight(c.snapshot.Text(c.path)[:s.Span.Start], " \t<"), "]:")
}

// hasOldCause reports whether what a claim gets wrong was so at the horizon already.
func (c *docCheck) hasOldCause(s suspicion) bool {
	horizon := c.past.Horizon()
	switch {
	case horizon == "":
		return false
	case s.snippet != nil && s.snippet.target.Path != "":
		return c.hasSignatureSince(horizon, s.snippet.target)
	case s.snippet != nil:
		return c.isUndeclaredSince(horizon, s.snippet.prior, s.snippet.Name)
	case s.reference.gone != "":
		return !c.wasThere(horizon, s.reference.gone) && c.past.IsOld(c.destinationOf(s.reference.gone).commit)
	case s.finding.Code == finding.BrokenLink:
		old := c.versionAt(horizon, c.path)
		return old.ID != "" && slices.Contains(c.linksIn(old), s.Text)
	}
	return c.isUndeclaredSince(horizon, s.prior, s.Form.Name())
}

func (c *docCheck) hasSignatureSince(horizon git.ID, t resolve.Target) bool {
	then, found := c.signatureIn(c.versionAt(horizon, t.Path), t.Decl.Symbol())
	now, _ := c.signatureNow(t)
	return found && then.SignatureHash == now.SignatureHash
}

// isUndeclaredSince needs wantHorizon to have asked for the name.
func (c *docCheck) isUndeclaredSince(horizon git.ID, p prior, name string) bool {
	declared := c.declarers[horizon][name]
	isLost := func(v source.Version) bool { return !c.declaresName(v.Path, name) }
	return c.past.IsOld(p.baseline.commit()) && declared.Unknown == nil && !slices.ContainsFunc(declared.Files, isLost)
}

func (c *docCheck) declaresName(file, name string) bool {
	return slices.ContainsFunc(c.snapshot.Declarations(name), func(s index.Symbol) bool { return s.File.Path == file })
}

// wantHorizon asks which files declared a name at the horizon, if its claim is older than that.
func (c *docCheck) wantHorizon(p prior, name string) {
	if !c.held && len(p.searched) > 0 && c.past.IsOld(p.baseline.commit()) {
		horizon := c.past.Horizon()
		c.wants.names[horizon] = append(c.wants.names[horizon], name)
	}
}
