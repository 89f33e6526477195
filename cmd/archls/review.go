package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/report"
)

func newReview() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "review DOC... | --all",
		Short: "Record that docs are true of the code as it is now",
		Long: "Print what changed in the code since each doc's baseline, then record a review under\n" +
			".archls/reviews/. Commit it: a reviewed doc is checked without history, in any clone.",
		Example: "  archls review docs/billing.md\n  archls review --all --dry-run",
	}
	all := cmd.Flags().Bool("all", false, "review every doc that a node declares or that has a review")
	dryRun := cmd.Flags().Bool("dry-run", false, "print what changed, and record nothing")
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if *all == (len(args) > 0) {
			return errors.New("name the docs to review, or give --all")
		}
		return nil
	}
	cmd.RunE = inProject(func(cmd *cobra.Command, p *project, args []string) error {
		past := p.snapshot.History(cmd.Context())
		var docs []string
		if *all {
			if docs = freshness.HeldDocs(p.snapshot, past); len(docs) == 0 {
				return errors.New("no doc is held to the code yet; name a doc, or declare one under a node in archls.yml")
			}
		}
		for _, argument := range args {
			doc, err := p.path(argument)
			if err != nil {
				return err
			}
			docs = append(docs, doc)
		}
		slices.Sort(docs)
		proposals, err := freshness.Propose(cmd.Context(), p.snapshot, past, slices.Compact(docs))
		if err != nil {
			return err
		}
		if *asJSON {
			err = writeJSON(cmd.OutOrStdout(), report.NewReviews(p.snapshot, proposals))
		}
		for _, proposal := range proposals {
			if !*asJSON {
				fmt.Fprint(cmd.OutOrStdout(), report.Review(p.snapshot, proposal))
			}
			if err == nil && !*dryRun {
				err = p.RecordReview(proposal.Doc, proposal.Content, proposal.Replaces)
			}
		}
		switch {
		case err != nil || *asJSON:
		case *dryRun:
			fmt.Fprintln(cmd.OutOrStdout(), "Recorded nothing: this was a dry run.")
		default:
			fmt.Fprintf(cmd.OutOrStdout(), "Recorded %s under .archls/reviews/.\n", report.Count(len(proposals), "review"))
		}
		return err
	})
	return cmd
}
