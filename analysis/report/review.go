package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/requirements"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
)

// Story says who made a change and when, if history knows.
func Story(change freshness.Explained) string {
	if change.Uncommitted {
		return "not committed yet"
	}
	if change.Commit.ID == "" {
		return ""
	}
	return commitLine(&change.Commit)
}

func commitLine(commit *git.Commit) string {
	return fmt.Sprintf("%s by %s on %s: %s", commit.ID.Short(), commit.Author, commit.Time.Format(time.DateOnly), commit.Subject)
}

// plainLines writes lines that stay one line each, whatever their arguments hold.
type plainLines struct{ strings.Builder }

func (out *plainLines) line(format string, args ...any) {
	out.WriteString(text.Plain(fmt.Sprintf(format, args...)) + "\n")
}

func (out *plainLines) change(change freshness.Explained) {
	if change.Kind == lang.Edited {
		out.line("  the body of `%s` changed in %s", change.Symbol, change.Place.Path)
		return
	}
	out.line("  %s in %s", change.Change, change.Place.Path)
	if change.Kind != lang.Added {
		out.line("    - %s", change.Before.Text)
	}
	if change.Kind != lang.Removed {
		out.line("    + %s", change.After.Text)
	}
	if change.Kind == lang.Changed && freshness.IsLong(change.Change) {
		out.line("    %s", freshness.Difference(change))
	}
	if story := Story(change); story != "" {
		out.line("    %s", story)
	}
}

// Review says, in plain lines, what a review would vouch for.
func Review(snapshot *index.Snapshot, proposal freshness.Proposal) string {
	var out plainLines
	if len(proposal.Changes)+len(proposal.Cleared)+len(proposal.Sections) == 0 {
		out.line("%s: no change to the code is known", proposal.Doc)
	} else {
		out.line("%s:", proposal.Doc)
	}
	for _, change := range proposal.Changes {
		out.change(change)
	}
	for _, f := range finding.Locate(snapshot.Text, proposal.Cleared) {
		out.line("  line %d: %s", f.Line, f.Message)
	}
	for _, f := range finding.Locate(snapshot.Text, proposal.Remaining) {
		out.line("  line %d: %s (a review does not clear this)", f.Line, f.Message)
	}
	if proposal.Unknown != nil {
		out.line("  what else changed is unknown: %v", proposal.Unknown)
	}
	return out.String()
}

// ReviewSides returns the changed declarations as they were and as they are, for a diff editor.
func ReviewSides(proposal freshness.Proposal) (before, after string) {
	var sides [2]strings.Builder
	for _, change := range proposal.Changes {
		comment := "//"
		if source.TraitsOf(change.Place.Path).HashComments {
			comment = "#"
		}
		for i, code := range []string{change.Old, change.New} {
			fmt.Fprintf(&sides[i], "%s %s: %s\n", comment, text.Plain(change.Place.Path), text.Plain(strings.ReplaceAll(change.String(), "`", "")))
			if story := Story(change); story != "" {
				fmt.Fprintf(&sides[i], "%s %s\n", comment, text.Plain(story))
			}
			if code != "" {
				fmt.Fprintln(&sides[i], withMembersApart(strings.ReplaceAll(code, "\r\n", "\n")))
			}
			fmt.Fprintln(&sides[i])
		}
	}
	return sides[0].String(), sides[1].String()
}

// withMembersApart gives each member its own line, in a type that a review has stored as one line.
func withMembersApart(code string) string {
	head, body, isType := strings.Cut(code, " { ")
	body, isClosed := strings.CutSuffix(body, " }")
	if !isType || !isClosed || strings.Contains(code, "\n") {
		return code
	}
	lines, depth, start := []string{head + " {"}, 0, 0
	for i, r := range body {
		isArrow := r == '>' && i > 0 && strings.ContainsRune("=-", rune(body[i-1]))
		switch {
		case strings.ContainsRune("([{<", r):
			depth++
		case strings.ContainsRune(")]}>", r) && !isArrow:
			depth--
		case depth == 0 && (r == ';' || r == ','):
			lines, start = append(lines, "    "+strings.TrimSpace(body[start:i])), i+1
		}
	}
	return strings.Join(append(lines, "    "+strings.TrimSpace(body[start:]), "}"), "\n")
}

// ItemReview says, in plain lines, what a review of an item vouches for.
func ItemReview(p requirements.Proposal) string {
	var out plainLines
	switch {
	case len(p.Edits) == 0:
		out.line("%s: nothing to record", p.UID)
	case p.Reset:
		out.line("%s: its review and those of its links are forgotten", p.UID)
	default:
		out.line("%s:", p.UID)
	}
	for _, change := range p.Changes {
		who, since := "it", "it was reviewed"
		if change.UID != p.UID {
			who, since = "its parent "+change.UID, "the link was verified"
		}
		switch {
		case change.Known:
			out.line("  %s changed since %s:", who, since)
		case change.First:
			out.line("  %s reads:", who)
		default:
			out.line("  %s changed since %s, from a version that was never committed, and now reads:", who, since)
		}
		for _, field := range change.Fields {
			for i, side := range []string{field.Before, field.After} {
				mark := " "
				if change.Known {
					mark = "-+"[i : i+1]
				}
				for words := range strings.Lines(side) {
					out.line("    %s %s: %s", mark, field.Name, strings.TrimRight(words, "\r\n"))
				}
			}
		}
	}
	return out.String()
}

// AllReviews is Review and ItemReview for several. Of many items, those with nothing to record are left out.
func AllReviews(snapshot *index.Snapshot, docs []freshness.Proposal, items []requirements.Proposal) string {
	var out strings.Builder
	for _, doc := range docs {
		out.WriteString(Review(snapshot, doc))
		out.WriteString(sectionsOfReview(snapshot, doc))
	}
	for _, item := range items {
		if len(item.Edits) > 0 || len(items) == 1 {
			out.WriteString(ItemReview(item))
		}
	}
	return out.String()
}

// Recorded sums up what a review wrote.
func Recorded(docs int, items []requirements.Proposal, dryRun bool) (words string) {
	if dryRun {
		return "Recorded nothing: this was a dry run.\n"
	}
	if docs > 0 {
		words = fmt.Sprintf("Recorded %s under .archls/reviews/.\n", text.Count(docs, "review"))
	}
	if docs == 0 || len(items) > 0 {
		changed := slices.DeleteFunc(slices.Clone(items), func(p requirements.Proposal) bool { return len(p.Edits) == 0 })
		words += fmt.Sprintf("Updated %s.\n", text.Count(len(changed), "item"))
	}
	return words
}

// Reviews is the JSON of `archls review`, and a contract.
type Reviews struct {
	Reviews []DocReview             `json:"reviews"`
	Items   []requirements.Proposal `json:"items,omitempty"`
}

// DocReview is what the review of one doc vouches for.
type DocReview struct {
	Doc       string            `json:"doc"`
	Changes   []ReviewChange    `json:"changes"`
	Cleared   []finding.Located `json:"cleared"`
	Remaining []finding.Located `json:"remaining"`
	// Sections is set in a dry run.
	Sections []DriftSection `json:"sections,omitempty"`
	// Unknown says why the changes may not be all.
	Unknown string `json:"unknown,omitempty"`
}

// ReviewChange is one changed symbol. Commit and Author are empty if history lacks them.
type ReviewChange struct {
	Kind   lang.ChangeKind `json:"kind"`
	Symbol string          `json:"symbol"`
	Path   string          `json:"path"`
	Before string          `json:"before"`
	After  string          `json:"after"`
	Commit string          `json:"commit"`
	Author string          `json:"author"`
}

// NewReviews prepares proposals for JSON.
func NewReviews(snapshot *index.Snapshot, proposals []freshness.Proposal, items []requirements.Proposal) Reviews {
	all := Reviews{Reviews: []DocReview{}, Items: items}
	for _, p := range proposals {
		doc := DocReview{Doc: p.Doc, Changes: reviewChanges(p.Changes), Cleared: finding.Locate(snapshot.Text, p.Cleared), Remaining: finding.Locate(snapshot.Text, p.Remaining)}
		if p.Unknown != nil {
			doc.Unknown = p.Unknown.Error()
		}
		doc.Sections = driftSections(snapshot, p.Doc, p.Sections)
		all.Reviews = append(all.Reviews, doc)
	}
	return all
}

func reviewChanges(changes []freshness.Explained) []ReviewChange {
	all := []ReviewChange{}
	for _, c := range changes {
		all = append(all, ReviewChange{c.Kind, c.Symbol, c.Place.Path, c.Before.Text, c.After.Text, string(c.Commit.ID), c.Commit.Author})
	}
	return all
}
