// Package yamldoc reads YAML into values that know their byte spans. Aliases and
// merge keys are resolved within a budget, and a syntax error costs only its line.
package yamldoc

import (
	"errors"
	"io"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/archls/archls/index/text"
)

const (
	aliasBudget = 100_000 // values that aliases may add to a file
	maxDepth    = 200
	maxMarks    = 1_000_000 // each may bring a value, which takes some 350 bytes
)

// File is a parsed YAML file.
type File struct {
	Documents []*Value
	// Problems lists syntax errors and broken limits.
	Problems []Problem
}

// Problem is something that kept part of a file from being read.
type Problem struct {
	Span    text.Span
	Message string
}

// Kind is the shape of a value.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Scalar
	List
	Mapping
)

func (k Kind) String() string {
	return [...]string{"nothing", "a single value", "a list", "a mapping"}[k]
}

// Value is a YAML value. A nil *Value is an absent one, and reads as Null.
type Value struct {
	Kind Kind
	// Text is a scalar as spelt, never converted: 1.10 stays "1.10".
	Text string
	// Plain is set on a scalar without quotes.
	Plain bool
	// Span covers a scalar within its quotes, or the first line of a longer one.
	// For a list or a mapping it is the first scalar's.
	Span    text.Span
	Items   []*Value
	Entries []Entry
}

// Entry is a key of a mapping, with its value.
type Entry struct {
	Key, Value *Value
}

// Get returns the value of a key. Of a repeated key the last one counts.
func (v *Value) Get(key string) *Value {
	var found *Value
	for _, entry := range v.Pairs() {
		if entry.Key.Text == key {
			found = entry.Value
		}
	}
	return found
}

// Pairs returns the entries of a mapping.
func (v *Value) Pairs() []Entry {
	if v == nil {
		return nil
	}
	return v.Entries
}

// String returns a scalar's text.
func (v *Value) String() string {
	if v == nil {
		return ""
	}
	return v.Text
}

// Is reports whether the value has a kind.
func (v *Value) Is(kind Kind) bool { return (v == nil && kind == Null) || (v != nil && v.Kind == kind) }

// All returns a list's items. A single value stands for a list of one.
func (v *Value) All() []*Value {
	switch {
	case v.Is(Null):
		return nil
	case v.Is(List):
		return v.Items
	}
	return []*Value{v}
}

// Parse reads every document of content.
func Parse(content string) *File {
	file := &File{}
	if isTooLarge(content) {
		file.Problems = []Problem{{Message: "this file has more than 1,000,000 lines, commas and colons; split it"}}
		return file
	}
	file.convert(content, parseRecovering(content, file))
	return file
}

// ParseWhole reads every document of content, or reports false if any part of it cannot be read.
func ParseWhole(content string) ([]*Value, bool) {
	if isTooLarge(content) {
		return nil, false
	}
	roots, err := decode(content)
	file := &File{}
	file.convert(content, roots)
	return file.Documents, err == nil && len(file.Problems) == 0
}

func isTooLarge(content string) bool {
	return strings.Count(content, "\n")+strings.Count(content, ",")+strings.Count(content, ":") > maxMarks
}

func (file *File) convert(content string, roots []*yaml.Node) {
	c := converter{file: file, offsets: newOffsets(content), content: content}
	for _, root := range roots {
		if len(root.Content) > 0 {
			file.Documents = append(file.Documents, c.convert(root.Content[0], 0, nil))
		}
	}
}

func decode(content string) ([]*yaml.Node, error) {
	content = asVersion11(content)
	var roots []*yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(content)); ; {
		root := &yaml.Node{}
		if err := decoder.Decode(root); errors.Is(err, io.EOF) {
			return roots, nil
		} else if err != nil {
			return nil, err
		}
		roots = append(roots, root)
	}
}

type converter struct {
	file    *File
	content string
	offsets *offsets
	aliased int
	refused bool
}

func (c *converter) refuse(n *yaml.Node, message string) *Value {
	start := c.offsets.of(n.Line, n.Column)
	if !c.refused {
		c.refused = true
		c.file.Problems = append(c.file.Problems, Problem{text.At(start, start+1), message})
	}
	return &Value{Span: text.At(start, start)}
}

// convert copies n. alias is the outermost alias being expanded, if any.
func (c *converter) convert(n *yaml.Node, depth int, alias *yaml.Node) *Value {
	if alias != nil {
		c.aliased++
		if c.aliased > aliasBudget || depth > maxDepth {
			return c.refuse(alias, "this alias refers to itself, or aliases expand to more than 100,000 values")
		}
	} else if depth > maxDepth {
		return c.refuse(n, "values nest more than 200 levels deep")
	}
	if n.Kind == yaml.AliasNode {
		if alias == nil {
			alias = n
		}
		return c.convert(n.Alias, depth+1, alias)
	}
	start := c.offsets.of(n.Line, n.Column)
	v := &Value{Span: text.At(start, start)}
	switch n.Kind {
	case yaml.ScalarNode:
		if n.Tag != "!!null" {
			v.Kind, v.Text = Scalar, n.Value
		}
		v.Plain = n.Style == 0
		v.Span = scalarSpan(c.content, start, n)
	case yaml.SequenceNode:
		v.Kind = List
		for _, item := range n.Content {
			v.Items = append(v.Items, c.convert(item, depth+1, alias))
		}
		if len(v.Items) > 0 {
			v.Span = v.Items[0].Span
		}
	case yaml.MappingNode:
		v.Kind = Mapping
		c.fill(v, n, depth, alias)
	}
	return v
}

func (c *converter) fill(mapping *Value, n *yaml.Node, depth int, alias *yaml.Node) {
	var merged []Entry
	for i := 0; i+1 < len(n.Content); i += 2 {
		key := c.convert(n.Content[i], depth+1, alias)
		value := c.convert(n.Content[i+1], depth+1, alias)
		if i == 0 {
			mapping.Span = key.Span
		}
		if value.Kind == Null && value.Span.Start == value.Span.End {
			value.Span = key.Span
		}
		if n.Content[i].Tag != "!!merge" {
			mapping.Entries = append(mapping.Entries, Entry{key, value})
			continue
		}
		for _, source := range value.All() {
			merged = append(merged, source.Entries...)
		}
	}
	if len(merged) == 0 {
		return
	}
	present := map[string]bool{}
	for _, entry := range mapping.Entries {
		present[entry.Key.Text] = true
	}
	for _, entry := range merged {
		if !present[entry.Key.Text] {
			present[entry.Key.Text] = true
			mapping.Entries = append(mapping.Entries, entry)
		}
	}
}
