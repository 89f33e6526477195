package index

import (
	"path"
	"slices"

	"github.com/archls/archls/index/source"
)

// ProjectOf returns the nearest folder at or above a path that has a manifest, such as go.mod or package.json. Without one it is the root.
func (s *Snapshot) ProjectOf(name string) string {
	for ; name != "."; name = path.Dir(name) {
		if slices.ContainsFunc(source.Manifests(), func(manifest string) bool { return s.IsFile(path.Join(name, manifest)) }) {
			break
		}
	}
	return name
}
