package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/archls/archls/analysis/report"
	"github.com/archls/archls/analysis/search"
)

func newSearch() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "search WORDS...",
		Short:   "Find nodes, doc sections and symbols",
		Long:    "Find nodes, doc sections and symbols.\n\nAny text is a query, and no word or sign has a special meaning.",
		Example: "  archls search partial refund\n  archls search parseConfig --kind symbol --json\n  archls search -- --dry-run",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return errors.New("`search` takes the words to look for")
			}
			return nil
		},
	}
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `archls search --help`, or put `--` before words that start with a dash", err)
	})
	limit := cmd.Flags().Uint16("limit", 10, "how many results to list; 0 for all")
	kinds := cmd.Flags().StringSlice("kind", nil, "list only these `kinds`: node, doc, symbol, a symbol's kind such as function, or a node's")
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	cmd.RunE = inProject(func(cmd *cobra.Command, p *project, args []string) error {
		defer p.tellUnseen(cmd)
		results, err := search.Find(cmd.Context(), p.snapshot, p.Workspace, strings.Join(args, " "), *kinds, int(*limit))
		if err != nil {
			return err
		}
		if *asJSON {
			return writeJSON(cmd.OutOrStdout(), results)
		}
		_, err = io.WriteString(cmd.OutOrStdout(), report.Search(results))
		return err
	})
	return cmd
}
