package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/archls/archls/analysis/report"
)

func newGraph() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "graph",
		Short:   "Print the dependency graph",
		Long:    "Print the dependency graph, tests included. Each row is from, to and kind.",
		Example: "  archls graph --format tsv\n  archls graph --level package",
		Args:    cobra.NoArgs,
	}
	level := addChoice(cmd, "level", "what a vertex is", "file", "package", "node")
	addChoice(cmd, "format", "how to print it", "tsv")
	cmd.RunE = inProject(func(cmd *cobra.Command, p *project, _ []string) error {
		g := p.snapshot.FileGraph()
		switch level.value {
		case "package":
			g = p.snapshot.FolderGraph(true)
		case "node":
			g = p.snapshot.NodeGraph()
		}
		fmt.Fprint(cmd.ErrOrStderr(), report.UnresolvedImports(p.snapshot))
		return report.GraphTSV(cmd.OutOrStdout(), g)
	})
	return cmd
}
