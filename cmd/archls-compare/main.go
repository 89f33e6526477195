// Command archls-compare scores the graph of declarations against a language's own checker.
//
//	archls-truth go ROOT > truth.tsv
//	archls-compare [-show N] ROOT truth.tsv
//
// It counts pairs of a symbol and a file that uses or implements it. docs/symbols.md has the method and the figures.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/archls/archls/index"
)

func main() {
	show := flag.Int("show", 0, "list up to `N` false and N missed pairs of each row")
	flag.Parse()
	if flag.NArg() != 2 {
		fmt.Fprintln(os.Stderr, "usage: archls-compare [-show N] ROOT TRUTH.tsv")
		os.Exit(2)
	}
	if err := run(os.Stdout, flag.Arg(0), flag.Arg(1), *show); err != nil {
		fmt.Fprintln(os.Stderr, "archls-compare:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, root, truthFile string, show int) error {
	workspace, err := index.Open(root)
	if err != nil {
		return err
	}
	defer workspace.Close()
	if _, err := workspace.Scan(context.Background(), nil); err != nil {
		return err
	}
	snapshot := workspace.Snapshot()
	known, err := readTruth(snapshot, truthFile)
	if err != nil {
		return err
	}
	report(out, snapshot, compare(snapshot, known), show)
	return nil
}
