package markdown

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extensionast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

var commonMark = goldmark.New(
	goldmark.WithExtensions(extension.Footnote, extension.Strikethrough),
	goldmark.WithParserOptions(
		parser.WithBlockParsers(util.Prioritized(admonitionParser{}, 850)), // after block quotes, before HTML
		parser.WithInlineParsers(util.Prioritized(mathParser{}, 150)),
	),
	goldmark.WithParserOptions( // as extension.Table does
		parser.WithParagraphTransformers(util.Prioritized(limitedTables{}, 200)),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
	),
).Parser()

const (
	// mostUnwraps is how deep wrappers may nest, since each level costs a parse.
	mostUnwraps = 3
	// longestRole is how far before a code span a MyST role is looked for.
	longestRole = 24
	// longestName is the longest code span that can be a path or a signature.
	longestName = 400
)

// reader collects the facts of one doc.
type reader struct {
	*prose.Doc
	budget
	content string
	// source is content with what is not CommonMark blanked out.
	source []byte
	lines  *text.Lines
	slugs  slugger
	// label is the text of the latest link.
	label struct {
		span text.Span
		// url is the link's destination, unless that is a path.
		url string
	}
	definitions []*ast.LinkReferenceDefinition
	// undefined holds the labels that no definition has.
	undefined []text.Span
	// urlEnd is where the latest URL in plain text ends.
	urlEnd int
	// hasContainers reports whether any line closes a ":::" container.
	hasContainers func() bool
}

// Read implements prose.Format.
func (f Format) Read(content string) (doc *prose.Doc, err error) {
	if len(content) > maxMarks && tooDense(content) {
		return nil, ErrTooDense
	}
	defer func() {
		failure := recover()
		if limit, ok := failure.(prose.LimitError); ok {
			doc, err = nil, limit
		} else if failure != nil {
			panic(failure)
		}
	}()
	r := &reader{Doc: &prose.Doc{Page: f.MDX}, content: content, source: []byte(content), lines: text.NewLines(content), slugs: slugger{}}
	for i, c := range r.source { // goldmark does not end a line at a lone CR
		if c == '\r' && (i+1 == len(content) || content[i+1] != '\n') {
			r.source[i] = '\n'
		}
	}
	r.hasContainers = sync.OnceValue(func() bool { return containerEnd.MatchString(content) })
	r.frontMatter()
	r.blankHighlights()
	r.deadline = time.Now().Add(timeLimit)
	parse := func() ast.Node {
		return commonMark.Parse(gmtext.NewReader(r.source), parser.WithContext(&limitedContext{Context: parser.NewContext(), budget: &r.budget}))
	}
	root := parse()
	for round := 0; round < mostUnwraps && r.unwrap(root, f.MDX); round++ {
		root = parse()
	}
	r.walk(root, r.visit)
	r.slips(r.unusedDefinitions())
	r.includes()
	r.Finish(content)
	slices.Sort(r.Anchors)
	r.Anchors = slices.Compact(r.Anchors)
	r.extendIgnores()
	return r.Doc, nil
}

// walk visits nodes in document order, and a node's children if visit returns true.
func (r *reader) walk(root ast.Node, visit func(ast.Node) bool) {
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // the callback returns no error
		r.tick()
		if entering && !visit(n) {
			return ast.WalkSkipChildren, nil
		}
		return ast.WalkContinue, nil
	})
}

func extent(segments *gmtext.Segments) text.Span {
	if segments.Len() == 0 {
		return text.Span{}
	}
	return text.At(segments.At(0).Start, segments.At(segments.Len()-1).Stop)
}

func (r *reader) visit(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.Heading:
		r.heading(n)
	case *ast.Paragraph, *ast.TextBlock:
		r.siteSyntax(extent(n.Lines()).In(r.content))
	case *ast.CodeSpan:
		r.codeSpan(n)
	case *ast.Link:
		r.link(n, n.Destination)
	case *ast.Image:
		r.link(n, n.Destination)
	case *ast.LinkReferenceDefinition:
		r.definitions = append(r.definitions, n)
	case *extensionast.Footnote:
		r.footnote(string(n.Ref))
	case *ast.AutoLink:
		if words, found := r.spanOf(n.Label(r.source)); found {
			r.fileURLs(words)
		}
	case *ast.Text:
		if words := text.At(n.Segment.Start, n.Segment.Stop); n.Parent().Kind() != ast.KindCodeSpan && !r.label.span.Covers(words) {
			r.plain(words)
			r.fileURLs(words)
			r.undefinedLabels(words)
		}
	case *ast.FencedCodeBlock:
		r.fence(n)
	case *ast.RawHTML:
		r.html(extent(n.Segments))
	case *ast.HTMLBlock:
		span := extent(n.Lines())
		if n.HasClosure() {
			span.End = int32(n.ClosureLine.Stop)
		}
		r.html(span)
		r.siteSyntax(span.In(r.content))
	}
	// Struck-out text no longer claims anything.
	return n.Kind().String() != "Strikethrough"
}

// plain adds running text, which the parser cuts at each sign that might have been markup.
func (r *reader) plain(words text.Span) {
	if last := len(r.Plain) - 1; last >= 0 && r.Plain[last].End == words.Start {
		r.Plain[last].End = words.End
	} else {
		r.Plain = append(r.Plain, words)
	}
}

var role = regexp.MustCompile(`\{([\w:-]+)\}\x60$`)

func (r *reader) codeSpan(n *ast.CodeSpan) {
	only, ok := n.FirstChild().(*ast.Text)
	if !ok || n.ChildCount() != 1 {
		return
	}
	words := text.At(only.Segment.Start, only.Segment.Stop)
	if named := role.FindStringSubmatch(r.content[max(0, words.Start-longestRole):words.Start]); named != nil {
		if !slices.Contains([]string{"func", "class", "meth", "mod", "attr", "data", "exc", "obj", "file"}, strings.TrimPrefix(named[1], "py:")) {
			return
		}
		if r.content[words.Start] == '~' {
			words.Start++
		}
	}
	reference := prose.Reference{Kind: prose.Code, Text: words.In(r.content), Span: text.At(only.Segment.Start-1, only.Segment.Stop+1), Words: words}
	reference.Label = r.label.span.Covers(words)
	if len(reference.Text) > longestName || strings.TrimSpace(reference.Text) == "" {
		return
	}
	if !reference.Label || r.label.url == "" {
		r.References = append(r.References, reference)
	} else if filePage.MatchString(r.label.url) {
		r.spell(len(r.label.url))
		r.LinkedNames = append(r.LinkedNames, prose.LinkedName{Name: reference, URL: r.label.url})
	}
}

func (r *reader) link(n ast.Node, destination []byte) {
	r.spell(len(destination))
	start := max(n.Pos(), 0)
	labelEnd := start
	r.walk(n, func(below ast.Node) bool {
		if words, ok := below.(*ast.Text); ok {
			labelEnd = max(labelEnd, words.Segment.Stop)
		}
		return true
	})
	if n.Kind() == ast.KindLink {
		r.label.span, r.label.url = text.At(start, labelEnd), ""
		if prose.HasScheme(string(destination)) {
			r.label.url = string(destination)
		}
	}
	if len(destination) == 0 {
		return
	}
	span := text.At(start, labelEnd+1+max(0, strings.IndexByte(r.content[labelEnd:], ']')))
	words := span
	if written, found := r.spanOf(destination); found {
		words = written
		if (words.Start >= span.End && words.Start <= span.End+2) || span.Covers(words) {
			span.End = words.End + 1
		}
	}
	r.addLink(unescape(destination), span, words)
}

func (r *reader) fence(n *ast.FencedCodeBlock) {
	span, language := extent(n.Lines()), r.fenceLanguage(n)
	if language == "include" || language == "eval-rst" || strings.HasPrefix(language, "auto") || language == "mdx-code-block" {
		r.Generated = true
	}
	isLiving := language == "mermaid" && r.livingFence(n)
	if isLiving { // it counts while it is empty too, so that drawing it adds no fence
		r.Fences = append(r.Fences, prose.Fence{Language: language, Span: r.Living[len(r.Living)-1].Fence})
	}
	if isLiving || span.Start == span.End {
		return
	}
	span.Start = r.lines.Span(r.lines.Number(span.Start)).Start
	switch language {
	case "mermaid":
		if diagram, ok := prose.ReadFlowchart(span.In(r.content), int(span.Start)); ok {
			r.Diagrams = append(r.Diagrams, diagram)
		}
	case "", "text", "txt", "plain", "plaintext", "tree", "bash", "sh", "shell", "console":
		r.References = append(r.References, prose.ReadTree(r.withoutQuoteMarks(n, span), int(span.Start), r.spell)...)
	}
	r.Fences = append(r.Fences, prose.Fence{Language: language, Span: span})
}

// withoutQuoteMarks returns a fence's lines, with the marks of the block quotes around it blanked.
func (r *reader) withoutQuoteMarks(n *ast.FencedCodeBlock, span text.Span) string {
	var lines strings.Builder
	for _, line := range n.Lines().Sliced(0, n.Lines().Len()) {
		margin := r.content[int(span.Start)+lines.Len() : line.Start]
		lines.WriteString(strings.ReplaceAll(margin, ">", " "))
		lines.WriteString(r.content[line.Start:line.Stop])
	}
	return lines.String()
}

var infoWord = regexp.MustCompile(`[\w+#-]+`)

// fenceLanguage reads "go", "{mermaid}", "{code-block} python" and "ts{1,3}".
func (r *reader) fenceLanguage(n *ast.FencedCodeBlock) string {
	if n.Info == nil {
		return ""
	}
	for _, word := range infoWord.FindAllString(strings.ToLower(string(n.Info.Segment.Value(r.source))), 2) {
		if word != "code-block" && word != "code" && word != "code-cell" && word != "sourcecode" {
			return word
		}
	}
	return ""
}
