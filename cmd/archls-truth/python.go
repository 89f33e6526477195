package main

import (
	"cmp"
	"context"
	"io"
	"maps"
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"
)

// askPyright has no request for implementers, so it takes them from the definitions of each class's bases.
func askPyright(root string, out io.Writer) error {
	c, err := startChecker(root, nil, "pyright-langserver", "--stdio")
	if err != nil {
		return err
	}
	defer c.stop()
	if err := c.readFiles(".py"); err != nil {
		return err
	}
	paths := slices.Sorted(maps.Keys(c.lines))
	for _, path := range paths {
		if err := c.declarePython(path); err != nil {
			return err
		}
	}
	c.findAliases()
	bases := map[*symbol][]*symbol{}
	for _, path := range paths {
		uses, err := c.usesIn(path, pythonRelation)
		if err != nil {
			return err
		}
		for _, u := range uses {
			if class := c.classWithBase(path, u); class != nil {
				bases[class] = append(bases[class], u.symbol)
			}
		}
	}
	for class := range bases {
		c.addOverrides(class, bases)
	}
	return c.write(out)
}

// pythonRelation leaves out comments, and the names of definitions, of which overloads lead to each other.
func pythonRelation(before string) string {
	if strings.HasPrefix(strings.TrimSpace(before), "#") || strings.HasSuffix(before, "def ") {
		return ""
	}
	return "uses"
}

func (c *checker) declarePython(path string) error {
	// Pyright outlines only what is open, and would check all that stays so.
	opened := protocol.TextDocumentItem{URI: c.document(path).URI, LanguageID: "python", Text: strings.Join(c.lines[path], "\n")}
	if err := c.conn.Notify(context.Background(), "textDocument/didOpen", protocol.DidOpenTextDocumentParams{TextDocument: opened}); err != nil {
		return err
	}
	outline, err := c.outline(path)
	if err != nil {
		return err
	}
	c.add("file", path)
	c.declareIn(path, nil, outline)
	c.noteClasses(path, outline)
	return c.conn.Notify(context.Background(), "textDocument/didClose", protocol.DidCloseTextDocumentParams{TextDocument: c.document(path)})
}

func (c *checker) declareIn(path string, class *symbol, outline []protocol.DocumentSymbol) {
	for _, s := range outline {
		isFunction := s.Kind == protocol.SymbolKindFunction || s.Kind == protocol.SymbolKindMethod
		switch {
		case s.Kind == protocol.SymbolKindClass:
			c.declareIn(path, c.declare(path, "type", s), s.Children)
		case class == nil && isFunction:
			c.declare(path, "function", s)
		case class == nil:
			c.declare(path, "variable", s)
		case s.Name == "__init__": // a call of the class does not name it
		case isFunction:
			class.members[s.Name] = c.declare(path, "method", s)
		default:
			class.members[s.Name] = c.declare(path, "field", s)
		}
	}
}

// classWithBase returns the class in whose list of bases a use stands, or nil.
func (c *checker) classWithBase(path string, u use) *symbol {
	const mostLines = 8
	before := c.lines[path][u.line][:u.start]
	for n := u.line; n >= max(0, u.line-mostLines) && u.symbol.kind == "type"; n-- {
		if n < u.line {
			before = c.lines[path][n] + before
		}
		if header, isClass := strings.CutPrefix(strings.TrimSpace(before), "class "); isClass {
			if !isInBases(header) {
				return nil
			}
			return c.classes[declaration{path, n + 1, word.FindString(header)}]
		}
	}
	return nil
}

// isInBases reports whether the start of a class's header ends within its parentheses, and in no bracket or keyword's value there.
func isInBases(header string) bool {
	depth := 0
	for _, c := range header {
		switch {
		case c == '(' || c == '[':
			depth++
		case c == ')' || c == ']':
			depth--
		case c == ':' && depth == 0:
			return false
		}
	}
	return depth == 1 && strings.Contains(header, "(") && !strings.HasSuffix(header, "=")
}

// noteClasses also takes those within functions, which are no targets but do implement.
func (c *checker) noteClasses(path string, outline []protocol.DocumentSymbol) {
	for _, s := range outline {
		if d := (declaration{path, int(s.SelectionRange.Start.Line) + 1, s.Name}); s.Kind == protocol.SymbolKindClass {
			c.classes[d] = cmp.Or(c.symbols[d], &symbol{declaration: d})
			for _, member := range s.Children {
				c.classes[d].memberNames = append(c.classes[d].memberNames, member.Name)
			}
		}
		c.noteClasses(path, s.Children)
	}
}

func (c *checker) addOverrides(class *symbol, bases map[*symbol][]*symbol) {
	ancestors := slices.Clone(bases[class])
	for i := 0; i < len(ancestors); i++ {
		c.add("implements", ancestors[i].String(), class.path)
		for name, method := range ancestors[i].members {
			if slices.Contains(class.memberNames, name) {
				c.add("implements", method.String(), class.path)
			}
		}
		for _, base := range bases[ancestors[i]] {
			if !slices.Contains(ancestors, base) {
				ancestors = append(ancestors, base)
			}
		}
	}
}
