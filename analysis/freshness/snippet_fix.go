package freshness

import (
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/text"
)

// snippetFix brings a snippet in line with the code. A parameter list is taken
// whole, which is certain only if the snippet showed it whole and loses no remark by it.
func (c *docCheck) snippetFix(s *snippet, now lang.Signature, broken []statement, wasComplete bool) finding.Fix {
	doc, code := c.linesOf(c.path), c.linesOf(s.target.Path)
	fix := finding.Fix{Title: "Update the snippet of " + now.Symbol(), Certain: wasComplete}
	replace := func(span text.Span, words string) {
		fix.Edits = append(fix.Edits, text.Edit{Place: c.at(span), New: words})
	}
	// quote returns code, indented for the doc's line at an offset.
	quote := func(span text.Span, at int32) string {
		words := strings.ReplaceAll(span.In(code.Content), "\r\n", "\n")
		words = strings.ReplaceAll(words, "\n"+indentAt(code, span.Start), "\n")
		if !s.inline {
			words = strings.ReplaceAll(words, "\n", "\n"+marginAt(doc, at))
		}
		return strings.ReplaceAll(words, "\n", text.Newline(doc.Content))
	}
	switch {
	case s.namesOnly:
		// A bare name would show an optional parameter as required, and a call need not give it at all.
		fix.Certain = fix.Certain && !slices.ContainsFunc(visible(now.Params), func(part lang.TypedName) bool {
			_, shown := find(s.Params, part.Name)
			return !shown && strings.ContainsAny(part.Span.In(code.Content), "=?") && !showsDefaults.MatchString(s.ParamsSpan.In(doc.Content))
		})
		replace(s.ParamsSpan, namesLike(s.ParamsSpan.In(doc.Content), now, code.Content))
	case s.Callable:
		from, to := now.ParamsSpan, s.ParamsSpan
		if at := s.Result.Span; at.Start < at.End && at.End <= to.Start { // as in Java and C
			if slices.ContainsFunc(broken, func(c statement) bool { return c.key == "result-type" }) {
				replace(s.Result.Span, quote(now.Result.Span, s.Result.Span.Start))
			}
		} else if s.Result.Type != "" {
			from.End, to.End = max(from.End, now.Result.Span.End), max(to.End, s.Result.Span.End)
		}
		if !slices.ContainsFunc(broken, func(c statement) bool { return c.key != "result-type" }) {
			from.Start, to.Start, fix.Certain = now.ParamsSpan.End, s.ParamsSpan.End, true
		} else if len(visible(now.Params)) < len(now.Params) {
			fix.Certain = false
		}
		fix.Certain = fix.Certain && !remark.MatchString(to.In(doc.Content))
		words := quote(from, to.Start)
		if s.inline {
			words = strings.NewReplacer("( ", "(", ", )", ")", " )", ")").Replace(text.OneLine(words))
		}
		// These would end the span or its table cell.
		inTable := strings.HasPrefix(strings.TrimSpace(doc.Text(doc.Number(to.Start))), "|")
		if !s.inline || (!strings.Contains(words, "`") && !remark.MatchString(words) && (!inTable || !strings.Contains(words, "|"))) {
			replace(to, words)
		}
	default:
		fix.Certain = fixMembers(s, now, broken, doc, quote, replace)
	}
	return fix
}

var fenceLine = regexp.MustCompile("(?m)^[ \t>]*(```|~~~)")

// keepsSnippetWhole reports whether there are edits, and they neither end the fence nor take every member out of it.
func (c *docCheck) keepsSnippetWhole(s *snippet, now lang.Signature, edits []text.Edit) bool {
	keepsMember := s.Callable || slices.ContainsFunc(s.Members, func(part lang.TypedName) bool { _, kept := find(now.Members, part.Name); return kept })
	addsText := slices.ContainsFunc(edits, func(edit text.Edit) bool { return edit.New != "" })
	endsFence := slices.ContainsFunc(edits, func(edit text.Edit) bool { return fenceLine.MatchString(edit.New) })
	return len(edits) > 0 && (keepsMember || addsText) && !endsFence
}

// standsAlone reports whether edits to a snippet need no others. They bring no type parameter that it does
// not declare, leave no body behind, and take away no member that the fence goes on to use or the type may inherit.
func (c *docCheck) standsAlone(s *snippet, now lang.Signature, edits []text.Edit) bool {
	content := c.snapshot.Text(c.path)
	var added []string
	var cuts []text.Edit
	for _, edit := range edits {
		added = append(added, identifier.FindAllString(edit.New, -1)...)
		cuts = append(cuts, text.Edit{Place: text.Place{Span: edit.Span.Shift(-int(s.unit.Start))}, New: " "})
	}
	rest := identifier.FindAllString(text.Apply(s.unit.In(content), cuts), -1)
	before := identifier.FindAllString(s.unit.In(content), -1)
	for _, name := range now.TypeParameters(c.code(s.target.Path)) {
		if slices.Contains(added, name) && !slices.Contains(before, name) {
			return false
		}
	}
	if s.Callable {
		return s.inline || !s.showsBody(content)
	}
	return !slices.ContainsFunc(s.Members, func(part lang.TypedName) bool {
		_, kept := find(now.Members, part.Name)
		return !kept && (now.Inherits || slices.Contains(rest, part.Name))
	})
}

// codeInBody matches code after a signature, as opposed to "...", a comment, a docstring or the next signature.
var codeInBody = regexp.MustCompile(`^\s*(:|\{|=>)[\s{]*[^\s.#/"'{};…]`)

func (s *snippet) showsBody(doc string) bool {
	end := max(s.Head.End, s.ParamsSpan.End, s.Result.Span.End)
	return codeInBody.MatchString(text.Span{Start: end, End: s.unit.End}.In(doc))
}

// holdBackFixes leaves a fence or a line to a person if one of its snippets needs one.
// Without a review, an edit to any of them would vouch for that one too.
func (c *docCheck) holdBackFixes() {
	if len(c.snippets) < 2 {
		return
	}
	lines := c.linesOf(c.path)
	firstLine := map[text.Place]int{}
	for _, s := range c.snippets {
		if !isReviewed(s.baseline) {
			firstLine[c.at(s.NameSpan)] = lines.Number(s.unit.Start)
		}
	}
	byHand := map[int]bool{}
	for _, f := range c.Findings {
		if line, ok := firstLine[f.Place]; ok && f.Code == finding.StaleSnippet && (len(f.Fixes) == 0 || !f.Fixes[0].Certain) {
			byHand[line] = true
		}
	}
	for _, f := range c.Findings {
		if line, ok := firstLine[f.Place]; ok && byHand[line] && len(f.Fixes) > 0 {
			f.Fixes[0].Certain = false
		}
	}
}

var (
	remark        = regexp.MustCompile(`\s#|//|/\*`)
	showsDefaults = regexp.MustCompile(`=\s*[\w'"-]`)
	plainDefault  = regexp.MustCompile(`=\s*([\w.'"-]+)$`)
	// marker is Python's sign that the parameters after it go by keyword, or those before it by place.
	marker = regexp.MustCompile(`[(,]\s*([*/])\s*,`)
)

// namesLike lists a function's parameters by name, spelling those that shown has as it does.
func namesLike(shown string, now lang.Signature, code string) string {
	written := arguments(strings.TrimSuffix(strings.TrimPrefix(shown, "("), ")"))
	var names []string
	if len(written) > 0 && (written[0] == "self" || written[0] == "cls") {
		names = append(names, written[0])
	}
	from := now.ParamsSpan.Start
	for _, part := range visible(now.Params) {
		for _, found := range marker.FindAllStringSubmatch(text.Span{Start: from, End: part.Span.Start}.In(code), -1) {
			names = append(names, found[1])
		}
		if i := slices.IndexFunc(written, func(a string) bool { return identifier.FindString(a) == part.Name }); i >= 0 {
			part.Name = strings.TrimSpace(written[i])
		} else if value := plainDefault.FindStringSubmatch(part.Span.In(code)); value != nil && strings.Contains(shown, "=") {
			part.Name += "=" + value[1]
		}
		names, from = append(names, part.Name), part.Span.End
	}
	return "(" + strings.Join(names, ", ") + ")"
}

// fixMembers changes only the members that are wrong, so that remarks on the
// others stay. It reports whether it could fix them all.
func fixMembers(s *snippet, now lang.Signature, broken []statement, doc *text.Lines, quote func(text.Span, int32) string, replace func(text.Span, string)) bool {
	isBroken := func(prefix string) bool {
		return slices.ContainsFunc(broken, func(c statement) bool { return c.key == prefix || strings.HasPrefix(c.key, prefix+"-") })
	}
	alone := func(part lang.TypedName) bool {
		line := doc.Number(part.Span.Start)
		rest := text.Span{Start: part.Span.End, End: doc.Span(doc.Number(part.Span.End)).End}.In(doc.Content)
		startsLine := doc.Content[doc.Span(line).Start:part.Span.Start] == marginAt(doc, part.Span.Start)
		closesType := strings.HasPrefix(strings.TrimLeft(rest, " ;,"), "}")
		return startsLine && !closesType && !slices.ContainsFunc(s.Members, func(other lang.TypedName) bool {
			return other.Name != part.Name && doc.Number(other.Span.Start) == line
		})
	}
	all := true
	for _, part := range s.Members {
		is, exists := find(now.Members, part.Name)
		switch {
		case !isBroken("member=" + part.Name):
		case !alone(part) || slices.ContainsFunc(now.Members, func(other lang.TypedName) bool { return exists && other.Span == is.Span && other.Name != is.Name }):
			all = false
		case exists:
			replace(part.Span, quote(is.Span, part.Span.Start))
		default:
			replace(text.Span{Start: doc.Span(doc.Number(part.Span.Start)).Start, End: doc.Span(doc.Number(part.Span.End) + 1).Start}, "")
		}
	}
	last := s.Members[len(s.Members)-1]
	if !isBroken("every-member") || !alone(last) {
		return all && !isBroken("every-member")
	}
	separator := ""
	if after := doc.Content[last.Span.End:]; strings.HasPrefix(after, ";") || strings.HasPrefix(after, ",") {
		separator = after[:1]
	}
	var added strings.Builder
	for _, part := range visible(now.Members) {
		if _, shown := find(s.Members, part.Name); !shown {
			added.WriteString(marginAt(doc, last.Span.Start) + quote(part.Span, last.Span.Start) + separator + text.Newline(doc.Content))
		}
	}
	below := doc.Span(doc.Number(last.Span.End) + 1).Start
	replace(text.Span{Start: below, End: below}, added.String())
	return all
}

func indentAt(lines *text.Lines, offset int32) string {
	line := lines.Text(lines.Number(offset))
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// marginAt returns what a new line of a doc must start with to stand under the one at an offset: its indent and its quote marks.
func marginAt(doc *text.Lines, offset int32) string {
	line := doc.Text(doc.Number(offset))
	return line[:len(line)-len(strings.TrimLeft(line, " \t>"))]
}
