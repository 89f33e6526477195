// Package living holds each diagram under an `archls:diagram` comment to what its flags draw now.
// Where code could not be read it judges nothing, since the diagram may be right and the drawing wrong.
package living

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"mvdan.cc/sh/v3/shell"
	"mvdan.cc/sh/v3/syntax"

	"github.com/archls/archls/analysis/report/diagram"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format/markdown"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

// Drawer draws the diagrams of one snapshot. Mentions is asked only for a diagram around a doc.
type Drawer struct {
	*index.Snapshot
	Mentions func() *resolve.Mentions
}

// Check judges the living diagrams of some docs.
func (d Drawer) Check(docs []string) (findings []finding.Finding) {
	for _, name := range docs {
		f := d.File(name)
		if f == nil || f.Doc == nil || len(f.Doc.Living) == 0 || !d.seesAllCode() {
			continue
		}
		for _, living := range f.Doc.Living {
			stale, isStale := d.judge(name, living)
			if isStale && !f.Doc.Ignored(string(finding.StaleDiagram), living.Comment) {
				findings = append(findings, stale)
			}
		}
	}
	return findings
}

func (d Drawer) seesAllCode() bool {
	isCode := func(name string) bool { return d.File(name).IsSource() && !d.ClassOf(name).IsFixture() }
	isPassing := func(f *index.File) bool { return f.MayPass() }
	return d.Complete() && !slices.ContainsFunc(d.Sparse(), isCode) && !slices.ContainsFunc(d.Skipped(), isPassing)
}

func (d Drawer) judge(doc string, living prose.LivingDiagram) (finding.Finding, bool) {
	report := func(format string, args ...any) finding.Finding {
		return finding.New(finding.StaleDiagram, text.Place{Path: doc, Span: living.Comment}, living.Flags, format, args...)
	}
	if living.Fence == (text.Span{}) {
		return report("this comment needs a `mermaid` fence right below it"), true
	}
	chart, err := d.draw(living.Flags)
	if err != nil {
		return report("this diagram cannot be drawn: %s", text.OneLine(err.Error())), true
	}
	content := d.Text(doc)
	written := statements(living.Fence.In(content))
	if slices.Equal(written, statements(chart)) {
		return finding.Finding{}, false
	}
	var lines strings.Builder
	for line := range strings.Lines(chart) {
		lines.WriteString(living.Margin + strings.TrimSuffix(line, "\n") + text.Newline(content))
	}
	f := report("%s", difference(strings.Join(written, "\n"), chart))
	f.Fixes = []finding.Fix{{Title: "Draw the diagram again", Certain: true, Edits: []text.Edit{{Place: text.Place{Path: doc, Span: living.Fence}, New: lines.String()}}}}
	return f, true
}

// statements lists a chart's lines, without what a formatter or a block quote adds.
func statements(chart string) (lines []string) {
	for line := range strings.Lines(chart) {
		line = strings.TrimSpace(strings.TrimLeft(line, " \t>"))
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// draw returns the chart of some flags. Their paths run from the root.
func (d Drawer) draw(written string) (string, error) {
	request, err := requestOf(written)
	if err != nil {
		return "", err
	}
	find := func(query string) (resolve.Target, error) { return resolve.Find(d.Snapshot, ".", query) }
	drawn, err := request.Draw(d.Snapshot, find, d.Mentions)
	if err != nil {
		return "", err
	}
	chart, tooLarge := drawn.Mermaid()
	if tooLarge != "" {
		return "", errors.New("it is larger than Mermaid draws; use --overview, or narrow it")
	}
	return chart, nil
}

func requestOf(written string) (request diagram.Request, err error) {
	words, err := shell.Fields(written, func(string) string { return "" })
	if err != nil {
		return request, fmt.Errorf("its flags cannot be read: %w", err)
	}
	flags := pflag.NewFlagSet("archls:diagram", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	request.AddFlags(flags)
	flags.StringVar(&request.Level, "level", "", "")
	format := flags.String("format", "mermaid", "")
	switch err := flags.Parse(words); {
	case err != nil:
		return request, err
	case *format != "mermaid":
		return request, errors.New("--format can only be mermaid here")
	case request.Level != "" && !slices.Contains(diagram.Levels, request.Level):
		return request, errors.New("--level is one of " + strings.Join(diagram.Levels, ", "))
	}
	request.NoCounts = true
	err = request.Take(flags, flags.Args())
	return request, err
}

// Block returns a new living diagram for a doc: the map of the one node that declares it, or else of the workspace.
func (d Drawer) Block(doc string) (string, error) {
	flags := "--overview"
	if nodes := d.Model.NodesOfDoc(doc); len(nodes) == 1 && len(resolve.OfNode(nodes[0]).Files(d.Snapshot)) > 1 {
		if id, err := syntax.Quote(nodes[0].ID.Value, syntax.LangBash); err == nil && !strings.Contains(id, "-->") {
			flags += " --within " + id
		}
	}
	chart, err := d.draw(flags)
	return strings.ReplaceAll(markdown.LivingBlock(flags, chart), "\n", text.Newline(d.Text(doc))), err
}
