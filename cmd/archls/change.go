package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/archls/archls/analysis/report/page"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/text"
)

// changeFlags is what the commands about a change share: how it is given, and how the answer is printed.
type changeFlags struct {
	base, head, diff, out string
	format                *choice
	asJSON                bool
	limit, pull           uint
}

func addChangeFlags(cmd *cobra.Command) *changeFlags {
	f := &changeFlags{format: addChoice(cmd, "format", "how to print it", "text", "json", "markdown", "html")}
	cmd.Flags().StringVar(&f.base, "base", "", "the change is all since the branch parted from this `ref`")
	cmd.Flags().StringVar(&f.head, "head", "", "the change ends at this `ref`, not in the working tree")
	cmd.Flags().StringVar(&f.diff, "diff", "", "the change is the unified diff in this `file`, or - for standard input")
	cmd.Flags().UintVar(&f.pull, "pr", 0, "the change is the pull request of this `number`, as gh describes it")
	cmd.Flags().BoolVar(&f.asJSON, "json", false, "the same as --format json")
	cmd.Flags().StringVar(&f.out, "out", "", "write to this `file`; .json, .md and .html choose the format")
	cmd.Flags().UintVar(&f.limit, "limit", 10, "how many rows a list has in text and Markdown; 0 for all")
	return f
}

// diffOf works out the change that the flags and the paths in args mean.
func (f *changeFlags) diffOf(cmd *cobra.Command, p *project, args []string, textsOnly bool) (*index.Diff, error) {
	if f.head != "" && (f.base == "" || f.diff != "") {
		return nil, errors.New("--head needs --base, and no --diff")
	}
	request := index.DiffRequest{Base: f.base, Head: f.head, TextsOnly: textsOnly}
	if cmd.Flags().Changed("pr") {
		if f.pull == 0 || f.base+f.diff != "" {
			return nil, errors.New("--pr takes a pull request's number, and goes without --base, --head and --diff")
		}
		var err error
		if request.Pull, err = p.GitHub().View(cmd.Context(), f.pull); err != nil {
			return nil, err
		}
	}
	for _, argument := range args {
		name, err := p.path(argument)
		if err != nil && f.base+f.diff == "" && request.Pull == nil {
			return nil, err
		} else if err != nil { // the change may remove it
			name, _ = p.relative(argument)
		}
		request.Paths = append(request.Paths, name)
	}
	if f.diff != "" {
		patch, err := index.ReadInput(f.diff, cmd.InOrStdin())
		if err != nil {
			return nil, err
		}
		request.Patch = &patch
	}
	return p.history.Diff(request)
}

// print writes a result as JSON, or else its page.
func (f *changeFlags) print(cmd *cobra.Command, asJSON func(io.Writer) error, answer page.Page) (err error) {
	format := f.format.value
	if byName := map[string]string{".txt": "text", ".json": "json", ".md": "markdown", ".html": "html", ".htm": "html"}[strings.ToLower(filepath.Ext(f.out))]; f.asJSON {
		format = "json"
	} else if byName == "" && !cmd.Flags().Changed("format") && filepath.Ext(f.out) != "" {
		return fmt.Errorf("cannot tell a format from the name %s; end it in .txt, .json, .md or .html, or give --format", f.out)
	} else if byName != "" && !cmd.Flags().Changed("format") {
		format = byName
	}
	var out bytes.Buffer
	switch format {
	case "json":
		err = asJSON(&out)
	case "markdown":
		out.WriteString(answer.Markdown(int(f.limit)))
	case "html":
		var html string
		html, err = answer.HTML()
		out.WriteString(html)
	default:
		out.WriteString(answer.Text(int(f.limit)))
	}
	if err == nil && f.out == "" {
		_, err = out.WriteTo(cmd.OutOrStdout())
	} else if err == nil {
		if err = index.WriteOutput(f.out, out.Bytes()); err == nil {
			fmt.Fprintln(cmd.ErrOrStderr(), "Wrote", text.Plain(f.out))
		}
	}
	return err
}
