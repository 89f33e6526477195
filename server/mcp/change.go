package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/archls/archls/analysis/change"
	"github.com/archls/archls/analysis/suspects"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/input/coverage"
)

type changeArguments struct {
	Paths []string `json:"paths,omitempty" jsonschema:"Files or folders. Alone they count as changed whole; with base or diff they narrow the change."`
	Base  string   `json:"base,omitempty" jsonschema:"A git ref: the change is all since the branch parted from it. For one commit C, give base C^ and head C."`
	Head  string   `json:"head,omitempty" jsonschema:"A git ref at which the change ends, instead of the working tree. Needs base. Nothing is checked out."`
	Diff  string   `json:"diff,omitempty" jsonschema:"The change as the text of a unified diff, applied or not."`
	window
}

func (c *call) diff(a changeArguments, textsOnly bool) (*index.Diff, error) {
	request := index.DiffRequest{Base: a.Base, Head: a.Head, TextsOnly: textsOnly}
	if a.Diff != "" {
		request.Patch = &a.Diff
	}
	for _, argument := range a.Paths {
		name, err := c.path(argument)
		if err != nil { // the change may remove it
			name = c.relative(argument)
			if a.Base+a.Diff == "" || !filepath.IsLocal(name) {
				return nil, err
			}
		}
		request.Paths = append(request.Paths, name)
	}
	return c.history.Diff(request)
}

type affectedArguments struct {
	changeArguments
	Coverage []string `json:"coverage,omitempty" jsonschema:"Paths of lcov, Cobertura or Go cover files in the project, to find changed lines that no test covers."`
}

func (c *call) affected(ctx context.Context, a affectedArguments) (*change.Analysis, error) {
	return c.impact(ctx, a, change.Options{})
}

func (c *call) verifyFix(ctx context.Context, a affectedArguments) (*change.Analysis, error) {
	return c.impact(ctx, a, change.Options{Verify: true})
}

func (c *call) impact(ctx context.Context, a affectedArguments, options change.Options) (*change.Analysis, error) {
	if len(a.Coverage) > 0 {
		options.Coverage = coverage.Report{}
	}
	for _, file := range a.Coverage {
		name, err := c.path(file)
		if err != nil {
			return nil, err
		}
		content, err := index.ReadInput(filepath.Join(c.workspace.Root, name), nil)
		if err != nil {
			return nil, err
		}
		if err := options.Coverage.Read(content); err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", file, err)
		}
	}
	diff, err := c.diff(a.changeArguments, false)
	if err != nil {
		return nil, err
	}
	return change.Of(ctx, diff, c.history, options)
}

type suspectsArguments struct {
	changeArguments
	Trace string `json:"trace,omitempty" jsonschema:"The text of a Python, JavaScript, Java or Go stack trace, in place of a fix. With it, head is the version that failed, and needs no base."` //nolint:lll // a tag cannot be split
	Top   uint8  `json:"top,omitempty" jsonschema:"How many suspects to rank. Default 5."`
}

func (c *call) suspects(ctx context.Context, a suspectsArguments) (_ *suspects.Result, err error) {
	options := suspects.Options{Most: int(cmp.Or(a.Top, 5))}
	failed := c.snapshot
	switch {
	case a.Trace == "":
		diff, err := c.diff(a.changeArguments, true)
		if err != nil {
			return nil, err
		}
		return suspects.OfFix(ctx, diff, c.history, options)
	case a.Base+a.Diff != "" || len(a.Paths) > 0:
		return nil, errors.New("`trace` takes the place of a fix, so it goes without `paths`, `base` and `diff`")
	case a.Head != "":
		if failed, err = c.history.TextsAt(a.Head); err != nil {
			return nil, err
		}
	}
	return suspects.OfTrace(ctx, failed, c.workspace.History(ctx, failed), a.Trace, options)
}
