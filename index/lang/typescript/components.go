package typescript

// A component of Vue, Svelte or Astro is read as TypeScript through a mask. The mask keeps its scripts, and of
// its markup the names that the scripts spell, each as a statement of its own. So a name that only the markup uses has its use.

import (
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/text"
)

var componentExtensions = []string{".vue", ".svelte", ".astro"}

func isComponent(extension string) bool { return slices.Contains(componentExtensions, extension) }

var (
	// A comment or a style is matched too, so that a script within it is passed over. An attribute may hold a ">", as `generic` does.
	scriptElement = regexp.MustCompile(`(?s)<!--.*?-->|<style\b.*?</style>|<script((?:\s+(?:"[^"]*"|'[^']*'|[^"'>])*)?)(?:/>|>(.*?)</script\s*>)`)
	frontMatter   = regexp.MustCompile(`(?s)\A\s*---[ \t]*\r?\n(.*?)\r?\n---`)
	dataScript    = regexp.MustCompile(`type=["'][^"']*(json|template|importmap)`)
	jsxScript     = regexp.MustCompile(`<script[^>]*\slang=["'][jt]sx["']`)
	// markupCode matches the parts of markup that are code: braces, a directive, and the name of a component.
	markupCode    = regexp.MustCompile(`\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\}|\s(?:[:@#]|v-)[\w:.\[\]-]*="[^"]*"|<[A-Z][\w.]*|\s(?:use|transition|in|out|animate):\w+`)
	namePath      = regexp.MustCompile(`'[^'\n]*'|[.\w$]+`)
	plainPath     = regexp.MustCompile(`^[A-Za-z_$][\w$]*(\.[A-Za-z_$][\w$]*)*$`)
	scriptWord    = regexp.MustCompile(`[\w$]+`)
	reservedWords = strings.Fields(`abstract as async await break case catch class const continue debugger declare default delete do else enum export extends
		false finally for from function if import in instanceof interface let module namespace new null of return satisfies static super switch this throw
		true try type typeof undefined var void while with yield`)
)

// maskComponent blanks all that is no script.
func maskComponent(extension, source string) string {
	masked, markup := []byte(text.Blank(source)), []byte(source)
	spelt := map[string]bool{}
	keep := func(start, end int) {
		copy(masked[start:], source[start:end])
		for _, word := range scriptWord.FindAllString(source[start:end], -1) {
			spelt[word] = true
		}
	}
	from := 0
	if match := frontMatter.FindStringSubmatchIndex(source); match != nil && extension == ".astro" {
		keep(match[2], match[3])
		copy(markup, text.Blank(source[:match[1]]))
		masked[match[1]-1], from = ';', match[1]
	}
	for _, match := range scriptElement.FindAllStringSubmatchIndex(source[from:], -1) {
		copy(markup[from+match[0]:], text.Blank(source[from+match[0]:from+match[1]]))
		if match[4] >= 0 && !dataScript.MatchString(source[from+match[2]:from+match[3]]) {
			keep(from+match[4], from+match[5])
			masked[from+match[5]] = ';'
		}
	}
	keepUses(masked, string(markup), spelt)
	return string(masked)
}

// keepUses copies into a mask the dotted names of some markup that start with a word of the scripts.
func keepUses(masked []byte, markup string, spelt map[string]bool) {
	for _, code := range markupCode.FindAllStringIndex(markup, -1) {
		for _, match := range namePath.FindAllStringIndex(markup[code[0]:code[1]], -1) {
			start, end := code[0]+match[0], code[0]+match[1]
			head, _, _ := strings.Cut(markup[start:end], ".")
			isAttribute := strings.IndexByte(":@#-", markup[start-1]) >= 0 && end < len(markup) && markup[end] == '='
			if spelt[head] && !isAttribute && !slices.Contains(reservedWords, head) && plainPath.MatchString(markup[start:end]) && end < len(masked) {
				copy(masked[start:], markup[start:end])
				masked[end] = ';'
			}
		}
	}
}

// ImportsUnseen implements lang.AutoImporter.
func (r *resolver) ImportsUnseen(file string) string {
	m := r.manifestOf(file)
	if m == nil {
		return ""
	}
	inner, _ := within(m.folder, file)
	switch {
	case m.dependencies["nuxt"] != "" && lang.InFolder(inner, "components", "composables", "utils", "stores", "layouts", "middleware", "plugins"):
		return "Nuxt"
	case m.dependencies["unplugin-vue-components"] != "" && lang.InFolder(inner, "components"):
		return "unplugin-vue-components"
	case m.dependencies["unplugin-auto-import"] != "" && lang.InFolder(inner, "composables", "stores"):
		return "unplugin-auto-import"
	}
	return ""
}
