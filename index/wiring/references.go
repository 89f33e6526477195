package wiring

import (
	"path"
	"regexp"
	"strings"

	"github.com/archls/archls/index/format/config"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/yamldoc"
)

// Reference is a path or a pattern in a file, with what it leads to. Its Text and Base have their variables filled in.
type Reference struct {
	config.Path
	File string
	// Stem is the start of Text, up to the first part that has a wildcard.
	Stem string
	// Target is the file or folder of the Stem, if there is one. Base is then the folder that it was found from.
	Target string
	// IsLive is set if something is there: for a pattern, something that it matches.
	IsLive bool
}

// Place is where the reference stands.
func (r Reference) Place() text.Place { return text.Place{Path: r.File, Span: r.Span} }

// IsPattern reports whether the reference has a wildcard.
func (r Reference) IsPattern() bool { return r.Stem != strings.TrimSuffix(r.Text, "/") }

// References resolves the paths of a file. One with a variable that has no value is left out.
func (w *Wiring) References(file string) []Reference {
	c := w.workspace.ConfigOf(file)
	if c == nil {
		return nil
	}
	references := make([]Reference, 0, len(c.Paths))
	for _, p := range c.Paths {
		if c.Dialect != config.Compose || w.fillIn(file, &p) {
			references = append(references, w.resolve(file, p))
		}
	}
	return references
}

func (w *Wiring) fillIn(file string, p *config.Path) bool {
	written, isKnown := w.expand(file, p.Text)
	base, isBaseKnown := w.expand(file, p.Base)
	p.IsVerbatim = p.IsVerbatim && written == p.Text
	isVolumeName := strings.HasPrefix(p.Text, "$") && !strings.ContainsAny(written, "./")
	p.Text, p.Base = written, path.Clean(base)
	return isKnown && isBaseKnown && !isVolumeName && !path.IsAbs(written) && !strings.HasPrefix(written, "~") && !strings.Contains(written, ":")
}

func (w *Wiring) resolve(file string, p config.Path) Reference {
	r := Reference{Path: p, File: file, Stem: stemOf(p)}
	if p.Anchor == config.IncludePath {
		r.Target = Contract(w.workspace, file, p.Text, false)
		r.IsLive = r.Target != ""
		return r
	}
	if r.IsUnanchored() {
		r.IsLive = w.matcher.matchesAny(p.Syntax, ".", p.Text)
		if named := w.workspace.Named(r.Stem); len(named) == 1 && !r.IsPattern() {
			r.Target, r.Base = named[0], path.Dir(named[0])
		}
		return r
	}
	for _, base := range r.Bases() {
		name, found := w.workspace.Find(path.Join(base, r.Stem))
		if !found {
			continue
		}
		// What lies in a submodule, or is ignored, is not listed.
		isListed := w.workspace.IsFile(name) || w.workspace.IsFolder(name)
		isWhole := !r.IsPattern() && !p.Syntax.IsFilter() && !p.Syntax.IsOwners()
		r.Target, r.Base = name, base
		r.IsLive = isWhole || !isListed || name != path.Join(base, r.Stem) || w.matcher.matchesAny(p.Syntax, base, p.Text)
		if r.Stem == "" {
			r.Target = ""
		}
		break
	}
	return r
}

// IsUnanchored reports whether the reference is an owner's pattern that matches at any depth.
func (r Reference) IsUnanchored() bool {
	return r.Syntax.IsOwners() && !strings.Contains(strings.TrimSuffix(r.Text, "/"), "/")
}

// Bases lists the folders that a reference may be written from, the likeliest first.
func (r Reference) Bases() []string {
	bases := []string{r.Base}
	// A bare name is too common to be looked for far off, unless the file lies in a tool's own folder.
	mayBeAbove := strings.Contains(r.Text, "/") || strings.HasPrefix(r.Base, ".") || r.Required
	if r.Anchor == config.Upward && mayBeAbove {
		for folder := r.Base; folder != "." && !text.Within(folder, ".."); {
			folder = path.Dir(folder)
			bases = append(bases, folder)
		}
	}
	return bases
}

func stemOf(p config.Path) string {
	wildcards := map[bool]string{false: `*?[{\`, true: `*?[{\+`}[p.Syntax == config.GitHubFilter]
	first := strings.IndexAny(p.Text, wildcards)
	if first < 0 || p.Syntax == config.Plain {
		return strings.TrimSuffix(p.Text, "/")
	}
	return p.Text[:max(0, strings.LastIndexByte(p.Text[:first], '/'))]
}

// needsNoQuotes can stand within a word of YAML, of a shell command and of a pattern.
var needsNoQuotes = regexp.MustCompile(`^[\pL\pN\pM_./][\pL\pN\pM_./@=-]*$`)

// Respell returns the edit that makes a reference's Stem lead from a folder to another path. It keeps the
// way in which the path is written, and reports false if that cannot say it.
func (r Reference) Respell(content, base, to string) (text.Edit, bool) {
	stem := text.RelativePath(base, to)
	leadsUp := text.Within(stem, "..")
	switch {
	case !r.IsVerbatim || r.Stem == "" || r.Anchor == config.IncludePath:
		return text.Edit{}, false
	case leadsUp && r.Anchor != config.Beside && !text.Within(r.Stem, ".."):
		return text.Edit{}, false
	case strings.HasPrefix(r.Stem, "/"):
		stem = "/" + stem
	case !leadsUp && stem != "." && (text.Within(r.Stem, "..") || strings.HasPrefix(r.Stem+"/", "./")):
		stem = "./" + stem
	}
	edit := text.Edit{Place: r.Place(), New: stem + r.Text[len(r.Stem):]}
	switch {
	case edit.New == r.Text:
		return edit, false
	case needsNoQuotes.MatchString(stem) && (!r.IsWhole || r.IsPattern()):
		return edit, true
	case r.IsWhole && (r.Syntax == config.Plain || needsNoQuotes.MatchString(stem)):
		return yamldoc.InSyntax(content, edit)
	}
	return edit, false
}
