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
	fix := cmd.Flags().Bool("fix", false, "apply the fixes that rest on a record, such as a rename in git")
	writeBaseline := cmd.Flags().Bool("write-baseline", false, "accept today's findings in "+accepted.Path)
	explain := cmd.Flags().Bool("explain", false, "tell for each reference what it resolved to, its baseline, and why it is or is not a finding")
	cmd.RunE = inProject(func(cmd *cobra.Command, p *project, args []string) error {
		if *writeBaseline && len(args) > 0 {
			return errors.New("--write-baseline covers the whole workspace; leave the paths out")
		}
		var paths []string
		for _, argument := range args {
			name, err := p.path(argument)
			if err != nil {
				return err
			}
			paths = append(paths, name)
		}
		if *explain && !*asJSON && format.value != "text" && format.value != "json" {
			return errors.New("--explain prints text or JSON")
		}
		result, err := p.check(cmd, paths)
		if err == nil && *fix && p.snapshot.GitFailure() == nil {
			result, err = p.fix(cmd, result, paths)
		}
		if err == nil && *writeBaseline && p.snapshot.GitFailure() == nil {
			result, err = p.writeBaseline(cmd, result)
		}
		if err != nil {
			return err
		}
		if *asJSON {
			format.value = "json"
		}
		check := report.NewCheck(result)
		if failOn.value == "info" { // whatever fails the check is shown
			check.ShowAll()
		}
		if *explain {
			docs := freshness.Explain(cmd.Context(), p.snapshot, p.history, freshness.AllDocs(p.snapshot))
			check.Explanations = report.Explain(result, docs, paths)
		}
		if err := p.printCheck(cmd.OutOrStdout(), check, format.value); err != nil {
			return err
		}
		if format.value == "text" { // the other formats have a place for them
			fmt.Fprint(cmd.ErrOrStderr(), check.Caveats())
		}
		if err := p.snapshot.GitFailure(); err != nil {
			return fmt.Errorf("cannot check the docs against history: %w", err)
		}
		if lowest, ok := finding.ParseSeverity(failOn.value); ok && result.Fails(lowest) {
			return errFindings
		}
		return nil
	})
	return cmd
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

func (p *project) printCheck(out io.Writer, check report.Check, format string) (err error) {
	switch format {
	case "json":
		return writeJSON(out, check)
	case "sarif":
		return writeJSON(out, check.SARIF(versionName(), p.snapshot.Origin().Prefix))
	case "github":
		_, err = io.WriteString(os.Stdout, check.GitHub(p.snapshot.Origin().Prefix)) // out lets no workflow command through
	default:
		_, err = io.WriteString(out, check.Text())
	}
	return err
}
