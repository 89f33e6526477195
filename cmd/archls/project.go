package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/archls/archls/analysis/report"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/listing"
)

// project is an indexed workspace, as a command sees it.
type project struct {
	*index.Workspace
	snapshot *index.Snapshot
	history  *index.History
	// here is the working directory as a path of the workspace, or "." if it is outside.
	here     string
	mentions func() *resolve.Mentions
}

// inProject makes a command's action: it indexes the workspace and runs do.
func inProject(do func(cmd *cobra.Command, p *project, args []string) error) func(*cobra.Command, []string) error {
	return inUnscanned(func(cmd *cobra.Command, p *project, args []string) error {
		if err := p.scan(cmd); err != nil {
			return err
		}
		return do(cmd, p, args)
	})
}

// inUnscanned is inProject for a command that may do without the index.
func inUnscanned(do func(cmd *cobra.Command, p *project, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		cmd.SetOut(report.ForLog(os.Stdout))
		cmd.SetErr(report.ForLog(os.Stderr))
		root, err := projectRoot(cmd)
		if err != nil {
			return err
		}
		workspace, err := index.Open(root)
		if err != nil {
			return err
		}
		defer workspace.Close()
		return do(cmd, &project{Workspace: workspace}, args)
	}
}

// tellUnseen says what an answer may lack. Call it after the work.
func (p *project) tellUnseen(cmd *cobra.Command) {
	fmt.Fprint(cmd.ErrOrStderr(), report.Unknown(p.snapshot.UnseenCode()))
}

func projectRoot(cmd *cobra.Command) (string, error) {
	if root, _ := cmd.Flags().GetString("project"); root != "" {
		return root, nil
	}
	here, err := os.Getwd()
	if err != nil {
		return "", err
	}
	root, err := listing.FindRoot(here)
	if err != nil {
		return "", fmt.Errorf("%w, or name it with --project", err)
	}
	return root, nil
}

func (p *project) scan(cmd *cobra.Command) error {
	progress, erase := showProgress("Indexing %d of %d files")
	defer erase()
	if _, err := p.Scan(cmd.Context(), progress); err != nil {
		return err
	}
	snapshot := p.Snapshot()
	p.snapshot = snapshot
	p.here, _ = p.relative(".")
	p.history = p.History(cmd.Context(), snapshot)
	p.mentions = sync.OnceValue(func() *resolve.Mentions { return resolve.ReadMentions(cmd.Context(), snapshot) })
	return nil
}

// relative turns a path as the shell means it into one of the workspace.
func (p *project) relative(argument string) (string, bool) {
	absolute, err := filepath.Abs(argument)
	if err != nil {
		return ".", false
	}
	return p.Relative(absolute)
}

// path reads an argument as a path from the working directory, or else from the root.
func (p *project) path(argument string) (string, error) {
	fromHere, inside := p.relative(argument)
	if name, found := p.snapshot.Find(fromHere); found && inside {
		return name, nil
	}
	if name, found := p.snapshot.Find(filepath.ToSlash(filepath.Clean(argument))); found {
		return name, nil
	}
	return "", fmt.Errorf("%s is not a file or folder of the project %s", argument, p.Root)
}

// target resolves an argument, which may be an absolute path.
func (p *project) target(argument string) (resolve.Target, error) {
	if name, inside := p.Relative(argument); filepath.IsAbs(argument) && inside {
		argument = "/" + name
	}
	return resolve.Find(p.snapshot, p.here, argument)
}

func writeJSON[T any](out io.Writer, value T) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// choice is a flag that takes one of a few words.
type choice struct {
	value   string
	allowed []string
}

// addChoice adds such a flag. The first word is the default.
func addChoice(cmd *cobra.Command, name, usage string, allowed ...string) *choice {
	c := &choice{allowed[0], allowed}
	cmd.Flags().Var(c, name, usage)
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp)) // the flag was just added
	return c
}

func (c *choice) String() string { return c.value }
func (c *choice) Type() string   { return strings.Join(c.allowed, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("it is one of %s", strings.Join(c.allowed, ", "))
	}
	c.value = value
	return nil
}
