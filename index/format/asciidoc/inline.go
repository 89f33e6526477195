package asciidoc

import (
	"path"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

// markup matches what may hold a reference. Each named group is the words of one kind.
var markup = regexp.MustCompile(strings.Join([]string{
	`\+\+\+[^+]*\+\+\+|pass:[a-z,]*\[[^\[\]]*\]`,
	`\x60\x60(?P<unconstrained>[^\x60]+)\x60\x60`,
	`\x60(?P<code>[^\x60\s](?:[^\x60]*[^\x60\s])?)\x60`,
	`\b(?P<macro>(?:link:|xref:|image::?|anchor:|https?://)[^\s\[\]<>\x60]+)(?P<brackets>\[[^\[\]]*\]?)?`,
	`(?P<attribute>\{[\w-]+\}[^\s\[\]{\x60]*\[[^\[\]]*\]?)`,
	`<<(?P<cross>[\pL\pN_#./:{][^<>,]*)(?:,[^<>]*(?:>>|$)|>>)`,
	`\[\[\[?(?P<anchor>[\pL_:][^\s,\[\]]*)(?:,[^\[\]]*)?\]\]|\[#(?P<id>[\w-]+)[^\[\]]*\]`,
}, "|"))

// inline reads the references in a line of prose.
func (r *reader) inline(n int) {
	line, start := r.Line(n), r.Start(n)
	plain := text.At(start, start+len(line))
	defer func() { r.Plain = append(r.Plain, plain) }()
	if !strings.ContainsAny(line, "`:<[") {
		return
	}
	for _, at := range markup.FindAllStringSubmatchIndex(line, -1) {
		if strings.HasSuffix(line[:at[0]], `\`) {
			continue
		}
		whole := text.At(at[0], at[1]).Shift(start)
		r.Plain = append(r.Plain, text.Span{Start: plain.Start, End: whole.Start})
		plain.Start = whole.End
		for group, kind := range markup.SubexpNames() {
			if at[2*group] >= 0 && (kind != "code" || standsApart(line[:at[0]], line[at[1]:])) {
				r.reference(kind, whole, text.At(at[2*group], at[2*group+1]).Shift(start))
			}
		}
	}
}

// standsApart reports whether single backquotes are markup between some text. Within a word or quotes they are not.
func standsApart(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	joins := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '"' || r == '\'' }
	return !joins(last) && !joins(first)
}

func (r *reader) reference(kind string, whole, words text.Span) {
	switch kind {
	case "code", "unconstrained":
		r.code(whole, words)
	case "macro":
		r.macro(whole, words)
	case "cross":
		r.crossReference(whole, words)
	case "anchor", "id":
		r.addID(words.In(r.Lines.Content))
	}
}

// code adds monospace text, without the plus signs that switch off markup within it.
func (r *reader) code(whole, words text.Span) {
	written := words.In(r.Lines.Content)
	if len(written) > len("++") && strings.HasPrefix(written, "+") && strings.HasSuffix(written, "+") {
		words = text.Span{Start: words.Start + 1, End: words.End - 1}
	}
	r.AddCode(whole, words)
}

func (r *reader) macro(whole, words text.Span) {
	name, target, _ := strings.Cut(words.In(r.Lines.Content), ":")
	isBare := whole == words
	if strings.HasPrefix(name, "http") {
		switch {
		case strings.Contains(target, "{"):
			r.AddLink(prose.Supplied, whole, words)
		case isBare:
			words.End = words.Start + int32(len(strings.TrimRight(words.In(r.Lines.Content), `)"`)))
			r.AddBareURL(words)
		default:
			r.AddLink(prose.URL, whole, words)
		}
		return
	}
	target = strings.TrimPrefix(target, ":")
	words.Start = words.End - int32(len(target))
	switch {
	case isBare:
	case name == "anchor":
		r.addID(target)
	case name == "xref":
		r.crossReference(whole, words)
	case name == "link" && strings.HasPrefix(target, "#"):
		r.crossReference(whole, words)
	case name == "link":
		r.addPath(prose.OutputFile, whole, words)
	case r.movesImages:
		r.AddLink(prose.Supplied, whole, words)
	default:
		r.addPath(prose.ModuleImage, whole, words)
	}
}

// crossReference adds a link to an id, or to another doc.
func (r *reader) crossReference(whole, words text.Span) {
	written := words.In(r.Lines.Content)
	doc, _, hasFragment := strings.Cut(written, "#")
	switch {
	case strings.Contains(written, "{"):
		r.AddLink(prose.Supplied, whole, words)
	case doc == "":
		words.Start += int32(len("#"))
		r.AddLink(prose.ByLabel, whole, words)
	case path.Ext(doc) == ".adoc" || path.Ext(doc) == ".asciidoc":
		r.addPath(prose.ModulePage, whole, words)
	case hasFragment || strings.ContainsAny(doc, "$@"): // the build adds the extension, or finds the resource
		r.AddLink(prose.Supplied, whole, words)
	default:
		r.AddLink(prose.ByLabel, whole, words)
	}
}

// addPath adds a link by path, unless an attribute, a resource id of Antora or a server decides where it leads.
func (r *reader) addPath(address prose.Address, whole, words text.Span) {
	written := words.In(r.Lines.Content)
	if strings.Contains(written, "://") && !strings.Contains(written, "{") {
		address = prose.URL
	} else if strings.ContainsAny(written, "{$:@%?+") || strings.HasPrefix(written, "/") {
		address = prose.Supplied
	}
	r.AddLink(address, whole, words)
}

var titleMarkup = regexp.MustCompile(`\[\[[^\[\]]*\]\]|[\x60*]`)

// plain returns a title without its anchors and marks.
func plain(title string) string { return strings.TrimSpace(titleMarkup.ReplaceAllString(title, "")) }
