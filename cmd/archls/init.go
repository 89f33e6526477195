package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/gate"
	"github.com/archls/archls/analysis/report"
	"github.com/archls/archls/analysis/starter"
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
		if _, exists := p.snapshot.Find(model.RootFile); exists {
			return fmt.Errorf("%s exists, and is left as it is", filepath.Join(p.Root, model.RootFile))
		} else if nodes := p.snapshot.Model.Nodes; len(nodes) > 0 {
			return fmt.Errorf("this project has a model already, in %s, which archls reads as it is", nodes[0].ID.Path)
		}
		draft := starter.New(p.mentions(), filepath.Base(p.Root))
		if len(draft.Nodes) == 0 {
			return errors.New("found no source code outside tests to make nodes of")
		}
		p.SetBuffer(model.RootFile, draft.YAML(), true)
		trial := p.Snapshot()
		result := gate.Run(cmd.Context(), trial, p.History(cmd.Context(), trial), gate.Options{Docs: freshness.HeldDocs(trial, nil)})
		draft.Withhold(result)
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		if err := trial.GitFailure(); err != nil {
			return fmt.Errorf("cannot tell which docs would be stale: %w", err)
		}
		fmt.Fprint(cmd.ErrOrStderr(), report.Unknown(append(trial.UnseenCode(), result.Docs.Unknown()...)))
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
			fmt.Fprintf(cmd.OutOrStdout(), "; %d more would be stale (see the comments)", len(draft.Withheld))
		}
		fmt.Fprintf(cmd.OutOrStdout(), ".\nNext: `archls why %s`, or `archls check`.\n", draft.Nodes[0].ID)
		return nil
	})
	return cmd
}
