package history

import (
	"path"

	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/store"
)

// Labels returns the labels of an old version of a doc.
func (h *History) Labels(v source.Version) ([]string, error) {
	return store.Remember(h.store, "labels"+path.Ext(v.Path)+string(v.ID), func() ([]string, error) {
		content, err := h.Text(v.ID)
		if err != nil {
			return nil, err
		}
		doc, err := source.Guard(func() (*prose.Doc, error) { return format.OfDoc(v.Path).Read(content) })
		if err != nil {
			return nil, err
		}
		return doc.Labels, nil
	})
}
