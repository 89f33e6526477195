package wiring

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/archls/archls/index/format/config"
	"github.com/archls/archls/index/input/codeowners"
	"github.com/archls/archls/index/memo"
)

// Matcher tells whether patterns match anything in a tree, and remembers its answers.
type Matcher struct {
	tree    Tree
	matches func(pattern) bool
}

type pattern struct {
	syntax     config.Syntax
	base, text string
}

// rememberedPatterns is more than the largest CODEOWNERS files have.
const rememberedPatterns = 20_000

// NewMatcher makes the Matcher of a tree.
func NewMatcher(tree Tree) *Matcher {
	m := &Matcher{tree: tree}
	m.matches = memo.Of(rememberedPatterns, m.search)
	return m
}

func (m *Matcher) matchesAny(syntax config.Syntax, base, text string) bool {
	return m.matches(pattern{syntax, base, text})
}

// search looks only where a match can lie.
func (m *Matcher) search(p pattern) bool {
	matches := compile(p)
	r := Reference{Path: config.Path{Text: p.text, Syntax: p.syntax}}
	r.Stem = stemOf(r.Path)
	stems := []string{path.Join(p.base, r.Stem)}
	if r.IsUnanchored() && !r.IsPattern() {
		stems = m.tree.Named(r.Stem)
	}
	return slices.ContainsFunc(stems, func(stem string) bool {
		from, to := m.tree.Below(stem)
		return (m.tree.IsFile(stem) && matches(stem)) || slices.ContainsFunc(m.tree.Paths()[from:to], matches)
	})
}

// compile returns the test of a file's path. A pattern that cannot be read matches every file, so that it is never said to match none.
var compile = memo.Of(rememberedPatterns, func(p pattern) func(file string) bool {
	switch p.syntax {
	case config.GitHubOwners, config.GitLabOwners:
		dialect := map[config.Syntax]codeowners.Dialect{config.GitHubOwners: codeowners.GitHub, config.GitLabOwners: codeowners.GitLab}[p.syntax]
		if rules := codeowners.Parse(p.text+" @owner", dialect).Sections[0].Rules; len(rules) == 1 {
			return rules[0].Matches
		}
	case config.GitHubFilter:
		if filter, err := regexp.Compile(gitHubFilter(p)); err == nil && !strings.Contains(p.text, "{") {
			return filter.MatchString
		}
	default:
		glob := path.Join(p.base, p.text)
		if p.syntax == config.GitLabFilter {
			return func(file string) bool { return doublestar.MatchUnvalidated(glob, file) }
		}
		return func(file string) bool { return matchesOrHolds(glob, file) }
	}
	return func(string) bool { return true }
})

// matchesOrHolds reports whether a glob matches a file or a folder above it.
func matchesOrHolds(glob, file string) bool {
	return doublestar.MatchUnvalidated(glob, file) || doublestar.MatchUnvalidated(glob+"/**/*", file)
}

// filterToken is one part of a GitHub filter: an escape, a set or a wildcard, and else one character.
var filterToken = regexp.MustCompile(`\\.|\[[^\]]*\]|\*\*/|\*\*|.`)

// gitHubFilter turns a filter into a regular expression, by GitHub's "Filter pattern cheat sheet".
func gitHubFilter(p pattern) string {
	base := ""
	if p.base != "." {
		base = regexp.QuoteMeta(p.base + "/")
	}
	return "^" + base + filterToken.ReplaceAllStringFunc(p.text, func(token string) string {
		switch {
		case token == "**/":
			return "(?:.*/)?"
		case token == "**":
			return ".*"
		case token == "*":
			return "[^/]*"
		case token == "?" || token == "+" || (len(token) > 1 && token[0] == '['):
			return token
		}
		return regexp.QuoteMeta(strings.TrimPrefix(token, `\`))
	}) + "$"
}

// Covers reports whether the last of some filters to match a file is one that takes it in.
func Covers(syntax config.Syntax, filters []string, file string) bool {
	for _, filter := range slices.Backward(filters) {
		if written, excludes := strings.CutPrefix(filter, "!"); compile(pattern{syntax, ".", written})(file) {
			return !excludes
		}
	}
	return false
}

// Starts reports whether a change to a file sets off a trigger.
func Starts(syntax config.Syntax, trigger config.Trigger, file string) bool {
	return (len(trigger.Only) == 0 || Covers(syntax, trigger.Only, file)) && !Covers(syntax, trigger.Except, file)
}
