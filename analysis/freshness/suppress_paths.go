package freshness

import (
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/git"
)

func isLinkText(_ *docCheck, s suspicion) bool {
	namesSymbol := !s.Form.Slash && (len(s.Form.Names) == 1 || s.Form.Call)
	return s.Label && !s.Form.InPath && !namesSymbol
}

func isThereAllTheSame(c *docCheck, s suspicion) bool {
	return slices.ContainsFunc(spellingsOf(s.reference), func(written string) bool {
		onlySymbolIsGone := s.Form.InPath && len(c.resolver.Words(written, s.Span.Start)) > 0
		return onlySymbolIsGone || slices.ContainsFunc(c.resolver.Bases(written), func(base string) bool { return c.exists(path.Join(base, written)) })
	})
}

func endsInOthersFile(c *docCheck, s suspicion) bool {
	isWhole := slices.ContainsFunc(spellingsOf(s.reference), func(written string) bool {
		return slices.ContainsFunc(c.resolver.Bases(written), func(base string) bool { return path.Join(base, written) == s.gone })
	})
	// An example's files have the names of any project's.
	inExample := !strings.Contains(s.Form.Path, "/") && isInExample(s.gone)
	class := c.snapshot.ClassOf(s.gone)
	isTestAsset := class.IsForTests() && !class.IsTest() && !c.snapshot.ClassOf(c.path).IsForTests()
	return !isWhole && !isReviewed(s.baseline) && (class.IsFixture() || isTestAsset || class.IsVendored() || inExample)
}

func fitsNamesake(c *docCheck, s suspicion) bool {
	if len(s.Targets) == 0 {
		return false
	}
	if s.where.certain {
		return strings.HasSuffix("/"+s.where.to, "/"+s.Form.Path)
	}
	// A namesake that came later may be the same file, written anew.
	cameLater := func(t resolve.Target) bool { return !c.wasThere(s.baseline.commit(), t.Path) }
	return !strings.Contains(s.Form.Path, "/") || slices.ContainsFunc(s.Targets, cameLater)
}

// isOnRecord reports whether both the words and the removal are known from git's commits.
func (s suspicion) isOnRecord() bool { return !isReviewed(s.baseline) && s.where.commit != "" }

func (c *docCheck) cameAfterRemoval(s suspicion) bool {
	return s.isOnRecord() && !c.wasThere(s.baseline.commit(), s.gone)
}

func isPathInCode(c *docCheck, s suspicion) bool {
	if !s.isOnRecord() || s.where.certain {
		return false
	}
	isName := !strings.Contains(s.Form.Path, "/")
	return c.past.HasPathLiteral(s.gone) || (isName && c.past.HasPathLiteral(s.Form.Path))
}

func isExampleArgument(c *docCheck, s suspicion) bool {
	if !s.isOnRecord() || s.where.certain || strings.Contains(s.Form.Path, "/") {
		return false
	}
	return slices.ContainsFunc(c.file.Doc.Fences, func(fence prose.Fence) bool {
		for line := range strings.Lines(fence.Span.In(c.snapshot.Text(c.path))) {
			words := strings.Fields(strings.TrimPrefix(strings.TrimSpace(line), "$ "))
			// A program is the product's if a folder bears its name.
			if len(words) > 1 && slices.Contains(words[1:], s.Form.Path) && slices.ContainsFunc(c.snapshot.Named(words[0]), c.snapshot.IsFolder) {
				return true
			}
		}
		return false
	})
}

func isInExampleTree(c *docCheck, s suspicion) bool {
	if s.Kind != prose.TreeEntry || isReviewed(s.baseline) {
		return false
	}
	if c.realEntries == nil {
		c.realEntries = map[int]int{}
		for _, r := range c.references {
			isTop := !strings.Contains(strings.TrimSuffix(r.Text, "/"), "/") // often the project's name
			if r.Kind == prose.TreeEntry && (len(r.Targets) > 0 || r.gone != "") {
				c.realEntries[c.fenceAt(r.Span.Start)]++
			} else if r.Kind == prose.TreeEntry && !isTop {
				c.realEntries[c.fenceAt(r.Span.Start)]--
			}
		}
	}
	return c.realEntries[c.fenceAt(s.Span.Start)] < 0
}

func tellsOfRemoval(c *docCheck, s suspicion) bool {
	if !c.cameAfterRemoval(s) {
		return false
	}
	return (s.Kind == prose.Code && pastWords.MatchString(c.sentenceAround(s.Span))) || c.standsBeside(s.reference, s.where.to)
}

// Some project's `src/index.js` is not the one that this workspace had years before.
func meansOtherProject(c *docCheck, s suspicion) bool {
	top, _, _ := strings.Cut(s.gone, "/")
	return c.cameAfterRemoval(s) && !c.snapshot.IsFolder(top) && !c.saidIn(c.past.Parent(s.where.commit), s.Form.Path)
}

// standsBeside reports whether a reference's line also names a path, as a list of moves does.
func (c *docCheck) standsBeside(r *reference, name string) bool {
	content := c.snapshot.Text(c.path)
	return name != "" && slices.ContainsFunc(c.references, func(other reference) bool {
		t, ok := other.Target()
		return ok && t.Kind != resolve.Symbol && t.Path == name &&
			!strings.Contains(content[min(r.Span.Start, other.Span.Start):max(r.Span.Start, other.Span.Start)], "\n")
	})
}

// saidIn reports whether the doc had some words in a commit, under any path that it may have had.
func (c *docCheck) saidIn(commit git.ID, words string) bool {
	if commit == "" {
		return false
	}
	for _, name := range append([]string{c.path}, c.past.FormerPaths(path.Base(c.path))...) {
		if v := c.versionAt(commit, name); v.ID != "" {
			content, _ := c.past.Text(v.ID) // a doc that cannot be read said nothing
			return strings.Contains(content, words)
		}
	}
	return false
}
