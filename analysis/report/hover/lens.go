package hover

import (
	"fmt"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/requirements"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/text"
)

// Summary is all that the lenses above a target say, in one line.
func (c Renderer) Summary(r *impact.Radius) string {
	return joined(" · ", c.Reach(r), c.TestsLens(r.Target), c.StaleLens(r.Target))
}

// Reach counts a target's dependents, or a requirement's children.
func (c Renderer) Reach(r *impact.Radius) string {
	if r.Target.Kind == resolve.Requirement {
		children := len(requirements.Children(c.Snapshot, r.Target.Item))
		if children == 1 {
			return "1 child"
		}
		return fmt.Sprint(children, " children")
	}
	if r.Target.Kind == resolve.Service {
		direct, further := serviceCounts(r)
		return joined(" · ", direct, further)
	}
	parts := []string{text.Count(len(r.Direct), "dependent")}
	if gaps := r.Gaps(); len(r.Direct) == 0 && len(gaps.NoParser) > 0 {
		parts[0] = "no parser for " + strings.Join(gaps.NoParser, ", ")
	} else if gaps.Own > 0 {
		parts = append(parts, text.Count(gaps.Own, "import")+" unresolved")
	} else if len(r.Direct) == 0 && len(caveats(gaps)) > 0 {
		parts[0] = "no known dependents"
	}
	if len(r.Transitive) > 0 {
		parts = slices.Insert(parts, 1, fmt.Sprint(len(r.Transitive), " transitive"))
	}
	return strings.Join(parts, " · ")
}

// TestsLens counts the tests of a requirement. It is empty for any other target.
func (c Renderer) TestsLens(t resolve.Target) string {
	if t.Kind != resolve.Requirement {
		return ""
	}
	return text.Count(len(requirements.TestsUnder(c.Snapshot, t.Item)), "test")
}

// StaleLens counts a target's stale docs. It is empty if there are none.
func (c Renderer) StaleLens(t resolve.Target) string {
	if stale := len(c.StaleDocs(t)); stale > 0 && t.Kind != resolve.Requirement && t.Kind != resolve.Service {
		return text.Count(stale, "stale doc")
	}
	return ""
}
