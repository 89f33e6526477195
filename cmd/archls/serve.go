package main

import (
	"os"

	"github.com/spf13/cobra"
	"github.com/tliron/commonlog"
	"github.com/tliron/commonlog/simple"

	"github.com/archls/archls/server"
)

func newServe() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Run the language server on standard input and output",
		Long:  "Run the language server on standard input and output. Editors start this; it logs to standard error.",
		Args:  cobra.NoArgs,
	}
	cmd.Flags().Bool("stdio", true, "the only transport, and the default")
	verbose := cmd.Flags().CountP("verbose", "v", "log more")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		backend := simple.NewBackend()
		backend.Buffered = false // a buffered backend loses its last lines at exit
		commonlog.SetBackend(backend)
		commonlog.Configure(*verbose, nil)
		if !server.Serve(cmd.Context(), os.Stdin, os.Stdout, versionName(), releaseMemory) {
			return errFindings // LSP asks for status 1 after an exit with no shutdown
		}
		return nil
	}
	return cmd
}
