package hover

import (
	"cmp"
	"fmt"

	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/index/model"
)

// Across is the paragraph that a node's hover gains from other repositories, if any.
// address gives that of a far end which is found.
func (c Renderer) Across(dependents, dependencies []impact.Foreign, address func(impact.Foreign) string) string {
	if len(dependents)+len(dependencies) == 0 {
		return ""
	}
	name := func(e impact.Foreign) string {
		name, remark := c.words(e.ID), cmp.Or(e.Contract, e.Kind)
		if e.Node != nil && c.Markdown && c.Link != nil {
			name = "[" + name + "](" + address(e) + ")"
		} else if e.Node == nil && e.Home != nil {
			remark = "no such node there"
		}
		if remark != "" && remark != model.DependsOn {
			name += " (" + c.words(remark) + ")"
		}
		return name
	}
	return "\n\n" + c.paragraphs([]string{
		listed("Used elsewhere by", firstFew(dependents, mostNames, name)),
		listed("Depends elsewhere on", firstFew(dependencies, mostNames, name)),
	})
}

// Unfound is the hover of an id of another repository that leads nowhere.
func (c Renderer) Unfound(id string, open bool) string {
	repo, node := model.SplitForeign(id)
	if open {
		return c.message(fmt.Sprintf("Repository `%s` has no node `%s`.", repo, node))
	}
	return c.message(fmt.Sprintf("Add repository `%s` to the workspace to follow this.", repo))
}

// LensAcross is what a lens adds for the dependents in other repositories.
func LensAcross(dependents []impact.Foreign) string {
	ids := map[string]bool{}
	for _, e := range dependents {
		ids[e.ID] = true
	}
	if len(ids) == 0 {
		return ""
	}
	return fmt.Sprintf(" · %d in other repositories", len(ids))
}
