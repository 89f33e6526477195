package hover

import (
	"cmp"
	"fmt"

	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/navigate"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/text"
)

// needThis counts the services or the jobs that need one.
func needThis(n int, noun string) string {
	switch n {
	case 0:
		return "No " + noun + " needs this"
	case 1:
		return "1 " + noun + " needs this"
	}
	return fmt.Sprintf("%d %ss need this", n, noun)
}

func serviceCounts(r *impact.Radius) (direct, further string) {
	if len(r.Transitive) > 0 {
		further = fmt.Sprint(len(r.Transitive), " more through them")
	}
	return needThis(len(r.Direct), "service"), further
}

// service is the hover of one.
func (c Renderer) service(r *impact.Radius) string {
	service := r.Target.Service
	var files, nodes []string
	for _, d := range service.Declarations {
		files = append(files, d.File)
	}
	for _, node := range resolve.NodesOf(c.Snapshot, service) {
		nodes = append(nodes, c.link(node.ID.Value, resolve.OfNode(node)))
	}
	code := firstFew(resolve.CodeOf(c.Snapshot, service), mostNames, func(name string) string {
		if _, found := c.Snapshot.Spelling(name); found {
			return c.link(name, resolve.OfPath(c.Snapshot, name))
		}
		return c.words(name)
	})
	direct, further := serviceCounts(r)
	return c.paragraphs(c.head(r.Target), []string{
		joined(" · ", c.strong(direct), further), c.dependents("Needed by", r), c.dependencies("Needs", r),
		listed("Code", code), listed("Node", nodes), listed("Declared in", firstFew(files, mostNames, c.file)),
		listed("Docs", firstFew(c.Mentions.Docs(r.Target), fewNames, c.file)),
	})
}

// shipping names the services that ship a target, and those that need them.
func (c Renderer) shipping(r *impact.Radius) string {
	var ship, need []impact.ReachedService
	for _, reached := range r.Services() {
		if reached.Distance == 0 {
			ship = append(ship, reached)
		} else {
			need = append(need, reached)
		}
	}
	name := func(s impact.ReachedService) string { return c.link(s.Name, resolve.OfService(s.Service)) }
	return joined(" · ", listed("Shipped by", firstFew(ship, mostNames, name)), listed("needed by", firstFew(need, mostNames, name)))
}

// namedBy names the YAML files that name a target.
func (c Renderer) namedBy(r *impact.Radius) string {
	var first []text.Place
	for _, place := range r.NamedBy() {
		if len(first) == 0 || first[len(first)-1].Path != place.Path {
			first = append(first, place)
		}
	}
	return listed("Named by", firstFew(first, mostNames, func(place text.Place) string {
		return c.linkPlace(ShortName(c.Snapshot, resolve.OfPath(c.Snapshot, place.Path)), place)
	}))
}

func (c Renderer) linkPlace(label string, place text.Place) string {
	if !c.Markdown || c.LinkPlace == nil {
		return c.words(label)
	}
	return "[" + c.words(label) + "](" + c.LinkPlace(place) + ")"
}

// Job is the hover of one.
func (c Renderer) Job(job *navigate.Job) string {
	names := firstFew(job.NeededBy, mostCandidates, func(other navigate.Job) string { return c.linkPlace(other.Name, other.Place) })
	return c.paragraphs([]string{c.strong(c.linkPlace(job.Name, job.Place)) + " · job"}, []string{cmp.Or(listed("Needed by", names), JobLens(job))})
}

// JobLens is the line above a job.
func JobLens(job *navigate.Job) string { return needThis(len(job.NeededBy), "job") }
