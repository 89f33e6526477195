package main

import (
	"errors"
	"io"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/archls/archls/analysis/report/page"
	"github.com/archls/archls/analysis/suspects"
	"github.com/archls/archls/index"
)

func newSuspects() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "suspects [FILE...]",
		Short: "Find the commits most likely to have brought a bug in",
		Long: "Rank the commits that may have brought in a bug, given its fix or a stack trace.\n\n" +
			"The fix is given as for `archls affected`. With --trace, --head is the version that failed.\n" +
			"--bisect runs a command on old commits in a throwaway clone: 0 is good, 125 skips, others are bad.",
		Example: "  archls suspects\n  archls suspects --pr 123\n  archls suspects --base origin/main --head fix/refunds\n" +
			"  archls suspects --trace crash.log --head v2.1.0\n  archls suspects --bisect 'go test ./pay'",
	}
	flags := addChangeFlags(cmd)
	trace := cmd.Flags().String("trace", "", "start from the stack trace in this `file`, or - for standard input")
	bisect := cmd.Flags().String("bisect", "", "confirm with this shell `command`, which fails where the bug is")
	most := cmd.Flags().Uint8("top", 5, "how many suspects to list")
	cmd.RunE = inProject(func(cmd *cobra.Command, p *project, args []string) (err error) {
		var result *suspects.Result
		switch options := (suspects.Options{Most: int(*most)}); {
		case *most == 0:
			err = errors.New("--top needs a number above 0")
		case cmd.Flags().Changed("bisect") && strings.TrimSpace(*bisect) == "":
			err = errors.New("--bisect needs a command")
		case *trace != "" && (flags.base+flags.diff != "" || flags.pull != 0 || len(args) > 0):
			err = errors.New("--trace takes the place of a fix, so it goes without files, --base, --pr and --diff")
		case *trace != "":
			result, err = suspectsOfTrace(cmd, p, *trace, flags.head, options)
		default:
			var diff *index.Diff
			if diff, err = flags.diffOf(cmd, p, args, true); err == nil {
				result, err = suspects.OfFix(cmd.Context(), diff, p.history, options)
			}
		}
		if err == nil && *bisect != "" {
			err = confirm(cmd, p, result, *bisect)
		}
		if err != nil {
			return err
		}
		if flags.pull != 0 {
			result.FindPullRequests(cmd.Context(), p.GitHub().OfCommit)
		}
		return flags.print(cmd, func(out io.Writer) error { return writeJSON(out, result) }, page.OfSuspects(result))
	})
	return cmd
}

func suspectsOfTrace(cmd *cobra.Command, p *project, file, head string, options suspects.Options) (*suspects.Result, error) {
	snapshot := p.snapshot
	trace, err := index.ReadInput(file, cmd.InOrStdin())
	if err == nil && head != "" {
		snapshot, err = p.history.TextsAt(head)
	}
	if err != nil {
		return nil, err
	}
	return suspects.OfTrace(cmd.Context(), snapshot, p.History(cmd.Context(), snapshot), trace, options)
}

func confirm(cmd *cobra.Command, p *project, result *suspects.Result, command string) (err error) {
	// The clone is to be removed however the run is ended.
	ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()
	clone, err := p.Scratch(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, clone.Remove()) }()
	return result.Confirm(ctx, p.History(ctx, p.snapshot), clone, command, cmd.ErrOrStderr())
}
