// Command archls-truth asks a language's own checker which files use and implement each declaration.
//
//	archls-truth go|typescript|python|rust|java ROOT > truth.tsv
//
// archls-compare reads its rows, whose fields are parted by tabs. Paths run from ROOT, and lines count from 1:
//
//	file PATH
//	declares function|type|method|field|variable PATH LINE NAME
//	uses PATH LINE NAME USER
//	implements PATH LINE NAME IMPLEMENTER
package main

import (
	"embed"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// checkers are the programs that run within another language's compiler.
//
//go:embed checkers
var checkers embed.FS

var languages = map[string]func(root string, out io.Writer) error{
	"go":         askGo,
	"typescript": func(root string, out io.Writer) error { return runChecker("node", "typescript.cjs", root, out) },
	"java":       func(root string, out io.Writer) error { return runChecker("java", "Truth.java", root, out) },
	"python":     askPyright,
	"rust":       askRustAnalyzer,
}

func main() {
	if len(os.Args) != 3 || languages[os.Args[1]] == nil {
		fmt.Fprintf(os.Stderr, "usage: archls-truth %s ROOT\n", strings.Join(slices.Sorted(maps.Keys(languages)), "|"))
		os.Exit(2)
	}
	root, err := filepath.Abs(os.Args[2])
	if err == nil {
		err = languages[os.Args[1]](root, os.Stdout)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "archls-truth:", err)
		os.Exit(1)
	}
}

func runChecker(interpreter, name, root string, out io.Writer) error {
	folder, err := os.MkdirTemp("", "archls-truth")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if err := os.CopyFS(folder, checkers); err != nil {
		return err
	}
	checker := exec.Command(interpreter, filepath.Join(folder, "checkers", name), root)
	checker.Stdout, checker.Stderr = out, os.Stderr
	return checker.Run()
}

// declaration is a name at a line of a file.
type declaration struct {
	path string
	line int
	name string
}

func (d declaration) String() string { return fmt.Sprintf("%s\t%d\t%s", d.path, d.line, d.name) }

// rows is a set of them.
type rows map[string]bool

func (r rows) add(fields ...string) { r[strings.Join(fields, "\t")] = true }

func (r rows) write(out io.Writer) error {
	_, err := fmt.Fprintln(out, strings.Join(slices.Sorted(maps.Keys(r)), "\n"))
	return err
}
