// Package search finds nodes, doc sections and symbols by their words. The
// full-text index picks the files; ranking uses the snapshot alone, so that the
// order does not depend on what the cache has been through.
package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/memo"
	"github.com/archls/archls/index/parallel"
	"github.com/archls/archls/index/store"
	"github.com/archls/archls/index/text"
)

// Results is the answer of `archls search`. Its JSON is a contract.
type Results struct {
	Query string `json:"query"`
	// Total counts the results before the limit.
	Total int `json:"total"`
	// Partial is set if nothing has all the words, and the results have only some.
	Partial bool  `json:"partial"`
	Hits    []Hit `json:"results"`
}

// Hit is one result.
type Hit struct {
	// RefID is a node's id, path#Symbol or path#anchor.
	RefID string `json:"ref_id"`
	// Kind is node, doc or symbol. Detail is the node's or the symbol's own kind.
	Kind    string `json:"kind"`
	Detail  string `json:"detail"`
	Name    string `json:"name"`
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Snippet string `json:"snippet"`
}

// Index is a full-text index. For each query, Match returns the places in texts of those that match.
type Index interface {
	Match(ctx context.Context, texts []store.Text, queries []store.Query) ([][]int, error)
}

// Find lists the best results, or all if limit is 0. kinds, if not empty, holds the
// values of Kind or Detail to keep. Any text is a valid query.
func Find(ctx context.Context, snapshot *index.Snapshot, fullText Index, query string, kinds []string, limit int) (*Results, error) {
	if err := checkKinds(snapshot, kinds); err != nil {
		return nil, err
	}
	results := &Results{Query: query, Hits: []Hit{}}
	r := &ranker{typed: typedWords(query), kinds: kinds}
	if len(r.typed) == 0 {
		return results, nil
	}
	all := groups(snapshot)
	texts, queries := make([]store.Text, len(all)), make([]store.Query, len(r.typed))
	for i, g := range all {
		texts[i] = g.text()
	}
	for i, w := range r.typed {
		queries[i] = w.query()
	}
	matches, err := fullText.Match(ctx, texts, queries)
	if err != nil {
		return nil, fmt.Errorf("cannot search: %w", err)
	}
	met := make([]int, len(all))
	for _, matching := range matches {
		r.rarity = append(r.rarity, math.Log(2+float64(len(all))/float64(1+len(matching))))
		for _, i := range matching {
			met[i]++
		}
	}
	found := r.rank(ctx, all, met, len(r.typed))
	if len(found) == 0 && len(r.typed) > 1 {
		found = r.rank(ctx, all, met, 1)
		results.Partial = len(found) > 0
	}
	results.Total = len(found)
	if limit > 0 {
		found = found[:min(len(found), limit)]
	}
	const rememberedFiles = 200 // an unlimited search must not hold the whole workspace
	lines := memo.Of(rememberedFiles, func(name string) *text.Lines { return text.NewLines(snapshot.Text(name)) })
	for _, s := range found {
		if lines(s.path).Content == "" {
			if _, err := snapshot.Read(s.path); errors.Is(err, index.ErrChanged) {
				return nil, fmt.Errorf("cannot search %s, since %w; try again", s.path, err)
			}
		}
		results.Hits = append(results.Hits, r.hit(s.entry, lines(s.path)))
	}
	return results, ctx.Err()
}

func checkKinds(snapshot *index.Snapshot, kinds []string) error {
	known := []string{kindNode, kindDoc, kindSymbol, kindService}
	for kind := lang.Function; kind <= lang.Field; kind++ {
		known = append(known, kind.String())
	}
	for _, node := range snapshot.Model.Nodes {
		if node.Kind != "" && !slices.Contains(known, node.Kind) {
			known = append(known, node.Kind)
		}
	}
	for _, kind := range kinds {
		if !slices.Contains(known, kind) {
			return fmt.Errorf("there is no kind %q; the kinds are %s", kind, strings.Join(known, ", "))
		}
	}
	return nil
}

// ranker scores entries for one query.
type ranker struct {
	typed []word
	// rarity weighs each typed word by how few files have it.
	rarity []float64
	kinds  []string
}

type scored struct {
	*entry
	score float64
}

// rank returns the entries that have at least so many of the words, best first. met counts those of each group.
func (r *ranker) rank(ctx context.Context, all []group, met []int, least int) []scored {
	found := make([][]scored, len(all))
	parallel.Each(ctx, len(all), func(i int) {
		if met[i] < least {
			return
		}
		place := words(all[i].place)
		for _, e := range all[i].entries() {
			if len(r.kinds) > 0 && !slices.Contains(r.kinds, e.kind) && !slices.Contains(r.kinds, e.detail) {
				continue
			}
			if score := r.score(e, place, least); score > 0 {
				found[i] = append(found[i], scored{new(e), score})
			}
		}
	})
	ranked := slices.Concat(found...)
	slices.SortFunc(ranked, func(a, b scored) int {
		if a.score != b.score {
			return cmp.Compare(b.score, a.score)
		}
		return cmp.Or(strings.Count(a.path, "/")-strings.Count(b.path, "/"), cmp.Compare(a.path, b.path), cmp.Compare(a.at, b.at), cmp.Compare(a.name, b.name))
	})
	return ranked
}

// The points for a word, by where it stands: the nearer to the name, the more it says of the entry.
const (
	namePoints  = 10
	ownerPoints = 6
	placePoints = 5
	bodyPoints  = 4
	// askedWeight puts the product's symbol of the very name, be it private or a method, above a section of that title.
	askedWeight = 1.0
	// longBody is the number of words at which a text needs one more repeat to score the same.
	longBody = 200
)

// score is 0 for an entry with too few of the words, or with words only in its path.
func (r *ranker) score(e entry, place []word, least int) float64 {
	name := words(e.name)
	owner := words(e.owner)
	body := words(e.body)
	var sum float64
	met, own, named := 0, false, 0
	for i, w := range r.typed {
		inName, _ := w.strength(name)
		inOwner, _ := w.strength(owner)
		inBody, count := w.strength(body)
		inPlace, _ := w.strength(place)
		// Repeats count for less and less, and for less in a long text.
		inBody *= float64(count) / (float64(count) + 0.5 + float64(len(body))/longBody)
		if s := max(namePoints*inName, ownerPoints*inOwner, placePoints*inPlace, bodyPoints*inBody); s > 0 {
			met++
			sum += r.rarity[i] * (s + inBody/2 + inPlace/4) // the body and the path break ties
		}
		own = own || inName+inBody > 0 || (inOwner > 0 && e.kind == kindNode)
		if inName > 0 {
			named += len(w.whole)
		}
	}
	if met < least || !own {
		return 0
	}
	length := 0
	for _, w := range name {
		length += len(w.whole)
	}
	// A name that is little but the query beats one that merely holds it.
	covered := min(1, float64(named)/float64(max(length, 1)))
	if e.kind == kindSymbol && len(r.typed) == len(name) && covered == 1 && e.weight > asideWeight {
		e.weight = askedWeight + e.weight/2
	}
	return sum * e.weight * float64(met) * (1 + covered*covered)
}

func (r *ranker) hit(e *entry, lines *text.Lines) Hit {
	line := lines.Number(e.at)
	hit := Hit{RefID: e.name, Kind: e.kind, Detail: e.detail, Name: e.name, Path: e.path}
	snippet := e.body
	switch e.kind {
	case kindSymbol:
		hit.Name = lang.Decl{Name: e.name, Owner: e.owner}.Symbol()
		hit.RefID, snippet = e.path+"#"+hit.Name, lines.Text(line)
	case kindService:
		hit.RefID = resolve.ServicePrefix + e.name
	case kindDoc:
		// A section that is found by its body is shown at the line with most of the words.
		hit.RefID, snippet = e.path+e.anchor, ""
		body := text.NewLines(e.body)
		best := -1.0
		byName := r.met(e.name)
		for i := range body.Count() {
			if met := r.met(body.Text(i)); met > best && len(words(body.Text(i))) > 0 {
				best, snippet = met, body.Text(i)
				if met > byName {
					line = lines.Number(e.bodyAt + body.Span(i).Start)
				}
			}
		}
	}
	hit.Line = line + 1
	hit.Snippet = r.excerpt(text.OneLine(snippet))
	return hit
}

// met weighs the typed words that s has.
func (r *ranker) met(s string) (sum float64) {
	all := words(s)
	for i, w := range r.typed {
		if strength, _ := w.strength(all); strength > 0 {
			sum += r.rarity[i]
		}
	}
	return sum
}

// excerpt cuts a long line to the part around its first match.
func (r *ranker) excerpt(line string) string {
	const width = 120 // a terminal's line
	const margin = 30 // what is kept before the match
	all, start := []rune(line), 0
	for at, run := range runs(line) {
		if len(all) > width && r.met(run) > 0 {
			for _, w := range r.typed {
				if w.unspaced {
					at += max(0, strings.Index(run, w.whole))
				}
			}
			start = max(0, min(len([]rune(line[:min(at, len(line))]))-margin, len(all)-width))
			break
		}
	}
	excerpt := string(all[start:min(len(all), start+width)])
	if start > 0 {
		excerpt = "…" + excerpt
	}
	if start+width < len(all) {
		excerpt += "…"
	}
	return excerpt
}
