// Package source knows which language a file is in, and reads its facts and
// outline through the cache. A version on disk and one in git look alike here.
package source

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/cfamily"
	"github.com/archls/archls/index/lang/golang"
	"github.com/archls/archls/index/lang/jvm"
	"github.com/archls/archls/index/lang/python"
	"github.com/archls/archls/index/lang/rust"
	"github.com/archls/archls/index/lang/typescript"
)

// Languages is the one table of languages.
var Languages = []lang.Language{
	golang.Language{},
	rust.Language{},
	typescript.Language{},
	jvm.Language{},
	python.Language{},
	cfamily.Language{},
}

var byExtension, byFence = func() (map[string]lang.Language, map[string]string) {
	extensions, fences := map[string]lang.Language{}, map[string]string{}
	for _, language := range Languages {
		for _, extension := range language.Extensions() {
			extensions[extension] = language
		}
		for info, extension := range language.Fences() {
			fences[info] = extension
		}
	}
	return extensions, fences
}()

// LanguageOf returns the language of a path, or nil. Minified code has none.
func LanguageOf(file string) lang.Language {
	if strings.HasSuffix(file, ".min.js") {
		return nil
	}
	return byExtension[path.Ext(file)]
}

// TraitsOf returns the traits of a path's language, if it has one.
func TraitsOf(file string) lang.Traits {
	if language := byExtension[path.Ext(file)]; language != nil {
		return language.Traits(path.Ext(file))
	}
	return lang.Traits{}
}

// IsBuiltin reports whether some language has a function of that name built in.
func IsBuiltin(name string) bool {
	return slices.ContainsFunc(Languages, func(l lang.Language) bool { return slices.Contains(l.Traits("").Builtins, name) })
}

// ModuleExtensions lists the extensions of the files that a dotted name can mean.
func ModuleExtensions() (extensions []string) {
	for _, language := range Languages {
		if file := language.Traits("").PackageFile; file != "" {
			extensions = append(extensions, path.Ext(file))
		}
	}
	return extensions
}

// Manifests lists those of all languages.
var Manifests = sync.OnceValue(func() (names []string) {
	for _, language := range Languages {
		names = append(names, language.Traits("").Manifests...)
	}
	return names
})

// FenceExtension returns the extension that a Markdown fence's language stands for, or "".
func FenceExtension(info string) string { return byFence[info] }

// otherCode lists the languages that archls cannot read. Some can use the code of one that it can, whose extension they give.
var otherCode = map[string]string{
	".swift": ".h", ".m": ".h", ".mm": ".h", ".zig": ".h", ".scala": ".java", ".groovy": ".java", ".clj": ".java", ".pyx": ".py",
	".gjs": ".ts", ".gts": ".ts", ".marko": ".ts", ".coffee": ".ts", ".templ": ".go",
	".cs": "", ".fs": "", ".rb": "", ".php": "", ".dart": "", ".ex": "", ".exs": "", ".erl": "", ".hs": "", ".ml": "", ".lua": "", ".pl": "", ".r": "", ".jl": "",
}

// LacksParser reports whether a path is source code in a language that archls cannot read.
func LacksParser(file string) bool {
	_, isCode := otherCode[path.Ext(file)]
	return isCode
}

// LanguageUsedBy returns the language whose declarations a file can use, though archls may be unable to read the file. It may be nil.
func LanguageUsedBy(file string) lang.Language {
	if LacksParser(file) {
		return byExtension[otherCode[path.Ext(file)]]
	}
	return LanguageOf(file)
}

// IsHeader reports whether a file declares what other files define.
func IsHeader(file string) bool { return TraitsOf(file).Header }
