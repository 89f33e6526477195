// Command archls is a language server, a CI gate and a command line for
// architecture docs. This package holds flags and terminal output, and no analysis.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/archls/archls/analysis/report"
	"github.com/archls/archls/index/text"
)

// errFindings ends a run that worked, and found something at or above --fail-on.
var errFindings = errors.New("findings")

// version is set by a release build.
var version string

func versionName() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

func main() { os.Exit(run()) }

func run() int {
	paceCollector(whileIndexing)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	switch err := newRoot().ExecuteContext(ctx); {
	case err == nil:
		return 0
	case errors.Is(err, errFindings):
		return 1
	default:
		fmt.Fprintln(report.ForLog(os.Stderr), "archls:", text.PlainLines(err.Error()))
		return 2
	}
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:           "archls",
		Short:         "What breaks if I change this, and which docs are no longer true?",
		Version:       versionName(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.PersistentFlags().String("project", "", "the workspace `folder` (default: the nearest root above the working directory)")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.AddCommand(newServe(), newMCP(), newWeb())
	root.AddCommand(newWhy(), newCheck(), newReview(), newInit(), newGraph(), newStatus(), newSearch())
	root.AddCommand(newMatrix(), newPublish(), newAffected(), newSuspects())
	return root
}
