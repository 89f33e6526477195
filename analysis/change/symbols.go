package change

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/parallel"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
)

// How a symbol changed.
const (
	Added     = "added"
	Removed   = "removed"
	Signature = "signature"
	Body      = "body"
)

// Symbol is a changed declaration outside the tests.
type Symbol struct {
	Path   string `json:"path"`
	Name   string `json:"name"`
	Kind   string `json:"kind"`
	Line   int    `json:"line"`
	Change string `json:"change"`
	Public bool   `json:"public"`
	// Dependents lists the other files that use it, without tests.
	Dependents []string `json:"dependents"`

	decl lang.Decl
	// widened is set on a signature that only gained what callers may leave out.
	widened bool
}

// edit is what happened to the code of one file.
type edit struct {
	*index.FileDiff
	file    *File
	symbols []Symbol
}

// isCode reports whether the edit can change what production code does.
func (e *edit) isCode() bool {
	return !e.file.Test && !e.file.Cosmetic && (source.LanguageOf(e.Name()) != nil || source.LacksParser(e.Name()))
}

var (
	testName  = regexp.MustCompile(`(^|/)(test_[^/]*|[^/]*([._-](test|spec)|Tests?|TestCase|IT|Spec)\.\w+|Test[A-Z]\w*\.(java|kt))$|^t/`)
	remark    = regexp.MustCompile(`//.*|/\*.*?(\*/|$)|^\s*\*.*|(^|\s)#(\s.*|$)|[\s,;()'"]`)
	directive = regexp.MustCompile(`^\s*(//go:|// \+build|#cgo|#!|/// <reference)`)
)

// IsTest reports whether a path is a test or exists for tests, in any language.
func IsTest(name string) bool {
	if language := source.LanguageOf(name); language != nil {
		return language.IsTest(name)
	}
	return lang.IsFixture(name) || lang.InFolder(name, "test", "tests", "__tests__", "spec", "e2e") || testName.MatchString(name)
}

func (a *analyzer) readEdits(ctx context.Context) {
	for i, f := range a.diff.Files {
		a.edits = append(a.edits, &edit{FileDiff: f, file: &a.Change.Files[i]})
	}
	parallel.Each(ctx, len(a.edits), func(i int) {
		if e := a.edits[i]; e.Whole || source.LanguageOf(e.Name()) == nil {
			return
		} else if e.file.Test {
			e.file.Cosmetic = looksCosmetic(e)
		} else {
			a.compare(e)
		}
	})
}

// compare finds the symbols whose fingerprints differ, so that a comment or a reformat changes none.
func (a *analyzer) compare(e *edit) {
	content := ""
	if e.Path != "" {
		content = a.Text(e.Path)
	}
	before, failed := a.OutlineOf(e.Name(), e.OldText())
	after, err := a.OutlineOf(e.Name(), content)
	if cmp.Or(failed, err) != nil {
		return
	}
	add := func(signature lang.Signature, lines *text.Lines, how string) {
		e.symbols = append(e.symbols, Symbol{e.Name(), signature.Symbol(), signature.Kind.String(), lines.Number(signature.NameSpan.Start) + 1, how, signature.Public, []string{}, signature.Decl, false})
	}
	now := text.NewLines(content)
	then := text.NewLines(e.OldText())
	for _, signature := range after.Signatures {
		switch old, existed := before.Signature(signature.Symbol()); {
		case !existed:
			add(signature, now, Added)
		case old.SignatureHash != signature.SignatureHash || old.Public != signature.Public:
			add(signature, now, Signature)
			e.symbols[len(e.symbols)-1].widened = old.Public == signature.Public && onlyWidens(old.Head.In(then.Content), signature.Head.In(content))
		case old.BodyHash != signature.BodyHash:
			add(signature, now, Body)
		}
	}
	for _, signature := range before.Signatures {
		if _, kept := after.Signature(signature.Symbol()); !kept {
			add(signature, then, Removed)
		}
	}
	slices.SortStableFunc(e.symbols, func(a, b Symbol) int { return a.Line - b.Line })
	e.file.Cosmetic = len(e.symbols) == 0 && before.Rest == after.Rest && looksCosmetic(e)
}

var (
	signaturePart = regexp.MustCompile(`[^,;(){}\n]+`)
	optionalPart  = regexp.MustCompile(`^\w+\?:|^\w+(:[^=]+)?=[^>]|\.\.\.|^\*+\w`)
)

// onlyWidens reports whether a signature has all its old parts in order, and all its new ones are optional.
func onlyWidens(before, after string) bool {
	parts := func(s string) []string {
		return slices.DeleteFunc(signaturePart.FindAllString(strings.Join(strings.Fields(strings.ReplaceAll(s, "\n", ",")), ""), -1), func(part string) bool {
			return strings.HasPrefix(part, "/") || strings.HasPrefix(part, "#")
		})
	}
	old := parts(before)
	for _, part := range parts(after) {
		if len(old) > 0 && part == old[0] {
			old = old[1:]
		} else if !optionalPart.MatchString(part) {
			return false
		}
	}
	return len(old) == 0
}

// looksCosmetic reports whether the changed lines are the same but for comments and what formatters
// move. It catches what fingerprints leave out, such as imports and attributes.
func looksCosmetic(e *edit) bool {
	var sides [2]strings.Builder
	for _, h := range e.Hunks {
		for side, lines := range [][]string{h.Removed, h.Added} {
			for _, line := range lines {
				if directive.MatchString(line) {
					return false
				}
				sides[side].WriteString(remark.ReplaceAllString(line, ""))
			}
		}
	}
	return e.OldPath == e.Path && !e.Opaque && sides[0].String() == sides[1].String()
}
