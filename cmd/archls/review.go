package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/report"
	"github.com/archls/archls/analysis/requirements"
)

func newReview() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "review DOC|UID|PREFIX... | --all",
		Short: "Record that docs are true of the code, or that requirements were reviewed",
		Long: "Print what changed in the code since each doc's baseline, then record a review under\n" +
			".archls/reviews/. Commit it: a reviewed doc is checked without history, in any clone.\n\n" +
			"For a requirement, or all of a document's, print how it and its parents changed, then\n" +
			"mark it as reviewed and clear its suspect links, in its own file.",
		Example: "  archls review docs/billing.md\n  archls review --all --dry-run\n  archls review SRS001\n  archls review SRS --clear --parent SYS002",
	}
	var action requirements.Action
	all := cmd.Flags().Bool("all", false, "review every doc that a node declares or that has a review, and no requirement")
	dryRun := cmd.Flags().Bool("dry-run", false, "print what changed, section by section too, and record nothing")
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.Flags().BoolVar(&action.Mark, "mark", false, "only mark requirements as reviewed")
	cmd.Flags().BoolVar(&action.Clear, "clear", false, "only clear their suspect links")
	cmd.Flags().StringSliceVar(&action.Parents, "parent", nil, "only clear the links to these `ids`")
	cmd.Flags().BoolVar(&action.Reset, "reset", false, "forget their reviews, and those of their links")
	cmd.Args = func(_ *cobra.Command, args []string) error {
		action.Clear = action.Clear || len(action.Parents) > 0
		if action.Reset && (action.Mark || action.Clear) {
			return errors.New("--reset undoes --mark and --clear; give it alone")
		} else if *all == (len(args) > 0) {
			return errors.New("name the docs or requirements to review, or give --all")
		}
		return nil
	}
	cmd.RunE = inProject(func(cmd *cobra.Command, p *project, args []string) error {
		past := p.history
		docs, files, err := p.toReview(args)
		if *all {
			docs = freshness.HeldDocs(p.snapshot, past)
			if len(docs) == 0 {
				return errors.New("no doc is held to the code yet; name a doc, or declare one under a node in archls.yml")
			}
		}
		if err != nil {
			return err
		} else if !action.Mark && !action.Clear && !action.Reset {
			action.Mark, action.Clear = true, true
		} else if len(docs) > 0 {
			return fmt.Errorf("--mark, --clear, --parent and --reset are for requirements, and %s is none", docs[0])
		}
		proposals, err := p.propose(cmd, docs, *dryRun)
		if err != nil {
			return err
		}
		items, refused := (&requirements.Reviewer{Snapshot: p.snapshot, Past: past}).ProposeAll(files, action)
		if refused != nil && len(items)+len(proposals) == 0 {
			return refused
		}
		if *asJSON {
			err = writeJSON(cmd.OutOrStdout(), report.NewReviews(p.snapshot, proposals, items))
		} else {
			fmt.Fprint(cmd.OutOrStdout(), report.AllReviews(p.snapshot, proposals, items))
		}
		if err == nil && !*dryRun {
			err = p.record(proposals, items)
		}
		if err == nil && !*asJSON {
			fmt.Fprint(cmd.OutOrStdout(), report.Recorded(len(proposals), items, *dryRun))
		}
		return errors.Join(err, refused)
	})
	return cmd
}

func (p *project) propose(cmd *cobra.Command, docs []string, dryRun bool) ([]freshness.Proposal, error) {
	progress, erase := showProgress("Reviewing %d of %d docs")
	defer erase()
	if progress != nil && len(docs) > 0 { // this comes first, for all docs at once, and has no count
		fmt.Fprint(os.Stderr, "Reading history")
	}
	return freshness.Propose(cmd.Context(), p.snapshot, p.history, docs, freshness.ProposeOptions{Drift: dryRun, Progress: progress})
}

// toReview sorts arguments into docs and the files of items.
func (p *project) toReview(args []string) (docs, items []string, err error) {
	for _, argument := range args {
		files, found := requirements.Select(p.snapshot, argument)
		if !found {
			name, err := p.path(argument)
			if err != nil && len(p.snapshot.Requirements().Documents) > 0 {
				return nil, nil, fmt.Errorf("%w, nor an item's id or a document's prefix", err)
			} else if err != nil {
				return nil, nil, err
			}
			files, found = requirements.Select(p.snapshot, name)
			if !found {
				docs = append(docs, name)
			}
		}
		items = append(items, files...)
	}
	return slices.Compact(slices.Sorted(slices.Values(docs))), slices.Compact(slices.Sorted(slices.Values(items))), nil
}

func (p *project) record(docs []freshness.Proposal, items []requirements.Proposal) error {
	for _, doc := range docs {
		if err := p.RecordReview(p.snapshot, doc.Doc, doc.Content, doc.Replaces); err != nil {
			return err
		}
	}
	for _, item := range items {
		if len(item.Edits) > 0 {
			if err := p.Edit(p.snapshot, item.Path, item.Edits); err != nil {
				return err
			}
		}
	}
	return nil
}
