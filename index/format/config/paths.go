package config

// This file walks a YAML file for its paths. A key that the dialect's table lists says how its value
// is to be read. Any other value is only a candidate: it counts if it leads to something, or once did.

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/yamldoc"
)

// Path is words that may be a path or a pattern.
type Path struct {
	// Text may have variables in a Compose file, and so may Base.
	Text string
	Span text.Span
	// IsVerbatim is set if Span holds Text as it is, and IsWhole if it is all of a scalar.
	IsVerbatim, IsWhole bool
	// Base is the folder that it is written from.
	Base   string
	Anchor Anchor
	Syntax Syntax
	// Required is set if the dialect says that something must be there.
	Required bool
	// Excludes is set if it only takes files out of something, which does no harm once they are gone.
	Excludes bool
	// IsSole is set on a pattern that has no other beside it.
	IsSole bool
	// IsImport is set if the file is made of what it names.
	IsImport bool
}

// Anchor says what ties a path to its Base.
type Anchor uint8

// The anchors.
const (
	// Fixed is a folder that stays where it is when the file moves.
	Fixed Anchor = iota
	// Beside is the file's own folder.
	Beside
	// Upward is Base, or else a folder above it. Which program reads the file, and from where, is not known.
	Upward
	// IncludePath is any folder: the words are the end of a path.
	IncludePath
)

// Syntax says whose wildcards a path may have.
type Syntax uint8

// The syntaxes.
const (
	Plain Syntax = iota
	// Glob has *, **, ?, [a-z] and {a,b}, and matches files and folders.
	Glob
	// GitLabFilter is a Glob that matches files alone.
	GitLabFilter
	// GitHubFilter matches whole paths of files. Its ? and + repeat the character before them.
	GitHubFilter
	GitHubOwners
	GitLabOwners
)

// IsFilter reports whether the syntax picks the changes that start a pipeline.
func (s Syntax) IsFilter() bool { return s == GitHubFilter || s == GitLabFilter }

// IsOwners reports whether the syntax is that of a CODEOWNERS file.
func (s Syntax) IsOwners() bool { return s == GitHubOwners || s == GitLabOwners }

// site is a place in a document: the keys that lead to it, and the mappings that have them. Lists do not count.
type site struct {
	*reader
	keys     []string
	mappings []*yamldoc.Value
}

func (s site) root() *yamldoc.Value { return s.mappings[0] }

// sibling returns the value of another key of the innermost mapping.
func (s site) sibling(key string) *yamldoc.Value { return s.mappings[len(s.mappings)-1].Get(key) }

// readYAML reports whether the file is valid YAML, and no template.
func (r *reader) readYAML() bool {
	documents, ok := yamldoc.ParseWhole(r.content)
	if !ok {
		return false
	}
	for _, root := range documents {
		d := dialectOf(r.file, root)
		r.Dialect = cmp.Or(r.Dialect, d.name)
		first := len(r.Paths)
		if !(site{reader: r}).walk(d, root, true) {
			return false
		}
		if d.read != nil {
			d.read(r, root)
		}
		if d.makesFiles != nil && d.makesFiles(r, root) {
			for i := first; i < len(r.Paths); i++ {
				r.Paths[i].Required = r.Paths[i].Required && r.Paths[i].Syntax.IsFilter()
			}
		}
	}
	return true
}

// walk reports false on meeting {{ a placeholder }}, which YAML reads as a mapping with a mapping for its key.
func (s site) walk(d *dialect, v *yamldoc.Value, isSole bool) bool {
	if v.Is(yamldoc.Scalar) && len(s.keys) > 0 {
		s.readScalar(d, v, isSole)
	}
	for _, item := range v.Items {
		if !s.walk(d, item, len(v.Items) == 1) {
			return false
		}
	}
	for _, entry := range v.Entries {
		below := site{s.reader, append(s.keys, entry.Key.Text), append(s.mappings, v)}
		if entry.Key.Is(yamldoc.Mapping) || !below.walk(d, entry.Value, true) {
			return false
		}
	}
	return true
}

var excludingKey = regexp.MustCompile(`(?i)ignor|exclu|skip|omit`)

func (s site) readScalar(d *dialect, v *yamldoc.Value, isSole bool) {
	first := len(s.Paths)
	s.readPaths(d, v, isSole)
	for i := first; i < len(s.Paths); i++ {
		isNegated := strings.HasSuffix(s.content[:s.Paths[i].Span.Start], "!")
		s.Paths[i].Excludes = isNegated || slices.ContainsFunc(s.keys, excludingKey.MatchString)
	}
}

func (s site) readPaths(d *dialect, v *yamldoc.Value, isSole bool) {
	if i := slices.IndexFunc(d.keys, func(k key) bool { return k.matches(s.keys) }); i >= 0 {
		s.readListed(d, d.keys[i], v, isSole)
		return
	}
	start := Path{Base: s.folder, Anchor: Upward}
	if d.runsIn != nil {
		start = d.runsIn(s)
	}
	last := s.keys[len(s.keys)-1]
	switch {
	case start.Base == "":
	case last == "$ref":
		s.readListed(d, key{part: beforeFragment, isImport: true}, v, isSole)
	case slices.Contains(commandKeys, last) && strings.ContainsAny(v.Text, " \n"):
		s.readCommand(v, start)
	default:
		s.readCandidates(v, start, pathKey.MatchString(last))
	}
}

func (s site) readListed(d *dialect, k key, v *yamldoc.Value, isSole bool) {
	p := Path{Text: v.Text, Base: s.folder, Anchor: Beside, Syntax: k.syntax, Required: k.required, IsSole: isSole, IsImport: k.isImport}
	if k.part != nil {
		p.Text = k.part(v.Text)
	}
	if excluded, isNegated := strings.CutPrefix(p.Text, "!"); isNegated && k.syntax != Plain {
		p.Text, p.Required = excluded, false
	}
	if k.from != nil {
		k.from(s, &p)
	}
	hasVariable := strings.Contains(p.Text+p.Base, "$") && d.name != Compose
	if p.Text != "" && p.Base != "" && !hasVariable && !isElsewhere.MatchString(p.Text) {
		s.add(v, p)
	}
}

var (
	// isElsewhere matches a URL, a path from the home folder or a drive, and a placeholder.
	isElsewhere = regexp.MustCompile(`^(?:[\w+.-]+:|~|git@|\w[\w-]*(?:\.[\w-]+)*\.(?:com|org|io|dev|net)/)|\{\{|\{%|<.*>|\n`)
	// pathKey matches the keys whose value may be a bare name such as "src".
	pathKey = regexp.MustCompile(`(?:^|[_-])(?:paths?|dirs?|director(?:y|ies)|folders?|files?|context)$|[a-z](?:Paths?|Dir|Directory|Folder|Files?)$`)
	// pathWord is a relative path or pattern. hasExtension tells a file's name from a number or a word.
	pathWord     = regexp.MustCompile(`^[\pL\pN_.*@][\pL\pN\pM_.*@+/{},\[\]()-]*$`)
	hasExtension = regexp.MustCompile(`\.[A-Za-z]\w*$`)
)

// looksLikePath leaves out a bare word, unless its key says that it is a path.
func looksLikePath(word string, isAtPathKey bool) bool {
	hasName := strings.Trim(word, "./*") != ""
	return hasName && (isAtPathKey || strings.Contains(word, "/") || hasExtension.MatchString(word)) && pathWord.MatchString(word) && !strings.Contains(word, "...")
}

// readCandidates reads a value, or each line of a block that is nothing but a list of paths.
func (s site) readCandidates(v *yamldoc.Value, start Path, isAtPathKey bool) {
	if strings.Contains(v.Text, " ") {
		return
	}
	find := s.finder(v)
	for line := range strings.FieldsSeq(v.Text) {
		if p := start; looksLikePath(strings.TrimPrefix(line, "!"), isAtPathKey) {
			p.Text = strings.TrimPrefix(line, "!")
			s.addCandidate(p, v, find)
		}
	}
}

func (r *reader) addCandidate(p Path, v *yamldoc.Value, find func(word string) (text.Span, bool)) {
	if strings.Contains(p.Text, "*") {
		p.Syntax = Glob
	}
	p.Span, p.IsVerbatim = find(p.Text)
	if p.IsVerbatim {
		p.IsWhole = p.Text == v.Text && p.Span == v.Span
		r.Paths = append(r.Paths, p)
	}
}

// finder returns a function that finds the words of a scalar in the text, one after the other.
// A scalar's own span has only its first line.
func (r *reader) finder(v *yamldoc.Value) func(word string) (text.Span, bool) {
	// roomPerLine allows for the indentation of a block, which its value lacks.
	const roomPerLine = 80
	from := int(v.Span.Start)
	end := int(v.Span.End)
	if v.Span.In(r.content) != v.Text {
		end = min(len(r.content), from+2*len(v.Text)+roomPerLine*(strings.Count(v.Text, "\n")+1))
	}
	return func(word string) (text.Span, bool) {
		i := strings.Index(r.content[from:end], word)
		if i < 0 {
			return text.Span{}, false
		}
		from += i + len(word)
		return text.At(from-len(word), from), true
	}
}

// narrow returns the span of some words of a one-line scalar, or else all of it.
func (r *reader) narrow(v *yamldoc.Value, words string) (span text.Span, found bool) {
	if i := strings.Index(v.Span.In(r.content), words); i >= 0 {
		return text.At(i, i+len(words)).Shift(int(v.Span.Start)), true
	}
	return v.Span, false
}

func (r *reader) add(v *yamldoc.Value, p Path) {
	p.Span, p.IsVerbatim = r.narrow(v, p.Text)
	p.IsWhole = p.Text == v.Text && p.Span == v.Span
	r.Paths = append(r.Paths, p)
}

// sortPaths keeps one path for each place, since an alias brings a value again. What the dialect knows wins.
func (r *reader) sortPaths() {
	doubt := func(p Path) int {
		if p.Required {
			return 0
		}
		return 1 + int(p.Anchor)
	}
	slices.SortStableFunc(r.Paths, func(a, b Path) int { return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), doubt(a)-doubt(b)) })
	r.Paths = slices.CompactFunc(r.Paths, func(a, b Path) bool { return a.Span.Start == b.Span.Start })
}

// below returns a folder that a value names from another, or "" if that is not known.
func below(folder, written string) string {
	if folder == "" || path.IsAbs(written) || isElsewhere.MatchString(written) {
		return ""
	}
	return path.Join(folder, written)
}
