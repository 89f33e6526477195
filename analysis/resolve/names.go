package resolve

// This file reads the words of a doc as names that a manifest or the code may give. Their form and
// their place say only what they could be: most belong to other programs, and name nothing here.

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/names"
	"github.com/archls/archls/index/text"
)

// NameMention is words in a doc, with each name that they can be read as.
type NameMention struct {
	Span  text.Span
	Names []names.Name
}

// mentionReader collects the NameMentions of a doc.
type mentionReader struct {
	snapshot *index.Snapshot
	content  string
	mentions []NameMention
	// othersFlags holds the flags that the doc hands to other people's programs.
	othersFlags map[string]bool
}

func (m *mentionReader) add(span text.Span, kinds ...names.Kind) {
	mention := NameMention{Span: span}
	for _, kind := range kinds {
		mention.Names = append(mention.Names, names.Name{Kind: kind, Text: span.In(m.content)})
	}
	m.mentions = append(m.mentions, mention)
}

// settingsFences are the languages in which an example's keys may be settings.
var settingsFences = []string{"json", "jsonc", "json5", "yaml", "yml", "toml", "ini", "hcl"}

// NameMentions lists, in order, the words of the doc that may be such names.
func (r *Resolver) NameMentions() []NameMention {
	doc := r.doc.Doc
	m := &mentionReader{snapshot: r.snapshot, content: r.snapshot.Text(r.doc.Path), othersFlags: map[string]bool{}}
	for _, written := range doc.References {
		if written.Kind == prose.Code {
			m.codeSpan(written.Words)
		}
	}
	for _, run := range doc.Plain {
		m.variables(run)
		if m.standsAlone(run) {
			m.key(run)
		}
	}
	for _, fence := range doc.Fences {
		m.fence(fence)
	}
	for _, imported := range r.exampleImports() {
		if packages := imported.packages(); len(packages) > 0 {
			m.mentions = append(m.mentions, NameMention{imported.module.Span, packages})
		}
	}
	return merged(slices.DeleteFunc(m.mentions, func(mention NameMention) bool { return m.othersFlags[mention.Names[0].Text] }))
}

// merged sorts mentions, and joins those of the same words.
func merged(mentions []NameMention) (all []NameMention) {
	slices.SortStableFunc(mentions, func(a, b NameMention) int {
		return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Span.End, b.Span.End))
	})
	for _, mention := range mentions {
		if last := len(all) - 1; last >= 0 && all[last].Span == mention.Span {
			all[last].Names = append(all[last].Names, mention.Names...)
		} else {
			all = append(all, mention)
		}
	}
	return all
}

func (m *mentionReader) codeSpan(words text.Span) {
	m.variables(words)
	m.key(words)
	if written := words.In(m.content); packageName.MatchString(written) {
		m.add(words, names.Package, names.Command, names.Service)
	} else if name, isID := strings.CutPrefix(written, ServicePrefix); isID && serviceName.MatchString(name) {
		m.add(text.Span{Start: words.End - int32(len(name)), End: words.End}, names.Service)
	} else if serviceName.MatchString(written) && calledService.MatchString(m.content[words.End:]) {
		m.add(words, names.Service)
	} else if strings.HasPrefix(written, "-") {
		m.flags(words)
	} else if strings.Contains(written, " ") {
		m.command(words)
	}
}

func (m *mentionReader) fence(fence prose.Fence) {
	if fence.Language == "diff" { // half of it is meant to be old
		return
	}
	m.variables(fence.Span)
	for command := range fence.Commands(m.content) {
		m.command(command)
	}
	if !slices.Contains(settingsFences, fence.Language) {
		return
	}
	for _, at := range exampleKey.FindAllStringSubmatchIndex(fence.Span.In(m.content), -1) {
		if span := text.At(at[2], at[3]).Shift(int(fence.Span.Start)); isKey(span.In(m.content)) {
			m.add(span, names.Setting)
		}
	}
}

// standsAlone reports whether running text is all of a title, a cell or an item.
func (m *mentionReader) standsAlone(run text.Span) bool {
	before := strings.TrimRight(m.content[:run.Start], " *")
	after := strings.TrimLeft(m.content[run.End:], " *")
	return (before == "" || strings.ContainsAny(before[len(before)-1:], "\n#|-")) && (after == "" || strings.ContainsAny(after[:1], "\r\n|"))
}

var (
	variable = regexp.MustCompile(`^[A-Z][A-Z0-9]*(?:_+[A-Z0-9]+)+$`)
	flag     = regexp.MustCompile(`^--[a-z][a-z0-9]+(?:-[a-z0-9]+)*$`)
	// packageName has a scope or a dash. One plain word is too often something else.
	packageName = regexp.MustCompile(`^(?:@[a-z][\w.-]*/[a-z][\w.-]*|[a-z][a-z0-9]*(?:-[a-z0-9]+)+)$`)
	serviceName = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)
	// calledService matches what follows a code span that the sentence calls a service.
	calledService = regexp.MustCompile("^`+ (?:micro)?service\\b")
	// keyWords is a key, perhaps below others and with a value. A title may have its marks before it.
	keyWords   = regexp.MustCompile(`^[\s=|]*"?(?:[\w-]+\.)*([A-Za-z][\w-]*)"?(?:\??: .*|\s*=[^=>].*|\s*)$`)
	exampleKey = regexp.MustCompile(`(?m)^[ \t-]*"?([A-Za-z][\w-]*)"?(?::\s| = )`)
)

// isKey leaves out one plain word, which some file is sure to spell, and what is written like a type or a constant.
func isKey(word string) bool {
	isPrefix := strings.TrimRight(word, "_-") != word
	return names.IsCompound(word) && !isPrefix && 'a' <= word[0] && word[0] <= 'z'
}

func (m *mentionReader) key(words text.Span) {
	written := words.In(m.content)
	if at := keyWords.FindStringSubmatchIndex(written); at != nil && isKey(written[at[2]:at[3]]) {
		m.add(text.At(at[2], at[3]).Shift(int(words.Start)), names.Setting)
	}
}

func (m *mentionReader) variables(run text.Span) { m.tokens(run, "_", variable, names.Variable) }
func (m *mentionReader) flags(run text.Span)     { m.tokens(run, "--", flag, names.Flag) }

// tokens adds the words of a form. All of them have sign, which spares the others the pattern.
func (m *mentionReader) tokens(run text.Span, sign string, form *regexp.Regexp, kind names.Kind) {
	for start, token := range names.Tokens(run.In(m.content)) {
		if strings.Contains(token, sign) && form.MatchString(token) {
			m.add(text.At(start, start+len(token)).Shift(int(run.Start)), kind)
		}
	}
}

// NameAt resolves the name at an offset to the places that give it.
func (r *Resolver) NameAt(offset int) (text.Span, []Target) {
	for _, mention := range r.NameMentions() {
		if !mention.Span.Touches(offset) {
			continue
		}
		for _, name := range mention.Names {
			if targets := r.Givers(name); len(targets) > 0 {
				return mention.Span, targets
			}
		}
	}
	return text.Span{}, nil
}

// Givers lists the first place in each file that gives a name. Of manifests, the nearest one around the doc wins.
func (r *Resolver) Givers(name names.Name) (targets []Target) {
	if name.Kind == names.Service {
		return ofService(r.snapshot, name.Text)
	}
	var nearest []Target
	for _, place := range r.snapshot.Giving(name) {
		t := Target{Kind: Name, Path: place.Path, Given: place.Given}
		if len(targets) == 0 || targets[len(targets)-1].Path != t.Path {
			targets = append(targets, t)
		}
		if IsAround(t.Path, r.doc.Path) && !name.Kind.IsInCode() && (nearest == nil || len(t.Path) > len(nearest[0].Path)) {
			nearest = []Target{t}
		}
	}
	if nearest != nil {
		return nearest
	}
	return targets
}

// IsAround reports whether a file lies in a doc's folder or in one above that.
func IsAround(file, doc string) bool {
	return strings.HasPrefix(doc, file[:strings.LastIndexByte(file, '/')+1])
}
