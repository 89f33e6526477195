package change

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/parallel"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/symbolgraph"
	"github.com/archls/archls/index/text"
)

// changeWords gives the words of the JSON. It has none for a rename, which it lists as a removal and an addition.
var changeWords = map[lang.ChangeKind]string{lang.Added: "added", lang.Removed: "removed", lang.Changed: "signature", lang.Edited: "body"}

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
	// MayBreak lists the places, in tests too, that the change left as they were and that may have to follow it.
	MayBreak []impact.Use `json:"may_break"`
	// A symbol that moved to another file is listed as removed, with MovedTo, and as added, with MovedFrom.
	MovedTo   string `json:"moved_to,omitempty"`
	MovedFrom string `json:"moved_from,omitempty"`

	// How is what Change puts in words.
	How lang.ChangeKind `json:"-"`

	decl lang.Decl
	// widened is set on a signature that only gained what callers may leave out.
	widened   bool
	oldPath   string
	signature lang.Hash
	// formerMembers are the fields that a changed type had, and sameMembers those of them that it has as they were.
	formerMembers, sameMembers []string
	// uses and formerUses are the direct ones, after the change and before it.
	uses, formerUses []symbolgraph.Use
}

// OldPath is the symbol's file before the change.
func (s Symbol) OldPath() string { return s.oldPath }

// edit is what happened to the code of one file.
type edit struct {
	*index.FileDiff
	file    *File
	symbols []Symbol
	// onlySymbols is set if the symbols account for all that the edit does.
	onlySymbols bool
	// lines are those of after the change.
	lines func() *text.Lines
}

// isCode reports whether the edit can change what production code does.
func (e *edit) isCode() bool {
	return !e.file.Test && !e.file.Cosmetic && (source.LanguageOf(e.Name()) != nil || source.LacksParser(e.Name()))
}

func (a *analyzer) readEdits(ctx context.Context) {
	for i, f := range a.diff.Files {
		a.edits = append(a.edits, &edit{FileDiff: f, file: &a.Change.Files[i], lines: sync.OnceValue(func() *text.Lines { return text.NewLines(a.Text(f.Path)) })})
	}
	parallel.Each(ctx, len(a.edits), func(i int) {
		if e := a.edits[i]; !e.Whole && source.LanguageOf(e.Name()) != nil {
			a.compare(e)
		}
	})
}

// compare finds the symbols whose fingerprints differ, so that a comment or a reformat changes none.
func (a *analyzer) compare(e *edit) {
	content, err := a.Read(e.Path) // a file that is gone has no path, and no text
	if errors.Is(err, index.ErrChanged) {
		return
	}
	before, failed := a.OutlineOf(e.Name(), e.OldText())
	after, err := a.OutlineOf(e.Name(), content)
	if cmp.Or(failed, err) != nil {
		return
	}
	changes := lang.DiffOutlines(before.In(e.Name()), after.In(e.Name()))
	isWhole := !source.TraitsOf(e.Name()).Component // of a component, only the script is read
	e.file.Cosmetic = isWhole && len(changes) == 0 && before.Rest == after.Rest && hasSameTokens(e, content)
	if e.file.Test {
		return
	}
	e.onlySymbols = len(changes) > 0 && before.Rest == after.Rest && (e.OldPath == e.Path || e.OldPath == "") && isWhole
	now := e.lines()
	then := text.NewLines(e.OldText())
	var removed []Symbol
	for _, c := range changes {
		if c.Kind == lang.Removed || c.Kind == lang.Renamed {
			removed = append(removed, symbolOf(e, c.Before, then, lang.Removed))
		}
		switch c.Kind {
		case lang.Added, lang.Renamed:
			e.symbols = append(e.symbols, symbolOf(e, c.After, now, lang.Added))
		case lang.Changed, lang.Edited:
			s := symbolOf(e, c.After, now, c.Kind)
			s.widened = c.Before.Public == c.After.Public && onlyWidens(c.Before.Head.In(then.Content), c.After.Head.In(content))
			s.compareMembers(c)
			e.symbols = append(e.symbols, s)
		}
	}
	byName := func(a, b Symbol) int { return cmp.Compare(a.Name, b.Name) }
	slices.SortFunc(e.symbols, byName)
	slices.SortFunc(removed, byName)
	e.symbols = append(e.symbols, removed...)
	slices.SortStableFunc(e.symbols, func(a, b Symbol) int { return a.Line - b.Line })
}

func symbolOf(e *edit, signature lang.Signature, lines *text.Lines, how lang.ChangeKind) Symbol {
	decl := signature.Decl
	return Symbol{
		Path: e.Name(), Name: decl.Symbol(), Kind: decl.Kind.String(), Line: lines.Number(decl.NameSpan.Start) + 1,
		Change: changeWords[how], How: how, Public: decl.Public, Dependents: []string{}, decl: decl, oldPath: e.OldPath, signature: signature.SignatureHash,
	}
}

// compareMembers finds the fields of a type that did not change. If only its body did, any of them may have a new value.
func (s *Symbol) compareMembers(c lang.Change) {
	for _, old := range c.Before.Members {
		s.formerMembers = append(s.formerMembers, old.Name)
		isSame := func(now lang.TypedName) bool { return now.Name == old.Name && now.Type == old.Type }
		if c.Kind == lang.Changed && slices.ContainsFunc(c.After.Members, isSame) {
			s.sameMembers = append(s.sameMembers, old.Name)
		}
	}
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

// hasSameTokens catches what fingerprints leave out, such as imports and attributes.
func hasSameTokens(e *edit, content string) bool {
	if e.OldPath != e.Path || e.Opaque {
		return false
	}
	before, failed := source.Tokens(e.Path, e.OldText())
	after, err := source.Tokens(e.Path, content)
	return cmp.Or(failed, err) == nil && slices.Equal(before, after)
}
