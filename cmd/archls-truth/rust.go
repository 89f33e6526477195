package main

import (
	"context"
	"io"
	"maps"
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/server/lsptest"
)

func askRustAnalyzer(root string, out io.Writer) error {
	// Nothing of the repository is built or run.
	options := lsptest.Object{
		"checkOnSave": false, "procMacro": lsptest.Object{"enable": false},
		"cargo": lsptest.Object{"buildScripts": lsptest.Object{"enable": false}},
	}
	c, err := startChecker(root, options, "rust-analyzer")
	if err != nil {
		return err
	}
	defer c.stop()
	if err := c.readFiles(".rs"); err != nil {
		return err
	}
	<-c.idle
	paths := slices.Sorted(maps.Keys(c.lines))
	for _, path := range paths {
		if err := c.declareRust(path); err != nil {
			return err
		}
	}
	// A doc comment's links have definitions too, and so has the name in an impl of a trait's method.
	isUse := func(before string) bool { return !strings.Contains(before, "//") && !strings.HasSuffix(before, "fn ") }
	for _, path := range paths {
		if c.rows["file\t"+path] {
			if _, err := c.usesIn(path, isUse); err != nil {
				return err
			}
		}
	}
	return c.write(out)
}

var rustKinds = map[protocol.SymbolKind]string{
	protocol.SymbolKindFunction: "function", protocol.SymbolKindMethod: "method", protocol.SymbolKindField: "field", protocol.SymbolKindEnumMember: "field",
	protocol.SymbolKindStruct: "type", protocol.SymbolKindEnum: "type", protocol.SymbolKindInterface: "type", protocol.SymbolKindTypeParameter: "type",
	protocol.SymbolKindConstant: "variable",
}

// declareRust leaves out a file that is in no crate as the workspace is configured.
func (c *checker) declareRust(path string) error {
	var parents []protocol.Location
	place := protocol.TextDocumentPositionParams{TextDocument: c.document(path)}
	if err := c.conn.Call(context.Background(), "experimental/parentModule", place, &parents); err != nil || len(parents) == 0 {
		return err
	}
	outline, err := c.outline(path)
	if err != nil {
		return err
	}
	c.add("file", path)
	return c.declareItems(path, protocol.SymbolKindModule, outline)
}

// declareItems leaves out the modules of tests, which declare no targets, and what functions and variants hold.
func (c *checker) declareItems(path string, parent protocol.SymbolKind, outline []protocol.DocumentSymbol) error {
	for _, item := range outline {
		kind := rustKinds[item.Kind]
		if kind == "function" && parent != protocol.SymbolKindModule {
			kind = "method"
		}
		if attributes := c.lines[path][item.Range.Start.Line : item.SelectionRange.Start.Line+1]; slices.ContainsFunc(attributes, isTestAttribute) {
			continue
		}
		if kind != "" {
			s := c.declare(path, kind, item)
			if err := c.addImplementations(s, item.Kind == protocol.SymbolKindInterface || (parent == protocol.SymbolKindInterface && kind == "method")); err != nil {
				return err
			}
		}
		if kind == "" || kind == "type" {
			if err := c.declareItems(path, item.Kind, item.Children); err != nil {
				return err
			}
		}
	}
	return nil
}

func isTestAttribute(line string) bool {
	return strings.HasPrefix(strings.TrimSpace(line), "#[") && strings.Contains(line, "test")
}

func (c *checker) addImplementations(s *symbol, isOfTrait bool) error {
	if !isOfTrait {
		return nil
	}
	found, err := c.ask("implementation", s.path, s.at, s.name)
	for _, d := range found {
		c.add("implements", s.String(), d.path)
	}
	return err
}
