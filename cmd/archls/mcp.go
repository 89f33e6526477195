package main

import (
	"github.com/spf13/cobra"

	"github.com/archls/archls/index"
	"github.com/archls/archls/server/mcp"
)

func newMCP() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve coding agents over MCP, on standard input and output",
		Long: "Serve coding agents over the Model Context Protocol, on standard input and output.\n\n" +
			"An agent's client starts this. Its tools only read, and each call sees the disk as it is.",
		Example: "  claude mcp add archls -- archls mcp",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			root, err := projectRoot(cmd)
			if err != nil {
				return err
			}
			workspace, err := index.Open(root)
			if err != nil {
				return err
			}
			defer workspace.Close()
			return mcp.Serve(cmd.Context(), workspace, versionName(), releaseMemory)
		},
	}
}
