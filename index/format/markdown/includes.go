package markdown

import (
	"path"
	"regexp"
	"strings"

	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

// includedPath matches a file's path, up to the lines or the region that may follow it.
const includedPath = `([\w./-]+\.\w+)(?:[\s:#{}\["']|-->|$)`

// includeForms are the directives that pull a file into a page. Most work in fences too,
// so they are looked for in all the text. mark spares most docs the pattern.
var includeForms = []struct {
	mark    string
	pattern *regexp.Regexp
	address prose.Address
}{
	{"{{#", regexp.MustCompile(`(?:^|[^\\])\{\{#(?:include|rustdoc_include|playground) +` + includedPath), prose.Include}, // mdBook
	{"8<-", regexp.MustCompile(`(?m)^[ \t>]*-+8<-+ +["']` + includedPath), prose.IncludeFromSite},                         // MkDocs
	{"<<< ", regexp.MustCompile(`(?m)^<<< +` + includedPath), prose.Include},                                              // VitePress
	{"<<< @", regexp.MustCompile(`(?m)^<<< +@/` + includedPath), prose.IncludeFromSite},
	{"@include:", regexp.MustCompile(`<!--\s*@include: *` + includedPath), prose.Include},
	{"@include:", regexp.MustCompile(`<!--\s*@include: *@/` + includedPath), prose.IncludeFromSite},
	{"::include", regexp.MustCompile(`(?m)^::include\{file=["']?` + includedPath), prose.Include},               // GitLab, remark
	{"include}", regexp.MustCompile(`(?m)^[\x60:]{3,}\{(?:literal)?include\} +` + includedPath), prose.Include}, // MyST
}

func (r *reader) includes() {
	for _, form := range includeForms {
		if !strings.Contains(r.content, form.mark) {
			continue
		}
		for _, at := range form.pattern.FindAllStringSubmatchIndex(r.content, -1) {
			r.tick()
			words := text.At(at[2], at[3])
			include := prose.Reference{Kind: prose.Link, Address: form.address, Text: words.In(r.content), Span: words, Words: words}
			r.References = append(r.References, include)
			r.Includes = append(r.Includes, path.Base(include.Text))
		}
	}
}
