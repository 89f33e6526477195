package results

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
)

type junitSuite struct {
	XMLName   xml.Name
	Name      string       `xml:"name,attr"`
	File      string       `xml:"file,attr"`
	Timestamp string       `xml:"timestamp,attr"`
	Host      string       `xml:"hostname,attr"`
	Suites    []junitSuite `xml:"testsuite"`
	Cases     []junitCase  `xml:"testcase"`
}

type junitCase struct {
	Name     string       `xml:"name,attr"`
	Class    string       `xml:"classname,attr"`
	File     string       `xml:"file,attr"`
	Status   string       `xml:"status,attr"`
	Failures []junitCause `xml:"failure"`
	Errors   []junitCause `xml:"error"`
	Skips    []junitCause `xml:"skipped"`
}

type junitCause struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (r *Run) readJUnit(content string) error {
	// Runners copy a test's output as it is, with colour codes that XML forbids.
	decoder := xml.NewDecoder(strings.NewReader(strings.NewReplacer("\x1b", "", "\x00", "", "&#27;", "", "&#x1b;", "", "&#x1B;", "").Replace(content)))
	decoder.CharsetReader = func(label string, input io.Reader) (io.Reader, error) {
		encoding, err := htmlindex.Get(label)
		if err != nil || utf8.ValidString(content) {
			return input, nil //nolint:nilerr // the decoder says so if it is not UTF-8
		}
		return encoding.NewDecoder().Reader(input), nil
	}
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
		r.addSuite(root)
	}
}

func (r *Run) addSuite(suite junitSuite) {
	r.Date, r.Environment = cmp.Or(r.Date, suite.Timestamp), cmp.Or(r.Environment, suite.Host)
	for _, c := range suite.Cases {
		evidence := Evidence{Outcome: Passed, Time: suite.Timestamp}
		var causes []junitCause
		switch {
		case len(c.Failures) > 0:
			evidence.Outcome, causes = Failed, c.Failures
		case len(c.Errors) > 0:
			evidence.Outcome, causes = Error, c.Errors
		case len(c.Skips) > 0 || c.Status == "notrun" || c.Status == "skipped" || c.Status == "disabled":
			evidence.Outcome, causes = Skipped, c.Skips
		}
		for _, cause := range causes {
			if note := cause.note(); note != "" {
				evidence.Notes = append(evidence.Notes, note)
			}
		}
		r.Cases = append(r.Cases, Case{Suite: suite.Name, Class: c.Class, Name: c.Name, File: cmp.Or(c.File, suite.File), Evidence: evidence})
	}
	for _, inner := range suite.Suites {
		inner.File, inner.Timestamp = cmp.Or(inner.File, suite.File), cmp.Or(inner.Timestamp, suite.Timestamp)
		r.addSuite(inner)
	}
}

const longestNote = 500

func (c junitCause) note() string {
	note := c.Message
	if note == "" || note == "Failed" || note == "collection failure" { // these say nothing
		note = cmp.Or(c.Text, note)
	}
	note, _, _ = strings.Cut(note, "\n    at ") // a JavaScript stack
	if note = strings.TrimSpace(note); len(note) > longestNote {
		return strings.ToValidUTF8(note[:longestNote], "") + "…"
	}
	return note
}
