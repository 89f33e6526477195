package starter

// This file chooses the nodes. Every file of code ends up in one.

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/archls/archls/analysis/parts"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/text"
)

const (
	// mostNodes keeps a first model short enough to read.
	mostNodes = 60
	// A package with 1/dominantShare of the code is split into at most mostParts, unless there are more nodes than that already.
	dominantShare, mostParts = 3, 16
)

// units lists the parts of a whole that may be nodes. A folder that only gathers others gives way to them, while they fit.
func units(whole *parts.Part, room int) (found []*parts.Part) {
	for _, p := range whole.Parts {
		if !p.IsRest && p.Target.Kind == resolve.Folder {
			found = append(found, p)
		}
	}
	for i := 0; i < len(found); i++ {
		if inner := found[i].Parts; givesWay(found[i], whole) && len(found)-1+len(inner) <= room {
			found = slices.Replace(found, i, i+1, inner...)
			i--
		}
	}
	return found
}

// givesWay reports whether a part only gathers projects, programs or much code.
func givesWay(p, whole *parts.Part) bool {
	const largeShare = 8
	isUnit := func(inner *parts.Part) bool { return inner.IsProject || inner.IsCommand }
	return p.IsGroup() && (p.Lines*largeShare > whole.Lines || slices.ContainsFunc(p.Parts, isUnit) || len(p.Parts) > mostParts)
}

// largest keeps so many parts, in their order.
func largest(all []*parts.Part, count int) []*parts.Part {
	bySize := slices.Clone(all)
	slices.SortStableFunc(bySize, func(a, b *parts.Part) int { return b.Lines - a.Lines })
	kept := bySize[:max(0, min(len(all), count))]
	return slices.DeleteFunc(slices.Clone(all), func(p *parts.Part) bool { return !slices.Contains(kept, p) })
}

// chooseNodes takes the top packages with the projects inside them, and splits those that hold much of the code.
func (d *Draft) chooseNodes(snapshot *index.Snapshot) {
	product, support := parts.Split(snapshot, parts.Below(snapshot, "."))
	if len(product) == 0 {
		return
	}
	root := parts.OfFolder(snapshot, ".", product)
	for _, p := range largest(units(root, mostNodes), mostNodes) {
		d.addPart(snapshot, p, nil)
	}
	top := len(d.Nodes)
	for _, p := range modules(snapshot, root, root) {
		d.addPart(snapshot, p, nil)
	}
	for _, node := range slices.Clone(d.Nodes[:top]) {
		d.split(snapshot, node, root)
	}
	d.addRemainder(snapshot, product, support)
}

// modules lists the largest files of a whole, if most of the code is in its own files and each is a unit in its language.
func modules(snapshot *index.Snapshot, whole, root *parts.Part) []*parts.Part {
	own := whole
	if i := slices.IndexFunc(whole.Parts, func(p *parts.Part) bool { return p.IsRest }); i >= 0 {
		own = whole.Parts[i]
	}
	// Beside other packages, files are nodes only if those hardly count.
	isMost := 10*own.Lines > 9*root.Lines || (whole == root && 2*own.Lines > root.Lines)
	if !own.IsFlat() || len(own.Parts) < 3 || !isMost || resolve.IsPackage(snapshot, own.Target.Path) {
		return nil
	}
	// A file with under 1/leastShare of the code is left to its folder.
	const leastShare = 100
	return slices.DeleteFunc(largest(own.Parts, mostParts), func(p *parts.Part) bool { return p.Lines*leastShare < root.Lines })
}

func (d *Draft) split(snapshot *index.Snapshot, node *Node, root *parts.Part) {
	room, inner := mostNodes-len(d.Nodes), projectsIn(node.part)
	isDominant := node.part.Lines*dominantShare > root.Lines && len(d.Nodes) <= mostParts
	switch {
	case givesWay(node.part, root): // and its parts did not all fit
		inner = units(node.part, room)
	case isDominant && len(inner) == 0:
		room = min(room, mostParts)
		inner = append(units(node.part, room), modules(snapshot, node.part, root)...)
		if len(inner) < 2 {
			return
		}
	}
	for _, p := range largest(inner, room) {
		d.addPart(snapshot, p, node)
	}
}

// projectsIn lists the outermost parts within a whole that are projects.
func projectsIn(whole *parts.Part) (projects []*parts.Part) {
	for _, p := range whole.Parts {
		if p.IsProject {
			projects = append(projects, p)
		} else {
			projects = append(projects, projectsIn(p)...)
		}
	}
	return projects
}

func (d *Draft) addPart(snapshot *index.Snapshot, p *parts.Part, parent *Node) {
	node := &Node{Kind: "package", Summary: summaryOf(snapshot, p.Target.Path), Sources: []string{p.Target.Path}, parent: parent, part: p}
	if p.IsCommand {
		node.Kind = "command"
	} else if p.Target.Kind == resolve.File {
		node.Kind, node.Sources = "module", withNamesakes(snapshot, p.Target.Path)
	}
	if owner := d.owner(p.Target.Path); owner != nil && owner.Kind == "module" {
		return
	}
	d.Nodes = append(d.Nodes, node)
}

// withNamesakes lists a file with the code beside it that differs only in its extension, as a header does.
func withNamesakes(snapshot *index.Snapshot, file string) []string {
	stem := func(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
	return slices.DeleteFunc(slices.Clone(snapshot.Files(path.Dir(file))), func(other string) bool {
		return stem(other) != stem(file) || !parts.IsCode(snapshot.File(other))
	})
}

// addRemainder gives the code that has no node yet to one for the project, and one for its scripts and examples.
func (d *Draft) addRemainder(snapshot *index.Snapshot, product, support []int32) {
	unowned := func(files []int32, sourceOf func(file string) string) (sources []string) {
		for _, v := range files {
			if name := snapshot.Paths()[v]; d.owner(name) == nil && !slices.Contains(sources, sourceOf(name)) {
				sources = append(sources, sourceOf(name))
			}
		}
		return sources
	}
	tools := unowned(support, func(file string) string { return cmp.Or(parts.SupportFolder(file), file) })
	if folders := unowned(product, path.Dir); len(folders) > 0 {
		shared := folders[0]
		for slices.ContainsFunc(folders, func(folder string) bool { return !text.Within(folder, shared) }) {
			shared = path.Dir(shared)
		}
		d.Nodes = slices.Insert(d.Nodes, 0, &Node{Kind: "package", Summary: summaryOf(snapshot, shared), Sources: []string{shared}})
	}
	if len(tools) > 0 {
		d.Nodes = append(d.Nodes, &Node{ID: "tooling", Kind: toolingKind, Summary: "Scripts, examples and the like", Sources: tools})
	}
}

const toolingKind = "tooling"

// joinServices names, on a node, the services whose code is mostly its own.
func (d *Draft) joinServices(snapshot *index.Snapshot) {
	for _, service := range snapshot.Services().All {
		code, _ := parts.Split(snapshot, resolve.OfService(service).Files(snapshot))
		shares := map[*Node]int{}
		for _, v := range code {
			shares[d.owner(snapshot.Paths()[v])]++
		}
		for node, share := range shares {
			if node != nil && node.part != nil && 2*share > len(code) && snapshot.Services().IsBuilt(service) {
				node.Kind, node.Services = "service", append(node.Services, service.Name)
			}
		}
	}
}

// What a package says of itself: Go's package comment, Python's docstring, a manifest's description.
var descriptions = regexp.MustCompile(`(?m)^// (?:Package|Command) \w+ ((?:.+\n// )*.+)|\A(?:#.*\n|\s*\n)*"""\s*([^"\n]+)|^\s*"?description"? ?[:=] "([^"\n]+)"`)

func summaryOf(snapshot *index.Snapshot, folder string) string {
	for _, name := range snapshot.Files(folder) {
		base, file := path.Base(name), snapshot.File(name)
		if !slices.Contains([]string{"__init__.py", "package.json", "pyproject.toml", "Cargo.toml"}, base) && (file.Facts == nil || !file.Facts.InPackage() || file.Class.IsTest()) {
			continue
		}
		content := strings.ReplaceAll(snapshot.Text(name), "\r\n", "\n")
		if found := descriptions.FindStringSubmatch(content[:min(len(content), 4000)]); found != nil {
			sentence, _, _ := strings.Cut(text.OneLine(strings.ReplaceAll(found[1], "\n//", " ")+found[2]+found[3])+" ", ". ")
			sentence = strings.TrimSpace(sentence)
			if len(sentence) > 3 && len(sentence) <= 100 {
				first, size := utf8.DecodeRuneInString(sentence)
				if found[1] != "" { // it followed the package's name
					first = unicode.ToUpper(first)
				}
				return string(first) + sentence[size:]
			}
		}
	}
	return ""
}
