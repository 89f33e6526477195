package codeowners

import (
	"regexp"
	"strings"
)

// Dialect is the host whose rules a file is read by.
type Dialect string

// The dialects.
const (
	GitHub Dialect = "GitHub"
	GitLab Dialect = "GitLab"
)

const (
	inGitHubFolder = ".github/CODEOWNERS"
	inGitLabFolder = ".gitlab/CODEOWNERS"
)

// HostOf returns the dialect of a repository's site, such as "gitlab.com/shop/till", or "" if its name does not tell.
func HostOf(site string) Dialect {
	host, _, _ := strings.Cut(site, "/")
	switch {
	case strings.Contains(host, "gitlab"):
		return GitLab
	case strings.Contains(host, "github"):
		return GitHub
	}
	return ""
}

// Locations lists where a host looks, in order. The other host's folder comes last, for a mirror.
func Locations(host Dialect) []string {
	if host == GitLab {
		return []string{"CODEOWNERS", "docs/CODEOWNERS", inGitLabFolder, inGitHubFolder}
	}
	return []string{inGitHubFolder, "CODEOWNERS", "docs/CODEOWNERS", inGitLabFolder}
}

// gitLabOwner finds a role, a nested group or a user's name with a dot, none of which GitHub has.
var gitLabOwner = regexp.MustCompile(`\s@(?:@\w|[\w-]+\.\w|[\w.-]+/[\w.-]+/\w)`)

// DialectOf tells a file's dialect by its folder, else by the host, else by syntax that only GitLab has.
func DialectOf(location string, host Dialect, content string) Dialect {
	switch {
	case location == inGitHubFolder:
		return GitHub
	case location == inGitLabFolder:
		return GitLab
	case host != "":
		return host
	}
	for line := range strings.Lines(content) {
		line = strings.TrimSpace(line)
		rule, _, _ := strings.Cut(line, "#")
		if heading.MatchString(line) || strings.HasPrefix(line, "!") || gitLabOwner.MatchString(rule) {
			return GitLab
		}
	}
	return GitHub
}
