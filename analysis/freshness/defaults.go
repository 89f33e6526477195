package freshness

// This file finds the lines that give a default which a constant has since given up. All three must agree: the
// line speaks of a default, it or its heading has the constant's words, and it quotes the constant's old value exactly.

import (
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/names"
	"github.com/archls/archls/index/text"
)

// defaultConstant is a constant with "default" in its name, and a literal for its value.
type defaultConstant struct {
	index.Symbol
	// words has the rest of its name.
	words []string
}

// defaultClaim is a value that a doc gives as a default, with the constants that it may be about.
type defaultClaim struct {
	span      text.Span
	constants []defaultConstant
	prior
}

func defaultConstantsOf(snapshot *index.Snapshot) (constants []defaultConstant) {
	for _, f := range snapshot.All() {
		if f.Facts == nil || f.Class.IsTest() || f.Class.IsFixture() || f.Class.IsVendored() {
			continue
		}
		for _, decl := range f.Facts.Decls {
			if !isValue(decl) || (!strings.Contains(decl.Name, "efault") && !strings.Contains(decl.Name, "DEFAULT")) {
				continue
			}
			if words := slices.DeleteFunc(wordsOfName(decl.Name), func(word string) bool { return word == "default" }); len(words) > 0 {
				constants = append(constants, defaultConstant{index.Symbol{File: f, Decl: decl}, words})
			}
		}
	}
	return constants
}

// statedDefault matches "default" and then, in the same sentence, the first number or quoted word; or such a value and then "(default)".
var statedDefault = regexp.MustCompile("(?i)\\bdefaults?\\b[^`\"\\d.|\n]{0,60}(?:[`\"]+'?([^`\"'\\s]+)'?[`\"]|\\b(\\d+(?:\\.\\d+)?)\\b)" +
	"|`\"?([^`\"\\s]+)\"?`+ (?:\\((?:the )?|by |is the )default")

func (c *docCheck) findDefaults() {
	content := c.snapshot.Text(c.path)
	start := 0
	for line := range strings.Lines(content) {
		if strings.Contains(line, "efault") && len(line) <= longestStatement {
			c.findDefaultsIn(line, start)
		}
		start += len(line)
	}
}

// longestStatement is the longest line that is read for a default. A longer one speaks of too many things.
const longestStatement = 600

func (c *docCheck) findDefaultsIn(line string, start int) {
	stated := statedDefault.FindAllStringSubmatchIndex(line, -1)
	if len(stated) == 0 {
		return
	}
	heading, _, _ := strings.Cut(c.file.Doc.Section(int32(start)).In(c.snapshot.Text(c.path)), "\n")
	topic := wordsOfName(heading[:min(len(heading), longestStatement)] + " " + line)
	constants := slices.DeleteFunc(slices.Clone(c.defaultConstants()), func(constant defaultConstant) bool {
		return slices.ContainsFunc(constant.words, func(word string) bool { return !slices.Contains(topic, word) })
	})
	for _, at := range stated {
		if span := text.At(max(at[2], at[4], at[6]), max(at[3], at[5], at[7])); len(constants) > 0 {
			c.defaults = append(c.defaults, defaultClaim{span.Shift(start), constants, prior{baseline: gitBaseline{}}})
		}
	}
}

func (c *docCheck) judgeDefault(d *defaultClaim) judgement {
	stated := d.span.In(c.snapshot.Text(c.path))
	var j judgement
	for _, constant := range d.constants {
		now, isLiteral := names.ValueOf(constant.Name, c.code(constant.File.Path))
		if now == stated {
			return judgement{}
		}
		if !isLiteral || j.finding.Code != "" || !c.hadValue(d.prior, constant, stated) {
			continue
		}
		j.finding = finding.New(finding.DeadReference, c.at(d.span), stated, "the default is no longer `%s`; `%s` is now `%s`", stated, constant.Name, now)
		j.finding.Related = []finding.Note{noteAt(resolve.OfSymbol(constant.Symbol), "`"+constant.Name+"` is declared here")}
		j.finding.Fixes = []finding.Fix{finding.Replace(c.at(d.span), now, false)}
	}
	if j.finding.Code != "" && c.speaksOfPast(d.span) && d.origin != d.baseline.commit() {
		return judgement{}
	}
	return j
}

// hadValue reports whether a constant had a value when a claim was written.
func (c *docCheck) hadValue(p prior, constant defaultConstant, value string) bool {
	return slices.ContainsFunc(p.commits(), func(commit git.ID) bool {
		v := c.versionAt(commit, constant.File.Path)
		if v.ID == "" || v.ID == constant.File.ID {
			return false
		}
		content, _ := c.past.Text(v.ID) // a failure leaves a gap
		old, _ := names.ValueOf(constant.Name, content)
		return old == value
	})
}
