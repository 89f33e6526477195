package change

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/lang"
)

// Classification says whether a change fixes or adds.
type Classification struct {
	// Kind is bugfix, feature or unknown, as the points of the evidence sum to more than 0, less, or 0.
	Kind     string   `json:"kind"`
	Evidence []Factor `json:"evidence"`
}

// Factor is one reason for a score.
type Factor struct {
	Name   string `json:"name"`
	Points int    `json:"points"`
	Detail string `json:"detail"`
}

var (
	fixBranch      = regexp.MustCompile(`(?i)(^|/)(bug|bugfix|fix|fixes|hotfix|patch)([/_-]|$)`)
	featureBranch  = regexp.MustCompile(`(?i)(^|/)(feat|feature|enhancement)([/_-]|$)`)
	fixSubject     = regexp.MustCompile(`(?i)(^\W*|: |\] )((bug ?|hot)?fix(es|ed)?|revert|correct|avoid|prevent|plug)\b`)
	featureSubject = regexp.MustCompile(`(?i)(^\W*|: |\] )(feat(ure)?|add(s|ed)?|implement|introduce|support|teach)\b`)
	fixTrailer     = regexp.MustCompile(`(?im)^Fixes: [0-9a-f]{7,}|\bregression\b`)
	fixLabel       = regexp.MustCompile(`(?i)(^|[/:] ?)(bug|bugfix|fix|regression|defect|hotfix)$`)
	featureLabel   = regexp.MustCompile(`(?i)(^|[/:] ?)(feature|enhancement|feat|improvement)$`)
	tidySubject    = regexp.MustCompile(`(?i)(^\W*|: |\] )(refactor|chore|style|move|rename|extract|split|simplify|reorgani[sz]e|clean ?up|tidy)\b`)
	conventional   = regexp.MustCompile(`^(feat|chore|docs|test|ci|build|style|refactor|perf)(\(.*?\))?!?:`)
)

// IsFix reports whether a commit's subject says that it fixes something.
func IsFix(subject string) bool {
	return fixSubject.MatchString(subject) && !conventional.MatchString(subject)
}

func isFeature(subject string) bool {
	kind := conventional.FindStringSubmatch(subject)
	return featureSubject.MatchString(subject) && (kind == nil || kind[1] == "feat")
}

// isTidying reports whether a subject tells of neither a fix nor a feature, but of code that is rearranged.
func isTidying(subject string) bool {
	return tidySubject.MatchString(subject) && !IsFix(subject) && !isFeature(subject)
}

// fewBodies is the most functions whose insides alone change in what looks like a fix.
const fewBodies = 3

func (a *analyzer) classify() {
	c, sum := Classification{Kind: "unknown", Evidence: []Factor{}}, 0
	add := func(name string, points int, format string, args ...any) {
		c.Evidence = append(c.Evidence, Factor{name, points, fmt.Sprintf(format, args...)})
		sum += points
	}
	if branch := a.diff.Branch; fixBranch.MatchString(branch) {
		add("branch", 2, "the branch is `%s`", branch)
	} else if featureBranch.MatchString(branch) {
		add("branch", -2, "the branch is `%s`", branch)
	}
	var fixes, features []string
	blames := false
	onlyTidies := len(a.diff.Commits) > 0 && !slices.ContainsFunc(a.diff.Commits, func(c git.Commit) bool { return !isTidying(c.Subject) })
	if pull := a.diff.Pull; pull != nil {
		for _, label := range pull.Labels {
			if fixLabel.MatchString(label) {
				add("label", 3, "the pull request has the label `%s`", label)
			} else if featureLabel.MatchString(label) {
				add("label", -3, "the pull request has the label `%s`", label)
			}
		}
		if IsFix(pull.Title) {
			add("title", 2, "the pull request's title tells of a fix")
		} else if isFeature(pull.Title) {
			add("title", -2, "the pull request's title tells of something new")
		}
		blames, onlyTidies = fixTrailer.MatchString(pull.Body), onlyTidies || isTidying(pull.Title)
	}
	for _, commit := range a.diff.Commits {
		blames = blames || fixTrailer.MatchString(commit.Body)
		if IsFix(commit.Subject) {
			fixes = append(fixes, commit.Subject)
		} else if isFeature(commit.Subject) {
			features = append(features, commit.Subject)
		}
	}
	if len(fixes) > len(features) {
		add("commits", 2, "subjects that tell of a fix, %d of %d: %s", len(fixes), len(a.diff.Commits), fixes[0])
	} else if len(features) > 0 {
		add("commits", -2, "subjects that tell of something new, %d of %d: %s", len(features), len(a.diff.Commits), features[0])
	}
	if blames {
		add("message", 1, "a message names a regression, or the commit that it fixes")
	}
	public, bodies := 0, 0
	for _, s := range a.Symbols {
		if s.How == lang.Added && s.Public && s.MovedFrom == "" {
			public++
		} else if s.How == lang.Edited {
			bodies++
		}
	}
	if onlyTidies { // such a change makes new names for old code
		add("subject", 0, "it says that it only rearranges code")
	} else if public > 0 {
		add("symbols", -1, "new public symbols: %d", public)
	} else if bodies > 0 && bodies <= fewBodies && bodies == len(a.Symbols) {
		add("symbols", 1, "only the inside of a few functions changed")
	}
	if sum > 0 {
		c.Kind = "bugfix"
	} else if sum < 0 {
		c.Kind = "feature"
	}
	a.Classification = c
}
