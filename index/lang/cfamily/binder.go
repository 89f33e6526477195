package cfamily

import (
	"embed"
	"slices"
	"sync"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/xref"
	"github.com/archls/archls/index/memo"
)

//go:embed library
var library embed.FS

// Dialect implements xref.Language.
func (Language) Dialect() xref.Dialect {
	return xref.Dialect{Library: library, Extension: ".hpp", ImplicitReceiver: true, Deref: "__pointee", OpaqueCalls: true, Prototypes: true}
}

// binder finds a name among the files that a file includes, at any depth.
type binder struct {
	link     lang.Linker
	included memo.Once[string, []string]
	visible  memo.Once[string, map[string]bool]
	// declaring and types list the files that declare each name, and the headers that declare it as a type.
	tables func() (declaring, types map[string][]string)
}

// Binder implements xref.Resolver.
func (r *resolver) Binder(factsOf func(string) *lang.Facts) xref.Binder {
	b := &binder{link: func(file string) lang.Links {
		if factsOf(file) == nil {
			return lang.Links{}
		}
		return r.Linker(factsOf)(file)
	}}
	b.tables = sync.OnceValues(func() (declaring, types map[string][]string) {
		declaring, types = map[string][]string{}, map[string][]string{}
		for _, file := range r.workspace.Paths() {
			facts := factsOf(file)
			if facts == nil || !isHeader(file) {
				continue
			}
			for _, d := range facts.Decls {
				declaring[d.Name] = slices.Compact(append(declaring[d.Name], file))
				if d.Kind == lang.Type {
					types[d.Name] = slices.Compact(append(types[d.Name], file))
				}
			}
		}
		return declaring, types
	})
	return b
}

func (*binder) Import(_, _ string) xref.Module { return xref.Module{} }

func (*binder) Member(_, _ string) xref.Origin { return xref.Origin{} }

// Free also finds a type that a file has only announced, if a single header defines it.
func (b *binder) Free(file, name string) xref.Origin {
	declaring, types := b.tables()
	if len(declaring[name]) == 0 {
		return xref.Origin{}
	}
	visible := b.visible.Get(file, b.findVisible)
	files := slices.DeleteFunc(slices.Clone(declaring[name]), func(header string) bool { return !visible[header] })
	if len(files) == 0 && len(types[name]) == 1 {
		files = types[name]
	}
	return xref.Origin{Files: files}
}

func (b *binder) findVisible(file string) map[string]bool {
	visible := map[string]bool{}
	for queue := []string{file}; len(queue) > 0; queue = queue[1:] {
		for _, header := range b.included.Get(queue[0], b.findIncluded) {
			if !visible[header] {
				visible[header], queue = true, append(queue, header)
			}
		}
	}
	return visible
}

func (b *binder) findIncluded(file string) (headers []string) {
	for _, link := range b.link(file).Links {
		headers = append(headers, link.To)
	}
	return headers
}
