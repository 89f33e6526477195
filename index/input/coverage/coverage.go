// Package coverage reads which lines a test run reached: lcov, Cobertura, and Go's profiles.
// It does not know which file of the workspace a path means.
package coverage

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/tools/cover"

	"github.com/archls/archls/index/input/xmltext"
)

// Report holds a run for each file read. They stay apart, since each may have another root.
type Report []*Run

// Run is one file of any of the formats.
type Run struct {
	Entries []*Entry
	// InBlocks is set if the lines come from ranges, which take in comments and blank lines.
	InBlocks bool

	byPaths map[string]*Entry
}

// Entry is what a run measured of one file.
type Entry struct {
	// Paths holds the file's path as its tool wrote it, or each that it may have.
	Paths []string
	// Reached has the measured lines. One is reached if any part of the run reached it.
	Reached map[int]bool
}

func (r *Run) entry(paths ...string) *Entry {
	for i, name := range paths {
		paths[i] = path.Clean(strings.ReplaceAll(strings.TrimPrefix(name, "file://"), `\`, "/"))
	}
	key := strings.Join(paths, "\x00")
	if r.byPaths[key] == nil {
		r.byPaths[key] = &Entry{Paths: paths, Reached: map[int]bool{}}
		r.Entries = append(r.Entries, r.byPaths[key])
	}
	return r.byPaths[key]
}

func (e *Entry) add(line int, reached bool) { e.Reached[line] = e.Reached[line] || reached }

var lcovFile = regexp.MustCompile(`(?m)^\s*SF:`)

// Read adds a file of any of the formats, or several of one format joined by `cat`.
func (r *Report) Read(content string) error {
	run := &Run{byPaths: map[string]*Entry{}}
	*r = append(*r, run)
	content = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(content)
	start := strings.TrimSpace(content)
	switch {
	case start == "":
		return errors.New("it is empty; did the test run finish?")
	case strings.HasPrefix(start, "mode:"):
		return run.readGo(content)
	case strings.HasPrefix(start, "<"):
		return run.readCobertura(content)
	case lcovFile.MatchString(content):
		return run.readLcov(content)
	}
	return errors.New("it is not lcov, Cobertura XML or a Go cover profile")
}

// mostLines is more than a file within the size limit can have.
const mostLines = 8 << 20

func (r *Run) readGo(content string) error {
	r.InBlocks = true
	// Each joined profile has a mode of its own, and all agree on what 0 means.
	var blocks strings.Builder
	blocks.WriteString("mode: set\n")
	for line := range strings.Lines(content) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "mode:") {
			blocks.WriteString(line + "\n")
		}
	}
	profiles, err := cover.ParseProfilesFromReader(strings.NewReader(blocks.String()))
	for _, profile := range profiles {
		entry := r.entry(profile.FileName)
		for _, block := range profile.Blocks {
			if block.EndLine > mostLines {
				return fmt.Errorf("%s has no line %d", profile.FileName, block.EndLine)
			}
			for line := block.StartLine; line <= block.EndLine && block.NumStmt > 0; line++ {
				entry.add(line, block.Count > 0)
			}
		}
	}
	return err
}

func (r *Run) readLcov(content string) error {
	var entry *Entry
	for i, line := range strings.Split(content, "\n") {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		switch key {
		case "SF":
			entry = r.entry(strings.TrimSpace(value))
		case "end_of_record":
			entry = nil
		case "DA":
			if entry == nil {
				return fmt.Errorf("line %d: no SF line names the file of this DA", i+1)
			}
			fields := append(strings.Split(value, ","), "")
			number, err := strconv.Atoi(strings.TrimSpace(fields[0]))
			hits, other := strconv.ParseFloat(strings.TrimSpace(fields[1]), 64)
			if err != nil || other != nil {
				return fmt.Errorf("line %d: DA takes a line and a count, not %q", i+1, value)
			}
			entry.add(number, hits != 0)
		}
	}
	return nil
}

type cobertura struct {
	XMLName xml.Name `xml:"coverage"`
	Sources []string `xml:"sources>source"`
	Classes []struct {
		File  string `xml:"filename,attr"`
		Lines []struct {
			Number int     `xml:"number,attr"`
			Hits   float64 `xml:"hits,attr"`
		} `xml:"lines>line"`
	} `xml:"packages>package>classes>class"`
}

func (r *Run) readCobertura(content string) error {
	decoder := xmltext.NewDecoder(content)
	for {
		var report cobertura
		err := decoder.Decode(&report)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		for _, class := range report.Classes {
			entry := r.entry(report.pathsOf(class.File)...)
			for _, line := range class.Lines {
				entry.add(line.Number, line.Hits != 0)
			}
		}
	}
	if len(r.Entries) == 0 {
		return errors.New("it lists no class, as Cobertura XML does")
	}
	return nil
}

var absolute = regexp.MustCompile(`^(?:[A-Za-z]:)?[/\\]`)

// IsAbsolute reports whether a path was absolute on the system that wrote it.
func IsAbsolute(name string) bool { return absolute.MatchString(name) }

// pathsOf lists where a class's file may be: its name runs from one of the sources.
func (c cobertura) pathsOf(file string) []string {
	if len(c.Sources) == 0 || IsAbsolute(file) {
		return []string{file}
	}
	var paths []string
	for _, source := range c.Sources {
		paths = append(paths, path.Join(strings.TrimSpace(source), file))
	}
	return paths
}
