package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/gate"
	"github.com/archls/archls/analysis/report"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/state/accepted"
	"github.com/archls/archls/index/text"
)

func newCheck() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Report stale docs, broken links and faults in the model",
		Long: "Report stale docs, broken links and faults in the model.\n\n" +
			"With paths, it reports only the findings that stand there or concern the code there.\n" +
			"The exit status is 1 if a finding is at or above --fail-on, and 2 if it could not run or git failed.",
		Example: "  archls check\n  archls check docs/ --fix\n  archls check --write-baseline   # from now on, fail only on new findings\n  archls check --format github",
	}
	format := addChoice(cmd, "format", "how to print the findings", "text", "json", "github", "sarif")
	failOn := addChoice(cmd, "fail-on", "the lowest severity that fails the check", "warning", "error", "info", "never")
	asJSON := cmd.Flags().Bool("json", false, "the same as --format json")
	var options checkOptions
	cmd.Flags().BoolVar(&options.fix, "fix", false, "apply the fixes that rest on a record, such as a rename in git")
	cmd.Flags().BoolVar(&options.writeBaseline, "write-baseline", false, "accept today's findings in "+accepted.Path)
	cmd.Flags().BoolVar(&options.explain, "explain", false, "tell for each reference what it resolved to, its baseline, and why it is or is not a finding")
	cmd.RunE = inUnscanned(func(cmd *cobra.Command, p *project, args []string) error {
		if *asJSON {
			format.value = "json"
		}
		if options.writeBaseline && len(args) > 0 {
			return errors.New("--write-baseline covers the whole workspace; leave the paths out")
		}
		if options.explain && format.value != "text" && format.value != "json" {
			return errors.New("--explain prints text or JSON")
		}
		outcome, err := p.recallOrCheck(cmd, options, args)
		if err != nil {
			return err
		}
		if failOn.value == "info" { // whatever fails the check is shown
			outcome.ShowAll()
		}
		if err := outcome.print(cmd, format.value); err != nil {
			return err
		}
		if outcome.Failure != "" {
			return errors.New("cannot check the docs against history: " + outcome.Failure)
		}
		if lowest, ok := finding.ParseSeverity(failOn.value); ok && outcome.Worst >= lowest {
			return errFindings
		}
		return nil
	})
	return cmd
}

// checkOptions holds the flags that make a check do more than look.
type checkOptions struct{ fix, writeBaseline, explain bool }

// checkOutcome is all that `check` prints from, in any format.
type checkOutcome struct {
	report.Check
	Worst finding.Severity
	// Prefix is the workspace's path in its repository.
	Prefix string
}

// recallOrCheck gives the outcome of the last plain check if nothing has changed since.
func (p *project) recallOrCheck(cmd *cobra.Command, options checkOptions, args []string) (checkOutcome, error) {
	const question = "check"
	isPlain := options == checkOptions{} && len(args) == 0
	if isPlain {
		if outcome, holds := index.Recall[checkOutcome](cmd.Context(), p.Workspace, question); holds {
			return outcome, nil
		}
	}
	result, paths, err := p.checkAndMend(cmd, options, args)
	if err != nil {
		return checkOutcome{}, err
	}
	outcome := checkOutcome{report.NewCheck(result), result.Worst(), p.snapshot.Origin().Prefix}
	if options.explain {
		docs := freshness.Explain(cmd.Context(), p.snapshot, p.history, freshness.AllDocs(p.snapshot))
		outcome.Explanations = report.Explain(result, docs, paths)
	}
	if err := p.snapshot.GitFailure(); err != nil {
		outcome.Failure = err.Error()
	}
	if isPlain && result.IsSure() {
		index.Keep(p.Workspace, p.snapshot, question, outcome)
	}
	return outcome, nil
}

func (p *project) checkAndMend(cmd *cobra.Command, options checkOptions, args []string) (result *gate.Result, paths []string, err error) {
	if err := p.scan(cmd); err != nil {
		return nil, nil, err
	}
	for _, argument := range args {
		name, err := p.path(argument)
		if err != nil {
			return nil, nil, err
		}
		paths = append(paths, name)
	}
	result, err = p.check(cmd, paths)
	if err == nil && options.fix && p.snapshot.GitFailure() == nil {
		result, err = p.fix(cmd, result, paths)
	}
	if err == nil && options.writeBaseline && p.snapshot.GitFailure() == nil {
		result, err = p.writeBaseline(cmd, result)
	}
	return result, paths, err
}

func (p *project) check(cmd *cobra.Command, paths []string) (*gate.Result, error) {
	result := gate.Run(cmd.Context(), p.snapshot, p.history, gate.Options{})
	if len(paths) > 0 {
		result.Within(paths)
	}
	return result, cmd.Context().Err()
}

func (p *project) writeBaseline(cmd *cobra.Command, result *gate.Result) (*gate.Result, error) {
	if f := p.snapshot.File(accepted.Path); f != nil && errors.Is(f.Problem, accepted.ErrNewer) {
		return nil, fmt.Errorf("%s is left as it is: %w", accepted.Path, f.Problem)
	}
	findings := slices.DeleteFunc(slices.Concat(result.Findings, result.Accepted), func(f finding.Finding) bool { return f.Code == finding.InvalidBaseline })
	unjudged, err := result.Unjudged()
	if err != nil {
		return nil, err
	}
	content, err := accepted.Format(findings, unjudged)
	if err == nil {
		err = p.Write(p.snapshot, accepted.Path, content)
	}
	if err != nil {
		return nil, err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s with %s; commit it.\n", accepted.Path, text.Count(len(findings), "finding"))
	if kept := unjudged.Beyond(findings); kept > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "It keeps %s that this run could not judge.\n", text.Count(kept, "earlier finding"))
	}
	result.Findings, result.Accepted = nil, findings
	return result, nil
}

func (o checkOutcome) print(cmd *cobra.Command, format string) (err error) {
	switch out := cmd.OutOrStdout(); format {
	case "json":
		return writeJSON(out, o.Check)
	case "sarif":
		return writeJSON(out, o.SARIF(versionName(), o.Prefix))
	case "github":
		_, err = io.WriteString(os.Stdout, o.GitHub(o.Prefix)) // out lets no workflow command through
	default:
		_, err = io.WriteString(out, o.Text())
		fmt.Fprint(cmd.ErrOrStderr(), o.Caveats()) // the other formats have a place for them
	}
	return err
}
