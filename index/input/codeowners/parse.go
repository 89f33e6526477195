package codeowners

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/archls/archls/index/text"
)

var (
	// heading is "[Name]", perhaps optional and with a count of approvals, and then its default owners.
	heading = regexp.MustCompile(`^\^?\[([^\]]+)\](?:\[[^\]]*\])?(\s.*)?$`)
	// pattern runs to the first space that is not escaped.
	pattern = regexp.MustCompile(`^(?:\\.|\S)+`)

	email      = regexp.MustCompile(`^[^@\s,<]+@[\pL\pN-]+(?:\.[\pL\pN-]+)+$`)
	gitHubName = regexp.MustCompile(`^@\w[\w-]*(?:/\w[\w.-]*)?$`)
	gitLabName = regexp.MustCompile(`^(?:@\w[\w.-]*(?:/\w[\w.-]*)*|@@(?i:developer|maintainer|owner)s?)$`)
)

// parser holds the section that the next rule goes into.
type parser struct {
	*File
	section  *Section
	defaults []string
}

// Parse reads a file.
func Parse(content string, dialect Dialect) *File {
	unnamed := &Section{}
	p := &parser{File: &File{Dialect: dialect, Sections: []*Section{unnamed}}, section: unnamed}
	lines := text.NewLines(content)
	for n := range lines.Count() {
		whole := lines.Text(n)
		line := strings.TrimSpace(whole)
		if line == "" || line[0] == '#' {
			continue
		}
		indent := len(whole) - len(strings.TrimLeftFunc(whole, unicode.IsSpace))
		written := pattern.FindString(line)
		rule := Rule{Line: n + 1, Pattern: written, Span: text.At(0, len(written)).Shift(int(lines.Span(n).Start) + indent)}
		if dialect == GitLab {
			p.readGitLab(rule, line)
		} else {
			p.readGitHub(rule, line)
		}
	}
	return p.File
}

func (p *parser) add(rule Rule) { p.section.Rules = append(p.section.Rules, rule) }

func (p *parser) skip(rule Rule, problem string) {
	rule.Problem, rule.Skipped = problem, true
	p.add(rule)
}

// readGitHub reads a line, all of which GitHub passes over if any part is wrong.
func (p *parser) readGitHub(rule Rule, line string) {
	if heading.MatchString(line) {
		p.skip(rule, "GitHub has no sections")
		return
	}
	wanted, negated := strings.CutPrefix(rule.Pattern, "!")
	globs, err := gitHubGlobs(wanted)
	if err != nil {
		p.skip(rule, err.Error())
		return
	}
	rule.globs = globs
	if negated {
		p.skip(rule, "GitHub has no exclusions with `!`")
		return
	}
	owners, _, _ := strings.Cut(line[len(rule.Pattern):], "#")
	for _, word := range strings.Fields(owners) {
		if !gitHubName.MatchString(word) && !email.MatchString(word) {
			p.skip(rule, notAnOwner(word, GitHub))
			return
		}
	}
	rule.Owners = strings.Fields(owners)
	p.add(rule)
	if meant, ok := asRange(wanted); ok {
		rule.globs = meant
		p.skip(rule, "GitHub has no ranges with `[ ]`")
	}
}

// readGitLab reads a line, of which GitLab passes over only the words that are no owners.
func (p *parser) readGitLab(rule Rule, line string) {
	if parts := heading.FindStringSubmatch(line); parts != nil {
		p.enter(parts[1])
		p.defaults, rule.Problem = gitLabOwners(parts[2])
		if rule.Problem != "" {
			p.skip(rule, rule.Problem)
		}
		return
	}
	if strings.HasPrefix(strings.TrimPrefix(line, "^"), "[") {
		p.skip(rule, "a section's heading has the form `[Name][2] @owner`")
		return
	}
	rest := line[len(rule.Pattern):]
	rule.Pattern, rule.Excludes = strings.CutPrefix(rule.Pattern, "!")
	if rule.Excludes {
		rule.Span.Start++
	}
	globs, err := gitLabGlobs(rule.Pattern)
	if err != nil {
		p.skip(rule, err.Error())
		return
	}
	rule.globs = globs
	rule.Owners, rule.Problem = gitLabOwners(rest)
	if len(rule.Owners) == 0 && rule.Problem == "" {
		rule.Owners = p.defaults
	}
	p.add(rule)
}

// enter goes on in the section of a name, whatever its case.
func (p *parser) enter(name string) {
	name = strings.TrimSpace(name)
	i := slices.IndexFunc(p.Sections, func(s *Section) bool { return strings.EqualFold(s.Name, name) })
	if i < 0 {
		i = len(p.Sections)
		p.Sections = append(p.Sections, &Section{Name: name})
	}
	p.section = p.Sections[i]
}

// gitLabOwners finds the owners in the rest of a line. GitLab takes those in a comment too.
func gitLabOwners(rest string) (owners []string, problem string) {
	inComment := false
	for _, word := range strings.Fields(strings.ReplaceAll(rest, ",", " ")) {
		inComment = inComment || word[0] == '#'
		name := strings.TrimRight(strings.TrimLeft(word, "#"), ".")
		if gitLabName.MatchString(name) || email.MatchString(name) {
			owners = append(owners, name)
		} else if !inComment && problem == "" {
			problem = notAnOwner(word, GitLab)
		}
	}
	return owners, problem
}

func notAnOwner(word string, dialect Dialect) string {
	return fmt.Sprintf("%s is no user, group or e-mail address on %s", text.CodeSpan(word), dialect)
}
