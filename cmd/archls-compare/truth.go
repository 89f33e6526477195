package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/symbolgraph"
	"github.com/archls/archls/index/text"
)

// truth is what a checker found, in archls's symbols.
type truth struct {
	// files holds those that the checker read. No pair of another file counts.
	files map[string]bool
	kinds map[symbolgraph.Symbol]string
	pairs map[pair]bool
}

// pair says that a file uses or implements a symbol.
type pair struct {
	symbol     symbolgraph.Symbol
	file       string
	implements bool
}

// fieldsOfRow is the number of fields in each kind of row.
var fieldsOfRow = map[string]int{"file": 2, "declares": 5, "uses": 5, "implements": 5}

func readTruth(snapshot *index.Snapshot, name string) (*truth, error) {
	content, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	t := &truth{files: map[string]bool{}, kinds: map[symbolgraph.Symbol]string{}, pairs: map[pair]bool{}}
	symbols := symbolFinder{snapshot, map[string]*text.Lines{}}
	for i, line := range strings.Split(strings.TrimSpace(string(content)), "\n") {
		row := strings.Split(line, "\t")
		if len(row) != fieldsOfRow[row[0]] {
			return nil, fmt.Errorf("%s:%d: not a row that archls-truth writes", name, i+1)
		}
		switch row[0] {
		case "file":
			t.files[row[1]] = true
		case "declares":
			t.kinds[symbols.find(row[2], row[3], row[4])] = row[1]
		default:
			t.pairs[pair{symbols.find(row[1], row[2], row[3]), row[4], row[0] == "implements"}] = true
		}
	}
	return t, nil
}

type symbolFinder struct {
	snapshot *index.Snapshot
	lines    map[string]*text.Lines
}

// find returns the symbol of a name that is declared on a line, or nearest to it: archls may give overloads one place.
// A declaration that archls lacks gets a name of its own, so that all its pairs are missed.
func (f symbolFinder) find(path, line, name string) symbolgraph.Symbol {
	symbol := symbolgraph.Symbol{Path: path, Name: "(no target) " + name + ":" + line}
	file := f.snapshot.File(path)
	if file == nil || file.Facts == nil {
		return symbol
	}
	if f.lines[path] == nil {
		f.lines[path] = text.NewLines(f.snapshot.Text(path))
	}
	wanted, _ := strconv.Atoi(line)
	nearest := -1
	for _, decl := range file.Facts.Decls {
		if decl.Name != name {
			continue
		}
		at := f.lines[path].Number(decl.NameSpan.Start) + 1
		if distance := max(at-wanted, wanted-at); nearest < 0 || distance < nearest {
			symbol.Name, nearest = decl.Symbol(), distance
		}
	}
	return symbol
}
