package index

import (
	"fmt"
	"strings"

	"github.com/archls/archls/index/github"
)

// GitHub asks the user's `gh` about the workspace's repository.
func (w *Workspace) GitHub() github.Client { return github.Client{Folder: w.Root} }

// diffOfPull compares commits that the clone has. It fetches none.
func (h *History) diffOfPull(d *Diff, request DiffRequest) error {
	pull := request.Pull
	_, noBase := h.Resolve(string(pull.Base))
	_, noHead := h.Resolve(string(pull.Head))
	request.Base, request.Head = string(pull.Base), string(pull.Head)
	if noBase != nil || noHead != nil {
		count, isMerged := h.countMerged(pull)
		if !isMerged {
			return fmt.Errorf("this clone lacks the commits of #%d; run `git fetch origin %s pull/%[1]d/head`", pull.Number, pull.BaseBranch)
		}
		request.Base, request.Head = fmt.Sprint(pull.Merge, "~", count), string(pull.Merge)
	}
	err := h.diffFromGit(d, request)
	d.Pull, d.Branch = pull, pull.HeadBranch
	return err
}

// countMerged counts the commits that a merged pull request became: all of its own if they were rebased, and else one.
func (h *History) countMerged(pull *github.Details) (count int, found bool) {
	if pull.Merge == "" {
		return 0, false
	}
	merge, err := h.Resolve(string(pull.Merge))
	if err != nil {
		return 0, false
	}
	count = len(pull.Headlines)
	commits, err := h.from.disk.repository.git.Latest(h.ctx, merge.ID, "", count)
	if err != nil || count == 0 || len(commits) < count {
		return 1, true
	}
	for i, commit := range commits {
		if !strings.HasPrefix(commit.Subject, strings.TrimSuffix(pull.Headlines[count-1-i], "…")) {
			return 1, true
		}
	}
	return count, true
}
