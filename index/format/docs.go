package format

import (
	"path"
	"strings"

	"github.com/archls/archls/index/format/markdown"
	"github.com/archls/archls/index/format/prose"
)

// docFormats is the one table of doc formats.
var docFormats = []prose.Format{
	markdown.Format{},
	markdown.Format{MDX: true},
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
