package suspects

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/input/patch"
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
var shares = map[deed][2]float64{wrote: {1, 0}, moved: {0.02, 1}, placed: {0.7, 0.5}, retouched: {0.2, 0.7}, altered: {1, 0.05}, edited: {0.5, 0.75}}

// candidate is a commit with what speaks against it.
type candidate struct {
	git.Commit
	charges map[string]*charge
	// known is set once the message, the paths and the patch are read.
	known bool
	// aside is set if it changed only tests or docs, and the bug is in code.
	aside bool
	patch []*patch.File
	gone  map[string]git.Blamed
}

// charge is all the evidence of one kind.
type charge struct {
	weight float64
	count  int
	lines  map[fileLine]bool
	// best is the weightiest clue.
	best *clue
	most float64
	// quoted holds the rarest of the words that it shares with the fix.
	quoted []string
}

type fileLine struct {
	path string
	line int
}

func (q *inquiry) candidate(id git.ID) *candidate {
	if q.candidates[id] == nil {
		q.candidates[id] = &candidate{charges: map[string]*charge{}}
		q.candidates[id].ID = id
	}
	return q.candidates[id]
}

func (c *candidate) add(kind string, weight float64, by *clue) {
	if c.charges[kind] == nil {
		c.charges[kind] = &charge{lines: map[fileLine]bool{}}
	}
	ch := c.charges[kind]
	ch.weight += weight
	if by == nil {
		ch.count++
		return
	}
	ch.lines[fileLine{by.path, by.line}] = true
	ch.count = len(ch.lines)
	if weight > ch.most {
		ch.best, ch.most = by, weight
	}
}

// charge shares a clue's weight among the authors of its line.
func (q *inquiry) charge(c *clue) {
	kind, weight := c.kind, c.weight
	if c.aside {
		kind, weight = inAside, weight*kinds[kind].points/kinds[changed].points
	}
	for _, a := range c.authors {
		q.candidate(a.Commit).add(kind, weight*shares[a.did][0], c)
		if kind == changed && a.did == altered {
			q.candidate(a.Commit).add(sameTokens, weight, c)
		}
		weight *= shares[a.did][1]
	}
}

// chargeLatest brings in the last commits to each file, since one that only removed lines has none to be blamed for.
// A fix of tests or docs alone often follows the commit that made it necessary.
func (q *inquiry) chargeLatest() {
	for _, s := range q.scenes {
		weight := 1 / float64(len(q.scenes))
		if s.aside {
			weight /= 10
		}
		for place, id := range s.latest {
			q.candidate(id).add(latest, weight/float64(place+1), nil)
		}
	}
	if q.codeless {
		for place, h := range q.recentCommits[:min(len(q.recentCommits), tipCommits)] {
			q.candidate(h.ID).add(atTip, math.Pow(float64(place+1), -2), nil)
		}
	}
}

func (ch *charge) points(kind string) float64 { return kinds[kind].points * math.Sqrt(ch.weight) }

// strongest lists the kinds of evidence against a candidate, by falling points.
func (c *candidate) strongest() []string {
	var all []string
	for kind := range c.charges {
		all = append(all, kind)
	}
	slices.Sort(all)
	return heaviest(all, len(all), func(kind string) float64 { return c.charges[kind].points(kind) })
}

func (c *candidate) points() (sum float64) {
	for _, kind := range c.strongest() {
		sum += c.charges[kind].points(kind)
	}
	return sum
}

func (q *inquiry) age(c *candidate) float64 {
	return max(0, float64(q.base.Applied.Sub(c.Applied))/float64(24*time.Hour))
}

// score favours a recent commit, since most bugs are found soon, and discounts a sweeping or routine one.
func (q *inquiry) score(c *candidate) float64 {
	score := c.points() / math.Pow(1+q.age(c)/90, 0.4) / math.Pow(max(1, float64(len(c.Paths))/sweeping), 0.25)
	if c.isRoutine() {
		score /= 2
	}
	if c.aside {
		score /= 3
	}
	return score
}

var routineSubject = regexp.MustCompile(`(?i)(^\W*|: |\] )(rename|reformat|reindent|reword|restyle|tidy)\s|^(style|docs)(\(.*?\))?:|` +
	`\b(typos?|whitespace|indentation|spelling|formatting|gofmt|prettier|clang-format|for translation|(code|coding) style)\b`)

// isRoutine takes a subject at its word, unless the fix undoes the commit.
func (c *candidate) isRoutine() bool {
	return c.charges[restored] == nil && (c.Merge || routineSubject.MatchString(c.Subject))
}

// sweeping is the number of files above which a commit is discounted.
const sweeping = 20

func (q *inquiry) rank(most int) []Suspect {
	all := 0.0
	for _, c := range q.likeliest {
		all += q.score(c)
	}
	suspects := []Suspect{}
	for _, c := range heaviest(q.likeliest, most, q.score) {
		s := q.describe(c.Commit)
		s.Score = int(math.Round(100 * q.score(c) / all))
		var quoted []string
		for _, kind := range c.strongest() {
			// Words that are already quoted tell the reader nothing new.
			if words := c.charges[kind].quoted; len(words) == 0 || len(without(words, quoted)) > 0 {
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
	ch, lines := c.charges[kind], "a line"
	if ch.count > 1 {
		lines = fmt.Sprint(ch.count, " lines")
	}
	e := Evidence{Kind: kind, Detail: strings.Replace(kinds[kind].words, "#", lines, 1)}
	if len(ch.quoted) > 0 {
		e.Detail += ": `" + strings.Join(ch.quoted, "`, `") + "`"
	}
	if ch.best == nil {
		return e
	}
	e.Path, e.Line = ch.best.path, ch.best.line
	i := slices.IndexFunc(ch.best.authors, func(a author) bool { return a.Commit == c.ID })
	if verb := map[deed]string{moved: "only moved or reformatted", placed: "moved", retouched: "retouched"}[ch.best.authors[i].did]; verb != "" {
		e.Detail = strings.Replace(e.Detail, "wrote", verb, 1)
	}
	if i > 0 {
		e.Detail += ", seen through `" + ch.best.authors[i-1].Commit.Short() + "`"
	}
	return e
}
