// Package codeowners reads a CODEOWNERS file as GitHub or GitLab does. Paths run from the top
// of the repository. Any text can be read: a line that the host would pass over is kept with its
// Problem, so that an answer which it might have changed can say so.
package codeowners

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/archls/archls/index/text"
)

// File is a CODEOWNERS file.
type File struct {
	Dialect Dialect
	// Sections are matched apart. The first has no name, and is all that GitHub has.
	Sections []*Section
}

// Section holds the rules under all the headings of one name, in order.
type Section struct {
	Name  string
	Rules []Rule
}

// Rule is a line with a pattern, or one that cannot be read.
type Rule struct {
	// Line counts from 1.
	Line int
	// Pattern is as written, without a leading "!", and Span is its place.
	Pattern string
	Span    text.Span
	// Owners are the line's own, or else those of its heading.
	Owners []string
	// Excludes is set if the files that match have no owner in this section.
	Excludes bool
	// Problem says what is wrong with the line. If Skipped is set, the host passes over it.
	Problem string
	Skipped bool

	// globs is empty if the pattern cannot be read.
	globs []glob
}

// Matches reports whether the pattern covers a file.
func (r *Rule) Matches(file string) bool {
	file = norm.NFC.String(file)
	return slices.ContainsFunc(r.globs, func(g glob) bool { return g.matches(file) })
}

// Owners returns a file's owners, and the lines with a problem that may have been meant for it.
func (f *File) Owners(file string) (owners []string, doubts []Rule) {
	for _, section := range f.Sections {
		own, unread := section.owners(file)
		doubts = append(doubts, unread...)
		for _, owner := range own {
			if !slices.ContainsFunc(owners, func(other string) bool { return strings.EqualFold(other, owner) }) {
				owners = append(owners, owner)
			}
		}
	}
	return owners, doubts
}

// owners takes the last rule that matches, unless an exclusion matches anywhere.
func (s *Section) owners(file string) (owners []string, doubts []Rule) {
	decided := false
	for i := len(s.Rules) - 1; i >= 0; i-- {
		rule := &s.Rules[i]
		if decided && !rule.Excludes && len(rule.globs) > 0 {
			continue
		}
		matches := rule.Matches(file)
		if rule.Problem != "" && (matches || len(rule.globs) == 0) {
			doubts = append(doubts, *rule)
		}
		if !matches || rule.Skipped {
			continue
		}
		if rule.Excludes {
			return nil, doubts
		}
		owners, decided = rule.Owners, true
	}
	return owners, doubts
}
