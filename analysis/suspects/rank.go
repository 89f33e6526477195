package suspects

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/input/patch"
	"github.com/archls/archls/index/lang"
)

// The kinds of evidence.
const (
	confirmed      = "bisect"
	namedByFix     = "named"
	changed        = "changed"
	sameTokens     = "tokens"
	inTrace        = "frame"
	restored       = "restored"
	besideAddition = "beside-addition"
	besideChange   = "beside-change"
	sharesNames    = "related"
	sameFunction   = "function"
	sameNames      = "names"
	sameWords      = "words"
	sameSubject    = "subject"
	atTip          = "tip"
	inFile         = "file"
	inAside        = "test-or-doc"
	latest         = "latest"
)

// kinds gives the points of each kind of evidence, and its words, where # stands for a count of lines.
var kinds = map[string]struct {
	points float64
	words  string
}{
	namedByFix:     {1000, "the fix's message names it"},
	changed:        {12, "wrote # that the fix changes"},
	sameTokens:     {8, "edited the very part of # that the fix changes"},
	inTrace:        {24, "wrote # in the trace"},
	restored:       {12, "removed # that the fix puts back"},
	besideAddition: {6, "wrote # beside what the fix adds"},
	besideChange:   {2, "wrote # beside what the fix changes"},
	sharesNames:    {6, "wrote # nearby with the same names"},
	sameFunction:   {5, "wrote # of the code around"},
	sameNames:      {10, "changed code with names that the fix uses"},
	sameWords:      {10, "shares words with the fix"},
	sameSubject:    {3, "is recent, and its subject has words of the fix"},
	atTip:          {3, "came just before the fix"},
	inFile:         {5, "wrote # of the named files"},
	inAside:        {4, "wrote # of the tests or docs concerned"},
	latest:         {1, "is among the last commits to the files"},
}

// minorHunk is the weight of a hunk that changes only comments, imports or layout.
const minorHunk = 0.1

// shares gives, by what a commit did to a line, the part of the line's weight that it keeps and the part that it hands back.
var shares = map[editKind][2]float64{wrote: {1, 0}, moved: {0.02, 1}, placed: {0.7, 0.5}, retouched: {0.2, 0.7}, altered: {1, 0.05}, edited: {0.5, 0.75}}

// candidate is a commit with what speaks against it.
type candidate struct {
	git.Commit
	tallies map[string]*tally
	// known is set once the message, the paths and the patch are read.
	known bool
	// aside is set if it changed only tests or docs, and the bug is in code.
	aside bool
	patch []*patch.File
	gone  map[string]git.Blamed
}

// tally is all the evidence of one kind.
type tally struct {
	weight float64
	count  int
	lines  map[fileLine]bool
	// best is the weightiest line.
	best *markedLine
	most float64
	// quoted holds the rarest of the words that it shares with the fix.
	quoted []string
	// isMute is set if it shares only words that tell a reader nothing.
	isMute bool
}

type fileLine struct {
	path string
	line int
}

func (r *ranker) candidate(id git.ID) *candidate {
	if r.candidates[id] == nil {
		r.candidates[id] = &candidate{tallies: map[string]*tally{}}
		r.candidates[id].ID = id
	}
	return r.candidates[id]
}

func (c *candidate) add(kind string, weight float64, by *markedLine) {
	if c.tallies[kind] == nil {
		c.tallies[kind] = &tally{lines: map[fileLine]bool{}}
	}
	t := c.tallies[kind]
	t.weight += weight
	if by == nil {
		t.count++
		return
	}
	t.lines[fileLine{by.path, by.line}] = true
	t.count = len(t.lines)
	if weight > t.most {
		t.best, t.most = by, weight
	}
}

// attribute shares a line's weight among its authors.
func (r *ranker) attribute(c *markedLine) {
	kind, weight := c.kind, c.weight
	if c.aside {
		kind, weight = inAside, weight*kinds[kind].points/kinds[changed].points
	}
	for _, a := range c.authors {
		r.candidate(a.Commit).add(kind, weight*shares[a.did][0], c)
		if kind == changed && a.did == altered {
			r.candidate(a.Commit).add(sameTokens, weight, c)
		}
		weight *= shares[a.did][1]
	}
}

// addLatest brings in the last commits to each file, since one that only removed lines has none to be blamed for.
// A fix of tests or docs alone often follows the commit that made it necessary.
func (r *ranker) addLatest() {
	for _, s := range r.baseFiles {
		weight := 1 / float64(len(r.baseFiles))
		if s.aside {
			weight /= asideFileDiscount
		}
		for place, id := range s.latest {
			r.candidate(id).add(latest, weight/float64(place+1), nil)
		}
	}
	if r.codeless {
		for place, h := range r.recentCommits[:min(len(r.recentCommits), tipCommits)] {
			r.candidate(h.ID).add(atTip, math.Pow(float64(place+1), -2), nil)
		}
	}
}

func (t *tally) points(kind string) float64 { return kinds[kind].points * math.Sqrt(t.weight) }

// strongest lists the kinds of evidence against a candidate, by falling points.
func (c *candidate) strongest() []string {
	all := slices.Sorted(maps.Keys(c.tallies))
	return heaviest(all, len(all), func(kind string) float64 { return c.tallies[kind].points(kind) })
}

func (c *candidate) points() (sum float64) {
	for _, kind := range c.strongest() {
		sum += c.tallies[kind].points(kind)
	}
	return sum
}

func (r *ranker) age(c *candidate) float64 {
	return max(0, float64(r.base.Applied.Sub(c.Applied))/float64(24*time.Hour))
}

// What a candidate's points are divided by.
const (
	// Most bugs are found soon, so the score falls with age, counted in ageScale days. It falls slowly, since some last for years.
	ageScale = 90
	agePower = 0.4
	// A commit of more files than sweeping touches many lines by chance.
	sweeping   = 20
	sweepPower = 0.25
	// Tidying seldom brings a bug in, and a change to tests or docs still more seldom.
	routineDiscount = 2
	noCodeDiscount  = 3
	// asideFileDiscount is for the last commits to a test or a doc, which shows the bug and does not hold it.
	asideFileDiscount = 10
)

// score favours a recent commit, and discounts a sweeping or routine one.
func (r *ranker) score(c *candidate) float64 {
	score := c.points() / math.Pow(1+r.age(c)/ageScale, agePower) / math.Pow(max(1, float64(len(c.Paths))/sweeping), sweepPower)
	if c.isRoutine() {
		score /= routineDiscount
	}
	if c.aside {
		score /= noCodeDiscount
	}
	return score
}

var routineSubject = regexp.MustCompile(`(?i)(^\W*|: |\] )(rename|reformat|reindent|reword|restyle|tidy)\s|^(style|docs)(\(.*?\))?:|` +
	`\b(typos?|whitespace|indentation|spelling|formatting|gofmt|prettier|clang-format|for translation|(code|coding) style)\b`)

// isRoutine takes a subject at its word, unless the fix undoes the commit.
func (c *candidate) isRoutine() bool {
	return c.tallies[restored] == nil && (c.Merge || routineSubject.MatchString(c.Subject))
}

func (r *ranker) rank(most int) []Suspect {
	all := 0.0
	for _, c := range r.likeliest {
		all += r.score(c)
	}
	suspects := []Suspect{}
	for _, c := range heaviest(r.likeliest, most, r.score) {
		s := r.describe(c.Commit)
		s.Score = int(math.Round(100 * r.score(c) / all))
		var quoted []string
		for _, kind := range c.strongest() {
			// Words that are already quoted tell the reader nothing new.
			if words := c.tallies[kind].quoted; !c.tallies[kind].isMute && (len(words) == 0 || len(without(words, quoted)) > 0) {
				s.Evidence = append(s.Evidence, c.evidence(kind))
				quoted = append(quoted, words...)
			}
		}
		if len(c.Paths) > sweeping {
			s.Evidence = append(s.Evidence, Evidence{Kind: "sweeping", Detail: fmt.Sprintf("counts for less, since it changed %d files", len(c.Paths))})
		}
		if c.isRoutine() {
			s.Evidence = append(s.Evidence, Evidence{Kind: "routine", Detail: "counts for less, since it is a merge or says that it only tidies"})
		}
		if c.aside {
			s.Evidence = append(s.Evidence, Evidence{Kind: "no-code", Detail: "counts for less, since it changed only tests or docs"})
		}
		suspects = append(suspects, s)
	}
	return suspects
}

func (c *candidate) evidence(kind string) Evidence {
	t, lines := c.tallies[kind], "a line"
	if t.count > 1 {
		lines = fmt.Sprint(t.count, " lines")
	}
	e := Evidence{Kind: kind, Detail: strings.Replace(kinds[kind].words, "#", lines, 1)}
	if len(t.quoted) > 0 {
		e.Detail += ": `" + strings.Join(t.quoted, "`, `") + "`"
	}
	if t.best == nil {
		return e
	}
	e.Path, e.Line = t.best.path, t.best.line
	if e.Line >= 1 && e.Line <= len(t.best.lines) {
		e.Code = lang.Shorten(strings.TrimSpace(t.best.lines[e.Line-1]))
	}
	i := slices.IndexFunc(t.best.authors, func(a author) bool { return a.Commit == c.ID })
	if verb := map[editKind]string{moved: "only moved or reformatted", placed: "moved", retouched: "retouched"}[t.best.authors[i].did]; verb != "" {
		e.Detail = strings.Replace(e.Detail, "wrote", verb, 1)
	}
	if i > 0 {
		e.Detail += ", seen through `" + t.best.authors[i-1].Commit.Short() + "`"
	}
	return e
}
