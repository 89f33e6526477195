package change

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/archls/archls/index"
)

// ownership is what CODEOWNERS says of some files.
type ownership struct {
	// owners has those of the most files first, and owned counts their files.
	owners []string
	owned  map[string]int
	// doubts lists the lines that may have been meant for the files, and cannot be read.
	doubts []doubt
}

type doubt struct{ place, problem string }

func ownershipOf(snapshot *index.Snapshot, files []string) ownership {
	o := ownership{owned: map[string]int{}}
	rules := snapshot.CodeOwners()
	if rules == nil {
		return o
	}
	problems := map[int]string{}
	for _, file := range files {
		owners, doubts := rules.Owners(rules.Prefix + file)
		for _, owner := range owners {
			o.owned[owner]++
		}
		for _, rule := range doubts {
			problems[rule.Line] = rule.Problem
		}
	}
	o.owners = slices.SortedFunc(maps.Keys(o.owned), func(a, b string) int { return cmp.Or(o.owned[b]-o.owned[a], cmp.Compare(a, b)) })
	for _, line := range slices.Sorted(maps.Keys(problems)) {
		o.doubts = append(o.doubts, doubt{fmt.Sprintf("%s:%d", rules.Location, line), problems[line]})
	}
	return o
}
