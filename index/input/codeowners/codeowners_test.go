package codeowners

import (
	"strings"
	"testing"
)

func TestOwners(t *testing.T) {
	for _, c := range []struct {
		dialect               Dialect
		content, file, owners string
		doubt                 int
	}{
		{GitHub, "* @all\n*.js @web # not @bob", "a/b.js", "@web", 0},
		{GitHub, "* @all\n/apps/tool", "apps/tool/a.go", "", 0},
		{GitHub, "docs/* @a", "docs/deep/a.md", "", 0},
		{GitHub, "docs/a.md @a", "x/docs/a.md", "", 0},
		{GitHub, "apps/ @a", "x/apps/y/z", "@a", 0},
		{GitHub, "apps/ @a", "x/apps", "", 0},
		{GitHub, "**/logs @a", "x/logs/y/z", "@a", 0},
		{GitHub, "/cafe\u0301/$a~=b ann@shop.engineering", "café/$a~=b", "ann@shop.engineering", 0},
		{GitHub, `/app/\[id\]/my\ {page} @a`, "app/[id]/my {page}", "@a", 0},
		{GitHub, "/app/[id]/ @a", "app/[id]/page.ts", "@a", 0},
		{GitHub, "* @all\n*.[ch] @c", "a.c", "@all", 2},
		{GitHub, "* @all\n/ @leads", "a", "@all", 2},
		{GitHub, "* @all\n/pay/ @a bob", "pay/a", "@all", 2},
		{GitHub, "* @all\n/pay/ @a bob", "cart/a", "@all", 0},
		{GitHub, "/pay/ bob\n* @all", "pay/a", "@all", 0},
		{GitHub, "* @all\n!a.go", "a.go", "@all", 2},
		{GitHub, "[Docs] @d\n* @all", "a.go", "@all", 1},
		{GitHub, "* @all\r\na\\", "a.go", "@all", 2},

		{GitLab, "* @all\n[A][2] @a.b\n/pay/\n^[B] @x\n*.go @g/sub/team @@maintainers", "pay/a.go", "@all @a.b @g/sub/team @@maintainers", 0},
		{GitLab, "[Read me] @a\n*.md\n[B]\n*.go @b\n[READ ME]\na.md @c", "a.md", "@c", 0},
		{GitLab, "[A] @a\n[B]\n*.md", "a.md", "", 0},
		{GitLab, "* @all\n!*.rb\n/a.rb @ruby\n[B]\n* @b", "a.rb", "@b", 0},
		{GitLab, "docs/a.md @a", "x/docs/a.md", "@a", 0},
		{GitLab, "/docs @a", "docs/a.md", "", 0},
		{GitLab, "/ @a", "x/.y", "@a", 0},
		{GitLab, "*.[ch] @a # ask @b", "a.c", "@a @b", 0},
		{GitLab, `\#a\ b @a`, "#a b", "@a", 0},
		{GitLab, "* @all\n/pay/ @a bob @c", "pay/a", "@a @c", 2},
		{GitLab, "* @all\n[Docs\n*.md @d", "a.md", "@d", 2},
	} {
		owners, doubts := Parse(c.content, c.dialect).Owners(c.file)
		doubt := 0
		if len(doubts) > 0 {
			doubt = doubts[0].Line
		}
		if got := strings.Join(owners, " "); got != c.owners || doubt != c.doubt {
			t.Errorf("%s, %q: %s has %q and a doubt at line %d, want %q and %d", c.dialect, c.content, c.file, got, doubt, c.owners, c.doubt)
		}
	}
}

// Any text can be read and matched, and each pattern is where its span says.
func FuzzParse(f *testing.F) {
	f.Add("# é\r\n  /a\\ b/ @a\n^[S][2] @b\n\t!*.[ch]\n/\n!\n***\n\\", "a b/c.h")
	f.Fuzz(func(t *testing.T, content, file string) {
		for _, dialect := range []Dialect{GitHub, GitLab} {
			read := Parse(content, dialect)
			read.Owners(file)
			for _, section := range read.Sections {
				for _, rule := range section.Rules {
					if got := rule.Span.In(content); got != rule.Pattern {
						t.Errorf("line %d: %q is at the place of %q", rule.Line, got, rule.Pattern)
					}
				}
			}
		}
	})
}
