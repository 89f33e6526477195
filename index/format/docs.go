package format

import (
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index/format/asciidoc"
	"github.com/archls/archls/index/format/markdown"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/format/rst"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/store"
)

// docFormats is the one table of doc formats.
var docFormats = []prose.Format{
	markdown.Format{},
	markdown.Format{MDX: true},
	rst.Format{},
	asciidoc.Format{},
}

var byExtension = func() map[string]prose.Format {
	formats := map[string]prose.Format{}
	for _, format := range docFormats {
		for _, extension := range format.Extensions() {
			formats[extension] = format
		}
	}
	return formats
}()

// OfDoc returns the doc format of a path, or nil.
func OfDoc(file string) prose.Format { return byExtension[strings.ToLower(path.Ext(file))] }

// IsDoc reports whether a path is in a doc format that archls reads.
func IsDoc(file string) bool { return OfDoc(file) != nil }

// IsMarkdown reports whether a path is in the one doc format in which archls can write a whole doc.
func IsMarkdown(file string) bool {
	_, ok := OfDoc(file).(markdown.Format)
	return ok
}

// unreadDocs are the extensions of the doc formats that have no reader.
var unreadDocs = []string{".org", ".textile", ".rdoc", ".mediawiki", ".creole", ".qmd", ".rmd"}

// IsUnreadDoc reports whether a path is in a doc format that archls does not read.
func IsUnreadDoc(file string) bool {
	return slices.Contains(unreadDocs, strings.ToLower(path.Ext(file)))
}

func docKey(v source.Version) string { return "doc" + path.Ext(v.Path) + string(v.ID) }

func readDoc(into *Content, file, text string) (_ []byte, err error) {
	if into.Doc, err = OfDoc(file).Read(text); err != nil {
		return nil, err
	}
	return store.Encode(into.Doc), nil
}

func restoreDoc(into *Content, encoded []byte) bool {
	into.Doc, _ = store.Decode[*prose.Doc](encoded) // left nil, it is parsed again
	return into.Doc != nil
}
