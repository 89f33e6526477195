package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/archls/archls/analysis/report/matrix"
	"github.com/archls/archls/analysis/requirements"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/input/results"
	"github.com/archls/archls/index/text"
)

func newMatrix() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "matrix",
		Short: "Trace requirements to their tests and outcomes",
		Long: "Print the trace matrix, or write it with the test records to .html, .md, .json, .csv or .xlsx.\n" +
			"Outcomes come from JUnit XML or from jamb's .jamb file. Flags override [tool.jamb].",
		Example: "  archls matrix --results junit.xml --fail-uncovered\n" +
			"  archls matrix --results junit.xml --out matrix.html --out matrix.xlsx\n  archls matrix --records --out records.csv",
	}
	var options requirements.MatrixOptions
	flags := cmd.Flags()
	outs := flags.StringArray("out", nil, "write this `file`, in the format of its extension; may be repeated")
	files := flags.StringArray("results", nil, "read outcomes from this JUnit XML or .jamb `file`; may be repeated (default: .jamb)")
	asJSON := flags.Bool("json", false, "print JSON")
	failUncovered := flags.Bool("fail-uncovered", false, "exit 1 if a requirement has no test, or one that did not pass")
	flags.BoolVar(&options.OnlyRecords, "records", false, "give only the test records")
	flags.StringVar(&options.From, "trace-from", "", "start at the document with this `prefix` (default: the first without parents)")
	flags.BoolVar(&options.Ancestors, "include-ancestors", false, "add a column of what the first document traces to")
	flags.StringVar(&options.Tester, "tester", "", "the `name` of who ran the tests")
	flags.StringVar(&options.Version, "software-version", "", "the `version` that was tested")
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) > 0 {
			return fmt.Errorf("give %s after --out or --results; each takes one file, and may be repeated", args[0])
		}
		for _, out := range *outs {
			if _, err := matrix.FormatOf(out); err != nil {
				return err
			}
		}
		return nil
	}
	cmd.RunE = inProject(func(cmd *cobra.Command, p *project, _ []string) (err error) {
		settings := p.snapshot.Requirements().Settings
		options.From = cmp.Or(options.From, settings.TraceFrom)
		if !flags.Changed("include-ancestors") {
			options.Ancestors = settings.IncludeAncestors
		}
		if !flags.Changed("fail-uncovered") {
			*failUncovered = settings.FailUncovered
		}
		if options.Results, err = p.matrixResults(*files, settings.Folder); err != nil {
			return err
		}
		m, err := requirements.NewMatrix(p.snapshot, options)
		if err != nil {
			return err
		}
		fmt.Fprint(cmd.ErrOrStderr(), matrix.Notices(m, options.Results, time.Now()))
		for _, out := range *outs {
			if err := writeMatrix(m, out); err != nil {
				return err
			}
			fmt.Fprintln(cmd.ErrOrStderr(), "Wrote", text.Plain(out))
		}
		switch {
		case *asJSON:
			err = writeJSON(cmd.OutOrStdout(), matrix.NewData(m))
		case len(*outs) == 0:
			fmt.Fprint(cmd.OutOrStdout(), matrix.Text(m), matrix.Summary(m))
		default:
			fmt.Fprint(cmd.OutOrStdout(), matrix.Summary(m))
		}
		if err == nil && *failUncovered && (len(m.Uncovered) > 0 || (settings.RequireAllPass && len(m.Unproven) > 0)) {
			return errFindings
		}
		return err
	})
	return cmd
}

// matrixResults reads the files named, or else the one that jamb leaves in the folder of its settings.
func (p *project) matrixResults(names []string, folder string) (files []requirements.ResultFile, err error) {
	usual := filepath.Join(p.Root, folder, results.JambFile)
	if info, err := os.Stat(usual); len(names) == 0 && err == nil && info.Mode().IsRegular() {
		if short, err := filepath.Rel(filepath.Join(p.Root, p.here), usual); err == nil {
			if same, err := os.Stat(short); err == nil && os.SameFile(info, same) {
				usual = short
			}
		}
		names = []string{usual}
	}
	for _, name := range names {
		file := requirements.ResultFile{Folder: "."}
		if file.Run, err = results.Read(name); err != nil {
			return nil, err
		}
		if folder, inside := p.relative(filepath.Dir(name)); inside {
			file.Folder = folder
		}
		files = append(files, file)
	}
	return files, nil
}

func writeMatrix(m *requirements.Matrix, out string) error {
	format, err := matrix.FormatOf(out)
	if err != nil {
		return err
	}
	content, err := format(m)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", out, err)
	}
	return index.WriteOutput(out, content)
}
