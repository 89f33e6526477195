package navigate

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/text"
)

// CompletionKind is what a completion is.
type CompletionKind uint8

// The kinds of completion.
const (
	KeyCompletion CompletionKind = iota
	ValueCompletion
	NodeCompletion
	FileCompletion
	FolderCompletion
	SymbolCompletion
	AnchorCompletion
)

// Completion is one completion: Text replaces Span.
type Completion struct {
	Kind         CompletionKind
	Text, Detail string
	Span         text.Span
}

// MaxCompletions bounds a list of completions. A list that long may lack some.
const MaxCompletions = 200

// completer works on the text as typed, since at the cursor it rarely parses.
type completer struct {
	snapshot    *index.Snapshot
	file        *index.File
	offset      int
	completions []Completion
}

// Complete lists what may be typed at an offset of a doc or a model.
func Complete(snapshot *index.Snapshot, file string, lines *text.Lines, offset int) []Completion {
	c := &completer{snapshot: snapshot, file: snapshot.File(file), offset: offset}
	line := lines.Number(int32(offset))
	before := text.At(int(lines.Span(line).Start), offset).In(lines.Content)
	switch {
	case c.file == nil:
	case c.file.Doc != nil:
		c.inDoc(before)
	case c.file.YAML != nil:
		c.inModel(lines, line, before)
	case c.file.Config != nil:
		c.inConfig(lines, line, before)
	default:
		c.inRequirements(lines, line, before)
	}
	return c.completions
}

// propose adds a completion of the typed words before the cursor, if it starts as they do.
func (c *completer) propose(kind CompletionKind, typed, words, detail string) {
	if len(c.completions) < MaxCompletions && len(words) >= len(typed) && strings.EqualFold(words[:len(typed)], typed) {
		c.completions = append(c.completions, Completion{kind, words, detail, text.At(c.offset-len(typed), c.offset)})
	}
}

func (c *completer) nodes(typed string) {
	for _, node := range c.snapshot.Model.Nodes {
		c.propose(NodeCompletion, typed, node.ID.Value, text.OneLine(node.Summary))
	}
}

// paths completes the last part of a path that is written from base.
func (c *completer) paths(base, typed string, wanted func(file string) bool) {
	above, name := path.Split(typed)
	if strings.HasPrefix(typed, "/") {
		base = "."
	}
	folder, last := path.Join(base, above), ""
	for v, end := c.snapshot.Below(folder); v < end; v++ {
		file := c.snapshot.Paths()[v]
		child, _, isFolder := strings.Cut(strings.TrimPrefix(file, folder+"/"), "/")
		if child == last || (child[0] == '.' && name == "") || (wanted != nil && !wanted(file)) {
			continue
		}
		last = child
		if isFolder {
			c.propose(FolderCompletion, name, child+"/", "")
		} else {
			c.propose(FileCompletion, name, child, "")
		}
	}
}

var spanWord = regexp.MustCompile(`^[^\s()]*$`)

func (c *completer) inDoc(before string) {
	kind, typed, open := format.OfDoc(c.file.Path).Typing(before)
	inFence := slices.ContainsFunc(c.file.Doc.Fences, func(f prose.Fence) bool { return f.Span.Touches(c.offset) })
	switch {
	case !open || inFence:
	case kind == prose.Code && spanWord.MatchString(typed):
		c.inSpan(resolve.In(c.snapshot, c.file), typed)
	case kind == prose.Link && !prose.HasScheme(typed):
		c.inLink(resolve.In(c.snapshot, c.file), typed)
	}
}

func (c *completer) inLink(resolver *resolve.Resolver, typed string) {
	written, fragment, hasFragment := strings.Cut(typed, "#")
	if !hasFragment {
		c.paths(path.Dir(c.file.Path), written, nil)
		for i, completion := range c.completions {
			c.completions[i].Text = format.OfDoc(c.file.Path).Completion(completion.Text)
		}
		return
	}
	target, _ := resolver.Resolve(prose.Reference{Kind: prose.Link, Text: written + "#"}).Target()
	if f := c.snapshot.File(target.Path); f != nil && f.Doc != nil {
		for _, heading := range f.Doc.Headings {
			c.propose(AnchorCompletion, fragment, heading.Slug, heading.Text)
		}
	}
}

func (c *completer) inSpan(resolver *resolve.Resolver, typed string) {
	if file, name, inFile := strings.Cut(typed, "#"); inFile {
		for _, t := range resolver.Words(file, int32(c.offset)) {
			c.symbols(c.snapshot.File(t.Path), name, func(d lang.Decl) string { return d.Symbol() })
		}
		return
	}
	if strings.HasPrefix(typed, ".") {
		c.paths(path.Dir(c.file.Path), typed, nil)
	}
	c.paths(".", typed, nil)
	if strings.Contains(typed, "/") {
		return
	}
	c.nodes(typed)
	if typed != "" {
		c.ids(typed, c.snapshot.Requirements().Documents)
	}
	dot := strings.LastIndexByte(typed, '.')
	if len(typed) < 2 { // a letter would list the whole workspace
		return
	}
	for _, f := range c.snapshot.All() {
		c.symbols(f, typed[dot+1:], func(d lang.Decl) string {
			if f.Class.IsTest() || !d.Public || (dot < 0 && d.Owner != "") ||
				(dot >= 0 && !resolve.Matches(append(strings.Split(typed[:dot], "."), d.Name), f.Path, f.Facts, d)) {
				return ""
			}
			return d.Name
		})
	}
}

// symbols proposes each declaration of a file to which spell gives a name.
func (c *completer) symbols(f *index.File, typed string, spell func(lang.Decl) string) {
	if f == nil || f.Facts == nil || len(c.completions) == MaxCompletions {
		return
	}
	for _, d := range f.Facts.Decls {
		if name := spell(d); name != "" && len(name) >= len(typed) && strings.EqualFold(name[:len(typed)], typed) {
			c.propose(SymbolCompletion, typed, name, d.Kind.String()+" in "+f.Path)
		}
	}
}
