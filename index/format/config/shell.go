package config

import (
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/archls/archls/index/yamldoc"
)

// commandKeys hold shell commands, in the dialects and in most task runners.
var commandKeys = []string{"run", "script", "before_script", "after_script", "command", "commands", "cmd", "cmds", "entry"}

// notReading lists the commands whose arguments need not exist, or are only words.
var notReading = []string{"rm", "rmdir", "mkdir", "touch", "tee", "test", "[", "echo", "printf"}

// expression is a workflow's ${{ … }}, which no shell sees.
var expression = regexp.MustCompile(`\$\{\{.*?\}\}`)

// readCommand finds the paths among the words of a script. After a `cd` they are read from that folder.
func (r *reader) readCommand(v *yamldoc.Value, start Path) {
	script := expression.ReplaceAllStringFunc(v.Text, func(e string) string { return "$" + strings.Repeat("X", len(e)-1) })
	parsed, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return // it is for another shell
	}
	find := r.finder(v)
	passed := 0
	syntax.Walk(parsed, func(node syntax.Node) bool {
		call, isCall := node.(*syntax.CallExpr)
		if !isCall || len(call.Args) == 0 || slices.Contains(notReading, call.Args[0].Lit()) {
			return true
		}
		changesFolder := call.Args[0].Lit() == "cd" || call.Args[0].Lit() == "pushd"
		for i, word := range call.Args {
			p := start
			p.Text = literal(word)
			if flag, value, found := strings.Cut(p.Text, "="); found && strings.HasPrefix(flag, "-") {
				p.Text = value
			}
			if at := int(word.Pos().Offset()); at >= passed && p.Base != "" && looksLikePath(p.Text, changesFolder && i > 0) {
				for earlier := range strings.FieldsSeq(v.Text[passed:at]) { // so that a namesake among them is not taken for it
					find(earlier)
				}
				passed = int(word.End().Offset())
				r.addCandidate(p, v, find)
			}
		}
		if changesFolder {
			start = afterCd(start, call.Args[len(call.Args)-1])
		}
		return true
	})
}

func afterCd(start Path, folder *syntax.Word) Path {
	if written := literal(folder); written != "" && written != "-" {
		return Path{Base: below(start.Base, written), Anchor: start.Anchor}
	}
	return Path{}
}

// literal returns a word without its quotes, or "" if the shell computes any of it.
func literal(word *syntax.Word) string {
	if len(word.Parts) != 1 {
		return word.Lit()
	}
	switch part := word.Parts[0].(type) {
	case *syntax.SglQuoted:
		return part.Value
	case *syntax.DblQuoted:
		return (&syntax.Word{Parts: part.Parts}).Lit()
	}
	return word.Lit()
}
