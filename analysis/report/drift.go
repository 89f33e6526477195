package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/text"
)

// How many of a section's commits are listed: in a view of its own, and among all of a review.
const (
	commitsInView   = 200
	commitsInReview = 5
)

// DriftTitle says in a line how far a section's code has moved.
func DriftTitle(section freshness.Section) string {
	var parts []string
	if len(section.Changes) > 0 {
		parts = append(parts, text.Count(len(section.Changes), "changed signature"))
	}
	if section.More && len(section.Commits) > 0 {
		parts = append(parts, fmt.Sprintf("%d+ commits to its code", len(section.Commits)))
	} else if len(section.Commits) > 0 {
		parts = append(parts, text.Count(len(section.Commits), "commit")+" to its code")
	}
	since := " since this was written"
	if section.Reviewed {
		since += " or reviewed"
	}
	return strings.Join(parts, " · ") + since
}

// DriftText shows a section's changed signatures and commits, in plain lines.
func DriftText(doc string, section freshness.Section) string {
	var out plainLines
	out.line("%s, %s: %s", doc, headingOf(section), DriftTitle(section))
	if len(section.Changes) > 0 {
		out.line("Signatures")
	}
	for _, change := range section.Changes {
		out.change(change)
	}
	if len(section.Commits) > 0 {
		out.line("Commits")
	}
	out.commits(section, commitsInView)
	return out.String()
}

// sectionsOfReview follows a review's text, which has shown the signatures.
func sectionsOfReview(snapshot *index.Snapshot, proposal freshness.Proposal) string {
	var out plainLines
	lines := text.NewLines(snapshot.Text(proposal.Doc))
	for _, section := range proposal.Sections {
		out.line("  line %d, %s: %s", lines.Number(section.Heading.Span.Start)+1, headingOf(section), DriftTitle(section))
		out.commits(section, commitsInReview)
	}
	return out.String()
}

func headingOf(section freshness.Section) string { return cmp.Or(section.Heading.Text, "at the top") }

func (out *plainLines) commits(section freshness.Section, most int) {
	for _, commit := range section.Commits[:min(len(section.Commits), most)] {
		out.line("    %s", commitLine(commit))
	}
	if len(section.Commits) > most {
		out.line("    and %d more", len(section.Commits)-most)
	}
}

// Drift is the JSON of the MCP tool `drift`, and a contract.
type Drift struct {
	Doc      string         `json:"doc"`
	Sections []DriftSection `json:"sections"`
	// Unknown says why the sections may not be all.
	Unknown string `json:"unknown,omitempty"`
}

// DriftSection is a section whose code has moved. MoreCommits is set if there may be older ones.
type DriftSection struct {
	Heading     string         `json:"heading"`
	Line        int            `json:"line"`
	Summary     string         `json:"summary"`
	Changes     []ReviewChange `json:"changes"`
	Commits     []DriftCommit  `json:"commits"`
	MoreCommits bool           `json:"more_commits"`
}

// DriftCommit is a commit to a section's code.
type DriftCommit struct {
	Commit  string `json:"commit"`
	Author  string `json:"author"`
	Date    string `json:"date"`
	Subject string `json:"subject"`
}

// NewDrift prepares a doc's drift for JSON.
func NewDrift(snapshot *index.Snapshot, drift freshness.DocDrift) Drift {
	prepared := Drift{Doc: drift.Doc, Sections: driftSections(snapshot, drift.Doc, drift.Sections)}
	if drift.Unknown != nil {
		prepared.Unknown = drift.Unknown.Error()
	}
	return prepared
}

func driftSections(snapshot *index.Snapshot, doc string, sections []freshness.Section) []DriftSection {
	all := []DriftSection{}
	lines := text.NewLines(snapshot.Text(doc))
	for _, section := range sections {
		commits := []DriftCommit{}
		for _, c := range section.Commits {
			commits = append(commits, DriftCommit{string(c.ID), c.Author, c.Time.Format(time.DateOnly), c.Subject})
		}
		all = append(all, DriftSection{
			Heading: section.Heading.Text, Line: lines.Number(section.Heading.Span.Start) + 1, Summary: DriftTitle(section),
			Changes: reviewChanges(section.Changes), Commits: commits, MoreCommits: section.More,
		})
	}
	return all
}
