package yamldoc

import (
	"fmt"
	"testing"

	"github.com/archls/archls/index/text"
)

func TestInSyntaxIsReadBack(t *testing.T) {
	layouts := []string{"k: %s # note\nz: 'end'\n", "k: [%s, 'next']\nz: end\n", "{k: %s, z: \"end\"}", "k:\n  - &a %s\nz: end\n"}
	olds := []string{"old", "'old'", `"old"`, "'it''s'", `"a\\b"`, `"'"`, `'"'`, `"caf\u00e9"`, "a"}
	values := []string{"new/a b.md", "app/[id]/a.md", "what's new", "a, b #1.md", "a: b", "null", "~", "1.10", "no", "@x", "*x", "- a", `a"b\c`, "a\nb", "a ", "é/{x}", "why?", "%x"}
	for _, layout := range layouts {
		for _, old := range olds {
			for _, value := range values {
				content := fmt.Sprintf(layout, old)
				was := Parse(content).Documents[0].Get("k").All()
				edit, ok := InSyntax(content, text.Edit{Place: text.Place{Span: was[0].Span}, New: value})
				edited := text.Apply(content, []text.Edit{edit})
				file := Parse(edited)
				if !ok || len(file.Problems) > 0 {
					t.Fatalf("%q in %q gave %q, %v, %v", value, content, edited, ok, file.Problems)
				}
				root := file.Documents[0]
				if now := root.Get("k").All(); len(now) != len(was) || now[0].Text != value || root.Get("z").String() != "end" {
					t.Errorf("%q in %q gave %q", value, content, edited)
				}
			}
		}
	}
}

func TestInSyntaxRefusesSeveralLines(t *testing.T) {
	for _, content := range []string{"k: >-\n  old\n", "k: |\n  old\n", "k: \"old\n  more\"\n"} {
		span := Parse(content).Documents[0].Get("k").Span
		if edit, ok := InSyntax(content, text.Edit{Place: text.Place{Span: span}, New: "new"}); ok {
			t.Errorf("%q became %q", content, text.Apply(content, []text.Edit{edit}))
		}
	}
}
