package model

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/yamldoc"
)

// reader takes values from one model file, and reports those of the wrong shape.
type reader struct {
	*loader
	path, base string
	// native files are held to their keys; other formats keep extra data.
	native bool
	// quiet is set in a file with a syntax error, where other findings may only be its echo.
	quiet bool
}

func (r *reader) report(f finding.Finding) {
	r.faults++
	if !r.quiet {
		r.Findings = append(r.Findings, f)
	}
}

func (r *reader) place(v *yamldoc.Value) text.Place { return text.Place{Path: r.path, Span: v.Span} }

func (r *reader) invalid(v *yamldoc.Value, format string, args ...any) finding.Finding {
	return finding.New(finding.InvalidModel, r.place(v), v.Text, format, args...)
}

// mapping checks that v is a mapping with known keys, each once.
func (r *reader) mapping(v *yamldoc.Value, what string, keys []string) bool {
	if !v.Is(yamldoc.Mapping) {
		if !v.Is(yamldoc.Null) {
			r.report(r.invalid(v, "%s is a mapping with keys such as `%s`, but this is %s", what, keys[0], v.Kind))
		}
		return false
	}
	seen := map[string]bool{}
	for _, entry := range v.Entries {
		switch key := entry.Key.Text; {
		case !r.native || strings.HasPrefix(key, "x-"):
		case seen[key]:
			r.report(r.invalid(entry.Key, "`%s` is given twice; only this last one counts", key))
		case !slices.Contains(keys, key):
			f := r.invalid(entry.Key, "%s has no key `%s`", what, key)
			near := text.Nearest(key, slices.Values(keys), 1)
			if meant := synonyms[key]; slices.Contains(keys, meant) {
				near = []string{meant}
			}
			f = f.Suggest(f.Place, near)
			if len(near) == 0 {
				f.Message += "; its keys are " + strings.Join(keys, ", ")
			}
			r.report(f)
		}
		seen[entry.Key.Text] = true
	}
	return true
}

// synonyms are what people write for a key when they guess.
var synonyms = map[string]string{
	"id": "ref_id", "name": "ref_id", "from": "src", "to": "dst", "type": "kind", "path": "source",
	"description": "summary", "ignore": "exclude",
}

// scalar reads a single value; absent, it is empty.
func (r *reader) scalar(parent *yamldoc.Value, key string) LocatedString {
	v := parent.Get(key)
	if v.Is(yamldoc.Scalar) {
		return LocatedString{strings.TrimSpace(v.Text), r.place(v)}
	}
	if !v.Is(yamldoc.Null) {
		r.report(r.invalid(v, "`%s` takes a single value, but this is %s", key, v.Kind))
	}
	return LocatedString{Place: r.place(parent)}
}

// required reads a single value that must be there.
func (r *reader) required(parent *yamldoc.Value, what, key string) (LocatedString, bool) {
	word := r.scalar(parent, key)
	// A misspelt key or a value of the wrong shape has its finding already.
	if reported := slices.ContainsFunc(r.Findings[max(0, len(r.Findings)-len(parent.Entries)):], func(f finding.Finding) bool {
		return f.Path == r.path && f.Span.Start >= parent.Span.Start && strings.Contains(f.Message, "`"+key+"`")
	}); word.Value == "" && !reported {
		r.report(r.invalid(parent, "%s needs `%s`", what, key))
	}
	return word, word.Value != ""
}

// words reads a list of single values.
func (r *reader) words(parent *yamldoc.Value, key string) []LocatedString {
	var words []LocatedString
	for _, v := range parent.Get(key).All() {
		if value := strings.TrimSpace(v.Text); value != "" {
			words = append(words, LocatedString{value, r.place(v)})
		} else if v.Kind > yamldoc.Scalar {
			r.report(r.invalid(v, "`%s` takes single values, but this is %s", key, v.Kind))
		}
	}
	return words
}

func values(words []LocatedString) []string {
	var out []string
	for _, word := range words {
		out = append(out, word.Value)
	}
	return out
}

// choice reads one of a few words. The first is the default.
func (r *reader) choice(parent *yamldoc.Value, key string, choices []string) string {
	word := r.scalar(parent, key)
	if value := strings.ToLower(word.Value); slices.Contains(choices, value) {
		return value
	}
	if word.Value != "" {
		f := r.invalid(parent.Get(key), "`%s` is one of %s, not `%s`", key, strings.Join(choices, ", "), word.Value)
		r.report(f.Suggest(f.Place, text.Nearest(word.Value, slices.Values(choices), 1)))
	}
	return choices[0]
}

// paths reads a list of paths as people write them, and gives them from the root.
func (r *reader) paths(parent *yamldoc.Value, key string) []LocatedString {
	var paths []LocatedString
	for _, word := range r.words(parent, key) {
		written := strings.ReplaceAll(word.Value, `\`, "/")
		base := r.base
		if strings.HasPrefix(written, "/") {
			base = "."
		}
		word.Value = path.Join(base, strings.TrimSuffix(written, "/**"))
		if word.Value == ".." || strings.HasPrefix(word.Value, "../") {
			r.report(finding.New(finding.InvalidModel, word.Place, written, "`%s` leads out of the workspace", written))
			continue
		}
		word.Value, _ = r.workspace.Find(word.Value)
		paths = append(paths, word)
	}
	return paths
}

// number reads a number that is not negative.
func (r *reader) number(parent *yamldoc.Value, key string, absent float64) float64 {
	word := r.scalar(parent, key)
	n, err := strconv.ParseFloat(word.Value, 64)
	if err == nil && n >= 0 {
		return min(n, 1e9)
	}
	if word.Value != "" {
		r.report(r.invalid(parent.Get(key), "`%s` is a number from 0 up, not `%s`", key, word.Value))
	}
	return absent
}

// flag reads a boolean, in the spellings of YAML 1.1 too.
func (r *reader) flag(parent *yamldoc.Value, key string, absent bool) bool {
	switch word := r.scalar(parent, key); strings.ToLower(word.Value) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
		return false
	case "":
	default:
		r.report(r.invalid(parent.Get(key), "`%s` is true or false, not `%s`", key, word.Value))
	}
	return absent
}
