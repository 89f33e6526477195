// Package report renders findings, reviews and the other answers that are plain text or JSON. Whatever it and
// the packages below it write, users' text stays text: it cannot become markup, a terminal escape or a CI command.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/gate"
	"github.com/archls/archls/analysis/report/style"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/text"
)

// Check is the JSON of `archls check`, and a contract.
type Check struct {
	Findings []finding.Located `json:"findings"`
	Checked  gate.Checked      `json:"checked"`
	// Verdicts maps each doc to its verdict.
	Verdicts map[string]freshness.Verdict `json:"verdicts"`
	// Unknown says what the check could not see, and why.
	Unknown []string `json:"unknown,omitempty"`
	// Failure is git's reason if it failed, so that the check is no verdict.
	Failure string `json:"failure,omitempty"`
	// Explanations are given on request.
	Explanations []Explanation `json:"explanations,omitempty"`

	// Shown is the part of Findings that Text and GitHub list.
	Shown []finding.Located `json:"-" cbor:"shown"`
}

// NewCheck prepares a result for any of the formats.
func NewCheck(result *gate.Result) Check {
	check := Check{Findings: finding.Locate(result.Snapshot.Text, result.Findings), Checked: result.Checked(), Verdicts: map[string]freshness.Verdict{}}
	for doc, status := range result.Docs {
		check.Verdicts[doc] = status.Verdict
	}
	check.Shown = finding.Locate(result.Snapshot.Text, result.Shown())
	check.Unknown = result.Unknown()
	if err := result.Snapshot.GitFailure(); err != nil {
		check.Failure = err.Error()
	}
	return check
}

// ShowAll has Text and GitHub list the findings that are otherwise only in the JSON.
func (c *Check) ShowAll() { c.Shown = c.Findings }

// FindingLine is a finding as compilers print theirs.
func FindingLine(f finding.Located) string {
	colour := map[string]lipgloss.Style{"error": style.Red, "warning": style.Yellow, "info": style.Cyan}[f.Severity]
	return fmt.Sprintf("%s %s %s %s\n", style.Bold.Render(fmt.Sprintf("%s:%d:%d:", text.Plain(f.Path), f.Line, f.Column)),
		colour.Render(f.Severity+":"), text.Plain(f.Message), style.Faint.Render("["+string(f.Code)+"]"))
}

// Text renders the check for a terminal.
func (c Check) Text() string {
	var out strings.Builder
	for _, e := range c.Explanations {
		out.WriteString(e.text())
	}
	out.WriteString(findingLines(c.Shown))
	if len(c.Shown) > 0 {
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
		fmt.Fprintln(&out, style.Yellow.Render(text.Plain(note)+"."))
	}
	return out.String()
}

// levelOf is how severe a sentence of Unknown is: an error if it gives git's failure.
func (c Check) levelOf(note, otherwise string) string {
	if c.isFailure(note) {
		return "error"
	}
	return otherwise
}

func (c Check) summary() string {
	counts, fixable := map[string]int{}, 0
	for _, f := range c.Shown {
		counts[f.Severity]++
	}
	for _, f := range c.Findings {
		if slices.ContainsFunc(f.Fixes, func(fix finding.FixSummary) bool { return fix.Automatic }) {
			fixable++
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
	found := join(text.Count(counts["error"], "error"), text.Count(counts["warning"], "warning"), fmt.Sprint(counts["info"], " info"))
	if c.Failure != "" {
		found = "Incomplete, since git failed: " + cmp.Or(found, "nothing found without it")
	} else if found == "" && c.Checked.UnreadDocs > 0 {
		found = "No findings in what was read"
	} else if found == "" {
		found = "No findings"
	}
	notes := join(fmt.Sprint(len(c.Findings)-len(c.Shown), " info only in --json"),
		fmt.Sprint(fixable, " fixable with --fix"), fmt.Sprint(c.Checked.HiddenByBaseline, " hidden by the baseline"))
	if notes != "" {
		found += " (" + notes + ")"
	}
	checked := fmt.Sprintf("Checked %s, %s and %s", text.Count(c.Checked.Files, "source file"), text.Count(c.Checked.Docs, "doc"), text.Count(c.Checked.References, "reference"))
	if gaps := join(text.Count(c.Checked.UnverifiedDocs, "doc")+" unverified", text.Count(c.Checked.ExemptDocs, "doc")+" exempt",
		text.Count(c.Checked.UnreadDocs, "doc")+" in an unread format",
		text.Count(c.Checked.UnresolvedReferences, "reference")+" unresolved", text.Count(c.Checked.UnresolvedImports, "import")+" unresolved"); gaps != "" {
		checked += "; " + gaps
	}
	return style.Bold.Render(found+".") + "\n" + checked + ".\n"
}

var (
	githubData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// GitHub renders the check as workflow commands. prefix is the workspace's path in its repository.
func (c Check) GitHub(prefix string) string {
	var out strings.Builder
	for _, f := range c.Shown {
		level := strings.Replace(f.Severity, "info", "notice", 1)
		fmt.Fprintf(&out, "::%s file=%s,line=%d,endLine=%d", level, githubProperty.Replace(text.Plain(prefix+f.Path)), f.Line, f.EndLine)
		if f.EndLine == f.Line { // GitHub takes columns for a single line only
			fmt.Fprintf(&out, ",col=%d,endColumn=%d", f.Column, f.EndColumn)
		}
		// GitHub shows ten annotations of a level, and of the rest logs the text alone.
		words := fmt.Sprintf("%s%s:%d:%d: %s", prefix, f.Path, f.Line, f.Column, f.Message)
		fmt.Fprintf(&out, ",title=%s::%s\n", f.Code, githubData.Replace(text.Plain(words)))
	}
	for _, note := range c.Unknown {
		fmt.Fprintf(&out, "::%s title=unknown::%s\n", c.levelOf(note, "notice"), githubData.Replace(text.Plain(note)))
	}
	return out.String() + c.summary()
}
