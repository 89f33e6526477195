package prose

// This file finds what a doc says with no markup: in running text, and in the commands of its examples.

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/text"
)

// Finish puts a doc's references in order, cuts them out of Plain, and adds the paths that stand without markup.
func (d *Doc) Finish(content string) {
	var holes []text.Span
	for _, r := range d.References {
		holes = append(holes, r.Span, r.Words)
	}
	d.Plain = without(d.Plain, holes)
	var commands []text.Span
	for _, fence := range d.Fences {
		commands = slices.AppendSeq(commands, fence.Commands(content))
	}
	for _, run := range slices.Concat(d.Plain, without(commands, holes)) {
		d.addBarePaths(content, run)
	}
	slices.SortStableFunc(d.References, func(a, b Reference) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
}

// without returns, in order, the parts of some spans that no hole covers.
func without(spans, holes []text.Span) (rest []text.Span) {
	byStart := func(a, b text.Span) int { return cmp.Compare(a.Start, b.Start) }
	slices.SortFunc(spans, byStart)
	slices.SortFunc(holes, byStart)
	var from int32
	for _, span := range spans {
		from = max(from, span.Start)
		for ; len(holes) > 0 && holes[0].Start < span.End; holes = holes[1:] {
			if holes[0].Start > from {
				rest = append(rest, text.Span{Start: from, End: holes[0].Start})
			}
			from = max(from, holes[0].End)
		}
		if from < span.End {
			rest = append(rest, text.Span{Start: from, End: span.End})
			from = span.End
		}
	}
	return rest
}

// barePath matches a path that cannot be "and/or": it has an extension, a final slash or a leading "./".
var barePath = regexp.MustCompile(`^(?:(?:[\w.-]+/)+[\w.-]*\w\.[A-Za-z]\w*|(?:[\w.-]+/){2,}|\./(?:[\w.-]+/)+[\w-]+)$`)

func (d *Doc) addBarePaths(content string, run text.Span) {
	written := run.In(content)
	for from := 0; ; {
		slash := strings.IndexByte(written[from:], '/')
		if slash < 0 {
			return
		}
		const bounds = " \t\r\n|"
		start := from + strings.LastIndexAny(written[from:from+slash], bounds) + 1
		from = len(written)
		if length := strings.IndexAny(written[start:], bounds); length >= 0 {
			from = start + length
		}
		word := strings.TrimLeft(written[start:from], `("'*`)
		start = from - len(word)
		word = strings.TrimRight(word, `)"'*.,;:!?`)
		if span := text.At(start, start+len(word)).Shift(int(run.Start)); len(word) <= LongestName && barePath.MatchString(word) {
			d.References = append(d.References, Reference{Kind: BarePath, Text: word, Span: span, Words: span})
		}
	}
}

var (
	shells = []string{"sh", "bash", "zsh", "shell", "console", "shell-session", "shellsession", "terminal", "powershell"}
	prompt = regexp.MustCompile(`(?m)^[ \t]*[$%❯] `)
)

// Commands yields what a reader is to type in a fence, each with the lines that continue it. Where some lines have a prompt, the others are output.
func (f Fence) Commands(content string) iter.Seq[text.Span] {
	return func(yield func(text.Span) bool) {
		if f.Language != "" && !slices.Contains(shells, f.Language) {
			return
		}
		code := f.Span.In(content)
		hasPrompts := prompt.MatchString(code)
		var command text.Span
		start, continues := int(f.Span.Start), false
		for line := range strings.Lines(code) {
			mark := prompt.FindString(line)
			if !continues {
				command.Start = int32(start + len(mark))
			}
			command.End = int32(start + len(strings.TrimRight(line, "\r\n")))
			start += len(line)
			isOutput := mark == "" && (hasPrompts || f.Language == "console")
			isTyped := continues || (!isOutput && !strings.HasPrefix(strings.TrimSpace(line), "#"))
			continues = isTyped && strings.HasSuffix(strings.TrimSpace(line), `\`)
			if isTyped && !continues && !yield(command) {
				return
			}
		}
	}
}
