package asciidoc

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

// reader collects the facts of one doc. A method that reads a block returns its last line.
type reader struct {
	*prose.Builder
	// above is what the lines above the next block say of it.
	above attributes
	// inParagraph is set if the last line was text, so that this one starts no section and no literal.
	inParagraph bool
	// language is the default of source blocks.
	language string
	// movesImages is set once the doc gives images a folder of their own.
	movesImages bool
	// conditions counts the open conditionals. What they hold may be left out of the build.
	conditions int
	// open holds the delimiters of the blocks of prose around the line.
	open []string
}

type attributes struct{ id, style, language string }

var (
	atxTitle       = regexp.MustCompile(`^(={1,6}|#{1,6})[ \t]+(\S.*?)(?:[ \t]+=+)?$`)
	attributeList  = regexp.MustCompile(`^\[(?:|[\w.#%{,"'].*|\[[^\[\]]+\])\]$`)
	attributeEntry = regexp.MustCompile(`^:(!?\w[\w-]*!?):(?:[ \t]+(.*))?$`)
	conditional    = regexp.MustCompile(`^(ifdef|ifndef|ifeval|endif)::[^\s\[]*\[(.*)\]$`)
	include        = regexp.MustCompile(`^include::([^\s\[](?:[^\[]*[^\s\[])?)\[(.*)\]$`)
	listItem       = regexp.MustCompile(`^\s*(?:-|[*.]+|\d+\.|<\d+>)\s|::(?:\s|$)`)
	explicitID     = regexp.MustCompile(`^\[\[([^\s,\]]+)|^\[[\w.%-]*#([^\s.%,\]]+)|\bid="?([^\s",\]]+)`)
)

// leastDelimiter is how many times a block's delimiter repeats its mark.
const leastDelimiter = 4

func isRunOf(line, marks string) bool {
	return line != "" && strings.Contains(marks, line[:1]) && strings.Trim(line, line[:1]) == ""
}

func isVerbatimDelimiter(line string) bool {
	return (len(line) >= leastDelimiter && isRunOf(line, "-./+")) || (strings.HasPrefix(line, "```") && !strings.Contains(line[len("```"):], "`"))
}

func isProseDelimiter(line string) bool {
	return line == "--" || (len(line) >= leastDelimiter && isRunOf(line, "=*_")) || (strings.HasPrefix(line, "|===") && isRunOf(line[1:], "="))
}

func (r *reader) blocks() {
	for n := 0; n <= r.Last(); n++ {
		line := r.Line(n)
		switch {
		case line == "", line == "+":
			r.inParagraph = false
		case strings.HasPrefix(line, "//") && !isVerbatimDelimiter(line):
			r.AddComment(line[len("//"):], n)
		case r.setting(n):
		default:
			n = r.block(n)
			r.EndIgnores(n)
			r.above = attributes{}
		}
	}
}

// setting reads a line that only says something of other lines, and reports whether it is one.
func (r *reader) setting(n int) bool {
	line := r.Line(n)
	if parts := conditional.FindStringSubmatch(line); parts != nil {
		r.movesImages = r.movesImages || strings.Contains(parts[2], ":imagesdir:")
		if parts[1] == "endif" {
			r.conditions = max(0, r.conditions-1)
		} else if parts[1] == "ifeval" || parts[2] == "" {
			r.conditions++
		}
		return true
	}
	if entry := attributeEntry.FindStringSubmatch(line); entry != nil {
		r.movesImages = r.movesImages || entry[1] == "imagesdir"
		if entry[1] == "source-language" {
			r.language = strings.ToLower(entry[2])
		}
		return true
	}
	if attributeList.MatchString(line) {
		r.attributeList(line)
		return true
	}
	isBlockTitle := !r.inParagraph && len(line) > 1 && line[0] == '.' && !strings.Contains(". \t", line[1:2])
	if isBlockTitle {
		r.inline(n)
	}
	return isBlockTitle
}

func (r *reader) attributeList(line string) {
	r.inParagraph = false
	if id := explicitID.FindStringSubmatch(line); id != nil {
		r.above.id = id[1] + id[2] + id[3]
		r.addID(r.above.id)
	}
	if strings.HasPrefix(line, "[[") {
		return
	}
	style, rest, _ := strings.Cut(strings.Trim(line, "[]"), ",")
	if at := strings.IndexAny(style, "#.%"); at >= 0 {
		style = style[:at]
	}
	language, _, _ := strings.Cut(rest, ",")
	if style != "" || language != "" {
		r.above.style, r.above.language = style, strings.ToLower(strings.TrimSpace(language))
	}
}

func (r *reader) addID(id string) {
	r.Generated = r.Generated || strings.Contains(id, "{")
	r.AddLabel(id)
}

var verbatimStyles = []string{"source", "listing", "literal", "mermaid", "plantuml", "ditaa", "graphviz", "comment", "pass", "stem"}

func (r *reader) block(n int) int {
	line, continues := r.Line(n), r.inParagraph
	isVerbatim := slices.Contains(verbatimStyles, r.above.style)
	r.inParagraph = false
	switch {
	case isVerbatimDelimiter(line), line == "--" && isVerbatim:
		return r.delimited(n)
	case isProseDelimiter(line):
		r.enterOrLeave(line)
		return n
	case !continues && (isVerbatim || (strings.Contains(" \t", line[:1]) && !r.inTable() && !listItem.MatchString(line))):
		last := n
		for r.Line(last+1) != "" && r.Line(last+1) != "+" && !slices.Contains(r.innermost(), r.Line(last+1)) {
			last++
		}
		r.verbatim(n, last)
		return last
	case r.include(n):
		return n
	}
	if !continues {
		if last, isTitle := r.title(n); isTitle {
			return last
		}
	}
	r.inParagraph = true
	r.inline(n)
	return n
}

// innermost holds the delimiter of the block around the line, if there is one.
func (r *reader) innermost() []string { return r.open[max(0, len(r.open)-1):] }

func (r *reader) inTable() bool { return len(r.open) > 0 && r.open[len(r.open)-1][0] == '|' }

func (r *reader) enterOrLeave(delimiter string) {
	if slices.Contains(r.innermost(), delimiter) {
		r.open = r.open[:len(r.open)-1]
	} else {
		r.open = append(r.open, delimiter)
	}
}

// delimited reads a block that is not prose. One that is not closed runs to the end of the doc.
func (r *reader) delimited(n int) int {
	closing := r.Line(n)
	if language, isFenced := strings.CutPrefix(closing, "```"); isFenced {
		closing, r.above.language = "```", strings.ToLower(strings.TrimSpace(language))
	}
	last := n
	for last < r.Last() && r.Line(last+1) != closing {
		last++
	}
	switch closing[0] {
	case '/':
		r.above.style = "comment"
	case '+':
		r.above.style = "pass"
	}
	r.verbatim(n+1, last)
	return min(last+1, r.Last())
}

func (r *reader) verbatim(first, last int) {
	language := r.above.language
	switch r.above.style {
	case "comment":
		return
	case "pass":
		r.Generated = true // its HTML may have ids
		return
	case "source":
		if language == "" {
			language = r.language
		}
	case "", "listing", "literal":
	default:
		language = r.above.style
	}
	for n := first; n <= last; n++ {
		r.include(n)
	}
	r.AddFence(language, first, last)
}

// include reads an include, which works in a block of code too, and reports whether the line is one.
func (r *reader) include(n int) bool {
	line := r.Line(n)
	parts := include.FindStringSubmatch(line)
	if parts == nil {
		return false
	}
	address := prose.SourceFile
	if r.conditions > 0 || strings.Contains(parts[2], "optional") {
		address = prose.OutputFile
	}
	r.Generated = true
	r.Includes = append(r.Includes, path.Base(parts[1]))
	r.addPath(address, text.At(0, len(line)).Shift(r.Start(n)), text.At(0, len(parts[1])).Shift(r.Start(n)+len("include::")))
	return true
}

// underlines are the marks of two-line titles, by level.
const underlines = "=-~^+"

// title reads a section's title, if one starts on line n.
func (r *reader) title(n int) (last int, isTitle bool) {
	line, below := r.Line(n), r.Line(n+1)
	heading, last := prose.Heading{Text: line, Span: text.At(0, len(line))}, n
	slack := utf8.RuneCountInString(line) - len(below)
	if at := atxTitle.FindStringSubmatchIndex(line); at != nil {
		heading = prose.Heading{Text: line[at[4]:at[5]], Level: at[3], Span: text.At(at[4], at[5])}
	} else if isRunOf(below, underlines) && slack*slack <= 1 && len(r.open) == 0 && prose.Letters(line) != "" && !listItem.MatchString(line) {
		heading.Level, last = strings.Index(underlines, below[:1])+1, n+1
		r.Aligned = append(r.Aligned, r.Extent(n, last))
	} else {
		return n, false
	}
	r.Generated = r.Generated || strings.Contains(heading.Text, "{")
	heading.Text, heading.Span, heading.Slug = plain(heading.Text), heading.Span.Shift(r.Start(n)), r.above.id
	if heading.Slug == "" {
		heading.Slug = "_" + prose.Slug(heading.Text, "_")
		r.AddLabel(heading.Slug)
	}
	r.AddHeading(heading)
	r.inline(n)
	return last, true
}
