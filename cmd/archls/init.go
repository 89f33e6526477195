package main

import (
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/report"
	"github.com/archls/archls/analysis/starter"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/text"
)

func newInit() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a first archls.yml from the packages and docs that are there",
		Long: "Write a first archls.yml from the packages and docs that are there. It adds no warning:\n" +
			"a doc that would be stale is bound only in a comment. It never overwrites a model.",
		Example: "  archls init\n  archls init --dry-run",
		Args:    cobra.NoArgs,
	}
	dryRun := cmd.Flags().Bool("dry-run", false, "print the model, and write nothing")
	cmd.RunE = inProject(func(cmd *cobra.Command, p *project, _ []string) error {
		draft, err := starter.Propose(cmd.Context(), p.mentions(), func(s *index.Snapshot) freshness.History { return p.History(cmd.Context(), s) })
		if err != nil {
			return err
		}
		fmt.Fprint(cmd.ErrOrStderr(), report.Unknown(draft.Unknown))
		if p.snapshot.Ignored(model.RootFile) {
			fmt.Fprintf(cmd.ErrOrStderr(), "git ignores %s here; commit it with `git add --force`.\n", model.RootFile)
		}
		if *dryRun {
			_, err := io.WriteString(cmd.OutOrStdout(), draft.YAML())
			return err
		}
		if err := p.Write(p.snapshot, model.RootFile, draft.YAML()); err != nil {
			return err
		}
		docs := 0
		for _, node := range draft.Nodes {
			docs += len(node.Docs)
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s with %s and %s", model.RootFile, text.Count(len(draft.Nodes), "node"), text.Count(docs-len(draft.Withheld), "doc"))
		if len(draft.Withheld) > 0 {
			fmt.Fprintf(cmd.OutOrStdout(), "; %d more would be stale (see the comments): %s", len(draft.Withheld), text.Plain(index.Some(slices.Sorted(maps.Keys(draft.Withheld)))))
		}
		if layers := len(draft.Layering.Layers); layers > 0 {
			fmt.Fprintf(cmd.OutOrStdout(), ".\nA comment at its end offers the %d layers that hold today as a rule", layers)
		}
		fmt.Fprintf(cmd.OutOrStdout(), ".\nNext: `archls graph --overview`, `archls why %s`, or `archls check`.\n", draft.Nodes[0].ID)
		return nil
	})
	return cmd
}
