package freshness

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/history"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
)

// This file tells when a declaration has changed and the doc is right nonetheless.

// withoutStillTrue drops the statements that hold once the snippet's type parameters
// have the code's names, packages are left out, and inherited members are counted.
func (c *docCheck) withoutStillTrue(s *snippet, now lang.Signature, broken []statement) []statement {
	if len(broken) == 0 {
		return nil
	}
	said := lang.TypeParametersAt(c.snapshot.Text(c.path), s.NameSpan.End)
	is := lang.TypeParametersAt(c.code(s.target.Path), now.NameSpan.End)
	rename := func(parts ...lang.TypedName) []lang.TypedName {
		parts = slices.Clone(parts)
		for i := range parts {
			parts[i].Type = identifier.ReplaceAllStringFunc(parts[i].Type, func(name string) string {
				if at := slices.Index(said, name); at >= 0 && len(said) == len(is) {
					return is[at]
				}
				return name
			})
		}
		return parts
	}
	renamed := *s
	renamed.Params = rename(s.Params...)
	renamed.Members = rename(s.Members...)
	renamed.Result = rename(s.Result)[0]
	now.Members = slices.Clone(now.Members)
	for _, member := range s.Members {
		if _, own := find(now.Members, member.Name); !own && now.Inherits && c.mayInherit(s.target, member.Name) {
			now.Members = append(now.Members, lang.TypedName{Name: member.Name})
		}
	}
	if !source.TraitsOf(s.target.Path).NamesArguments {
		now.Params = namedAs(s.Params, now.Params)
	}
	local := now
	local.Params = c.unqualified(s, s.Params, now.Params)
	local.Members = c.unqualified(s, s.Members, now.Members)
	local.Result = c.unqualified(s, []lang.TypedName{s.Result}, []lang.TypedName{now.Result})[0]
	var keys []string
	written, locally := s.statements(now), s.statements(local)
	for i, again := range renamed.statements(now) {
		if again.holds || again.open || locally[i].holds {
			keys = append(keys, written[i].key)
		}
	}
	return slices.DeleteFunc(broken, func(said statement) bool { return slices.Contains(keys, said.key) })
}

// namedAs gives the code's parameters the snippet's names, where one was renamed and kept its place and its type.
func namedAs(said, params []lang.TypedName) []lang.TypedName {
	if len(said) != len(params) {
		return params
	}
	renamed := slices.Clone(params)
	for i, shown := range said {
		_, isKept := find(params, shown.Name)
		_, isShown := find(said, params[i].Name)
		hasItsType := params[i].Type != "" && (shown.Type == "" || shown.Type == params[i].Type)
		if !isKept && !isShown && hasItsType {
			renamed[i].Name = shown.Name
		}
	}
	return renamed
}

var packagePrefix = regexp.MustCompile(`\b[a-z]\w*\.([A-Z])`)

// unqualified gives a part of the code the snippet's type where a caller sees no difference,
// or the snippet only leaves out its package.
func (c *docCheck) unqualified(s *snippet, said, parts []lang.TypedName) []lang.TypedName {
	doc, code := c.snapshot.Text(c.path), c.code(s.target.Path)
	asCalled := func(written string) string {
		written = text.OneLine(written)
		if respell := source.TraitsOf(s.target.Path).AsCalled; respell != nil {
			return text.OneLine(respell(written))
		}
		return written
	}
	parts = slices.Clone(parts)
	for i, part := range parts {
		shown, _ := find(said, part.Name)
		written, is := asCalled(shown.Span.In(doc)), asCalled(part.Span.In(code))
		if written != "" && (written == is || written == packagePrefix.ReplaceAllString(is, "$1")) {
			parts[i].Type = shown.Type
		}
	}
	return parts
}

// maxSupertypes bounds the types that are searched for an inherited member.
const maxSupertypes = 50

// mayInherit reports whether a member is declared by a type that t's declaration
// names, or that such a type names in turn.
func (c *docCheck) mayInherit(t resolve.Target, member string) bool {
	owners := c.snapshot.Declarations(member)
	queue, seen := []resolve.Target{t}, map[string]bool{t.Decl.Name: true}
	for i := 0; i < len(queue) && i < maxSupertypes && len(owners) > 0; i++ {
		content, span := c.code(queue[i].Path), queue[i].Decl.Span
		if int(span.End) > len(content) { // the disk is ahead of the snapshot
			continue
		}
		for _, name := range identifier.FindAllString(span.In(content), -1) {
			if seen[name] {
				continue
			}
			seen[name] = true
			if slices.ContainsFunc(owners, func(s index.Symbol) bool { return s.Owner == name }) {
				return true
			}
			for _, s := range c.snapshot.Declarations(name) {
				if s.Inherits && (s.Kind == lang.Type || s.Kind == lang.Interface) {
					queue = append(queue, resolve.OfSymbol(s))
				}
			}
		}
	}
	return false
}

// caughtUp reports whether a symbol only gained parameters or members, and the doc
// has since been told of each, in a section that names the symbol. The line that
// merely names it, a heading say, had no need to change.
func (c *docCheck) caughtUp(r *reference, old, now lang.Signature) bool {
	heading, _ := c.headingOf(r)
	key := catchUp{r.Targets[0].ID(), r.baseline.commit(), heading}
	if c.caught == nil {
		c.caught = map[catchUp]bool{}
	}
	if _, known := c.caught[key]; !known {
		c.caught[key] = c.toldOfGains(r, old, now)
	}
	return c.caught[key]
}

// catchUp is all that caughtUp depends on. A doc may name one symbol thousands of times.
type catchUp struct {
	symbol   string
	baseline git.ID
	heading  text.Span
}

// headingOf returns the heading that a reference stands in.
func (c *docCheck) headingOf(r *reference) (text.Span, bool) {
	headings := c.file.Doc.Headings
	next := sort.Search(len(headings), func(i int) bool { return headings[i].Span.Start > r.Words.Start })
	if next == 0 || !headings[next-1].Span.Covers(r.Words) {
		return text.Span{}, false
	}
	return headings[next-1].Span, true
}

func (c *docCheck) toldOfGains(r *reference, old, now lang.Signature) bool {
	t := r.Targets[0]
	before := slices.Concat(old.Params, old.Members)
	after := slices.Concat(now.Params, now.Members)
	gained := slices.DeleteFunc(visible(after), func(p lang.TypedName) bool { _, had := find(before, p.Name); return had })
	if len(gained) == 0 || old.Result.Type != now.Result.Type || slices.ContainsFunc(visible(before), func(p lang.TypedName) bool {
		is, kept := find(after, p.Name)
		return !kept || is.Type != p.Type
	}) {
		return false
	}
	return !slices.ContainsFunc(gained, func(p lang.TypedName) bool {
		for _, span := range c.spellings(r, p.Name) {
			baseline := c.spellingBaseline(span)
			if baseline.Unknown != nil || baseline.Commit == r.baseline.commit() {
				continue
			}
			then, here := now, true
			if baseline.Commit != "" {
				then, here = c.signatureIn(c.versionAt(baseline.Commit, t.Path), t.Decl.Symbol())
			}
			// If it was in another file then, a line of another age is sign enough.
			if _, had := find(slices.Concat(then.Params, then.Members), p.Name); had || !here {
				return false
			}
		}
		return true
	})
}

// spellingBaseline returns the baseline of a code span or a snippet. Asking reads the whole doc, so it asks for all at once.
func (c *docCheck) spellingBaseline(span text.Span) history.Baseline {
	if c.spelt == nil {
		var spans []text.Span
		for _, r := range c.references {
			if r.Kind == prose.Code {
				spans = append(spans, r.Words)
			}
		}
		for _, s := range c.snippets {
			spans = append(spans, s.unit)
		}
		_, baselines := c.past.Baselines(c.path, spans)
		c.spelt = make(map[text.Span]history.Baseline, len(spans))
		for i, baseline := range baselines {
			c.spelt[spans[i]] = baseline
		}
	}
	return c.spelt[span]
}

// sectionsOn lists where a doc may tell of the symbol that a reference names. A
// heading answers for its own section, whatever the others say.
func (c *docCheck) sectionsOn(r *reference) []text.Span {
	doc, t := c.file.Doc, r.Targets[0]
	if heading, ok := c.headingOf(r); ok {
		return []text.Span{doc.Section(heading.Start)}
	}
	var sections []text.Span
	for _, heading := range doc.Headings {
		if slices.Contains(wordsIn(heading.Text), t.Decl.Name) {
			sections = append(sections, doc.Section(heading.Span.Start))
		}
	}
	for _, other := range c.references {
		if named, ok := other.Target(); ok && named.ID() == t.ID() {
			sections = append(sections, doc.Section(other.Span.Start))
		}
	}
	return slices.Compact(sections)
}

// wordsIn lists identifiers, and reads a command or an option such as `--dry-run` as dry_run.
func wordsIn(words string) []string {
	return identifier.FindAllString(strings.ReplaceAll(strings.ReplaceAll(words, "--", " "), "-", "_"), -1)
}

// spellings lists the code spans and snippets that have a word, in the sections on a reference's symbol.
func (c *docCheck) spellings(r *reference, word string) []text.Span {
	sections := c.sectionsOn(r)
	within := func(span text.Span) bool {
		return slices.ContainsFunc(sections, func(section text.Span) bool { return section.Covers(span) })
	}
	var spans []text.Span
	for i := range c.references {
		other := &c.references[i]
		if other.Kind == prose.Code && within(other.Words) && strings.Contains(strings.ReplaceAll(other.Text, "-", "_"), word) && slices.Contains(wordsIn(other.Text), word) {
			spans = append(spans, other.Words)
		}
	}
	_, inHeading := c.headingOf(r)
	for _, s := range c.snippets {
		if _, shown := find(slices.Concat(s.Params, s.Members), word); shown && s.target.ID() == r.Targets[0].ID() && (!inHeading || within(s.unit)) {
			spans = append(spans, s.unit)
		}
	}
	return spans
}
