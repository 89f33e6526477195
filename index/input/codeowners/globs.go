package codeowners

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/archls/archls/index/text"
)

// glob is a valid pattern of doublestar's, from the top of the repository.
type glob string

func (g glob) matches(file string) bool { return doublestar.MatchUnvalidated(string(g), file) }

const (
	anyFolder = "**/"
	allBelow  = "**/*"
)

// escapeOrSpecial finds an escaped character, or one that a host may take as it stands.
var escapeOrSpecial = regexp.MustCompile(`\\.|[\[\]{}]`)

// escaped makes some characters stand for themselves.
func escaped(pattern, plain string) string {
	return escapeOrSpecial.ReplaceAllStringFunc(pattern, func(found string) string {
		if strings.Contains(plain, found) {
			return `\` + found
		}
		return found
	})
}

func gitHubGlobs(pattern string) ([]glob, error) {
	if pattern == "/" {
		return nil, errors.New("on GitHub `/` matches no file, and `*` every one")
	}
	return likeGitignore(pattern, "[]{}")
}

// asRange returns what a pattern would match if its brackets held a range, as they do in .gitignore.
// It is nothing if there are none.
func asRange(pattern string) ([]glob, bool) {
	if escaped(pattern, "[") == pattern {
		return nil, false
	}
	globs, err := likeGitignore(pattern, "{}")
	return globs, err == nil
}

// likeGitignore anchors a pattern with a slash before its end, and lets a folder stand for all below it.
// Unlike in .gitignore, "docs/*" covers no subfolder.
func likeGitignore(pattern, plain string) ([]glob, error) {
	name, isFolder := strings.CutSuffix(escaped(pattern, plain), "/")
	if !strings.Contains(name, "/") {
		name = anyFolder + name
	}
	name = strings.TrimPrefix(name, "/")
	switch {
	case isFolder:
		return validGlobs(pattern, name+"/"+allBelow)
	case path.Base(name) == "*":
		return validGlobs(pattern, name)
	}
	return validGlobs(pattern, name, name+"/"+allBelow)
}

// gitLabGlobs follows Ruby's fnmatch: a pattern is anchored only by a leading slash, names a folder
// only by a trailing one, and crosses folders only with "**/".
func gitLabGlobs(pattern string) ([]glob, error) {
	name := escaped(pattern, "{}")
	if !strings.HasPrefix(name, "/") {
		name = "/" + anyFolder + name
	}
	if strings.HasSuffix(name, "/") {
		name += allBelow
	}
	if strings.HasSuffix(name, "/**") {
		name = strings.TrimSuffix(name, "*")
	}
	return validGlobs(pattern, name[1:])
}

func validGlobs(pattern string, names ...string) ([]glob, error) {
	var globs []glob
	for _, name := range names {
		if pattern == "" || !doublestar.ValidatePattern(name) {
			return nil, fmt.Errorf("%s is no pattern", text.CodeSpan(pattern))
		}
		globs = append(globs, glob(norm.NFC.String(name)))
	}
	return globs, nil
}
