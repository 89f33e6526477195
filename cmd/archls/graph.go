package main

import (
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/spf13/cobra"

	"github.com/archls/archls/analysis/report/diagram"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/analysis/structure"
)

func newGraph() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "graph [TARGET]",
		Short: "Summarize, export or draw the dependency graph",
		Long: "Summarize, export or draw the dependency graph, whole or around a target.\n\n" +
			"Tests are left out, except from TSV, whose rows are from, to and kind.",
		Example: "  archls graph\n  archls graph --within src --json\n  archls graph src/billing/refund.go --depth 2 --format mermaid\n" +
			"  archls graph --level package --format dot | dot -Tsvg > graph.svg",
	}
	level := addChoice(cmd, "level", "what a vertex is", structure.FileLevel, structure.PackageLevel, structure.NodeLevel, structure.ServiceLevel)
	format := addChoice(cmd, "format", "how to print it", "text", "tsv", "json", "mermaid", "dot")
	asJSON := cmd.Flags().Bool("json", false, "the same as --format json")
	depth := cmd.Flags().Uint("depth", 1, "how many steps to walk from the target, each way")
	within := cmd.Flags().String("within", "", "count only what lies in this `folder` or node")
	tests := cmd.Flags().Bool("tests", false, "include tests")
	cmd.Args = func(_ *cobra.Command, args []string) error {
		switch {
		case len(args) > 1:
			return errors.New("`graph` takes at most one target, such as a file, a folder or a node id")
		case len(args) == 0 && cmd.Flags().Changed("depth"):
			return errors.New("--depth needs a target to walk from")
		case *asJSON && cmd.Flags().Changed("format") && format.value != "json":
			return fmt.Errorf("give --json or --format %s, not both", format.value)
		case *asJSON:
			format.value = "json"
		}
		return nil
	}
	cmd.RunE = inProject(func(cmd *cobra.Command, p *project, args []string) error {
		o := structure.Options{Level: level.value, Tests: *tests, Depth: int(min(*depth, math.MaxInt32)), Mentions: p.mentions}
		if *within != "" {
			target, err := p.target(*within)
			if err != nil {
				return err
			}
			o.Within = &target
		}
		if len(args) > 0 {
			target, err := p.target(args[0])
			if err != nil {
				return err
			}
			o.Around = &target
			if target.Kind == resolve.Service && !cmd.Flags().Changed("level") {
				o.Level = structure.ServiceLevel
			}
		}
		if format.value == "tsv" {
			if !cmd.Flags().Changed("tests") {
				o.Tests = hasTests(o.Level)
			}
			return printRows(cmd, p, o)
		}
		return printStructure(cmd, p, o, format.value)
	})
	return cmd
}

// hasTests reports whether the snapshot's own graph of a level includes tests.
func hasTests(level string) bool { return level != structure.NodeLevel }

// printRows measures nothing if the snapshot has the graph that is asked for.
func printRows(cmd *cobra.Command, p *project, o structure.Options) error {
	g := p.snapshot.FileGraph()
	switch {
	case o.Level == structure.ServiceLevel || o.Within != nil || o.Around != nil || o.Tests != hasTests(o.Level):
		s, err := structure.Of(p.snapshot, o)
		if err != nil {
			return err
		}
		g = s.Graph()
	case o.Level == structure.PackageLevel:
		g = p.snapshot.FolderGraph(true)
	case o.Level == structure.NodeLevel:
		g = p.snapshot.NodeGraph().Graph
	}
	fmt.Fprint(cmd.ErrOrStderr(), diagram.UnresolvedImports(p.snapshot))
	return diagram.TSV(cmd.OutOrStdout(), g)
}

func printStructure(cmd *cobra.Command, p *project, o structure.Options, format string) error {
	s, err := structure.Of(p.snapshot, o)
	if err != nil {
		return err
	}
	var content, warning string
	switch format {
	case "json":
		err = writeJSON(cmd.OutOrStdout(), s)
	case "mermaid":
		content, warning = diagram.Mermaid(s)
	case "dot":
		content = diagram.DOT(s)
	default:
		content = diagram.Summary(s)
	}
	if err == nil {
		_, err = io.WriteString(cmd.OutOrStdout(), content)
	}
	fmt.Fprint(cmd.ErrOrStderr(), diagram.UnresolvedImports(p.snapshot), warning)
	return err
}
