package freshness

// This file judges the names that no language declares: packages, commands, scripts, make targets, services,
// environment variables, settings and flags. Such a name is dead only if both hold:
//   - When the doc named it, a manifest gave it, or the product's code read or defined it.
//   - Nothing but docs spells it now.
// A review holds nothing of them, so their baseline is always a commit.

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/names"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
)

// nameClaim is words that may be such a name, and that no manifest and no source file has.
type nameClaim struct {
	resolve.NameMention
	prior
}

// formerName is a name as a file gave it.
type formerName struct {
	names.Name
	source.Version
}

func (c *docCheck) findNames() {
	for _, mention := range c.resolver.NameMentions() {
		if len(c.snapshot.Services().All) == 0 { // which spares the search of old YAML
			mention.Names = slices.DeleteFunc(mention.Names, func(name names.Name) bool { return name.Kind == names.Service })
		}
		if len(mention.Names) > 0 && !slices.ContainsFunc(mention.Names, c.isInUse) {
			c.names = append(c.names, nameClaim{mention, prior{baseline: gitBaseline{}}})
		}
	}
}

// isInUse is the quick test of a name, which reads only manifests.
func (c *docCheck) isInUse(name names.Name) bool {
	if name.Kind == names.Service {
		return c.snapshot.Services().Named(name.Text) != nil
	}
	// A package's last word is often a folder's or a type's too, so only manifests speak for it.
	if name.Kind != names.Package && c.snapshot.CodeSpells(name.Word()) {
		return true
	}
	kinds := []names.Kind{name.Kind}
	switch name.Kind {
	case names.Variable, names.Setting, names.Flag:
		return false
	case names.Package, names.Command, names.Dependency: // what the project made, it may now depend on
		kinds = []names.Kind{names.Package, names.Command, names.Dependency}
	}
	return slices.ContainsFunc(kinds, func(kind names.Kind) bool { return len(c.snapshot.Giving(names.Name{Kind: kind, Text: name.Text})) > 0 })
}

func (c *docCheck) wantName(n *nameClaim) {
	for _, commit := range n.commits() {
		for _, name := range n.Names {
			c.wants.names[commit] = append(c.wants.names[commit], name.Key())
		}
	}
}

// givenAt returns what a claim's words were in a commit, if anything.
func (c *docCheck) givenAt(commit git.ID, n *nameClaim) (formerName, bool) {
	for _, name := range n.Names {
		for _, v := range c.declaring(commit, name.Key()) {
			if c.speaksFor(v.Path, name.Kind) && !c.snapshot.Ignored(v.Path) {
				return formerName{name, v}, true
			}
		}
	}
	return formerName{}, false
}

// speaksFor reports whether the doc can mean a name that a file gives. A command is run in the doc's own
// project, and the names of an example are its own.
func (c *docCheck) speaksFor(file string, kind names.Kind) bool {
	switch kind {
	case names.Script, names.MakeTarget, names.Recipe, names.Dependency:
		return resolve.IsAround(file, c.path) || (path.Ext(file) == ".mk")
	}
	if at := exampleFolder.FindStringIndex(file); at != nil {
		return strings.HasPrefix(c.path, file[:at[1]])
	}
	// The code that builds a site is not what its pages are about.
	if kind.IsInCode() && c.isManual() {
		return !strings.Contains("/"+file, "/.") && c.toolingAround(file) == ""
	}
	return true
}

var exampleFolder = regexp.MustCompile(`(?:^|/)_?(?:examples?|samples?|templates?|docs)/[^/]+/?`)

func (c *docCheck) judgeName(n *nameClaim) judgement {
	for _, commit := range n.commits() {
		was, found := c.givenAt(commit, n)
		if !found {
			continue
		}
		if spared := c.suppress(goneName, suspicion{name: n, given: was, sinceOrigin: commit != n.baseline.commit()}); spared != nil {
			return judgement{spared: spared}
		}
		return judgement{finding: c.deadName(n, was)}
	}
	return judgement{}
}

func (c *docCheck) deadName(n *nameClaim, was formerName) finding.Finding {
	f := finding.New(finding.DeadReference, c.at(n.Span), was.Text, "the %s `%s` is gone; it was in `%s`", was.Kind, was.Text, was.Path)
	successor, found := c.forHints().successorOf(was)
	if !found {
		if was.Kind == names.Package { // it may be published still, from another repository
			f.Severity = finding.Info
		}
		return f
	}
	f.Message = fmt.Sprintf("the %s `%s` is gone; `%s` now has `%s`", was.Kind, was.Text, successor.Path, successor.Text)
	f.Related = []finding.Note{{Place: text.Place{Path: successor.Path, Span: successor.Span}, Message: "its likely name now"}}
	if start := int(n.Span.Start); strings.HasPrefix(n.Span.In(c.snapshot.Text(c.path)), was.Text) {
		f.Fixes = []finding.Fix{finding.Replace(c.at(text.At(start, start+len(was.Text))), successor.Text, false)}
	}
	return f
}

// successorOf finds the one like name that a file has gained since it gave another. A manifest has one package, so that needs no likeness.
func (c *docCheck) successorOf(was formerName) (index.GivenName, bool) {
	file := was.Path
	if !c.snapshot.IsFile(file) {
		file = c.past.FollowRenames([]string{was.Path})[was.Path].To
	}
	content, err := c.past.Text(was.ID)
	if err != nil || file == "" {
		return index.GivenName{}, false
	}
	before := names.Read(was.Path, content)
	var gained []names.Given
	for _, now := range names.Read(file, c.code(file)) {
		isSame := func(other names.Given) bool { return other.Name == now.Name }
		isLike := was.Kind == names.Package || sharesMostWords(was.Text, now.Text)
		if now.Kind == was.Kind && isLike && !strings.Contains(now.Text, names.Any) && !slices.ContainsFunc(before, isSame) && !slices.ContainsFunc(gained, isSame) {
			gained = append(gained, now)
		}
	}
	if len(gained) != 1 {
		return index.GivenName{}, false
	}
	return index.GivenName{Path: file, Given: gained[0]}, true
}

// wordsOfName splits a name at its separators and capitals, in lower case.
func wordsOfName(name string) []string {
	return strings.Fields(strings.ToLower(strings.Join(nameWord.FindAllString(name, -1), " ")))
}

// sharesMostWords reports whether two names of equally many words differ in at most one of them, and share one.
func sharesMostWords(a, b string) bool {
	own, theirs := wordsOfName(a), wordsOfName(b)
	missing := slices.DeleteFunc(slices.Clone(own), func(word string) bool { return slices.Contains(theirs, word) })
	return len(missing) <= 1 && len(missing) < len(own) && len(theirs) <= len(own)+1
}
