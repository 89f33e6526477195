// Package coverage reads which lines a test run reached: lcov, Cobertura, and Go's profiles.
package coverage

import (
	"encoding/xml"
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"golang.org/x/tools/cover"
)

// Report maps each path, as its tool wrote it, to its measured lines and whether they were reached.
type Report map[string]map[int]bool

func (r Report) add(file string, line int, reached bool) {
	if file = path.Clean(strings.ReplaceAll(file, `\`, "/")); r[file] == nil {
		r[file] = map[int]bool{}
	}
	r[file][line] = r[file][line] || reached
}

// Read adds a file of any of the formats. A line is reached if any run reached it.
func (r Report) Read(content string) error {
	switch content = strings.TrimSpace(strings.ReplaceAll(content, "\r\n", "\n")); {
	case strings.HasPrefix(content, "mode:"):
		return r.readGo(content)
	case strings.HasPrefix(content, "<"):
		return r.readCobertura(content)
	case strings.Contains("\n"+content, "\nSF:"):
		return r.readLcov(content)
	}
	return errors.New("it is not lcov, Cobertura XML or a Go cover profile")
}

// mostLines is more than a file within the size limit can have.
const mostLines = 8 << 20

func (r Report) readGo(content string) error {
	profiles, err := cover.ParseProfilesFromReader(strings.NewReader(content))
	for _, profile := range profiles {
		for _, block := range profile.Blocks {
			if block.EndLine > mostLines {
				return fmt.Errorf("%s has no line %d", profile.FileName, block.EndLine)
			}
			for line := block.StartLine; line <= block.EndLine && block.NumStmt > 0; line++ {
				r.add(profile.FileName, line, block.Count > 0)
			}
		}
	}
	return err
}

func (r Report) readLcov(content string) error {
	file := ""
	for i, line := range strings.Split(content, "\n") {
		switch key, value, _ := strings.Cut(strings.TrimSpace(line), ":"); key {
		case "SF":
			file = value
		case "DA":
			fields := append(strings.Split(value, ","), "")
			number, err := strconv.Atoi(fields[0])
			hits, other := strconv.ParseFloat(fields[1], 64)
			if err != nil || other != nil {
				return fmt.Errorf("line %d: DA takes a line and a count, not %q", i+1, value)
			}
			r.add(file, number, hits != 0)
		}
	}
	return nil
}

func (r Report) readCobertura(content string) error {
	var report struct {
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
	if err := xml.Unmarshal([]byte(content), &report); err != nil {
		return err
	}
	if len(report.Classes) == 0 {
		return errors.New("it lists no class, as Cobertura XML does")
	}
	for _, class := range report.Classes {
		if len(report.Sources) == 1 && !path.IsAbs(class.File) {
			class.File = strings.TrimSpace(report.Sources[0]) + "/" + class.File
		}
		for _, line := range class.Lines {
			r.add(class.File, line.Number, line.Hits != 0)
		}
	}
	return nil
}
