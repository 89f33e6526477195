package main

// The changes are made on the text, with no parser, so that they share no fault with archls. They rely on formatted code.

import (
	"path"
	"regexp"
	"strings"
)

// A mutation is a way to change a symbol. apply returns its file as changed, unless that way does not fit.
type mutation struct {
	name  string
	apply func(*namedSymbol) (changed string, fits bool)
}

var mutations = []mutation{{"Renamed", rename}, {"New parameter", addParameter}, {"Removed", remove}}

func (m mutation) seed(symbols []*namedSymbol) (seeds []seed) {
	for _, n := range symbols {
		if changed, fits := m.apply(n); fits {
			seeds = append(seeds, seed{n, changed})
		}
	}
	return seeds
}

// rename changes a name throughout its file.
func rename(n *namedSymbol) (string, bool) {
	word := regexp.MustCompile(`\b` + regexp.QuoteMeta(n.name()) + `\b`)
	changed := word.ReplaceAllLiteralString(n.source, n.name()+"Seeded")
	return changed, changed != n.source
}

// newParameter has a parameter in the syntax of each extension.
var newParameter = map[string]string{
	".go": "seeded int", ".rs": "seeded: u8", ".py": "seeded", ".java": "int seeded", ".kt": "seeded: Int", ".c": "int seeded", ".h": "int seeded",
	".ts": "seeded: number", ".tsx": "seeded: number", ".mts": "seeded: number", ".js": "seeded", ".jsx": "seeded", ".mjs": "seeded",
}

// parametersStart matches from the end of a function's name to its parenthesis.
var parametersStart = regexp.MustCompile(`^(?: = (?:async )?)?(?:<[^()]*>|\[[^()]*\])?\(`)

// rustFunction matches what stands before the name of a function. A tuple struct or a variant has parentheses too.
var rustFunction = regexp.MustCompile(`\bfn $`)

var typeKeyword = regexp.MustCompile(`\b(?:class|interface|type|namespace) $`)

func addParameter(n *namedSymbol) (string, bool) {
	extension := path.Ext(n.path)
	nameEnd := n.offset + len(n.name())
	opening := parametersStart.FindString(n.source[nameEnd:])
	isCall := strings.HasPrefix(opening, " =") && extension == ".py"
	before := n.source[n.lineStart():n.offset]
	isType := typeKeyword.MatchString(before) || (extension == ".rs" && !rustFunction.MatchString(before))
	if opening == "" || isCall || isType || newParameter[extension] == "" {
		return "", false
	}
	start := nameEnd + len(opening)
	length := lengthOfList(n.source[start:])
	if length < 0 {
		return "", false
	}
	list := strings.TrimRight(n.source[start:start+length], ", \t\r\n")
	if list != "" {
		list += ", "
	}
	return n.source[:start] + list + newParameter[extension] + n.source[start+length:], true
}

// lengthOfList returns the offset of the parenthesis that closes an open one, or -1.
func lengthOfList(rest string) int {
	depth := 0
	for i, r := range rest {
		switch {
		case r == '(':
			depth++
		case r == ')' && depth == 0:
			return i
		case r == ')':
			depth--
		}
	}
	return -1
}

// remove takes out the line of the name, and the lines below it that are indented further or close it.
func remove(n *namedSymbol) (string, bool) {
	start := n.lineStart()
	rows := strings.SplitAfter(n.source[start:], "\n")
	indent := indentOf(rows[0])
	end := start + len(rows[0])
	for _, row := range rows[1:] {
		words := strings.TrimSpace(row)
		goesOn := words == "" || indentOf(row) > indent || (indentOf(row) == indent && continuation.MatchString(words))
		if !goesOn {
			break
		}
		end += len(row)
	}
	return n.source[:start] + n.source[end:], true
}

// continuation matches a line that belongs to the declaration above it, though it is not indented.
var continuation = regexp.MustCompile(`^(?:[)\]}>{]|where\b)`)

func (n *namedSymbol) lineStart() int { return strings.LastIndexByte(n.source[:n.offset], '\n') + 1 }

func indentOf(row string) int { return len(row) - len(strings.TrimLeft(row, " \t")) }
