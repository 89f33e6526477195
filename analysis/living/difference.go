package living

import (
	"html"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index"
)

// A box and an arrow as archls writes them, a line end within a name, and an entity code.
var (
	boxLine   = regexp.MustCompile(`(?m)^\s*(n\d+)\["(.*?)(?:<br>.*)?"\]`)
	arrowLine = regexp.MustCompile(`(?m)^\s*(n\d+) (<?)-[-.]+>.* (n\d+)$`)
	wrapped   = regexp.MustCompile(`([-/]|#95;)<br>`)
	code      = regexp.MustCompile(`#\d+;`)
)

// contents names the boxes of a chart, and its arrows.
func contents(chart string) (boxes, arrows map[string]bool) {
	boxes, arrows = map[string]bool{}, map[string]bool{}
	labels := map[string]string{}
	for _, box := range boxLine.FindAllStringSubmatch(wrapped.ReplaceAllString(chart, "$1"), -1) {
		labels[box[1]] = html.UnescapeString(code.ReplaceAllString(box[2], "&$0"))
		boxes["`"+labels[box[1]]+"`"] = true
	}
	for _, arrow := range arrowLine.FindAllStringSubmatch(chart, -1) {
		from, to := labels[arrow[1]], labels[arrow[3]]
		if arrow[2] != "" { // it is written from its head
			from, to = to, from
		}
		arrows["`"+from+" → "+to+"`"] = true
	}
	return boxes, arrows
}

func without(all, others map[string]bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return others[name] })
}

// difference says how a written chart falls short of the present one: by its boxes, or else by its arrows.
func difference(written, present string) string {
	oldBoxes, oldArrows := contents(written)
	boxes, arrows := contents(present)
	if len(oldBoxes) == 0 {
		return "this diagram has not been drawn yet"
	}
	come, gone := without(boxes, oldBoxes), without(oldBoxes, boxes)
	if len(come)+len(gone) == 0 {
		come, gone = without(arrows, oldArrows), without(oldArrows, arrows)
	}
	var faults []string
	if len(come) > 0 {
		faults = append(faults, "lacks "+index.Some(come))
	}
	if len(gone) > 0 {
		faults = append(faults, "still has "+index.Some(gone))
	}
	if len(faults) == 0 {
		return "this diagram differs from what its flags draw now, in its legend or layout"
	}
	return "this diagram " + strings.Join(faults, ", and ")
}
