package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/gate"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/text"
)

// Check is the JSON of `archls check`, and a contract.
type Check struct {
	Findings []Finding    `json:"findings"`
	Checked  gate.Checked `json:"checked"`
	// Verdicts maps each doc to its verdict.
	Verdicts map[string]freshness.Verdict `json:"verdicts"`
	// Unknown says what the check could not see, and why.
	Unknown []string `json:"unknown,omitempty"`
	// Failure is git's reason if it failed, so that the check is no verdict.
	Failure string `json:"failure,omitempty"`
}

// Position is a place as people count: lines and columns from 1, columns in characters.
type Position struct {
	Path      string `json:"path"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"end_line"`
	EndColumn int    `json:"end_column"`
}

// Finding is a finding with its positions worked out.
type Finding struct {
	Position
	Severity string       `json:"severity"`
	Code     finding.Code `json:"code"`
	Subject  string       `json:"subject"`
	Message  string       `json:"message"`
	Related  []Note       `json:"related,omitempty"`
	Fixes    []Fix        `json:"fixes,omitempty"`
}

// Note is a related place.
type Note struct {
	Position
	Message string `json:"message"`
}

// Fix is a way to mend a finding. `check --fix` applies those that are Automatic.
type Fix struct {
	Title     string `json:"title"`
	Automatic bool   `json:"automatic"`
}

// Locate works out the positions of findings.
func Locate(snapshot *index.Snapshot, findings []finding.Finding) []Finding {
	files := map[string]*text.Lines{}
	position := func(place text.Place) Position {
		p := Position{place.Path, 1, 1, 1, 1}
		if place.Span == (text.Span{}) {
			return p
		}
		if files[place.Path] == nil {
			files[place.Path] = text.NewLines(snapshot.Text(place.Path))
		}
		p.Line, p.Column = files[place.Path].Position(place.Span.Start)
		p.EndLine, p.EndColumn = files[place.Path].Position(place.Span.End)
		return p
	}
	located := make([]Finding, len(findings))
	for i, f := range findings {
		located[i] = Finding{Position: position(f.Place), Severity: f.Severity.String(), Code: f.Code, Subject: f.Subject, Message: f.Message}
		for _, note := range f.Related {
			located[i].Related = append(located[i].Related, Note{position(note.Place), note.Message})
		}
		for _, fix := range f.Fixes {
			located[i].Fixes = append(located[i].Fixes, Fix{fix.Title, fix.Certain})
		}
	}
	return located
}

// NewCheck prepares a result for any of the formats.
func NewCheck(result *gate.Result) Check {
	check := Check{Findings: Locate(result.Snapshot, result.Findings), Checked: result.Checked(), Verdicts: map[string]freshness.Verdict{}}
	for doc, status := range result.Docs {
		check.Verdicts[doc] = status.Verdict
	}
	check.Unknown = result.Unknown()
	if err := result.Snapshot.GitFailure(); err != nil {
		check.Failure = err.Error()
	}
	return check
}

// Line is a finding as compilers print theirs.
func (f Finding) Line() string {
	style := map[string]lipgloss.Style{"error": red, "warning": yellow, "info": cyan}[f.Severity]
	return fmt.Sprintf("%s %s %s %s\n", bold.Render(fmt.Sprintf("%s:%d:%d:", Plain(f.Path), f.Position.Line, f.Column)),
		style.Render(f.Severity+":"), Plain(f.Message), faint.Render("["+string(f.Code)+"]"))
}

// Text renders the check for a terminal.
func (c Check) Text() string {
	var out strings.Builder
	for _, f := range c.Findings {
		out.WriteString(f.Line())
	}
	if len(c.Findings) > 0 {
		out.WriteString("\n")
	}
	return out.String() + c.summary()
}

// Caveats renders Unknown for a terminal. A failure of git is left out, since it ends the command with its own message.
func (c Check) Caveats() string {
	return Unknown(slices.DeleteFunc(slices.Clone(c.Unknown), c.isFailure))
}

func (c Check) isFailure(note string) bool {
	return c.Failure != "" && strings.Contains(note, c.Failure)
}

// Unknown renders, a line each, the sentences that say what an answer could not see.
func Unknown(notes []string) string {
	var out strings.Builder
	for _, note := range notes {
		fmt.Fprintln(&out, yellow.Render(Plain(note)+"."))
	}
	return out.String()
}

// levelOf is how grave a sentence of Unknown is: an error if it gives git's failure.
func (c Check) levelOf(note, otherwise string) string {
	if c.isFailure(note) {
		return "error"
	}
	return otherwise
}

func (c Check) summary() string {
	counts, fixable := map[string]int{}, 0
	for _, f := range c.Findings {
		counts[f.Severity]++
		for _, fix := range f.Fixes {
			if fix.Automatic {
				fixable++
				break
			}
		}
	}
	// A count of zero is left out of either line.
	join := func(parts ...string) string {
		var kept []string
		for _, part := range parts {
			if !strings.HasPrefix(part, "0 ") {
				kept = append(kept, part)
			}
		}
		return strings.Join(kept, ", ")
	}
	found := join(Count(counts["error"], "error"), Count(counts["warning"], "warning"), fmt.Sprint(counts["info"], " info"))
	if c.Failure != "" {
		found = "Incomplete, since git failed: " + cmp.Or(found, "nothing found without it")
	} else if found == "" {
		found = "No findings"
	}
	if notes := join(fmt.Sprint(fixable, " fixable with --fix"), fmt.Sprint(c.Checked.HiddenByBaseline, " hidden by the baseline")); notes != "" {
		found += " (" + notes + ")"
	}
	checked := fmt.Sprintf("Checked %s, %s and %s", Count(c.Checked.Files, "source file"), Count(c.Checked.Docs, "doc"), Count(c.Checked.References, "reference"))
	if gaps := join(Count(c.Checked.UnverifiedDocs, "doc")+" unverified", Count(c.Checked.ExemptDocs, "doc")+" exempt",
		Count(c.Checked.UnresolvedReferences, "reference")+" unresolved", Count(c.Checked.UnresolvedImports, "import")+" unresolved"); gaps != "" {
		checked += "; " + gaps
	}
	return bold.Render(found+".") + "\n" + checked + ".\n"
}

var (
	githubData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// GitHub renders the check as workflow commands. prefix is the workspace's path in its repository.
func (c Check) GitHub(prefix string) string {
	var out strings.Builder
	for _, f := range c.Findings {
		level := strings.Replace(f.Severity, "info", "notice", 1)
		fmt.Fprintf(&out, "::%s file=%s,line=%d,endLine=%d", level, githubProperty.Replace(Plain(prefix+f.Path)), f.Position.Line, f.EndLine)
		if f.EndLine == f.Position.Line { // GitHub takes columns for a single line only
			fmt.Fprintf(&out, ",col=%d,endColumn=%d", f.Column, f.EndColumn)
		}
		fmt.Fprintf(&out, ",title=%s::%s\n", f.Code, githubData.Replace(Plain(f.Message)))
	}
	for _, note := range c.Unknown {
		fmt.Fprintf(&out, "::%s title=unknown::%s\n", c.levelOf(note, "notice"), githubData.Replace(Plain(note)))
	}
	return out.String() + c.summary()
}
