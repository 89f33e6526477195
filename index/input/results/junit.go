package results

// JUnit XML has no standard, and a pass is only the lack of anything else. So every way in
// which a runner may tell of a failure is read, and what is not understood is an error.

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/archls/archls/index/input/xmltext"
)

type junitSuite struct {
	XMLName      xml.Name
	Name         string       `xml:"name,attr"`
	File         string       `xml:"file,attr"`
	Timestamp    string       `xml:"timestamp,attr"`
	Host         string       `xml:"hostname,attr"`
	FailureCount string       `xml:"failures,attr"`
	ErrorCount   string       `xml:"errors,attr"`
	Comments     string       `xml:",comment"`
	Groups       []junitSuite `xml:"testsuites"`
	Suites       []junitSuite `xml:"testsuite"`
	Cases        []junitCase  `xml:"testcase"`
	Failures     []junitCause `xml:"failure"`
	Errors       []junitCause `xml:"error"`
}

type junitCase struct {
	Name    string `xml:"name,attr"`
	Class   string `xml:"classname,attr"`
	File    string `xml:"file,attr"`
	Status  string `xml:"status,attr"`
	Result  string `xml:"result,attr"`
	Failure string `xml:"failure,attr"`
	// Properties are in <properties>, or stand alone.
	Properties []junitProperty `xml:"properties>property"`
	Loose      []junitProperty `xml:"property"`
	// Children holds every other element, the test's output included.
	Children []junitCause `xml:",any"`
}

type junitCause struct {
	XMLName xml.Name
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// byElement gives the outcome that a child of a test case stands for. A try that failed counts,
// even if a later one passed.
var byElement = map[string]Outcome{
	"failure": Failed, "flakyfailure": Failed, "rerunfailure": Failed, "rerun": Failed,
	"error": Error, "flakyerror": Error, "rerunerror": Error,
	"skipped": Skipped,
}

// byStatus gives the outcome that a status or result attribute stands for.
var byStatus = map[string]Outcome{
	"": Passed, "run": Passed, "completed": Passed, "pass": Passed, "passed": Passed, "ok": Passed, "success": Passed, "successful": Passed,
	"notrun": Skipped, "skip": Skipped, "skipped": Skipped, "disabled": Skipped, "ignored": Skipped, "pending": Skipped, "suppressed": Skipped, "todo": Skipped,
	"fail": Failed, "failed": Failed, "failure": Failed, "flaky": Failed,
	"error": Error, "errored": Error,
}

// byGravity orders what one test case may say of itself.
var byGravity = []Outcome{Passed, Skipped, Error, Failed}

func (r *Run) readJUnit(content string) error {
	decoder := xmltext.NewDecoder(content)
	for first := true; ; first = false { // files joined by `cat` have several roots
		var root junitSuite
		err := decoder.Decode(&root)
		if errors.Is(err, io.EOF) && !first {
			return nil
		}
		line, _ := decoder.InputPos()
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return fmt.Errorf("%s:%d: bad XML: %s", r.Path, syntax.Line, syntax.Msg)
		} else if err != nil {
			return fmt.Errorf("%s:%d: bad XML: %w", r.Path, line, err)
		} else if name := root.XMLName.Local; name != "testsuites" && name != "testsuite" {
			return fmt.Errorf("%s: JUnit XML starts with <testsuites> or <testsuite>, and this with <%s>", r.Path, name)
		}
		r.addSuite(root, nil)
	}
}

// addSuite adds the cases of a suite and of those in it. around names the suites around it.
func (r *Run) addSuite(suite junitSuite, around []string) {
	r.Date = cmp.Or(r.Date, suite.Timestamp)
	r.Environment = cmp.Or(r.Environment, suite.Host)
	if suite.XMLName.Local == "testsuite" {
		around = append(slices.Clip(around), suite.Name)
	}
	first := len(r.Cases)
	for _, c := range suite.Cases {
		evidence := c.evidence()
		evidence.Time = suite.Timestamp
		name := strings.TrimPrefix(c.Name, "["+suite.Host+"] ") // Playwright's project
		r.Cases = append(r.Cases, Case{Suite: suite.Name, Suites: around, Class: c.Class, Name: name, File: cmp.Or(c.File, suite.File), Evidence: evidence})
	}
	for _, inner := range slices.Concat(suite.Suites, suite.Groups) {
		inner.File = cmp.Or(inner.File, suite.File)
		inner.Timestamp = cmp.Or(inner.Timestamp, suite.Timestamp)
		r.addSuite(inner, around)
	}
	if notes, failed := suite.ownFailure(r.Cases[first:]); failed {
		spoil(r.Cases[first:], notes, 0)
		if len(r.Cases) == first {
			evidence := Evidence{Outcome: Error, Notes: notes, Time: suite.Timestamp}
			r.Cases = append(r.Cases, Case{Suite: suite.Name, Suites: around, File: suite.File, Evidence: evidence})
		}
	} else if suite.hidesFailedParent() {
		spoil(r.Cases[first:], []string{"A test with subtests failed, and the results do not say which."}, 1)
	}
}

// spoil gives an error to the cases that passed and lie in at least so many suites.
func spoil(cases []Case, notes []string, depth int) {
	for i, c := range cases {
		if c.Outcome == Passed && len(c.Suites) >= depth {
			cases[i].Outcome, cases[i].Notes = Error, slices.Concat(notes, c.Notes)
		}
	}
}

// ownFailure reports whether a suite tells of a failure that is none of its cases'.
func (s junitSuite) ownFailure(cases []Case) (notes []string, failed bool) {
	if causes := slices.Concat(s.Failures, s.Errors); len(causes) > 0 {
		return notesOf(causes), true
	}
	counted := count(s.FailureCount) + count(s.ErrorCount)
	if counted > 0 && !slices.ContainsFunc(cases, func(c Case) bool { return c.Outcome.IsFailure() }) {
		return []string{"Its suite counts a failure, and does not say of which test."}, true
	}
	return nil, false
}

func count(written string) int {
	n, _ := strconv.Atoi(strings.TrimSpace(written)) // a count that is absent says nothing
	return n
}

// nodeTotals are in the comments that `node --test` ends with.
var nodeTotals = regexp.MustCompile(`\bsuites (\d+) +pass \d+ +fail (\d+) +cancelled (\d+)`)

// hidesFailedParent reports whether `node --test` counts more failures than its cases surely account for.
// It writes a test with subtests like a suite, and drops its own failure. The totals count such a test, and no true suite.
func (s junitSuite) hidesFailedParent() bool {
	totals := nodeTotals.FindStringSubmatch(s.Comments)
	if totals == nil {
		return false
	}
	cases, suites := s.failures()
	failedParents := max(0, suites-count(totals[1]))
	return count(totals[2])+count(totals[3]) > cases+failedParents
}

// failures counts the cases that failed, without those marked as to do, and the inner suites that hold one.
func (s junitSuite) failures() (cases, suites int) {
	for _, c := range s.Cases {
		isToDo := slices.ContainsFunc(c.Children, func(child junitCause) bool { return child.XMLName.Local == "skipped" })
		if c.evidence().Outcome.IsFailure() && !isToDo {
			cases++
		}
	}
	for _, inner := range s.Suites {
		innerCases, innerSuites := inner.failures()
		cases += innerCases
		suites += innerSuites + min(1, innerCases)
	}
	return cases, suites
}

// evidence gives the gravest of what a case's elements and attributes say.
func (c junitCase) evidence() Evidence {
	said := map[Outcome][]junitCause{}
	for _, child := range c.Children {
		if outcome, ok := byElement[strings.ToLower(child.XMLName.Local)]; ok {
			said[outcome] = append(said[outcome], child)
		}
	}
	for _, status := range []string{c.Status, c.Result} {
		outcome, known := byStatus[strings.ToLower(strings.TrimSpace(status))]
		if known {
			said[outcome] = append(said[outcome], junitCause{})
		} else if len(said[Skipped]) == 0 {
			said[Error] = append(said[Error], junitCause{Message: fmt.Sprintf("The status %q is unknown, so it is not taken for a pass.", status)})
		}
	}
	if c.Failure != "" && len(said[Failed]) == 0 {
		said[Failed] = []junitCause{{Message: c.Failure}}
	}
	evidence := Evidence{Outcome: Passed}
	for _, outcome := range byGravity {
		if causes := said[outcome]; len(causes) > 0 {
			evidence = Evidence{Outcome: outcome, Notes: notesOf(causes)}
		}
	}
	evidence.addLog(c)
	return evidence
}

func notesOf(causes []junitCause) (notes []string) {
	for _, cause := range causes {
		note := cause.note()
		if strings.HasPrefix(cause.XMLName.Local, "flaky") {
			note = strings.TrimSpace("It passed only when it was run again. " + note)
		}
		if note != "" {
			notes = append(notes, note)
		}
	}
	return notes
}

const longestNote = 500

func (c junitCause) note() string {
	note := c.Message
	if note == "" || note == "Failed" || note == "collection failure" { // these say nothing
		note = cmp.Or(c.Text, note)
	}
	note, _, _ = strings.Cut(note, "\n    at ") // a JavaScript stack
	note = strings.TrimSpace(note)
	if len(note) > longestNote {
		return strings.ToValidUTF8(note[:longestNote], "") + "…"
	}
	return note
}
