package source

import (
	"path"

	"github.com/archls/archls/index/lang/xref"
	"github.com/archls/archls/index/store"
)

// XrefLanguageOf returns the language of a path, if it feeds the graph of declarations.
func XrefLanguageOf(file string) xref.Language {
	language, _ := LanguageOf(file).(xref.Language)
	return language
}

// ReadXrefs parses content and returns its cross-references. The file must have an XrefLanguageOf.
func ReadXrefs(file, content string) (*xref.File, error) {
	return Guard(func() (*xref.File, error) {
		tree, err := LanguageOf(file).Parse(path.Ext(file), content)
		if err != nil {
			return nil, err
		}
		return XrefLanguageOf(file).Xrefs(path.Ext(file), tree), nil
	})
}

// maxTerms bounds the cross-references kept in memory between snapshots, at about 120 bytes a term.
const maxTerms = 400_000

// Xrefs returns a version's cross-references. content is called only if the cache lacks them.
func (r *Reader) Xrefs(v Version, content func() (string, error)) (*xref.File, error) {
	key := "xrefs" + path.Ext(v.Path) + string(v.ID)
	r.mu.Lock()
	file := r.xrefs[key]
	r.mu.Unlock()
	if file != nil {
		return file, nil
	}
	file, err := store.Remember(r.Store, key, func() (*xref.File, error) {
		source, err := content()
		if err != nil {
			return nil, err
		}
		return ReadXrefs(v.Path, source)
	})
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.terms += len(file.Terms)
	if r.xrefs == nil || r.terms > maxTerms {
		r.xrefs, r.terms = map[string]*xref.File{}, len(file.Terms)
	}
	r.xrefs[key] = file
	return file, nil
}
