package main

import (
	"io"
	"log"
	"maps"
	"regexp"
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/index/text"
	"github.com/archls/archls/server/lsptest"
)

func askRustAnalyzer(root string, out io.Writer) error {
	project, err := readRustProject(root)
	if err != nil {
		return err
	}
	// Nothing of the repository is built or run.
	options := lsptest.Object{
		"linkedProjects": []rustProject{project},
		"checkOnSave":    false, "procMacro": lsptest.Object{"enable": false},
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
	c.findAliases()
	for _, path := range paths {
		if c.rows["file\t"+path] {
			c.lines[path] = strings.Split(rustComment.ReplaceAllStringFunc(strings.Join(c.lines[path], "\n"), text.Blank), "\n")
			if _, err := c.usesIn(path, rustRelation); err != nil {
				return err
			}
		}
	}
	return c.write(out)
}

// rustRelation knows that the name of an item in an impl leads to the trait's. Only for a method does rust-analyzer also answer the other way.
func rustRelation(before string) string {
	switch {
	case strings.HasSuffix(before, "fn "):
		return ""
	case strings.HasSuffix(before, "type "), strings.TrimSpace(before) == "const":
		return "implements"
	}
	return "uses"
}

// rustComment matches the comments whose links have definitions.
var rustComment = regexp.MustCompile(`(?m)^\s*//.*$|(?s:^/\*[*!].*?\*/)`)

var rustKinds = map[protocol.SymbolKind]string{
	protocol.SymbolKindFunction: "function", protocol.SymbolKindMethod: "method", protocol.SymbolKindField: "field", protocol.SymbolKindEnumMember: "field",
	protocol.SymbolKindStruct: "type", protocol.SymbolKindEnum: "type", protocol.SymbolKindInterface: "type", protocol.SymbolKindTypeParameter: "type",
	protocol.SymbolKindConstant: "variable",
}

// declareRust leaves out a file that is in no crate as the workspace is configured.
func (c *checker) declareRust(path string) error {
	outline, err := c.outline(path)
	if err != nil {
		log.Printf("%s is left out: %v", path, err) // rust-analyzer refuses a file that it has not loaded
	}
	isDefined := func(item protocol.DocumentSymbol) bool {
		found, err := c.ask("definition", path, item.SelectionRange.Start, item.Name)
		return err == nil && len(found) > 0
	}
	if !slices.ContainsFunc(outline, isDefined) {
		return nil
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
			if err := c.addImplementations(s, item.Kind == protocol.SymbolKindInterface || parent == protocol.SymbolKindInterface); err != nil {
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
