package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/archls/archls/analysis/change"
	"github.com/archls/archls/analysis/report/page"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/input/coverage"
	"github.com/archls/archls/index/text"
)

func newAffected() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "affected [FILE...]",
		Short: "Show the blast radius of a change, with its tests, docs and risk",
		Long: "Show what a change touches: symbols, dependents, entry points, docs, tests and checks.\n\n" +
			"The change is the named files, or else all that is not committed. With --base or --diff,\n" +
			"the files narrow it. The exit status is 1 if the risk is at or above --fail-on.",
		Example: "  archls affected\n  archls affected --pr 123\n  archls affected --base origin/main --select-tests\n" +
			"  archls affected --base origin/main --out impact.html --fail-on high\n  git diff | archls affected --diff - --verify",
	}
	flags := addChangeFlags(cmd)
	failOn := addChoice(cmd, "fail-on", "the lowest level of risk that fails", append([]string{"never"}, change.Levels...)...)
	onlyTests := cmd.Flags().Bool("select-tests", false, "print only the tests to run, a path a line")
	reports := cmd.Flags().StringArray("coverage", nil, "an lcov, Cobertura or Go cover `file`; may be repeated")
	var options change.Options
	cmd.Flags().BoolVar(&options.Verify, "verify", false, "judge the change as a fix: complete, partial or risky")
	cmd.RunE = inProject(func(cmd *cobra.Command, p *project, args []string) error {
		for _, file := range *reports {
			content, err := index.ReadInput(file, cmd.InOrStdin())
			if err != nil {
				return err
			}
			if options.Coverage == nil {
				options.Coverage = coverage.Report{}
			}
			if err := options.Coverage.Read(content); err != nil {
				return fmt.Errorf("cannot read %s: %w", file, err)
			}
		}
		diff, err := flags.diffOf(cmd, p, args, false)
		if err != nil {
			return err
		}
		impact, err := change.Of(cmd.Context(), diff, p.history, options)
		if err != nil {
			return err
		}
		if *onlyTests && !flags.asJSON {
			for _, test := range impact.Tests {
				fmt.Fprintln(cmd.OutOrStdout(), text.Plain(test))
			}
			for _, r := range impact.TestReasons {
				fmt.Fprintln(cmd.ErrOrStderr(), text.Plain("`"+r.Path+"`: "+r.Reason))
			}
			for _, note := range impact.Unknown {
				fmt.Fprintln(cmd.ErrOrStderr(), text.Plain(note))
			}
		} else if err := flags.print(cmd, func(out io.Writer) error { return writeJSON(out, impact) }, page.OfChange(impact)); err != nil {
			return err
		}
		if len(impact.Change.Files) > 0 && impact.Risk.Reaches(failOn.value) {
			return errFindings
		}
		return nil
	})
	return cmd
}
