// Package github asks the user's `gh` about pull requests. Nothing else in archls reaches a network, and this only under --pr.
package github

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/text"
)

// PullRequest is what a report shows of one. Its JSON is a contract.
type PullRequest struct {
	Number int      `json:"number"`
	Title  string   `json:"title"`
	URL    string   `json:"url"`
	Labels []string `json:"labels"`
}

// Details is a pull request with its ends.
type Details struct {
	PullRequest
	Body, BaseBranch, HeadBranch string
	// Merge is the commit that took it in, if it is merged.
	Base, Head, Merge git.ID
	// Headlines has the subject of each of its commits, oldest first. GitHub cuts a long one short with "…".
	Headlines []string
}

// Client runs gh in a folder, from whose remotes gh tells the repository.
type Client struct{ Folder string }

type label struct{ Name string }

func namesOf(labels []label) []string {
	names := []string{}
	for _, l := range labels {
		names = append(names, l.Name)
	}
	return names
}

// View describes a pull request.
func (c Client) View(ctx context.Context, number uint) (*Details, error) {
	var answer struct {
		Number                                     int
		Title, URL, Body, BaseRefName, HeadRefName string
		BaseRefOid, HeadRefOid                     git.ID
		Labels                                     []label
		MergeCommit                                struct{ Oid git.ID }
		Commits                                    []struct{ MessageHeadline string }
	}
	fields := "number,title,url,body,labels,baseRefName,baseRefOid,headRefName,headRefOid,mergeCommit,commits"
	out, err := c.run(ctx, "pr", "view", strconv.FormatUint(uint64(number), 10), "--json", fields)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(out, &answer); err != nil || answer.BaseRefOid == "" || answer.HeadRefOid == "" {
		return nil, fmt.Errorf("`gh pr view %d` gave no JSON with the base and the head", number)
	}
	d := &Details{
		PullRequest: PullRequest{answer.Number, answer.Title, webAddress(answer.URL), namesOf(answer.Labels)},
		Body:        answer.Body, BaseBranch: answer.BaseRefName, HeadBranch: answer.HeadRefName,
		Base: answer.BaseRefOid, Head: answer.HeadRefOid, Merge: answer.MergeCommit.Oid,
	}
	for _, commit := range answer.Commits {
		d.Headlines = append(d.Headlines, commit.MessageHeadline)
	}
	return d, nil
}

// OfCommit finds the merged pull request that brought a commit in, or nil.
func (c Client) OfCommit(ctx context.Context, commit git.ID) (*PullRequest, error) {
	type pull struct {
		Number   int
		Title    string
		URL      string `json:"html_url"`
		MergedAt string `json:"merged_at"`
		Labels   []label
	}
	out, err := c.run(ctx, "api", "repos/{owner}/{repo}/commits/"+string(commit)+"/pulls")
	if err != nil {
		return nil, err
	}
	var pulls []pull
	if err := json.Unmarshal(out, &pulls); err != nil {
		return nil, fmt.Errorf("`gh api` gave no list of pull requests: %w", err)
	}
	pulls = slices.DeleteFunc(pulls, func(p pull) bool { return p.MergedAt == "" })
	if len(pulls) == 0 {
		return nil, nil
	}
	first := slices.MinFunc(pulls, func(a, b pull) int { return cmp.Compare(a.MergedAt, b.MergedAt) })
	return &PullRequest{first.Number, first.Title, webAddress(first.URL), namesOf(first.Labels)}, nil
}

// webAddress keeps what is no web address out of a report's links.
func webAddress(url string) string {
	if !strings.HasPrefix(url, "https://") && !strings.HasPrefix(url, "http://") {
		return ""
	}
	return url
}

const (
	timeout = time.Minute
	// needsLogin is gh's exit status for that.
	needsLogin = 4
)

func (c Client) run(ctx context.Context, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, "gh", args...)
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = c.Folder, &complaint, time.Second
	cmd.Env = append(os.Environ(), "GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1", "GH_FORCE_TTY=", "CLICOLOR_FORCE=0", "NO_COLOR=1")
	out, err := cmd.Output()
	said, _, _ := strings.Cut(strings.TrimSpace(complaint.String()), "\n")
	switch {
	case err == nil:
		return out, nil
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("--pr needs GitHub's `gh` program, which is not on the PATH; install it, or give --base and --head")
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, errors.New("`gh` gave no answer in a minute")
	case cmd.ProcessState.ExitCode() == needsLogin:
		return nil, errors.New("`gh` is not logged in; run `gh auth login`, or set GH_TOKEN")
	case strings.HasPrefix(said, "Unknown JSON field"):
		return nil, fmt.Errorf("this `gh` is too old for --pr; upgrade it (%s)", said)
	}
	return nil, fmt.Errorf("`gh %s` failed: %s", args[0], cmp.Or(text.OneLine(said), err.Error()))
}
