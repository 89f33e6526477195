package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/archls/archls/analysis/report/diagram"
	"github.com/archls/archls/analysis/structure"
	"github.com/archls/archls/index/text"
)

func newGraph() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "graph [TARGET]",
		Short: "Summarize, export or draw the dependency graph",
		Long: "Summarize, export or draw the dependency graph, whole or around a target.\n\n" +
			"Tests are left out, except from TSV, whose rows are from, to and kind.",
		Example: "  archls graph --overview --format svg > map.svg\n  archls graph --within src --json\n" +
			"  archls graph src/billing/refund.go --depth 2 --format mermaid\n  archls graph --level package --format dot | dot -Tsvg > graph.svg",
	}
	var request diagram.Request
	request.AddFlags(cmd.Flags())
	level := addChoice(cmd, "level", "what a vertex is", diagram.Levels...)
	format := addChoice(cmd, "format", "how to print it", "text", "tsv", "json", "mermaid", "dot", "svg")
	asJSON := cmd.Flags().Bool("json", false, "the same as --format json")
	cmd.Args = func(_ *cobra.Command, args []string) error {
		switch {
		case *asJSON && cmd.Flags().Changed("format") && format.value != "json":
			return fmt.Errorf("give --json or --format %s, not both", format.value)
		case request.Overview && format.value == "tsv":
			return errors.New("an overview comes as text, json, mermaid, dot or svg")
		case *asJSON:
			format.value = "json"
		}
		if cmd.Flags().Changed("level") {
			request.Level = level.value
		}
		return request.Take(cmd.Flags(), args)
	}
	cmd.RunE = inProject(func(cmd *cobra.Command, p *project, _ []string) error {
		defer p.tellUnseen(cmd)
		isPicture := slices.Contains([]string{"mermaid", "dot", "svg"}, format.value)
		switch {
		case request.Overview && format.value == "json":
			o, err := request.Map(p.snapshot, p.target)
			if err != nil {
				return err
			}
			return writeJSON(cmd.OutOrStdout(), o)
		case request.Overview || isPicture:
			return printDiagram(cmd, p, request, format.value)
		}
		o, err := request.Options(p.target, p.mentions)
		if err != nil {
			return err
		}
		if format.value == "tsv" {
			if !cmd.Flags().Changed("tests") {
				o.Tests = hasTests(o.Level)
			}
			return printRows(cmd, p, o)
		}
		return printStructure(cmd, p, o, format.value == "json")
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

func printStructure(cmd *cobra.Command, p *project, o structure.Options, asJSON bool) error {
	s, err := structure.Of(p.snapshot, o)
	if err != nil {
		return err
	}
	defer fmt.Fprint(cmd.ErrOrStderr(), diagram.UnresolvedImports(p.snapshot))
	if asJSON {
		return writeJSON(cmd.OutOrStdout(), s)
	}
	_, err = io.WriteString(cmd.OutOrStdout(), diagram.Summary(s))
	return err
}

func printDiagram(cmd *cobra.Command, p *project, request diagram.Request, format string) error {
	d, err := request.Draw(p.snapshot, p.target, p.mentions)
	if err != nil {
		return err
	}
	var content, warning string
	switch format {
	case "mermaid":
		content, warning = d.Mermaid()
	case "dot":
		content = d.DOT()
	case "svg":
		content, err = d.SVGFile()
	default:
		content = d.Outline()
	}
	if err == nil {
		_, err = io.WriteString(cmd.OutOrStdout(), content)
	}
	unresolved := diagram.UnresolvedImports(p.snapshot)
	if count := p.snapshot.UnresolvedCount(); request.Overview && count > 0 { // the list would push the map off the screen
		unresolved = text.Count(count, "unresolved import") + "; `archls graph` lists each\n"
	}
	fmt.Fprint(cmd.ErrOrStderr(), unresolved, warning)
	return err
}
