package impact

// This file has the direct uses of a symbol in the forms that front ends show.

import (
	"context"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/symbolgraph"
	"github.com/archls/archls/index/text"
)

// Use is a place that depends directly on a symbol. Line and Column count from 1.
type Use struct {
	Path   string `json:"path"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	// Symbol is the declaration that holds the place, or empty at the top of a file.
	Symbol   string `json:"symbol"`
	Relation string `json:"relation"`
	Certain  bool   `json:"certain"`
	Test     bool   `json:"test"`
}

// LocateUses gives uses their lines. The result is never nil.
func LocateUses(snapshot *index.Snapshot, uses []symbolgraph.Use) []Use {
	located := make([]Use, len(uses))
	var lines *text.Lines
	for i, use := range uses {
		if i == 0 || use.Path != uses[i-1].Path {
			lines = text.NewLines(snapshot.Text(use.Path))
		}
		line, column := lines.Position(use.Span.Start)
		located[i] = Use{use.Path, line, column, use.From.Name, use.Relation.String(), use.Certain, IsInTest(snapshot, use)}
	}
	return located
}

// Remark says what sets a use apart from a plain and certain one in the product.
func (u Use) Remark() string {
	var words []string
	if u.Relation != symbolgraph.Uses.String() {
		words = append(words, u.Relation)
	}
	if !u.Certain {
		words = append(words, "not certain")
	}
	if u.Test {
		words = append(words, "test")
	}
	return strings.Join(words, ", ")
}

// Call is a declaration at the other end of some uses.
type Call struct {
	resolve.Target
	Uses []symbolgraph.Use
}

// Remark is that of the use which shows the tie best.
func (c Call) Remark() string {
	best := BestOfEachFile(c.Uses)[0]
	return Use{Relation: best.Relation.String(), Certain: best.Certain}.Remark()
}

// Callers lists the declarations that depend directly on a symbol. A file stands for the code at its top, if it has no other use.
func Callers(ctx context.Context, snapshot *index.Snapshot, symbol resolve.Target) []Call {
	uses := UsesOf(ctx, snapshot, SymbolOf(symbol)).Uses
	usesWithin := map[string]bool{}
	for _, use := range uses {
		usesWithin[use.Path] = usesWithin[use.Path] || use.From.Name != ""
	}
	uses = slices.DeleteFunc(uses, func(use symbolgraph.Use) bool { return use.From.Name == "" && !use.Called && usesWithin[use.Path] })
	return callsBy(snapshot, uses, func(use symbolgraph.Use) symbolgraph.Symbol { return use.From })
}

// Callees lists the symbols that a symbol uses.
func Callees(snapshot *index.Snapshot, symbol resolve.Target) []Call {
	uses := snapshot.SymbolGraph().UsesIn(symbol.Path, symbol.Decl.Span)
	return callsBy(snapshot, uses, func(use symbolgraph.Use) symbolgraph.Symbol { return use.Of })
}

func callsBy(snapshot *index.Snapshot, uses []symbolgraph.Use, farEnd func(symbolgraph.Use) symbolgraph.Symbol) []Call {
	var calls []Call
	position := map[symbolgraph.Symbol]int{}
	for _, use := range uses {
		i, known := position[farEnd(use)]
		if !known {
			i = len(calls)
			position[farEnd(use)], calls = i, append(calls, Call{Target: TargetOf(snapshot, farEnd(use))})
		}
		calls[i].Uses = append(calls[i].Uses, use)
	}
	return calls
}
