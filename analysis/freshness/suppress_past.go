package freshness

// Words about the past name what is gone on purpose.

import (
	"regexp"
	"slices"

	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/text"
)

var (
	// pastWords may also tell what a program does, so they count only if they were written after the removal.
	pastWords = regexp.MustCompile(`(?i)\b(former(ly)?|previously|old|legacy|removed|deleted|renamed|moved|replace[ds]|retired|no longer|used to (be|live))\b`)
	// versionWords tell of versions of the code, whenever they were written.
	versionWords = regexp.MustCompile(`(?i)\b(deprecated|formerly|version(changed|removed)|(prior to|before|until) (version |v)?\d+\.\d+)\b`)

	codeSpans   = regexp.MustCompile("``[^`\n]+``|`[^`\n]*`")
	sentenceEnd = regexp.MustCompile(`[.;!?]\s|\||\n\s*(\n|[-*+#]|\d+\.)`)
)

// longestSentence is how far a sentence is followed in each direction, in bytes.
const longestSentence = 200

// sentenceAround returns the prose of the sentence in which a code span stands.
func (c *docCheck) sentenceAround(span text.Span) string {
	content := c.snapshot.Text(c.path)
	start, end := int(span.Start), int(span.End)
	before := sentenceEnd.Split(content[max(0, start-longestSentence):start], -1)
	after := sentenceEnd.Split(content[end:min(len(content), end+longestSentence)], 2)
	return codeSpans.ReplaceAllString(before[len(before)-1]+" "+after[0], " ")
}

func isAboutVersions(c *docCheck, s suspicion) bool {
	f := s.finding
	if c.held || (f.Code != finding.DeadReference && f.Code != finding.StaleSnippet) {
		return false
	}
	if slices.ContainsFunc(c.file.Doc.HeadingsOver(f.Span.Start), func(h prose.Heading) bool { return model.IsPastTitle(h.Text) }) {
		return true
	}
	written, found := c.file.Doc.CodeSpanAt(f.Span.Start)
	return found && f.Code == finding.DeadReference && versionWords.MatchString(c.sentenceAround(written.Span))
}
