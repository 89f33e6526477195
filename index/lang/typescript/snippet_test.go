package typescript

import (
	"slices"
	"strings"
	"testing"

	"github.com/archls/archls/index/lang"
)

func TestSnippet(t *testing.T) {
	for _, c := range [][2]string{
		{"function open(path: string, ...rest: T[]): void", "open(path: string, ...rest: T[]) void"},
		{"export declare function open(a, ...)\nfunction close() { ... }", "open(a) …; close()"},
		{"function open(a: A) {", "open(a: A)"},
		{"interface A {\n  a: B\n  ...\n}", "A{a: B} …"},
		{"type A = {\n  a: B,\n  // ... more\n}", "A{a: B} …"},
		{"interface A {\n  a: B", "A{a: B} …"},
		{"class A {\n  constructor(a: B)\n  open(): void\n}", "A(a: B); A.constructor(a: B); A.open() void"},
		{"open(path: string): void\nasync close(\n  force?: boolean,\n): Promise<void>;", "open(path: string) void; close(force?: boolean) Promise<void>"},
		{"Client.open(path, mode?)", "Client.open(path, mode?)"},
		{"client.open(path: string)", "open(path: string)"},
		{"new Client(url: string)", "Client(url: string)"},
		{"open(path)\nopen({a: 1}, b ? c : d)\nawait open('a:b')\nif (a) { b() }\ntest('a', (b: B) => {})", ""},
	} {
		var got []string
		for _, signature := range (Language{}).Snippet(".ts", c[0]) {
			list := func(parts []lang.TypedName) string {
				var texts []string
				for _, part := range parts {
					texts = append(texts, part.Span.In(c[0]))
				}
				return strings.Join(texts, ", ")
			}
			line := signature.Symbol() + "{" + list(signature.Members) + "}"
			if signature.Callable {
				line = strings.TrimSpace(signature.Symbol() + "(" + list(signature.Params) + ") " + signature.Result.Span.In(c[0]))
			}
			if signature.Elided {
				line += " …"
			}
			got = append(got, line)
		}
		if strings.Join(got, "; ") != c[1] {
			t.Errorf("%s\ngot  %s\nwant %s", c[0], strings.Join(got, "; "), c[1])
		}
	}
}

func TestPartsCompareWithSnippets(t *testing.T) {
	code, _ := outlineOf(t, `function f(this: X, {b, a: c}: O, x: 'p' | 'q' = 'p', y: {a: A}, /** @internal */ ...z: Z[]) {}`).Signature("f")
	doc := Language{}.Snippet(".ts", `f({a, b}: O, x?: "q" | "p", y: { ... }): void`)[0]
	same := func(a, b lang.TypedName) bool { return a.Name == b.Name && a.Type == b.Type }
	if !slices.EqualFunc(code.Params[:2], doc.Params[:2], same) || doc.Params[2].Type != "" {
		t.Errorf("code has %+v\ndoc has %+v", code.Params, doc.Params)
	}
	if rest := code.Params[3]; rest.Name != "...z" || !rest.Hidden || code.Params[2].Hidden {
		t.Errorf("got %+v", code.Params)
	}
}
