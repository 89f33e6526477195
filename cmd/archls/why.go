package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/archls/archls/analysis/briefing"
	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/report"
)

func newWhy() *cobra.Command {
	var filter impact.Filter
	cmd := &cobra.Command{
		Use:   "why TARGET",
		Short: "Show what depends on a target, and what it depends on",
		Long: "Show what depends on a target, and what it depends on.\n\n" +
			"A target is a node id, a folder, a file, path#Symbol, a unique symbol name, a doc, service:NAME or a requirement's id.",
		Example: "  archls why src/billing/refund.go\n  archls why 'src/billing/refund.go#Refund' --depth 1\n  archls why billing --declared --json",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("`why` takes one target, such as a file, a folder or a node id")
			}
			return nil
		},
	}
	depth := cmd.Flags().Uint("depth", 3, "how many steps to walk")
	limit := cmd.Flags().Uint("max-nodes", 50, "how many targets to list in each direction")
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.Flags().StringSliceVar(&filter.Kinds, "edges", nil, "follow only edges of these `kinds`, such as value,dynamic or part_of")
	cmd.Flags().BoolVar(&filter.Declared, "declared", false, "between nodes, leave out the edges that come from imports")
	cmd.RunE = inProject(func(cmd *cobra.Command, p *project, args []string) error {
		target, err := p.target(args[0])
		if err != nil {
			return err
		}
		why := briefing.Why(cmd.Context(), impact.Of(cmd.Context(), p.snapshot, p.mentions, target, filter), p.mentions(), p.history, int(*depth), int(*limit))
		if *asJSON {
			return writeJSON(cmd.OutOrStdout(), why)
		}
		_, err = io.WriteString(cmd.OutOrStdout(), report.WhyTree(why, int(*limit)))
		return err
	})
	return cmd
}
