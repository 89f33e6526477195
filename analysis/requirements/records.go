package requirements

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/input/results"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/runners"
)

// Record is a test, or one set of its parameters, with what it verifies and how it ended.
type Record struct {
	ID string `json:"id"`
	// Test starts with the file, as pytest would write it. Name is its last part.
	Test         string   `json:"test"`
	Name         string   `json:"name"`
	Requirements []string `json:"requirements"`
	results.Evidence

	// base is Test without parameters. first is the lowest id verified, by preference of a test document.
	base, first string
	inner       bool
}

// ResultFile is a run, and the folder of the workspace that holds its file.
type ResultFile struct {
	*results.Run
	Folder string
}

// Reading says what became of the results in a file.
type Reading struct {
	Path string `json:"path"`
	Date string `json:"date,omitempty"`
	// Linked counts the results of tests that verify something, and Unlinked those of other tests.
	Linked   int `json:"linked"`
	Unlinked int `json:"unlinked"`
	// Unmatched names the results that fit no test, and Ambiguous those that fit several. Neither count.
	Unmatched []string `json:"unmatched"`
	Ambiguous []string `json:"ambiguous"`
	// Absent names the tests that count on the word of a .jamb file, though their own file is not found.
	Absent []string `json:"absent"`
}

type recorder struct {
	snapshot *index.Snapshot
	// links holds the links by file and by test; ran holds those that a result was found for.
	links   map[string]map[string][]Test
	ran     map[Test]bool
	records map[string]*Record
}

// gatherRecords joins the links in the source to results. Every link gives a record, run or not.
func gatherRecords(snapshot *index.Snapshot, files []ResultFile) ([]*Record, []Reading) {
	r := &recorder{snapshot, map[string]map[string][]Test{}, map[Test]bool{}, map[string]*Record{}}
	var links []Test
	for _, f := range snapshot.Verifiers() {
		if f.Class.IsFixture() {
			continue
		}
		r.links[f.Path] = map[string][]Test{}
		for _, v := range f.TestLinks() {
			links = append(links, Test{f.Path, v})
			r.links[f.Path][v.Test] = append(r.links[f.Path][v.Test], Test{f.Path, v})
		}
	}
	readings := []Reading{}
	finder := runners.NewFinder(runners.Workspace{
		Root: snapshot.Root(), Project: snapshot.Requirements().Settings.Folder, Paths: snapshot.Paths(), Text: snapshot.Text,
		TestLinks: func(file string) []lang.TestLink { return snapshot.File(file).TestLinks() },
	})
	for _, file := range files {
		finder.Enter(file.Folder)
		readings = append(readings, r.read(file.Run, finder))
	}
	for _, link := range links {
		if !r.ran[link] {
			r.addLink(link, results.Evidence{Outcome: results.NeverRun})
		}
	}
	return r.numbered(), readings
}

func (r *recorder) read(run *results.Run, finder *runners.Finder) Reading {
	reading := Reading{Path: run.Path, Date: run.Date, Unmatched: []string{}, Ambiguous: []string{}, Absent: []string{}}
	for _, c := range run.Cases {
		places, name := finder.Find(c), strings.TrimSpace(c.Name)
		if c.Class != c.Name {
			name = strings.TrimSpace(c.Class + " " + name)
		}
		if c.NodeID != "" && len(places) != 1 {
			places = []runners.Place{runners.NodePlace(c.NodeID)}
			reading.Absent = append(reading.Absent, c.NodeID)
		}
		for i, place := range places {
			places[i].Around = place.Around || r.isFailedSuite(place, c)
		}
		switch {
		case len(places) == 0:
			reading.Unmatched = append(reading.Unmatched, cmp.Or(name, c.Suite, "a suite without a name"))
		case c.NodeID == "" && !slices.ContainsFunc(places, func(p runners.Place) bool { return len(r.linksAt(p)) > 0 }):
			reading.Unlinked++
		case len(places) > 1 && !places[0].IsPackage():
			reading.Ambiguous = append(reading.Ambiguous, fmt.Sprintf("%s (%s)", name, eitherOf(places[0], places[1])))
			c.Evidence = doubtful(c.Evidence)
			for _, place := range places { // so that the rest of its suite cannot pass for the whole
				r.addResult(place, c)
			}
		default:
			reading.Linked++
			for _, place := range places {
				r.addResult(place, c)
			}
		}
	}
	return reading
}

// isFailedSuite reports whether a failure has the title of a JavaScript suite with linked tests in it, as when its hook fails.
func (r *recorder) isFailedSuite(place runners.Place, c results.Case) bool {
	return c.Outcome.IsFailure() && place.HasTitles() && len(r.linksWithin(place)) > 0
}

func eitherOf(a, b runners.Place) string {
	if a.File == b.File {
		return strings.Join(a.Scopes, "::") + " or " + strings.Join(b.Scopes, "::")
	}
	return a.File + " or " + b.File
}

// doubtful is what a result that fits several tests says of each. No pass can hide that one of them failed.
func doubtful(evidence results.Evidence) results.Evidence {
	if evidence.Outcome.IsFailure() {
		return results.Evidence{Outcome: results.Error, Notes: []string{"A failure has this name, but it may be that of another test."}}
	}
	return results.Evidence{Outcome: results.NeverRun, Notes: []string{"A result has this name, but it may be that of a test in another file."}}
}

// linksWithin lists the links of the tests inside a suite or a file.
func (r *recorder) linksWithin(place runners.Place) (links []Test) {
	inFile := r.links[place.File]
	for _, test := range slices.Sorted(maps.Keys(inFile)) {
		if test != "" && (len(place.Scopes) == 0 || strings.HasPrefix(test, strings.Join(place.Scopes, "::")+"::")) {
			links = append(links, inFile[test]...)
		}
	}
	return links
}

// linksAt lists the links of a test, and those of the suites and the file around it.
func (r *recorder) linksAt(place runners.Place) (links []Test) {
	inFile := r.links[place.File]
	if place.Around {
		links = r.linksWithin(place)
	}
	for n := len(place.Scopes); n >= 0; n-- {
		for _, link := range inFile[strings.Join(place.Scopes[:n], "::")] {
			if place.Around || link.Case == "" || link.Case == place.Parameters {
				links = append(links, link)
			}
		}
		if place.Summed {
			break
		}
	}
	return links
}

func (r *recorder) addResult(place runners.Place, c results.Case) {
	for _, link := range r.linksAt(place) {
		r.ran[link] = true
		if place.Around {
			r.addLink(link, c.Evidence)
		}
		c.UIDs = append(slices.Clip(c.UIDs), link.UID)
		c.ID = cmp.Or(link.ID, c.ID)
	}
	if !place.Around {
		r.add(place, c)
	}
}

func (r *recorder) addLink(link Test, evidence results.Evidence) {
	place := runners.Place{File: link.Path, Parameters: link.Case}
	if link.Test != "" {
		place.Scopes = strings.Split(link.Test, "::")
	}
	r.add(place, results.Case{ID: link.ID, UIDs: []string{link.UID}, Evidence: evidence})
}

// byWeight orders the outcomes of a test that has several results. A failure is never hidden.
var byWeight = []results.Outcome{"", results.NeverRun, results.Skipped, results.Passed, results.Error, results.Failed}

func (r *recorder) add(place runners.Place, c results.Case) {
	base := place.File
	name := path.Base(place.File)
	parameters := ""
	if len(place.Scopes) > 0 {
		base = base + "::" + strings.Join(place.Scopes, "::")
		name = place.Scopes[len(place.Scopes)-1]
	}
	base, name = place.Printed(base), place.Printed(name)
	if place.Parameters != "" {
		parameters = "[" + place.Parameters + "]"
	}
	record := r.records[base+parameters]
	if record == nil {
		record = &Record{Test: base + parameters, Name: name + parameters, base: base}
		r.records[record.Test] = record
		if place.HasTitles() && place.Parameters != "" {
			record.Name = strings.TrimSpace(c.Name)
		}
	}
	heavier := slices.Index(byWeight, c.Outcome) - slices.Index(byWeight, record.Outcome)
	if heavier > 0 || (heavier == 0 && c.NodeID != "") { // jamb records more than JUnit XML
		record.Evidence = c.Evidence
	}
	record.ID = cmp.Or(record.ID, c.ID)
	record.Requirements = append(record.Requirements, c.UIDs...)
}

// numbered orders the records and gives each its id. jamb numbers only the tests of test
// documents, so the others come after, and its ids stay the same.
func (r *recorder) numbered() []*Record {
	catalog, records := r.snapshot.Requirements(), []*Record{}
	for _, record := range r.records {
		slices.Sort(record.Requirements)
		record.Requirements = slices.DeleteFunc(slices.Compact(record.Requirements), func(uid string) bool { return !inMatrix(r.snapshot, r.snapshot.Item(uid)) })
		if len(record.Requirements) > 0 {
			i := slices.IndexFunc(record.Requirements, func(uid string) bool { return catalog.Tested(catalog.DocumentOf(catalog.Path(uid))) })
			record.first, record.inner, records = record.Requirements[max(i, 0)], i < 0, append(records, record)
		}
	}
	slices.SortFunc(records, func(a, b *Record) int {
		if a.inner != b.inner {
			return map[bool]int{true: 1, false: -1}[a.inner]
		}
		return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(a.Test, b.Test))
	})
	var bases []string
	groups, taken, numberedByJamb := map[string][]*Record{}, map[string]bool{}, 0
	prefix := catalog.Settings.TestCasePrefix
	for _, record := range records {
		groups[record.base] = append(groups[record.base], record)
		if len(groups[record.base]) == 1 {
			bases = append(bases, record.base)
			if !record.inner {
				numberedByJamb++
			}
		}
		if number, found := strings.CutPrefix(record.ID, prefix); found {
			taken[strings.TrimLeft(number, "0")] = true
		}
	}
	next, width := 0, max(3, len(fmt.Sprint(numberedByJamb)))
	for _, base := range bases {
		group, id := groups[base], ""
		for _, record := range group {
			id = cmp.Or(id, record.ID)
		}
		for id == "" {
			next++
			if !taken[fmt.Sprint(next)] {
				id = fmt.Sprintf("%s%0*d", prefix, width, next)
			}
		}
		for i, record := range group {
			record.ID = id
			if len(group) > 1 {
				record.ID += caseLetters(i)
			}
		}
	}
	return records
}

// caseLetters counts a, b, … z, aa.
func caseLetters(i int) string {
	if i >= 26 {
		return caseLetters(i/26-1) + caseLetters(i%26)
	}
	return string(rune('a' + i))
}
