package model

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/yamldoc"
)

// Settings is what archls.yml says besides nodes and edges.
type Settings struct {
	// Repo is the name by which other repositories refer to this one, if it is given.
	Repo string
	// Holds is the default of all nodes; see Model.HoldsOf.
	Holds LocatedString
	// SelectsAllTests covers the files whose change selects every test.
	SelectsAllTests Globs
	Scope
	severity map[finding.Code]finding.Severity
	spaces   [len(spaceOrder)]space
}

// Globs is a list of patterns for paths from the root.
type Globs []string

// Match reports whether a pattern covers the path or a folder above it.
func (g Globs) Match(file string) bool {
	for _, pattern := range g {
		if doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file) {
			return true
		}
	}
	return false
}

// Scope is what the model says of which files count, and as what.
type Scope struct {
	Exclude Globs
	// Production and Tests override the class that a file's path gives it.
	Production, Tests Globs
	// Sources holds those of all nodes. Only ReadScope sets it.
	Sources []string
}

var filesKeys = []string{"production", "tests"}

// HasScope reports whether a path is a model file that can add to the Scope. A catalog's source is only its own folder.
func HasScope(file string) bool { return IsModelFile(file) && !IsCatalog(file) }

// ReadScope reads the part of a model file that is needed before the files are listed.
func ReadScope(file, content string) Scope {
	parsed := yamldoc.Parse(content)
	r := (&loader{Model: &Model{}, workspace: noFiles{}}).reader(Source{file, parsed})
	for _, root := range parsed.Documents {
		r.readSettings(root)
		for _, node := range root.Get("nodes").All() {
			r.Sources = append(r.Sources, values(r.paths(node, "source"))...)
		}
	}
	return r.Scope
}

// noFiles is a workspace that has not been listed.
type noFiles struct{}

func (noFiles) Find(name string) (string, bool) { return name, false }
func (noFiles) Origin() git.Origin              { return git.Origin{} }
func (noFiles) DocsIn(string) []string          { return nil }

func (r *reader) globs(parent *yamldoc.Value, key string) Globs {
	var globs Globs
	for _, word := range r.words(parent, key) {
		pattern := strings.TrimPrefix(path.Clean(strings.ReplaceAll(word.Value, `\`, "/")), "/")
		if !doublestar.ValidatePattern(pattern) {
			r.report(finding.New(finding.InvalidModel, word.Place, word.Value, "`%s` is not a valid glob: a bracket or brace is not closed", word.Value))
			continue
		}
		globs = append(globs, pattern)
	}
	return globs
}

var settingKeys = []string{"repo", "holds", "exclude", "files", "severity", "doc_roots", "selects_all_tests"}

func (r *reader) readSettings(root *yamldoc.Value) {
	for _, entry := range root.Entries {
		key := entry.Key.Text
		switch {
		case !r.native || !slices.Contains(settingKeys, key):
		case r.path != RootFile:
			r.report(r.invalid(entry.Key, "`%s` is a setting; move it to %s at the root", key, RootFile))
		case key == "exclude":
			r.Exclude = append(r.Exclude, r.globs(root, key)...)
		case key == "selects_all_tests":
			r.SelectsAllTests = append(r.SelectsAllTests, r.globs(root, key)...)
		case key == "files":
			if r.mapping(entry.Value, "`files`", filesKeys) {
				r.Production = append(r.Production, r.globs(entry.Value, "production")...)
				r.Tests = append(r.Tests, r.globs(entry.Value, "tests")...)
			}
		case key == "repo":
			r.Repo = r.scalar(root, key).Value
		case key == "holds":
			r.Holds = r.readHolds(root)
		case key == "severity":
			r.readSeverities(entry.Value)
		default:
			r.readDocRoots(entry.Value)
		}
	}
}

func (r *reader) readSeverities(v *yamldoc.Value) {
	if !r.mapping(v, "`severity`", finding.Codes()) {
		return
	}
	r.severity = map[finding.Code]finding.Severity{}
	for _, entry := range v.Entries {
		if severity, ok := r.severityOf(entry.Value, finding.Off); ok {
			r.severity[finding.Code(entry.Key.Text)] = severity
		}
	}
}

func (r *reader) severityOf(v *yamldoc.Value, otherwise finding.Severity) (finding.Severity, bool) {
	if severity, ok := finding.ParseSeverity(strings.ToLower(v.Text)); ok {
		return severity, true
	}
	f := r.invalid(v, "a severity is error, warning, info or off, not `%s`", v.Text)
	r.report(f.Suggest(f.Place, text.Nearest(v.Text, slices.Values(finding.Severities), 1)))
	return otherwise, false
}

// SetsSeverity reports whether the model gives a code a severity.
func (s *Settings) SetsSeverity(code finding.Code) bool {
	_, set := s.severity[code]
	return set
}

// Weigh gives a finding the severity that the model sets for its code, if it sets one.
func (s *Settings) Weigh(f finding.Finding) finding.Finding {
	if severity, set := s.severity[f.Code]; set {
		f.Severity = severity
	}
	return f
}

// Space says what a doc is for.
type Space string

// The spaces: descriptions of the code, plans, and scratch notes.
const (
	AsIs    Space = "as_is"
	ToBe    Space = "to_be"
	Working Space = "working"
)

var spaceOrder = [...]Space{Working, ToBe, AsIs}

// The keys of doc_roots, and of each space in it.
var (
	DocRootKeys = []string{string(AsIs), string(ToBe), string(Working)}
	SpaceKeys   = []string{"roots", "kinds", "exempt_from_freshness", "reason", "intent_documents"}
)

// space is what the model says of a Space. A kind is a file name without its extension.
type space struct {
	roots   Globs
	kinds   []string
	checked bool
}

func (r *reader) readDocRoots(v *yamldoc.Value) {
	if !r.mapping(v, "`doc_roots`", DocRootKeys) {
		return
	}
	for i, name := range spaceOrder {
		given := v.Get(string(name))
		if !given.Is(yamldoc.Mapping) {
			r.spaces[i].roots = append(r.spaces[i].roots, r.globs(v, string(name))...)
		} else if r.mapping(given, "a doc space", SpaceKeys) {
			r.spaces[i] = space{
				roots: r.globs(given, "roots"), kinds: values(r.words(given, "kinds")),
				checked: r.choice(given, "exempt_from_freshness", []string{"true", "false"}) == "false",
			}
		}
	}
}

// Describes reports whether a doc is checked against the code: whether it is in
// the as_is space. The model's own word goes first, then a node's claim on the
// doc (or held), then the defaults.
func (m *Model) Describes(doc string, held bool) bool {
	stem := stemOf(doc)
	for i, s := range m.spaces {
		if slices.ContainsFunc(s.kinds, func(kind string) bool { return strings.EqualFold(kind, stem) }) {
			return spaceOrder[i] == AsIs || s.checked
		}
	}
	for i, s := range m.spaces {
		if s.roots.Match(doc) {
			return spaceOrder[i] == AsIs || s.checked
		}
	}
	return held || !isOfAnotherTime(doc)
}
