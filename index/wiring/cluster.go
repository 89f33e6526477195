package wiring

// This file follows a name in a Kubernetes manifest: from a host to its Service, and by the selector to the workloads.

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/format/config"
	"github.com/archls/archls/index/text"
)

// sameNamespace allows for one that is left out, and given when the manifest is applied.
func sameNamespace(a, b string) bool { return a == b || a == "" || b == "" }

// mostCopies bounds the namesakes that are compared by their folders. An application has a few overlays; a folder of examples has many.
const mostCopies = 50

// nearest returns the objects of a kind and name that share most folders with a file.
func (s *Services) nearest(file, name, namespace string) (found []object) {
	all := s.objects[name]
	at, _ := slices.BinarySearchFunc(all, file, func(o object, file string) int { return strings.Compare(o.file, file) })
	most := 0
	for _, o := range all[max(0, at-mostCopies):min(len(all), at+mostCopies)] {
		shared, _ := text.SharedFolders(file+"/", o.file+"/")
		if !sameNamespace(o.Namespace, namespace) || shared < most {
			continue
		}
		if shared > most {
			found, most = nil, shared
		}
		found = append(found, o)
	}
	return found
}

func (s *Services) mounted(d Declaration, need config.Need) []object {
	if need.Kind != config.Mounts {
		return nil
	}
	return s.nearest(d.File, need.Name, d.Namespace)
}

// behindHost takes NAME, NAME.NAMESPACE and [POD.]NAME.NAMESPACE.svc with any domain.
func (s *Services) behindHost(d Declaration, host string) (found []*Service) {
	labels := strings.Split(host, ".")
	name, namespace := host, d.Namespace
	svc := slices.Index(labels, "svc")
	if svc >= 2 {
		name, namespace = labels[svc-2], labels[svc-1]
	} else if len(labels) == 2 {
		name, namespace = labels[0], labels[1]
	}
	for _, o := range s.nearest(d.File, "Service/"+name, namespace) {
		// Two labels are as likely a site's name, unless the second is known as a namespace.
		if len(labels) != 2 || slices.Contains([]string{o.Namespace, d.Namespace, "default"}, namespace) {
			found = append(found, s.selectedBy(o)...)
		}
	}
	return found
}

// Selected lists the workloads that a Kubernetes Service in a file leads to.
func (s *Services) Selected(file string, o *config.Object) []*Service {
	return s.selectedBy(object{o, file})
}

// selectedBy prefers a workload of the Service's own file, then those that share most folders with it.
func (s *Services) selectedBy(o object) []*Service {
	if len(o.Selector) == 0 {
		return nil
	}
	if known, ok := s.selected.Load(o.Object); ok {
		return known.([]*Service)
	}
	rarest := slices.MinFunc(o.Selector, func(a, b string) int { return len(s.byLabel[a]) - len(s.byLabel[b]) })
	all := s.byLabel[rarest]
	at, _ := slices.BinarySearchFunc(all, o.file, func(d Declaration, file string) int { return strings.Compare(d.File, file) })
	var found []*Service
	most := 0
	for _, d := range all[max(0, at-mostCopies):min(len(all), at+mostCopies)] {
		lacks := func(label string) bool { return !slices.Contains(d.Labels, label) }
		shared, _ := text.SharedFolders(o.file+"/", d.File+"/")
		if !sameNamespace(d.Namespace, o.Namespace) || slices.ContainsFunc(o.Selector, lacks) || shared < most {
			continue
		}
		if shared > most {
			found, most = nil, shared
		}
		if service := s.Named(d.Name); !slices.Contains(found, service) {
			found = append(found, service)
		}
	}
	s.selected.Store(o.Object, found)
	return found
}
