package config

// This file has the dialects of CI: GitHub's workflows and actions, and GitLab's pipelines.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/yamldoc"
)

// Job is a job of a workflow or a pipeline.
type Job struct {
	Name  string
	Span  text.Span
	Needs []Need
}

// Pipeline is what a change to files may start: a GitHub workflow, or a GitLab job that has a filter.
type Pipeline struct {
	Name     string
	Span     text.Span
	Syntax   Syntax
	Triggers []Trigger
}

// Trigger is one way to start a pipeline. With no patterns, any change does.
type Trigger struct {
	Event string
	// Only and Except are as written. Of those that match a file the last counts, and one that starts with ! takes it out again.
	Only, Except []string
}

var workflow = dialect{
	name: Workflow,
	matches: func(file string, root *yamldoc.Value) bool {
		return strings.HasSuffix("/"+path.Dir(file), "/.github/workflows") && root.Get("jobs") != nil
	},
	keys: []key{
		{at: "on * paths", syntax: GitHubFilter, required: true, from: fromTop},
		{at: "on * paths-ignore", syntax: GitHubFilter, from: fromTop},
		{at: "on * branches|branches-ignore|tags|tags-ignore", part: nothing},
		{at: "** uses", required: true, part: dotted, from: fromTop},
		{at: "** name|if|ref", part: nothing},
	},
	runsIn: workingDirectory,
	read:   (*reader).readWorkflow,
	makesFiles: func(_ *reader, root *yamldoc.Value) bool {
		return slices.ContainsFunc(root.Get("jobs").Pairs(), func(job yamldoc.Entry) bool { return checksOutElsewhere(job.Value) })
	},
}

// checksOutElsewhere reports whether a job's folder is not simply this repository.
func checksOutElsewhere(job *yamldoc.Value) bool {
	return slices.ContainsFunc(job.Get("steps").All(), func(step *yamldoc.Value) bool {
		with := step.Get("with")
		return strings.HasPrefix(step.Get("uses").String(), "actions/checkout") && (with.Get("path") != nil || with.Get("repository") != nil)
	})
}

// workingDirectory is the step's, the job's or the workflow's for a command, and the top for all else.
func workingDirectory(s site) Path {
	top := topOf(s.file)
	if len(s.mappings) > 2 && s.keys[0] == "jobs" && checksOutElsewhere(s.mappings[2]) {
		return Path{}
	}
	if s.keys[len(s.keys)-1] != "run" {
		return Path{Base: top}
	}
	for _, mapping := range slices.Backward(s.mappings) {
		folder := cmp.Or(mapping.Get("working-directory"), mapping.Get("defaults").Get("run").Get("working-directory"))
		if strings.Contains(folder.String(), "$") {
			return Path{}
		} else if folder != nil {
			return Path{Base: below(top, folder.Text)}
		}
	}
	return Path{Base: top}
}

// changeEvents are those that a change to files raises.
var changeEvents = []string{"push", "pull_request", "pull_request_target"}

func (r *reader) readWorkflow(root *yamldoc.Value) {
	for _, job := range root.Get("jobs").Pairs() {
		r.Jobs = append(r.Jobs, Job{job.Key.Text, job.Key.Span, r.needs(Needs, job.Value.Get("needs").All())})
	}
	pipeline := Pipeline{Name: cmp.Or(root.Get("name").String(), path.Base(r.file)), Syntax: GitHubFilter}
	on := root.Get("on")
	for _, event := range keysOrItems(on) {
		filter := on.Get(event.Text)
		hasTags := filter.Get("tags") != nil || filter.Get("tags-ignore") != nil
		hasBranches := filter.Get("branches") != nil || filter.Get("branches-ignore") != nil
		if slices.Contains(changeEvents, event.Text) && (hasBranches || !hasTags) {
			pipeline.Span = cmp.Or(pipeline.Span, event.Span)
			pipeline.Triggers = append(pipeline.Triggers, Trigger{event.Text, texts(filter.Get("paths")), texts(filter.Get("paths-ignore"))})
		}
	}
	if len(pipeline.Triggers) > 0 && topOf(r.file) == "." {
		r.Pipelines = append(r.Pipelines, pipeline)
	}
}

// keysOrItems lists the names in what may be written as a mapping, a list or one value.
func keysOrItems(v *yamldoc.Value) []*yamldoc.Value {
	if !v.Is(yamldoc.Mapping) {
		return v.All()
	}
	var keys []*yamldoc.Value
	for _, entry := range v.Entries {
		keys = append(keys, entry.Key)
	}
	return keys
}

func texts(list *yamldoc.Value) (all []string) {
	for _, item := range list.All() {
		all = append(all, item.Text)
	}
	return all
}

var action = dialect{
	name: "GitHub action",
	matches: func(file string, root *yamldoc.Value) bool {
		return named("action")(file, root) && root.Get("runs") != nil
	},
	keys: []key{
		{at: "runs main|pre|post", required: true, part: relative},
		{at: "runs image", required: true, part: relative},
		{at: "inputs|outputs **", part: nothing},
	},
	// Its steps run in the repository of whoever uses it.
	runsIn: func(s site) Path {
		if !strings.HasPrefix(s.file, ".github/") {
			return Path{}
		}
		return workingDirectory(s)
	},
}

var gitLab = dialect{
	name: GitLabCI,
	matches: func(file string, _ *yamldoc.Value) bool {
		return strings.HasSuffix(file, ".gitlab-ci.yml") || strings.HasPrefix(file, ".gitlab/ci/")
	},
	keys: []key{
		{at: "include", syntax: Glob, required: true, from: fromGitLabTop},
		{at: "* trigger include", syntax: Glob, required: true, from: fromGitLabTop},
		{at: "** include local", syntax: Glob, required: true, from: fromGitLabTop},
		{at: "** include file|template|project|component|remote|ref|artifact", part: nothing},
		{at: "** rules|only changes", syntax: GitLabFilter, required: true, from: fromGitLabTop},
		{at: "** rules changes paths", syntax: GitLabFilter, required: true, from: fromGitLabTop},
	},
	runsIn: func(site) Path { return Path{Base: "."} },
	read:   (*reader).readGitLab,
}

// fromGitLabTop holds only the pipeline's own files to the repository. Any other may be a template for other projects.
func fromGitLabTop(s site, p *Path) {
	p.Base, p.Anchor = ".", Fixed
	p.Required = p.Required && (s.file == ".gitlab-ci.yml" || strings.HasPrefix(s.file, ".gitlab/"))
}

// gitLabKeywords are the keys at the top that are no jobs.
var gitLabKeywords = []string{"default", "include", "stages", "variables", "workflow", "spec", "image", "services", "cache", "before_script", "after_script"}

func (r *reader) readGitLab(root *yamldoc.Value) {
	for _, entry := range root.Pairs() {
		name, job := entry.Key, entry.Value
		if !job.Is(yamldoc.Mapping) || slices.Contains(gitLabKeywords, name.Text) {
			continue
		}
		var needed []*yamldoc.Value
		for _, need := range job.Get("needs").All() {
			if need.Get("project") == nil && need.Get("pipeline") == nil {
				needed = append(needed, cmp.Or(need.Get("job"), need))
			}
		}
		r.Jobs = append(r.Jobs, Job{name.Text, name.Span, append(r.needs(Needs, needed), r.needs(Extends, job.Get("extends").All())...)})
		pipeline := Pipeline{Name: name.Text, Span: name.Span, Syntax: GitLabFilter}
		for _, rule := range slices.Concat(job.Get("rules").All(), job.Get("only").All()) {
			if changes := rule.Get("changes"); changes != nil && rule.Get("when").String() != "never" {
				pipeline.Triggers = append(pipeline.Triggers, Trigger{Event: "changes", Only: texts(cmp.Or(changes.Get("paths"), changes))})
			}
		}
		if len(pipeline.Triggers) > 0 {
			r.Pipelines = append(r.Pipelines, pipeline)
		}
	}
}
