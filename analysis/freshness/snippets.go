package freshness

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
)

// snippet is a declaration that a doc seems to restate. Its spans are offsets in the doc.
type snippet struct {
	lang.Signature
	// unit is the text that has its baseline: the fence, or the code span.
	unit      text.Span
	extension string
	// inline is set for a code span; namesOnly if that gives no types.
	inline, namesOnly bool
	// target has no path if nothing by that name is declared now.
	target resolve.Target
	prior
}

// key is how a review knows the snippet again. It covers all that the snippet says,
// since a doc may show one declaration both whole and in part.
func (s snippet) key() string {
	said := []string{s.Symbol(), s.Result.Type, strconv.FormatBool(s.Elided)}
	for _, part := range slices.Concat(s.Params, s.Members) {
		said = append(said, part.Name, part.Type)
	}
	return "snippet:" + string(lang.HashOf(said...))
}

func (c *docCheck) findSnippets() {
	content := c.snapshot.Text(c.path)
	for _, fence := range c.file.Doc.Fences {
		extension := source.FenceExtension(fence.Language)
		if extension == "" {
			continue
		}
		for _, signature := range c.snapshot.Snippet(extension, fence.Span.In(content)) {
			s := snippet{Signature: signature.Shift(int(fence.Span.Start)), unit: fence.Span, extension: extension}
			if signature.Kind == lang.Type || signature.Kind == lang.Interface {
				s.Callable = false // a constructor that the fence shows is a snippet of its own
			}
			var resolved bool
			s.target, resolved = c.resolver.Symbol(signature.Decl, fence.Span.Start, extension)
			if (s.Callable || len(s.Members) > 0) &&
				(resolved || len(c.snapshot.Declarations(signature.Name)) == 0) {
				c.snippets = append(c.snippets, s)
			}
		}
	}
	for _, r := range c.references {
		if t, ok := r.Target(); ok && r.Kind == prose.Code && t.Kind == resolve.Symbol && t.Decl.Kind <= lang.Type && strings.TrimSpace(r.Form.Arguments) != "" {
			if s, ok := c.inlineSnippet(r.Reference, t); ok {
				c.snippets = append(c.snippets, s)
			}
		}
	}
}

// inlineSnippet reads a code span such as `open(path, mode="r")`.
func (c *docCheck) inlineSnippet(r resolve.Reference, t resolve.Target) (snippet, bool) {
	s := snippet{unit: r.Words, extension: path.Ext(t.Path), inline: true, target: t}
	from := int(r.Form.NameSpan.Start)
	written := r.Text[from:]
	if typed := slices.ContainsFunc(arguments(r.Form.Arguments), func(a string) bool {
		name, _, _ := strings.Cut(a, "=")
		return strings.ContainsAny(strings.TrimSpace(name), " :")
	}); typed && t.Decl.Kind != lang.Type {
		signature, ok := source.TraitsOf(t.Path).ReadInline(written, func(code string) []lang.Signature { return c.snapshot.Snippet(s.extension, code) })
		s.Signature = signature.Shift(int(r.Words.Start) + from)
		s.Owner, s.NameSpan = t.Decl.Owner, r.Words
		return s, ok && s.Name == t.Decl.Name
	}
	open := from + strings.IndexByte(written, '(')
	s.namesOnly, s.Callable, s.Decl = true, true, lang.Decl{Name: t.Decl.Name, Owner: t.Decl.Owner, Kind: t.Decl.Kind, NameSpan: r.Words}
	s.ParamsSpan = text.At(open, open+len(r.Form.Arguments)+2).Shift(int(r.Words.Start))
	for _, argument := range arguments(r.Form.Arguments) {
		name, _, _ := strings.Cut(strings.ReplaceAll(argument, ":", "="), "=")
		switch name = strings.Trim(name, " ?[]"); name {
		case "...", "…":
			s.Elided = true
		case "*", "/", "self", "cls", "":
		default:
			s.Params = append(s.Params, lang.TypedName{Name: name})
		}
	}
	return s, true
}

// arguments splits at the commas that no bracket encloses.
func arguments(list string) []string {
	var parts []string
	depth, start := 0, 0
	for i, r := range list + "," {
		switch {
		case strings.ContainsRune("([{", r):
			depth++
		case strings.ContainsRune(")]}", r):
			depth--
		case r == ',' && depth == 0:
			parts, start = append(parts, list[start:i]), i+1
		}
	}
	return parts
}

func (c *docCheck) judgeSnippet(s *snippet) judgement {
	vouchedFor, was := s.baseline.restated(c, s)
	if len(vouchedFor) == 0 {
		return judgement{}
	}
	f := finding.New(finding.StaleSnippet, c.at(s.NameSpan), s.Symbol(), "this shows `%s`, which is no longer declared", s.Symbol())
	f.Details = []string{s.Symbol()}
	if s.target.Path == "" {
		if spared := c.suppress(goneSnippet, suspicion{snippet: s, was: was}); spared != nil {
			return judgement{spared: spared}
		}
		if renamed, certain := c.renamed(was); certain {
			f.Message = "this shows `" + s.Symbol() + "`, which was renamed to `" + renamed.Decl.Symbol() + "`"
			f.Related = []finding.Note{noteAt(renamed, "its new name")}
			words := identifier.FindAllString(s.unit.In(c.snapshot.Text(c.path)), -1)
			namedOnce := !slices.Contains(words[slices.Index(words, s.Name)+1:], s.Name)
			f.Fixes = []finding.Fix{finding.Replace(f.Place, renamed.Decl.Name, namedOnce)}
		}
		return judgement{finding: f}
	}
	now, ok := c.signatureNow(s.target)
	broken := slices.DeleteFunc(s.statements(now), func(said statement) bool { return said.holds || said.open || !slices.Contains(vouchedFor, said.key) })
	if !ok || len(broken) == 0 {
		return judgement{}
	}
	broken = c.withoutStillTrue(s, now, broken)
	if spared := c.suppress(changedSnippet, suspicion{snippet: s, now: &now, broken: broken}); spared != nil {
		return judgement{spared: spared}
	}
	const mostTold = 4
	var wrongs []string
	code := c.code(s.target.Path)
	for _, said := range broken[:min(len(broken), mostTold)] {
		if truth := said.truth.In(code); truth != "" {
			said.wrong += " " + inQuotes(truth)
		}
		wrongs = append(wrongs, said.wrong)
	}
	f.Message = "this no longer matches `" + now.Symbol() + "`: " + strings.Join(slices.Compact(wrongs), "; ")
	f.Related = []finding.Note{noteAt(s.target, "`"+now.Symbol()+"` is declared here")}
	if fix := c.snippetFix(s, now, broken, slices.Contains(vouchedFor, "every-parameter")); c.keepsSnippetWhole(s, now, fix.Edits) {
		fix.Certain = fix.Certain && c.standsAlone(s, now, fix.Edits)
		f.Fixes = []finding.Fix{fix}
	}
	return judgement{finding: f, broken: broken}
}
