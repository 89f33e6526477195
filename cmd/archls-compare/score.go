package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/symbolgraph"
	"github.com/archls/archls/index/text"
)

// score is one row of the result.
type score struct {
	title string
	// kinds are those of the symbols that count.
	kinds                   []string
	implements, onlyCertain bool

	right         int
	wrong, missed []pair
	// places holds a use of each pair that archls gave.
	places map[pair]symbolgraph.Use
}

func compare(snapshot *index.Snapshot, known *truth) []*score {
	found := map[pair]symbolgraph.Use{}
	options := symbolgraph.Options{Skip: func(path string) bool { return !known.files[path] }}
	for _, use := range snapshot.SymbolGraph().Dependents(context.Background(), slices.Collect(maps.Keys(known.kinds)), options).Uses {
		// A checker gives a call through an interface to the interface's method alone.
		p := pair{use.Of, use.Path, use.Relation == symbolgraph.Implements}
		if use.Relation != symbolgraph.Dispatch && !found[p].Certain {
			found[p] = use
		}
	}
	scores := []*score{
		{title: "Functions and types", kinds: []string{"function", "type"}},
		{title: "Methods and fields", kinds: []string{"method", "field"}},
		{title: "Certain methods and fields", kinds: []string{"method", "field"}, onlyCertain: true},
		{title: "Variables", kinds: []string{"variable"}},
		{title: "Implementers", kinds: []string{"type", "method"}, implements: true},
	}
	for _, s := range scores {
		s.count(known, found)
	}
	return scores
}

func (s *score) count(known *truth, found map[pair]symbolgraph.Use) {
	s.places = found
	counts := func(p pair) bool {
		return p.implements == s.implements && slices.Contains(s.kinds, known.kinds[p.symbol])
	}
	isGiven := func(p pair) bool {
		use, given := found[p]
		return given && (use.Certain || !s.onlyCertain)
	}
	for p := range found {
		if counts(p) && isGiven(p) && !known.pairs[p] {
			s.wrong = append(s.wrong, p)
		}
	}
	for p := range known.pairs {
		if counts(p) && isGiven(p) {
			s.right++
		} else if counts(p) {
			s.missed = append(s.missed, p)
		}
	}
}

func report(out io.Writer, snapshot *index.Snapshot, scores []*score, show int) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\tpairs\tprecision\trecall\tfalse\tmissed")
	for _, s := range scores {
		pairs := s.right + len(s.missed)
		fmt.Fprintf(table, "%s\t%d\t%s\t%s\t%d\t%d\n", s.title, pairs, percent(s.right, s.right+len(s.wrong)), percent(s.right, pairs), len(s.wrong), len(s.missed))
	}
	table.Flush()
	for _, s := range scores {
		for _, p := range sample(s.wrong, show) {
			use, content := s.places[p], snapshot.Text(p.file)
			line := text.NewLines(content).Number(use.Span.Start)
			fmt.Fprintf(out, "%s: false: %s#%s in %s:%d (certain: %t): %s\n", s.title, p.symbol.Path, p.symbol.Name, p.file, line+1, use.Certain,
				strings.TrimSpace(strings.Split(content, "\n")[line]))
		}
		for _, p := range sample(s.missed, show) {
			fmt.Fprintf(out, "%s: missed: %s#%s in %s\n", s.title, p.symbol.Path, p.symbol.Name, p.file)
		}
	}
}

func percent(part, whole int) string {
	if whole == 0 {
		return "-"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole))
}

// sample picks up to count pairs, evenly spread.
func sample(pairs []pair, count int) []pair {
	slices.SortFunc(pairs, func(a, b pair) int {
		return cmp.Or(strings.Compare(a.symbol.Path, b.symbol.Path), strings.Compare(a.symbol.Name, b.symbol.Name), strings.Compare(a.file, b.file))
	})
	picked := make([]pair, min(count, len(pairs)))
	for i := range picked {
		picked[i] = pairs[i*len(pairs)/len(picked)]
	}
	return picked
}
