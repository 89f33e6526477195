// Package source knows which language a file is in, and reads its facts and
// outline through the cache. A version on disk and one in git look alike here.
package source

import (
	"path"
	"slices"
	"strings"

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

// FenceExtension returns the extension that a Markdown fence's language stands for, or "".
func FenceExtension(info string) string { return byFence[info] }

var otherCode = strings.Fields(`.swift .m .mm .cs .fs .rb .php .scala .dart .ex .exs .erl .hs .ml .clj .lua .pl .r .jl .zig
	.vue .svelte .astro .groovy`)

// LacksParser reports whether a path is source code in a language that archls cannot read.
func LacksParser(file string) bool {
	return byExtension[path.Ext(file)] == nil && slices.Contains(otherCode, path.Ext(file))
}

// IsHeader reports whether a file declares what other files define.
func IsHeader(file string) bool { return TraitsOf(file).Header }
