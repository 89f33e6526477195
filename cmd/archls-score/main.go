// Command archls-score measures how right a real archls binary is, on clones of public
// repositories and against the model-labelled rows in testdata/labels. It works in
// temporary clones, and never guesses a label. docs/accuracy.md has its figures.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
)

const usage = `usage: go run ./cmd/archls-score [flags] COMMAND
  score               precision, kept, recall, replay, reviews and seeds
  precision           how many warnings are worth an edit, by round and by rule
  kept                how many real warnings on the repositories used in development remain
  recall              how many lines that maintainers corrected get a warning
  replay              how many builds the gate turns red
  reviews             how long the first reviews are, and what they cost
  seeds               how many changes to the symbols that held docs name get a warning
  sample OWNER/NAME   draw warnings to label
  mine OWNER/NAME     list corrections to label`

// A scorer holds what every command needs.
type scorer struct {
	program string // the archls under test
	clones  string // the user's clones, each in a folder named as its repository
	labels  string
	only    string // if set, the one round or repository to score
	seed    int
	commits int    // the length of a replay
	scratch string // temporary clones and archls's cache
	out     io.Writer
}

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:], os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(args []string, out io.Writer) error {
	s := &scorer{out: out}
	flags := flag.NewFlagSet("archls-score", flag.ExitOnError)
	flags.StringVar(&s.program, "archls", "archls", "the `program` to measure")
	flags.StringVar(&s.clones, "clones", ".", "the `folder` that holds a full clone of each repository, under its name")
	flags.StringVar(&s.labels, "labels", filepath.Join("testdata", "labels"), "the `folder` of labelled rows")
	flags.StringVar(&s.only, "only", "", "score only this `round` or OWNER/NAME")
	flags.IntVar(&s.seed, "seed", 1, "the `number` that decides a sample")
	flags.IntVar(&s.commits, "commits", 50, "how many first-parent `commits` to replay")
	flags.Usage = func() {
		log.Print(usage)
		flags.PrintDefaults()
	}
	err := flags.Parse(args)
	if err != nil {
		return err
	}
	s.scratch, err = os.MkdirTemp("", "archls-score")
	if err != nil {
		return err
	}
	defer os.RemoveAll(s.scratch)

	command, repository := flags.Arg(0), flags.Arg(1)
	switch {
	case command == "score":
		return errors.Join(s.precision(), s.kept(), s.recall(), s.replay(), s.reviews(), s.seeds())
	case command == "precision":
		return s.precision()
	case command == "kept":
		return s.kept()
	case command == "recall":
		return s.recall()
	case command == "replay":
		return s.replay()
	case command == "reviews":
		return s.reviews()
	case command == "seeds":
		return s.seeds()
	case command == "sample" && repository != "":
		return s.sample(repository)
	case command == "mine" && repository != "":
		return s.mine(repository)
	}
	return errors.New(usage)
}

func (s *scorer) printf(format string, args ...any) {
	fmt.Fprintf(s.out, format, args...)
}

// share writes a part of a whole with its percentage.
func share(part, whole int) string {
	if whole == 0 {
		return "0 of 0"
	}
	return fmt.Sprintf("%d of %d (%.0f%%)", part, whole, 100*float64(part)/float64(whole))
}
