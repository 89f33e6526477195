package main

import (
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/archls/archls/analysis/health"
	"github.com/archls/archls/analysis/report"
	"github.com/archls/archls/index"
)

func newStatus() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show the project's size, docs, activity and tests, and their trend",
		Example: "  archls status\n  archls status --since v1.2.0 --json",
		Args:    cobra.NoArgs,
	}
	since := cmd.Flags().String("since", "", "compare with this git `ref` (default: the last commit of 30 days ago)")
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = inProject(func(cmd *cobra.Command, p *project, _ []string) error {
		historyOf := func(s *index.Snapshot) health.History { return p.History(cmd.Context(), s) }
		status, err := health.Of(cmd.Context(), p.snapshot, historyOf, *since, time.Now())
		if err != nil {
			return err
		}
		if *asJSON {
			return writeJSON(cmd.OutOrStdout(), status)
		}
		_, err = io.WriteString(cmd.OutOrStdout(), report.Status(status))
		return err
	})
	return cmd
}
