package main

import (
	"bytes"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/archls/archls/analysis/report"
	"github.com/archls/archls/analysis/report/publish"
	"github.com/archls/archls/analysis/requirements"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/text"
)

func newPublish() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "publish [PREFIX...]",
		Short: "Write the requirement documents as HTML, Markdown or DOCX",
		Long: "Write the documents with these prefixes, or all of them, parents first and with links\n" +
			"between their items. Without --out, print Markdown.",
		Example: "  archls publish --out requirements.html --out requirements.docx\n  archls publish SYS SRS --title 'Lending desk'",
	}
	files := cmd.Flags().StringArray("out", nil, "write this `file`, ending in .html, .md or .docx; may be repeated")
	title := cmd.Flags().String("title", "", "the `text` at the top")
	asJSON := cmd.Flags().Bool("json", false, "print JSON")
	var formats []publish.Format
	cmd.Args = func(*cobra.Command, []string) error {
		for _, file := range *files {
			format, err := publish.FormatOf(file)
			if err != nil {
				return err
			}
			formats = append(formats, format)
		}
		return nil
	}
	cmd.RunE = inProject(func(cmd *cobra.Command, p *project, args []string) error {
		publication, err := requirements.Publish(p.snapshot, args, *title)
		problems := finding.Locate(p.snapshot.Text, publication.Problems)
		for _, problem := range problems {
			fmt.Fprintln(cmd.ErrOrStderr(), report.FindingLine(problem))
		}
		if err != nil {
			return err
		}
		for i, file := range *files {
			if err := writePublication(file, formats[i], publication); err != nil {
				return err
			} else if !*asJSON {
				fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s to %s\n", publish.Size(publication), text.Plain(file))
			}
		}
		if *asJSON {
			return writeJSON(cmd.OutOrStdout(), struct {
				*requirements.Publication
				Files    []string          `json:"files"`
				Findings []finding.Located `json:"findings"`
			}{publication, append([]string{}, *files...), problems})
		} else if len(*files) == 0 {
			return publish.Markdown(cmd.OutOrStdout(), publication)
		}
		return nil
	})
	return cmd
}

func writePublication(file string, format publish.Format, publication *requirements.Publication) error {
	var content bytes.Buffer
	if err := format(&content, publication); err != nil {
		return err
	}
	return index.WriteOutput(file, content.Bytes())
}
