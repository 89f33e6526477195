package config

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/yamldoc"
)

var kubernetes = dialect{
	name: "Kubernetes",
	matches: func(_ string, root *yamldoc.Value) bool {
		return root.Get("apiVersion") != nil && root.Get("kind") != nil && (root.Get("metadata") != nil || root.Get("items") != nil)
	},
	// These paths are within a container or a cluster.
	keys: []key{{at: "** containers|initContainers|volumes **", part: nothing}, {at: "apiVersion|metadata|data|stringData|rules **", part: nothing}},
	read: (*reader).readObject,
}

// podAt gives, for each kind of workload, the keys that lead to its pods' metadata and spec.
var podAt = map[string][]string{
	"Pod": {}, "CronJob": {"spec", "jobTemplate", "spec", "template"},
	"Deployment": template, "StatefulSet": template, "DaemonSet": template, "ReplicaSet": template, "ReplicationController": template, "Job": template, "Rollout": template,
}

var (
	template = []string{"spec", "template"}
	routers  = []string{"Ingress", "HTTPRoute", "GRPCRoute"}
)

func (r *reader) readObject(v *yamldoc.Value) {
	for _, item := range v.Get("items").All() {
		r.readObject(item)
	}
	kind, name, namespace := v.Get("kind").String(), v.Get("metadata").Get("name"), v.Get("metadata").Get("namespace").String()
	if !objectName.MatchString(name.String()) {
		return
	}
	service := Service{Name: name.Text, Span: name.Span, Kind: kind, Namespace: namespace}
	object := Object{Kind: kind, Name: name.Text, Namespace: namespace, Span: name.Span}
	switch keys, isWorkload := podAt[kind]; {
	case isWorkload:
		for _, key := range keys {
			v = v.Get(key)
		}
		service.Labels = labels(v.Get("metadata").Get("labels"))
		r.readPod(&service, v.Get("spec"))
		r.Services = append(r.Services, service)
	case slices.Contains(routers, kind):
		service.Needs = r.needs(Routes, backends(v.Get("spec")))
		r.Services = append(r.Services, service)
	case kind == "Service":
		object.Selector = labels(v.Get("spec").Get("selector"))
		r.Objects = append(r.Objects, object)
	case kind == "ConfigMap" || kind == "Secret":
		for _, entry := range slices.Concat(v.Get("data").Pairs(), v.Get("stringData").Pairs()) {
			r.addEntry(&object, entry.Value, entry.Key.Text, entry.Value.Text)
		}
		r.Objects = append(r.Objects, object)
	}
}

var objectName = regexp.MustCompile(`^[a-z0-9][a-z0-9.-]*$`)

func (r *reader) addEntry(object *Object, v *yamldoc.Value, key, value string) {
	for _, host := range r.hosts(v, key, value) {
		host.Key = key
		object.Hosts = append(object.Hosts, host)
	}
}

// readGenerators reads the ConfigMaps that Kustomize makes of literals.
func (r *reader) readGenerators(root *yamldoc.Value) {
	for _, generator := range root.Get("configMapGenerator").All() {
		object := Object{Kind: "ConfigMap", Name: generator.Get("name").String(), Span: generator.Span}
		for _, literal := range generator.Get("literals").All() {
			key, value, _ := strings.Cut(literal.Text, "=")
			r.addEntry(&object, literal, key, strings.Trim(value, `"`))
		}
		r.Objects = append(r.Objects, object)
	}
}

func labels(v *yamldoc.Value) (all []string) {
	for _, entry := range v.Pairs() {
		all = append(all, entry.Key.Text+"="+entry.Value.Text)
	}
	slices.Sort(all)
	return all
}

func (r *reader) readPod(s *Service, pod *yamldoc.Value) {
	addHosts := func(v *yamldoc.Value, key, value string) { s.Needs = append(s.Needs, r.hosts(v, key, value)...) }
	mount := func(kind string, name *yamldoc.Value, key string) {
		if name != nil {
			s.Needs = append(s.Needs, Need{Kind: Mounts, Name: kind + "/" + name.Text, Key: key, Span: name.Span})
		}
	}
	for _, container := range slices.Concat(pod.Get("containers").All(), pod.Get("initContainers").All()) {
		s.Image = cmp.Or(s.Image, container.Get("image").String())
		for _, variable := range container.Get("env").All() {
			addHosts(variable.Get("value"), variable.Get("name").String(), variable.Get("value").String())
			for kind, key := range map[string]string{"ConfigMap": "configMapKeyRef", "Secret": "secretKeyRef"} {
				entry := variable.Get("valueFrom").Get(key)
				mount(kind, entry.Get("name"), entry.Get("key").String())
			}
		}
		for _, from := range container.Get("envFrom").All() {
			mount("ConfigMap", from.Get("configMapRef").Get("name"), "")
			mount("Secret", from.Get("secretRef").Get("name"), "")
		}
		arguments(container.Get("command"), addHosts)
		arguments(container.Get("args"), addHosts)
	}
	for _, volume := range pod.Get("volumes").All() {
		for _, source := range append([]*yamldoc.Value{volume}, volume.Get("projected").Get("sources").All()...) {
			mount("ConfigMap", source.Get("configMap").Get("name"), "")
			mount("Secret", cmp.Or(source.Get("secret").Get("secretName"), source.Get("secret").Get("name")), "")
		}
	}
}

// backends lists the names of the Services that an ingress or a route leads to.
func backends(v *yamldoc.Value) (names []*yamldoc.Value) {
	for _, item := range v.All() {
		for _, entry := range item.Pairs() {
			switch entry.Key.Text {
			case "backend", "defaultBackend":
				names = append(names, cmp.Or(entry.Value.Get("service").Get("name"), entry.Value.Get("serviceName")))
			case "backendRefs":
				for _, backend := range entry.Value.All() {
					names = append(names, backend.Get("name"))
				}
			default:
				names = append(names, backends(entry.Value)...)
			}
		}
	}
	return names
}
