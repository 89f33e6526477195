package model

import "github.com/archls/archls/index/yamldoc"

// Authority labels the imports that reach some files, or that start in them. It gates nothing.
type Authority struct {
	Label string
	// Roots holds files and folders. With Exports, the import must take one of those names.
	Roots   []LocatedString
	Exports []string
	// Importer is set if a root holds the importing file, not the imported one.
	Importer bool
}

var authorityKeys = []string{"label", "roots", "exports", "side"}

func (r *reader) readAuthorities(list *yamldoc.Value) {
	for _, v := range list.All() {
		if !r.mapping(v, "an authority", authorityKeys) {
			continue
		}
		label, labelled := r.required(v, "an authority", "label")
		a := Authority{
			Label: label.Value, Roots: r.paths(v, "roots"), Exports: values(r.words(v, "exports")),
			Importer: r.choice(v, "side", []string{"target", "importer"}) == "importer",
		}
		for _, root := range a.Roots {
			r.References = append(r.References, Reference{LocatedString: root, Base: r.base})
		}
		if v.Get("roots").Is(yamldoc.Null) {
			r.report(r.invalid(v, "an authority needs `roots`"))
		} else if labelled {
			r.Authorities = append(r.Authorities, a)
		}
	}
}
