package freshness

import (
	"strconv"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/state/review"
)

// entry is a reviewed reference or snippet, and the baseline of the claim that has its words.
type entry struct {
	review.Reference
	path string
}

func (e *entry) commit() git.ID { return "" }
func (e *entry) String() string { return "the review" }

func isReviewed(b baseline) bool {
	_, ok := b.(*entry)
	return ok
}

func (e *entry) formerPaths(c *docCheck, r *reference) []string {
	namesOnlySymbol := e.Symbol != "" && !r.Form.InPath && r.Form.Line == 0
	if r.Form.Path == "" || namesOnlySymbol || c.exists(e.path) {
		return nil
	}
	return []string{e.path}
}

func (e *entry) signature(c *docCheck, t resolve.Target) (*lang.Signature, bool) {
	if old, ok := c.reviewed.signature(e, t); ok {
		return &old, false
	}
	return nil, false
}

func (e *entry) namesToSearch(*docCheck, *reference) []string { return nil }

func (e *entry) declaration() previousDeclaration {
	return previousDeclaration{Version: source.Version{Path: e.path}, symbol: e.Symbol}
}

func (e *entry) declarations(*docCheck, *reference) []previousDeclaration {
	if e.Symbol == "" {
		return nil
	}
	return []previousDeclaration{e.declaration()}
}

func (e *entry) citedSymbol(*docCheck, *reference, *index.File) (string, int) {
	if len(e.Claims) != 1 {
		return "", 0
	}
	line, _ := strconv.Atoi(strings.TrimPrefix(e.Claims[0], lineClaim)) // any other claim cites no line
	return e.Symbol, line
}

func (e *entry) restated(*docCheck, *snippet) ([]string, previousDeclaration) {
	return e.Claims, e.declaration()
}
