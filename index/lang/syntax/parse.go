// Package syntax parses source with tree-sitter and hands out the tree as plain
// Go memory. No C memory outlives Parse, so a Tree needs no closing and is safe
// to read from several goroutines.
package syntax

import (
	"context"
	"errors"
	"iter"
	"math"
	"runtime"
	"strings"
	"sync"
	"time"
	"unsafe"

	sitter "github.com/smacker/go-tree-sitter"

	"github.com/archls/archls/index/text"
)

const (
	// TimeLimit is how long one parse may take.
	TimeLimit = 5 * time.Second
	maxDepth  = 50_000 // keeps recursive walks far from the stack's limit
)

// The limits of a parse.
var (
	ErrTimeout  = errors.New("parsing it took more than 5 s")
	ErrTooDense = errors.New("parsing it took more than 512 MiB of memory")
	ErrTooDeep  = errors.New("it nests more than 50,000 levels deep")
)

type kind struct {
	name                       string
	named, comment, identifier bool
}

// Grammar is a tree-sitter grammar.
type Grammar struct {
	language *sitter.Language
	kinds    func() []kind
	fields   func() []string
}

// NewGrammar wraps a grammar. Its tables are read on first use.
func NewGrammar(language *sitter.Language) *Grammar {
	return &Grammar{
		language: language,
		kinds: sync.OnceValue(func() []kind {
			kinds := make([]kind, language.SymbolCount())
			for i := range kinds {
				name := language.SymbolName(sitter.Symbol(i))
				named := language.SymbolType(sitter.Symbol(i)) == sitter.SymbolTypeRegular
				kinds[i] = kind{name, named, named && strings.HasSuffix(name, "comment"), named && strings.Contains(name, "identifier")}
			}
			return kinds
		}),
		fields: sync.OnceValue(func() []string {
			fields := []string{""}
			for name := language.FieldName(1); name != ""; name = language.FieldName(len(fields)) {
				fields = append(fields, name)
			}
			return fields
		}),
	}
}

// Tree is a parsed text.
type Tree struct {
	Source string
	// Extension is that of the file. Only a language whose facts depend on it sets it.
	Extension string
	// Errors counts the places where the parser had to skip or invent something.
	Errors int

	nodes  []flatNode
	kinds  []kind
	fields []string
	lines  func() *text.Lines
}

// Parse parses source. Syntax errors are counted in the tree, not returned.
func (g *Grammar) Parse(source string) (*Tree, error) { return g.ParseMasked(source, source) }

// ParseMasked parses masked, a text of the same length as source in which
// syntax that the grammar lacks is overwritten. Nodes read their text from source.
func (g *Grammar) ParseMasked(source, masked string) (*Tree, error) {
	if !strings.HasSuffix(masked, "\n") { // some grammars need the last statement ended
		source, masked = source+"\n", masked+"\n"
	}
	beginArena()
	defer endArena()
	// A parser that timed out or was cancelled is spoilt, and a new one is nearly free.
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(g.language)
	parser.SetOperationLimit(int(TimeLimit.Microseconds()))
	spent := stopAtBudget(parser)
	parsed, err := parser.ParseCtx(context.Background(), nil, unsafe.Slice(unsafe.StringData(masked), len(masked)))
	if err != nil && spent() {
		return nil, ErrTooDense
	} else if err != nil {
		return nil, ErrTimeout
	}
	runtime.SetFinalizer(parsed.BaseTree, nil) // the arena frees the tree
	root := parsed.RootNode()
	nodes, ok := flatten(root)
	if !ok {
		return nil, ErrTooDeep
	}
	tree := &Tree{Source: source, nodes: nodes, kinds: g.kinds(), fields: g.fields()}
	tree.lines = sync.OnceValue(func() *text.Lines { return text.NewLines(source) })
	if root.HasError() {
		for _, n := range nodes {
			if n.kind == math.MaxUint16 || n.start == n.end {
				tree.Errors++
			}
		}
		tree.Errors = max(tree.Errors, 1)
	}
	return tree, nil
}

// Root returns the node that holds all others.
func (t *Tree) Root() Node { return Node{t, 0} }

// Identifiers yields the text of every identifier, in document order.
func (t *Tree) Identifiers() iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range t.nodes {
			n := &t.nodes[i]
			isIdentifier := int(n.kind) < len(t.kinds) && t.kinds[n.kind].identifier && n.after == int32(i)+1
			if isIdentifier && !yield(t.Source[n.start:n.end]) {
				return
			}
		}
	}
}
