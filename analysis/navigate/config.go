package navigate

// This file says what stands at a place in a team's YAML: a path, a service or a job.

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/format/config"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/wiring"
)

// Job is a job of a workflow or a pipeline.
type Job struct {
	Name string
	text.Place
	// NeededBy lists the other jobs, each at the words that name this one.
	NeededBy []Job
}

func inConfig(snapshot *index.Snapshot, f *index.File) []Occurrence {
	var occurrences []Occurrence
	for _, r := range snapshot.Wiring().References(f.Path) {
		if r.Target != "" {
			occurrences = append(occurrences, one(r.Span, resolve.OfPath(snapshot, r.Target), false))
		}
	}
	return slices.Concat(occurrences, declaredServices(snapshot, f), neededServices(snapshot, f), jobs(snapshot, f))
}

// declaredServices includes the name of a Kubernetes Service, which stands for the workloads that it selects.
func declaredServices(snapshot *index.Snapshot, f *index.File) (occurrences []Occurrence) {
	for _, declared := range f.Config.Services {
		if service := snapshot.Services().Named(declared.Name); service != nil && !f.Class.IsForTests() {
			occurrences = append(occurrences, one(declared.Span, resolve.OfService(service), true))
		}
	}
	for i, object := range f.Config.Objects {
		selected := Occurrence{Span: object.Span}
		for _, service := range snapshot.Services().Selected(f.Path, &f.Config.Objects[i]) {
			selected.Targets = append(selected.Targets, resolve.OfService(service))
		}
		if len(selected.Targets) > 0 {
			occurrences = append(occurrences, selected)
		}
	}
	return occurrences
}

func neededServices(snapshot *index.Snapshot, f *index.File) (occurrences []Occurrence) {
	for i := range f.Config.Services {
		for _, use := range snapshot.Services().Uses(wiring.Declaration{Service: &f.Config.Services[i], File: f.Path}) {
			if use.Path == f.Path {
				occurrences = append(occurrences, one(use.Span, resolve.OfService(use.To), false))
			}
		}
	}
	return occurrences
}

// jobs lists each job's own name and the names that it needs. A GitLab pipeline's jobs may lie in any of its files.
func jobs(snapshot *index.Snapshot, f *index.File) (occurrences []Occurrence) {
	if len(f.Config.Jobs) == 0 {
		return nil
	}
	files := []string{f.Path}
	for file, c := range snapshot.Wiring().Configs {
		if f.Config.Dialect == config.GitLabCI && c.Dialect == config.GitLabCI && file != f.Path {
			files = append(files, file)
		}
	}
	byName := map[string]*Job{}
	for _, file := range slices.Backward(files) { // the file's own win
		for _, job := range snapshot.ConfigOf(file).Jobs {
			byName[job.Name] = &Job{Name: job.Name, Place: text.Place{Path: file, Span: job.Span}}
		}
	}
	for _, file := range files {
		for _, job := range snapshot.ConfigOf(file).Jobs {
			if file == f.Path {
				occurrences = append(occurrences, Occurrence{Span: job.Span, Job: byName[job.Name], Declares: true})
			}
			for _, need := range job.Needs {
				needed := byName[need.Name]
				if needed == nil {
					continue
				}
				needed.NeededBy = append(needed.NeededBy, Job{Name: job.Name, Place: text.Place{Path: file, Span: need.Span}})
				if file == f.Path {
					occurrences = append(occurrences, Occurrence{Span: need.Span, Job: needed})
				}
			}
		}
	}
	return occurrences
}

// configLenses puts a lens on each service, on each job that another needs, and on a contract.
func configLenses(snapshot *index.Snapshot, f *index.File) []Occurrence {
	lenses := slices.DeleteFunc(slices.Concat(declaredServices(snapshot, f), jobs(snapshot, f)), func(o Occurrence) bool {
		return !o.Declares || (o.Job != nil && len(o.Job.NeededBy) == 0)
	})
	if f.Config.IsContract() {
		lenses = append(lenses, one(text.Span{}, resolve.OfPath(snapshot, f.Path), true))
	}
	return lenses
}

var (
	typedWord = regexp.MustCompile(`[^\s"'\[,=!]*$`)
	// keyOfLine matches the key of a line, with any dash before it.
	keyOfLine = regexp.MustCompile(`^[\s-]*([\w.-]+):(?:\s|$)`)
)

// inConfig completes a path once it has a slash, and the name of a service or a job that is needed. Keys are the schema's to complete.
func (c *completer) inConfig(lines *text.Lines, line int, before string) {
	typed := typedWord.FindString(before)
	switch key := keyAbove(lines, line); {
	case key == "depends_on":
		for _, service := range c.snapshot.Services().All {
			c.propose(NodeCompletion, typed, service.Name, service.Home().Image)
		}
	case key == "needs" && c.file.Config != nil:
		for _, job := range c.file.Config.Jobs {
			c.propose(ValueCompletion, typed, job.Name, "")
		}
	case strings.Contains(typed, "/") && !strings.Contains(typed, ":"):
		for _, base := range c.basesAt(typed) {
			if c.snapshot.IsFolder(path.Join(base, path.Dir(typed+"x"))) {
				c.paths(base, strings.TrimPrefix(typed, "/"), nil)
				return
			}
		}
	}
}

// basesAt lists the folders that the path at the cursor may be written from. One from the root of a container has none.
func (c *completer) basesAt(typed string) []string {
	for _, r := range c.snapshot.Wiring().References(c.file.Path) {
		if r.Span.Touches(c.offset) {
			return r.Bases()
		}
	}
	isOwners := path.Base(c.file.Path) == "CODEOWNERS"
	switch {
	case isOwners:
		return []string{"."}
	case strings.HasPrefix(typed, "/"):
		return nil
	case strings.HasPrefix(c.file.Path, ".github/"):
		return []string{"."}
	}
	return []string{path.Dir(c.file.Path), "."}
}

// keyAbove returns the key whose value a line is part of.
func keyAbove(lines *text.Lines, line int) string {
	indentOf := func(words string) int { return len(words) - len(strings.TrimLeft(words, " -")) }
	own := lines.Text(line)
	for above := line; above >= 0; above-- {
		if match := keyOfLine.FindStringSubmatch(lines.Text(above)); match != nil && (above == line || indentOf(lines.Text(above)) < indentOf(own)) {
			return match[1]
		}
	}
	return ""
}
