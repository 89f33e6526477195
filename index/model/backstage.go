package model

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/yamldoc"
)

// IsCatalog reports whether a path is a Backstage catalog. The one in a template is not yet YAML.
func IsCatalog(file string) bool {
	name := path.Base(file)
	return (name == "catalog-info.yaml" || name == "catalog-info.yml") && !lang.InFolder(file, "skeleton", "template", "templates")
}

// Relation is a key of an entity's spec that refers to other entities.
type Relation struct {
	// Kind is that of the entity meant when the reference gives none.
	Key, Kind string
	edge      string
	// reversed is set if the other entity depends on this one.
	reversed bool
}

// Relations lists the keys that give edges. An API depends on its provider, so that
// the provider's blast radius reaches the consumers.
var Relations = []Relation{
	{"dependsOn", "", DependsOn, false}, {"dependencyOf", "", DependsOn, true},
	{"consumesApis", "api", "consumes", false}, {"providesApis", "api", "provided_by", true},
	{"system", "system", PartOf, false}, {"domain", "domain", PartOf, false},
	{"subcomponentOf", "component", PartOf, false}, {"subdomainOf", "domain", PartOf, false},
}

// The keys of an entity that completion offers.
var (
	entityKeys = []string{"apiVersion", "kind", "metadata", "spec"}
	entityMeta = []string{"name", "namespace", "title", "description", "tags", "annotations"}
)

// CatalogKeysAt is KeysAt for a catalog.
func CatalogKeysAt(keys []string) []string {
	switch strings.Join(keys, ".") {
	case "":
		return entityKeys
	case "metadata":
		return entityMeta
	case "spec":
		spec := []string{"type", "lifecycle", "owner"}
		for _, relation := range Relations {
			spec = append(spec, relation.Key)
		}
		return spec
	}
	return nil
}

// Entity names a Backstage entity. Backstage compares all three without regard to case.
type Entity struct{ Kind, Namespace, Name string }

const defaultNamespace = "default"

func (e Entity) String() string { return e.Kind + ":" + e.Namespace + "/" + e.Name }

// Short is the shortest reference that means the entity where kind is the default.
func (e Entity) Short(kind string) string {
	ref := e.Name
	if e.Namespace != defaultNamespace {
		ref = e.Namespace + "/" + ref
	}
	if e.Kind != kind {
		ref = e.Kind + ":" + ref
	}
	return ref
}

func (e Entity) key() string { return strings.ToLower(e.String()) }

// catalogued is an entity as a file describes it.
type catalogued struct {
	*reader
	Entity
	v    *yamldoc.Value
	node *Node
}

// readEntities lists the entities of a file that are software, not people or places.
func (r *reader) readEntities(documents []*yamldoc.Value) []*catalogued {
	var entities []*catalogued
	for _, v := range documents {
		kind := strings.ToLower(v.Get("kind").String())
		meta := v.Get("metadata")
		version := v.Get("apiVersion").String()
		isKubernetes := version == "v1" || strings.HasPrefix(version, "apps/") || strings.HasPrefix(version, "batch/") || strings.Contains(version, "k8s.io/")
		if kind == "" || isKubernetes || slices.Contains([]string{"user", "group", "location", "template"}, kind) || meta.Get("name").Is(yamldoc.Mapping) {
			continue
		}
		if name := meta.Get("name").String(); name == "" {
			r.report(r.invalid(v, "an entity needs `metadata.name`"))
		} else if !strings.Contains(name, "{{") {
			entities = append(entities, &catalogued{reader: r, v: v, Entity: Entity{kind, cmp.Or(meta.Get("namespace").String(), defaultNamespace), name}})
		}
	}
	return entities
}

// addEntities makes nodes. A node's id is its entity's name, with the kind and
// namespace where these are needed to tell it from another entity.
func (l *loader) addEntities(entities []*catalogued) {
	namesakes, components := map[string]map[string]bool{}, map[string]int{}
	for _, e := range entities {
		if namesakes[e.Name] == nil {
			namesakes[e.Name] = map[string]bool{}
		}
		namesakes[e.Name][e.key()] = true
		if e.Kind == "component" {
			components[e.path]++
		}
	}
	for _, e := range entities {
		id := LocatedString{e.Name, e.place(e.v.Get("metadata").Get("name"))}
		if first := l.byEntity[e.key()]; first != nil {
			f := finding.New(finding.DuplicateNode, id.Place, e.Name, "entity `%s` is already declared in %s; rename or remove this one", e.Entity, first.ID.Path)
			f.Severity, f.Related = finding.Warning, []finding.Note{{Place: first.ID.Place, Message: "first declared here"}}
			e.report(f)
			continue
		}
		if len(namesakes[e.Name]) > 1 {
			id.Value = e.Short("component")
		}
		// A node of that id in another model is the same thing, described more fully.
		e.node = l.byID[id.Value]
		if e.node != nil {
			l.References = append(l.References, Reference{LocatedString: id, IsNode: true})
		} else {
			e.node = e.describe(id, components[e.path] == 1)
			e.add(e.node)
		}
		l.name(e.node, e.Entity)
	}
}

func (l *loader) name(node *Node, e Entity) {
	node.Entity, l.byEntity[e.key()] = e, node
	for _, alias := range []string{e.String(), e.Short(""), e.key(), strings.ToLower(e.Short(""))} {
		l.byID[alias] = cmp.Or(l.byID[alias], node)
	}
}

// location matches a source location: the repository, and then a branch with a path, or Azure's path alone.
var location = regexp.MustCompile(`^url:https?://(.+?)(?:/-)?(?:/(?:tree|blob|src)/([^?#]*)|/?\?(?:.*&)?path=([^&#]*)|/?$)`)

// locate returns the folder that a source location names, if any, and whether that may be in this repository.
func (e *catalogued) locate(written string) (folder string, isHere bool) {
	parts := location.FindStringSubmatch(written)
	if parts == nil {
		return "", true
	}
	// A fork or a mirror keeps the name.
	if site := e.workspace.Origin().Site; site != "" && !strings.EqualFold(path.Base(site), path.Base(parts[1])) {
		return "", false
	}
	rest := cmp.Or(parts[2], "/"+strings.TrimPrefix(parts[3], "/"))
	for strings.Contains(rest, "/") { // a branch's name may have slashes
		_, rest, _ = strings.Cut(rest, "/")
		if folder, found := e.workspace.Find(path.Clean(rest)); found && rest != "" {
			return folder, true
		}
	}
	return "", true
}

// describe makes an entity's node. A component owns the folder that its source location
// names, or that of its catalog if it is the only one there.
func (e *catalogued) describe(id LocatedString, alone bool) *Node {
	meta := e.v.Get("metadata")
	node := &Node{
		ID: id, Kind: e.Kind, Summary: cmp.Or(meta.Get("description").String(), meta.Get("title").String()),
		Tags: values(e.wordsGiven(meta, "tags")), Lifecycle: Active,
	}
	if strings.EqualFold(e.v.Get("spec").Get("lifecycle").String(), "deprecated") {
		node.Lifecycle = "deprecated"
	}
	if e.Kind != "component" {
		return node
	}
	folder, isHere := e.locate(meta.Get("annotations").Get("backstage.io/source-location").String())
	if folder == "" && alone && isHere {
		folder = path.Dir(e.path)
	}
	if folder != "" {
		node.Sources = []LocatedString{{folder, id.Place}}
	}
	return node
}

// wordsGiven is words, but for the placeholders by which Backstage takes a value from another file, such as $yaml.
func (e *catalogued) wordsGiven(parent *yamldoc.Value, key string) []LocatedString {
	isPlaceholder := func(v *yamldoc.Value) bool {
		return len(v.Entries) == 1 && strings.HasPrefix(v.Entries[0].Key.Text, "$")
	}
	given := &yamldoc.Value{Kind: yamldoc.List, Items: slices.DeleteFunc(slices.Clone(parent.Get(key).All()), isPlaceholder)}
	return e.words(&yamldoc.Value{Kind: yamldoc.Mapping, Entries: []yamldoc.Entry{{Key: &yamldoc.Value{Text: key}, Value: given}}}, key)
}

func (e *catalogued) readRelations() {
	for _, relation := range Relations {
		for _, ref := range e.wordsGiven(e.v.Get("spec"), relation.Key) {
			other := e.referTo(ref, relation.Kind)
			if other == nil {
				continue
			}
			edge := Edge{Src: e.node.ID, Dst: LocatedString{other.ID.Value, ref.Place}, Kind: relation.edge, Lifecycle: Active}
			if relation.reversed {
				edge.Src.Value, edge.Dst.Value = edge.Dst.Value, edge.Src.Value
			}
			e.addEdge(edge)
		}
	}
}

var entityRef = regexp.MustCompile(`^(?:([^:/\s]+):)?(?:([^:/\s]+)/)?([^:/\s]+)$`)

// referTo follows a reference. An entity that no catalog here defines becomes an external node.
func (e *catalogued) referTo(ref LocatedString, kind string) *Node {
	parts := entityRef.FindStringSubmatch(ref.Value)
	if parts == nil || strings.Contains(ref.Value, "{{") {
		if !strings.Contains(ref.Value, "{{") && !strings.HasSuffix(ref.Value, ":") {
			e.report(finding.New(finding.InvalidModel, ref.Place, ref.Value, "an entity is written `[kind:][namespace/]name`, not `%s`", ref.Value))
		}
		return nil
	}
	other := Entity{strings.ToLower(cmp.Or(parts[1], kind)), cmp.Or(parts[2], e.Namespace), parts[3]}
	if other.Kind == "" {
		other.Kind = "resource"
		if e.byEntity[other.key()] == nil {
			other.Kind = "component"
		}
	}
	node := e.byEntity[other.key()]
	if node == nil {
		node = e.byID[other.Name]
		if node == nil || node.Entity.Name != "" {
			node = &Node{ID: LocatedString{other.Short(""), ref.Place}, Kind: other.Kind, Lifecycle: External, Index: int32(len(e.Nodes)), Implied: true}
			e.Nodes = append(e.Nodes, node)
			e.byID[node.ID.Value] = node
		}
		e.name(node, other)
	}
	e.References = append(e.References, Reference{LocatedString: LocatedString{node.ID.Value, ref.Place}, IsNode: true})
	return node
}

// isTemplated reports whether a catalog's syntax errors come of a template's placeholders.
func isTemplated(file *yamldoc.File) bool {
	return slices.ContainsFunc(file.Documents, func(v *yamldoc.Value) bool {
		name := v.Get("metadata").Get("name")
		return name.Is(yamldoc.Mapping) || strings.Contains(name.String(), "{{")
	})
}
