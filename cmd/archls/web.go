package main

import (
	"errors"
	"fmt"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/server/web"
)

func newWeb() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "web",
		Short: "Show the map and the impact of a change in a browser",
		Long: "Print the address of a page with the map, the stale docs, and the impact and suspects of a change.\n\n" +
			"It follows the disk until it is interrupted. It only reads, and only this machine can reach it.",
		Example: "  archls web\n  archls web --out map.html",
		Args:    cobra.NoArgs,
	}
	port := cmd.Flags().Uint16("port", 0, "the `port` to listen on (default: a free one)")
	out := cmd.Flags().String("out", "", "write the map to this HTML `file`, and serve nothing")
	cmd.RunE = inProject(func(cmd *cobra.Command, p *project, _ []string) error {
		if *out == "" {
			ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			return web.Serve(ctx, p.Workspace, *port, func(address string) {
				fmt.Fprintln(cmd.OutOrStdout(), address)
				fmt.Fprintln(cmd.ErrOrStderr(), "Open this address in a browser. Ctrl+C stops the server.")
			})
		}
		if cmd.Flags().Changed("port") {
			return errors.New("--out serves nothing, so it goes without --port")
		}
		html, err := web.File(cmd.Context(), p.Workspace)
		if err == nil {
			err = index.WriteOutput(*out, []byte(html))
		}
		if err == nil {
			fmt.Fprintln(cmd.ErrOrStderr(), "Wrote", text.Plain(*out))
		}
		return err
	})
	return cmd
}
