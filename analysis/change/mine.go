package change

import (
	"slices"

	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
)

// defaultBranches are tried in order. The remote's come first, as a local one may lag behind.
var defaultBranches = []string{"origin/HEAD", "origin/main", "origin/master", "main", "master"}

// Mine is the change that someone at work means: all since base if that is given, else
// all that is not committed, else their branch. It also returns the base that it took.
func Mine(past History, base string) (*index.Diff, string, error) {
	d, err := past.Diff(index.DiffRequest{Base: base})
	if err != nil || base != "" || len(d.Files) > 0 {
		return d, base, err
	}
	for _, branch := range defaultBranches {
		if commit, err := past.Resolve(branch); err == nil && commit.ID == d.Base.ID {
			break
		} else if err == nil {
			return Mine(past, branch)
		}
	}
	return d, "", nil
}

// Lines returns the line, from 1, at which a file meets a change: its first changed
// line, or else its first import of a changed file. It is 0 if there is neither.
func Lines(d *index.Diff) func(file string) int {
	changed := map[string]*index.FileDiff{}
	for _, f := range d.Files {
		changed[f.Path] = f
	}
	return func(file string) int {
		if f := changed[file]; f != nil && len(f.Hunks) > 0 {
			return max(f.Hunks[0].NewStart, 1)
		}
		var lines []int
		if v, ok := d.After.Vertex(file); ok {
			for _, e := range d.After.FileGraph().Out(v) {
				if changed[d.After.Paths()[e.To]] != nil && e.Cause.Kind != graph.Trace {
					lines = append(lines, int(impact.Locate(d.After, e.Cause).Line)+1)
				}
			}
		}
		if len(lines) == 0 {
			return 0
		}
		return slices.Min(lines)
	}
}
