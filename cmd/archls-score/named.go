package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/server/lsptest"
)

// A namedSymbol is a declaration that held docs name.
type namedSymbol struct {
	path, symbol string
	mentions     []mention
	source       string // its file
	offset       int    // of its name in source
}

// A mention is where a doc names a symbol. Lines start at 1.
type mention struct {
	doc   string
	line  int
	words string
}

func (m mention) String() string { return fmt.Sprintf("%s:%d as `%s`", m.doc, m.line, m.words) }

// name is the symbol without its owner.
func (n *namedSymbol) name() string { return n.symbol[strings.LastIndexByte(n.symbol, '.')+1:] }

// top is the symbol itself, or the outermost type that it is a member of.
func (n *namedSymbol) top() string {
	top, _, _ := strings.Cut(n.symbol, ".")
	return top
}

var plainWord = regexp.MustCompile(`^[a-z0-9]+$`)

// isPlain reports whether docs have the symbol only as a lower-case word, which may as well be English or a value.
func (n *namedSymbol) isPlain() bool {
	return !slices.ContainsFunc(n.mentions, func(m mention) bool { return !plainWord.MatchString(m.words) })
}

// isSubjectOf reports whether a warning names the symbol or its type, in a doc that names the symbol.
func (n *namedSymbol) isSubjectOf(f finding) bool {
	isNamed := strings.Contains(f.Message, "`"+n.symbol+"`") || strings.Contains(f.Message, "`"+n.top()+"` changed")
	return isNamed && slices.ContainsFunc(n.mentions, func(m mention) bool { return m.doc == f.Path })
}

// heldScope is how `check --explain` tells of a held doc.
const heldScope = "it is held to the code"

// An explanation is what the scorer reads of a doc in `archls check --explain --json`.
type explanation struct {
	Path       string `json:"path"`
	Scope      string `json:"scope"`
	References []struct {
		Line       int      `json:"line"`
		Text       string   `json:"text"`
		ResolvesTo []string `json:"resolves_to"`
	} `json:"references"`
}

// namedSymbols lists what the words of held docs resolve to, whether or not a review records it.
func (s *scorer) namedSymbols(c clone) ([]*namedSymbol, error) {
	out, err := s.archls(c, "check", "--explain", "--json", "--fail-on", "never", string(c))
	if err != nil {
		return nil, err
	}
	var report struct {
		Explanations []explanation `json:"explanations"`
	}
	if err := json.Unmarshal(out, &report); err != nil {
		return nil, fmt.Errorf("reading the output of archls check --explain: %w", err)
	}
	var symbols []*namedSymbol
	known := map[string]*namedSymbol{}
	for _, doc := range report.Explanations {
		for _, r := range doc.References {
			if doc.Scope != heldScope || len(r.ResolvesTo) != 1 {
				continue
			}
			target := r.ResolvesTo[0]
			file, symbol, isSymbol := strings.Cut(target, "#")
			if !isSymbol {
				continue
			}
			if known[target] == nil {
				known[target] = &namedSymbol{path: file, symbol: symbol}
				symbols = append(symbols, known[target])
			}
			known[target].mentions = append(known[target].mentions, mention{doc.Path, r.Line, r.Text})
		}
	}
	return symbols, s.locate(c, symbols)
}

// locate asks the language server where each symbol is declared, through a temporary doc that has a line for each.
func (s *scorer) locate(c clone, symbols []*namedSymbol) (err error) {
	doc := c.file("archls-score.md")
	var content strings.Builder
	for _, n := range symbols {
		content.WriteString("`" + n.path + "#" + n.symbol + "`\n")
	}
	if err := os.WriteFile(doc, []byte(content.String()), 0o644); err != nil {
		return err
	}
	defer os.Remove(doc)
	client, err := lsptest.Start(s.command("serve"))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, client.Stop()) }()
	if _, err := client.Initialize(lsptest.Object{"capabilities": lsptest.Object{}}, string(c)); err != nil {
		return err
	}
	if _, err := client.Settle(); err != nil {
		return err
	}
	for line, n := range symbols {
		if err := n.locate(c, client, doc, line); err != nil {
			return fmt.Errorf("locating %s#%s: %w", n.path, n.symbol, err)
		}
	}
	return nil
}

func (n *namedSymbol) locate(c clone, client *lsptest.Client, doc string, line int) error {
	content, err := os.ReadFile(c.file(n.path))
	if err != nil {
		return err
	}
	n.source = string(content)
	answer, err := client.Call("textDocument/definition", lsptest.Object{
		"textDocument": lsptest.Object{"uri": lsptest.URI(doc)},
		"position":     lsptest.Object{"line": line, "character": 1},
	})
	if err != nil {
		return err
	}
	var locations []struct {
		Range struct{ Start struct{ Line, Character int } }
	}
	if err := json.Unmarshal(answer, &locations); err != nil {
		return err
	}
	if len(locations) == 0 {
		return errors.New("it has no definition")
	}
	start := locations[0].Range.Start
	for _, above := range strings.SplitAfter(n.source, "\n")[:start.Line] {
		n.offset += len(above)
	}
	// A character may take several bytes, so the name is at its column or after it.
	n.offset += start.Character
	n.offset += max(0, strings.Index(n.source[n.offset:], n.name()))
	return nil
}
