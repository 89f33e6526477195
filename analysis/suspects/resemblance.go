package suspects

import (
	"maps"
	"math"
	"slices"
)

// wording is what a change says: in the files that hold the bug, and anywhere, be it in a test, a doc or its message.
type wording struct{ code, all terms }

func newWording() wording { return wording{terms{}, terms{}} }

func (w wording) read(code bool, lines ...string) {
	found := termsIn(lines)
	maps.Copy(w.all, found)
	if code {
		maps.Copy(w.code, found)
	}
}

// isTelling reports whether a term is worth quoting. One that only a fix's tests have is mostly their framework's, such as toBe.
func (w wording) isTelling(term string) bool { return len(w.code) == 0 || w.code[term] != "" }

// addSubjects brings in recent commits that speak of what the fix does, whatever files they changed.
func (r *ranker) addSubjects() {
	if len(r.wording.all) == 0 {
		return
	}
	said := make([]wording, len(r.recentCommits))
	for i, h := range r.recentCommits {
		said[i].all = termsIn([]string{h.Subject})
	}
	rarity := rarityIn(said)
	for i, h := range r.recentCommits {
		r.candidate(h.ID).addShared(sameSubject, r.wording.all, said[i].all, rarity, r.wording.isTelling)
	}
}

// mostCompared bounds the candidates that are read and ranked.
const mostCompared = 80

// compareWithFix reads the likeliest candidates, and adds evidence against those whose own change resembles the fix.
func (r *ranker) compareWithFix() error {
	var likeliest []*candidate
	for _, id := range slices.Sorted(maps.Keys(r.candidates)) {
		if c := r.candidates[id]; len(c.tallies) > 0 && (!slices.Contains(r.ignored, id) || c.tallies[namedByFix] != nil) {
			likeliest = append(likeliest, c)
		}
	}
	r.likeliest = heaviest(likeliest, mostCompared, (*candidate).points)
	if err := r.read(r.likeliest); err != nil || len(r.wording.all) == 0 {
		return err
	}
	said := make([]wording, len(r.likeliest))
	if err := r.each(len(said), func(i int) error {
		said[i] = r.compare(r.likeliest[i])
		return nil
	}); err != nil {
		return err
	}
	rarity := rarityIn(said)
	for i, c := range r.likeliest {
		c.addShared(sameNames, r.wording.code, said[i].code, rarity, r.wording.isTelling)
		c.addShared(sameWords, r.wording.all, said[i].all, rarity, r.wording.isTelling)
	}
	return nil
}

// compare counts against a candidate the lines that the fix puts back, and returns what it says of the fix's files.
func (r *ranker) compare(c *candidate) wording {
	said := newWording()
	said.read(false, c.Subject, c.Body)
	var added, removed []string
	for _, f := range c.patch {
		i := slices.IndexFunc(r.baseFiles, func(s *baseFile) bool { return s.path == f.Path })
		if i < 0 {
			continue
		}
		var came, went []string
		for _, h := range f.Hunks {
			came = append(came, h.Added...)
			went = append(went, h.Removed...)
		}
		said.read(!r.baseFiles[i].aside, slices.Concat(unmatched(came, went), unmatched(went, came))...)
		if !r.baseFiles[i].aside {
			added = append(added, came...)
			removed = append(removed, went...)
		}
	}
	back := maps.Clone(r.added)
	for _, line := range added {
		delete(back, form(line))
	}
	for _, line := range removed {
		if back[form(line)] {
			delete(back, form(line))
			c.add(restored, 1/float64(len(r.added)), nil)
		}
	}
	return said
}

// unmatched returns the lines of a that b does not hold in any layout, and so were not merely moved or reformatted.
func unmatched(a, b []string) []string {
	held := map[string]bool{}
	for _, line := range b {
		held[form(line)] = true
	}
	return slices.DeleteFunc(slices.Clone(a), func(line string) bool { return held[form(line)] })
}

// rarityIn weighs each term by the square of its inverse document frequency.
func rarityIn(said []wording) map[string]float64 {
	rarity := map[string]float64{}
	for _, w := range said {
		for term := range w.all {
			rarity[term]++
		}
	}
	for term, count := range rarity {
		rarity[term] = math.Pow(math.Log(float64(len(said)+1)/count), 2)
	}
	return rarity
}

const (
	// terse pads a candidate's length, so that one shared word does not make a short commit the fix's twin.
	terse = 20
	// mostQuoted is how many shared words the evidence shows.
	mostQuoted = 3
)

// addShared counts against a candidate the squared cosine between its terms and the fix's.
func (c *candidate) addShared(kind string, fix, own terms, rarity map[string]float64, isTelling func(term string) bool) {
	sum := func(terms []string) (total float64) {
		for _, term := range terms {
			total += rarity[term]
		}
		return total
	}
	asked := slices.Sorted(maps.Keys(fix))
	shared := slices.DeleteFunc(slices.Clone(asked), func(term string) bool { return own[term] == "" })
	if len(shared) == 0 {
		return
	}
	c.add(kind, sum(shared)/sum(asked)*sum(shared)/(terse+sum(slices.Sorted(maps.Keys(own)))), nil)
	// Of two that are as rare, the longer says more, and holds its own parts.
	shared = heaviest(shared, len(shared), func(term string) float64 { return float64(len(term)) })
	t := c.tallies[kind]
	for _, term := range heaviest(shared, len(shared), func(term string) float64 { return rarity[term] }) {
		if len(t.quoted) < mostQuoted && isTelling(term) && !slices.ContainsFunc(t.quoted, func(word string) bool { return termsIn([]string{word})[term] != "" }) {
			t.quoted = append(t.quoted, fix[term])
		}
	}
	t.isMute = len(t.quoted) == 0 && len(c.tallies) > 1
}
