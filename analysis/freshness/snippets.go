package freshness

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/markdown"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
)

// snippet is a declaration that a doc seems to restate. Its spans are offsets in the doc.
type snippet struct {
	lang.Shape
	// unit is the text that has its baseline: the fence, or the code span.
	unit      text.Span
	extension string
	// inline is set for a code span; namesOnly if that gives no types.
	inline, namesOnly bool
	// target has no path if nothing by that name is declared now.
	target resolve.Target
	entry  *entry
	commit git.ID
}

func (s snippet) key() string { return "snippet " + s.Symbol() }

func (c *docCheck) findSnippets() {
	content := c.snapshot.Text(c.path)
	for _, fence := range c.file.Doc.Fences {
		extension := source.FenceExtension(fence.Language)
		if extension == "" {
			continue
		}
		for _, shape := range c.snapshot.Snippet(extension, fence.Span.In(content)) {
			s := snippet{Shape: shape.Shift(int(fence.Span.Start)), unit: fence.Span, extension: extension}
			if shape.Kind == lang.Type || shape.Kind == lang.Interface {
				s.Callable = false // a constructor that the fence shows is a snippet of its own
			}
			var resolved bool
			if s.target, resolved = c.resolver.Symbol(shape.Decl, fence.Span.Start, extension); (s.Callable || len(s.Members) > 0) &&
				(resolved || len(c.snapshot.Declarations(shape.Name)) == 0) {
				c.snippets = append(c.snippets, s)
			}
		}
	}
	for _, r := range c.references {
		if t, ok := r.Target(); ok && r.Kind == markdown.Code && t.Kind == resolve.Symbol && t.Decl.Kind <= lang.Type && strings.TrimSpace(r.Form.Arguments) != "" {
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
		// The words before the name in the code, such as "func ", make it a declaration.
		now, _ := c.shapeNow(t)
		opening, _, _ := strings.Cut(now.Text, t.Decl.Name+"(")
		shapes := c.snapshot.Snippet(s.extension, opening+written)
		if len(shapes) != 1 || !shapes[0].Callable {
			return s, false
		}
		s.Shape = shapes[0].Shift(int(r.Words.Start) + from - len(opening))
		s.Decl.Name, s.Owner, s.NameSpan = t.Decl.Name, t.Decl.Owner, r.Words
		return s, true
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
			s.Params = append(s.Params, lang.Part{Name: name})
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

// claim is one thing that a snippet says of a declaration.
type claim struct {
	// key is how a review holds it; wrong says what is amiss when it is false.
	key, wrong string
	// holds is false, and open is set, if the code does not say either way.
	holds, open bool
}

func visible(parts []lang.Part) []lang.Part {
	return slices.DeleteFunc(slices.Clone(parts), func(p lang.Part) bool { return p.Hidden })
}

func find(parts []lang.Part, name string) (lang.Part, bool) {
	i := slices.IndexFunc(parts, func(p lang.Part) bool { return p.Name == name })
	if i < 0 {
		return lang.Part{}, false
	}
	return parts[i], true
}

func typeClaim(key, wrong, said, is string) claim {
	return claim{key + ":" + string(lang.HashOf(said)), wrong, said == is, is == ""}
}

// partClaims says that each part exists and has its type, and with complete that there are no others.
func partClaims(noun string, said, real []lang.Part, complete bool) []claim {
	var claims []claim
	var names, lacking []string
	for i, part := range said {
		is, exists := find(real, part.Name)
		if part.Name == "" { // a type alone, known by its place
			if part.Name, exists = strconv.Itoa(i+1), i < len(real); exists {
				is = real[i]
			}
		} else {
			claims = append(claims, claim{key: noun + "=" + part.Name, wrong: "it has no " + noun + " `" + part.Name + "`", holds: exists})
		}
		if names = append(names, is.Name); part.Type != "" {
			c := typeClaim(noun+"="+part.Name, noun+" `"+part.Name+"` has another type", part.Type, is.Type)
			c.open = c.open && (exists || said[i].Name != "")
			claims = append(claims, c)
		}
	}
	for _, part := range visible(real) {
		if !slices.Contains(names, part.Name) {
			lacking = append(lacking, "`"+part.Name+"`")
		}
	}
	if complete {
		claims = append(claims, claim{key: "every-" + noun, wrong: "it also has " + strings.Join(slices.Compact(lacking), ", "), holds: len(lacking) == 0})
	}
	return claims
}

func (s snippet) claims(real lang.Shape) []claim {
	if !s.Callable {
		return partClaims("member", s.Members, real.Members, real.Kind == lang.Interface && !s.Elided)
	}
	if !real.Callable {
		return nil
	}
	claims := partClaims("parameter", s.Params, real.Params, !s.Elided)
	var order []int
	for _, part := range s.Params {
		if i := slices.IndexFunc(real.Params, func(p lang.Part) bool { return p.Name == part.Name }); i >= 0 && part.Name != "" {
			order = append(order, i)
		}
	}
	if len(order) > 1 {
		claims = append(claims, claim{key: "order", wrong: "its parameters are in another order", holds: slices.IsSorted(order)})
	}
	if s.Result.Type != "" {
		result := typeClaim("result", "it returns another type", s.Result.Type, real.Result.Type)
		claims = append(claims, result)
	}
	return claims
}

// restated lists the claims that are true of a declaration. An example that
// merely shares its name, and gets half of the rest wrong or shows nothing, has none.
func (s snippet) restated(real lang.Shape) []string {
	said, has := s.Members, real.Members
	if s.Callable {
		said, has = s.Params, real.Params
	}
	matching := 0
	for i, part := range said {
		if _, exists := find(has, part.Name); exists && part.Name != "" || part.Name == "" && i < len(has) && has[i].Type == part.Type {
			matching++
		}
	}
	sameResult := s.Result.Type != "" && s.Result.Type == real.Result.Type
	if real.Overloaded || len(said) > 0 && 2*matching <= len(said) || len(said) == 0 && !sameResult && s.Head.End < s.Span.End-1 {
		return nil
	}
	var keys []string
	for _, c := range s.claims(real) {
		if c.holds {
			keys = append(keys, c.key)
		}
	}
	return keys
}

func (c *docCheck) checkSnippet(s *snippet) {
	var vouchedFor func() []string
	switch {
	case s.entry != nil:
		vouchedFor = func() []string { return s.entry.Claims }
	case s.commit == "":
		return
	case s.target.Path != "":
		before := c.askShape(s.commit, s.target)
		vouchedFor = func() []string {
			if old, ok := before(); ok {
				return s.restated(old)
			}
			return nil
		}
	default:
		c.wantName(s.commit, s.Name)
		vouchedFor = func() []string { return c.restatedOfFormer(s) }
	}
	c.later = append(c.later, func() {
		if claims := vouchedFor(); len(claims) > 0 {
			c.judgeSnippet(s, claims)
		}
	})
}

func (c *docCheck) restatedOfFormer(s *snippet) []string {
	for _, v := range c.declarers[s.commit][s.Name] {
		outline, err := c.past.Outline(v)
		if err != nil || source.LanguageOf(v.Path) != source.LanguageOf(s.extension) || c.snapshot.Ignored(v.Path) {
			continue
		}
		for _, old := range outline.Shapes {
			if claims := s.restated(old); old.Name == s.Name && (s.Owner == "" || s.Owner == old.Owner) && len(claims) > 1 {
				return claims
			}
		}
	}
	return nil
}

func (c *docCheck) judgeSnippet(s *snippet, vouchedFor []string) {
	f := finding.New(finding.StaleSnippet, c.at(s.NameSpan), s.Symbol(), "this shows `%s`, which is no longer declared", s.Symbol())
	f.Details = []string{s.Symbol()}
	if s.target.Path == "" {
		c.add(f)
		return
	}
	now, ok := c.shapeNow(s.target)
	if !ok || now.Overloaded {
		return
	}
	var broken []claim
	var wrongs []string
	for _, claim := range s.claims(now) {
		if !claim.holds && !claim.open && slices.Contains(vouchedFor, claim.key) && !slices.Contains(c.stillTrue(s, now), claim.key) {
			broken, wrongs = append(broken, claim), append(wrongs, claim.wrong)
		}
	}
	if len(broken) == 0 {
		return
	}
	wrongs = slices.Compact(wrongs) // overloads say the same
	f.Message = "this no longer matches `" + now.Symbol() + "`: " + strings.Join(wrongs[:min(len(wrongs), 4)], "; ")
	f.Related = []finding.Note{noteAt(s.target, "`"+now.Symbol()+"` is declared here")}
	if fix := c.snippetFix(s, now, broken, slices.Contains(vouchedFor, "every-parameter")); len(fix.Edits) > 0 {
		f.Fixes = []finding.Fix{fix}
	}
	c.add(f)
}
