package index_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/archls/archls/index/format/asciidoc"
	"github.com/archls/archls/index/format/config"
	"github.com/archls/archls/index/format/markdown"
	"github.com/archls/archls/index/format/rst"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/names"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/state/review"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/yamldoc"
)

// checkSpans fails if any span that value holds, however deep, is not within a text of the given size.
func checkSpans[T any](t *testing.T, value T, size int) {
	t.Helper()
	seen := map[uintptr]bool{}
	var walk func(v reflect.Value, where string)
	walk = func(v reflect.Value, where string) {
		switch kind := v.Kind(); {
		case v.Type() == reflect.TypeFor[text.Span]():
			if start, end := v.FieldByName("Start").Int(), v.FieldByName("End").Int(); start < 0 || start > end || end > int64(size) {
				t.Fatalf("%s is %d to %d, in %d bytes", where, start, end, size)
			}
		case kind == reflect.Pointer && !v.IsNil() && !seen[v.Pointer()]:
			seen[v.Pointer()] = true
			walk(v.Elem(), where)
		case kind == reflect.Slice:
			for i := range v.Len() {
				walk(v.Index(i), where)
			}
		case kind == reflect.Struct:
			for i := range v.NumField() {
				walk(v.Field(i), where+"."+v.Type().Field(i).Name)
			}
		}
	}
	walk(reflect.ValueOf(value), reflect.TypeFor[T]().String())
}

func FuzzMarkdown(f *testing.F) {
	for _, seed := range []string{
		"---\ntitle: a\n---\n# A {#b}\n\n`c` [`d`](e.md#f \"g\") ![h][i] <a id=\"j\" href='k'>\n\n[i]: <l m>\n",
		"A\r\n=\r\n> - ```go\r\n>   func A()\r\n>   ```\r\n<!-- archls:ignore dead-path -->\r\n\t`` a\r\nb ``",
		"```\nsrc/\n├── a.go  # b\n└── c/\n    └── d.go\n```\n| a | `b\\|c` |\n|-|-|\n[^1]: `é`",
		"```mermaid\nflowchart LR\n  a[\"A\"] -->|b| c & d(e); subgraph f\n  end\n```\n",
		"import A from './a'\n\n{/* archls:ignore */}\n(label)=\n::: a.b\n!!! note\n    `a`\n{ref}`a <b>` [[c]]\n",
	} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, content string, mdx bool) {
		if doc, err := (markdown.Format{MDX: mdx}).Read(content); err == nil {
			checkSpans(t, doc, len(content))
		}
	})
}

func FuzzReStructuredText(f *testing.F) {
	for _, seed := range []string{
		".. _a:\n\n===\n É\n===\n\n``b`` :func:`~c.d` `e <f.rst#g>`_ :ref:`h\ni <j>` `k`:file: _`l` https://m/blob/n.\n\n.. _o:\n   p.txt\n__ q\n",
		"A\r\n-\r\n\r\n.. archls:ignore\r\n\r\n- b::\r\n\r\n\tsrc/\r\n\t  c.go\r\n\r\n.. code-block:: go\r\n   :name: d\r\n\r\n   func A()",
		".. toctree::\n   :glob:\n\n   A <b>\n   *\n.. |c| image:: /d.*\n.. include::\n.. deprecated:: 1 ``e``\n.. [1] `f`\n..\n",
		"+---+\n| `a` |\n+---+\n\n== ==\n``b ``\n\n>>> c\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		if doc, err := (rst.Format{}).Read(content); err == nil {
			checkSpans(t, doc, len(content))
		}
	})
}

func FuzzAsciiDoc(f *testing.F) {
	for _, seed := range []string{
		"= É\n:imagesdir: a\n\n[[b]]\n== `c` [[d]]\n\n`+e+` ``f`` link:g.txt[h] xref:i.adoc#j[] <<k,l>> <<#>> image:m.png[] https://n/blob/o. {p}/q[`r`]\n",
		"Title\r\n-----\r\n// archls:ignore\r\n[source,go]\r\n----\r\ninclude::a.go[tag=b]\r\n----\r\n\r\n src/\r\n   c.go\r\n////\r\n",
		"ifdef::a[]\n.Title\n|===\n| `b`\n|===\nendif::[]\n[#c.d]\n--\n[source]\ne\n--\n```go",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		if doc, err := (asciidoc.Format{}).Read(content); err == nil {
			checkSpans(t, doc, len(content))
		}
	})
}

// everyPath is a workspace in which each path exists.
type everyPath struct{}

func (everyPath) Find(path string) (string, bool) { return path, true }
func (everyPath) Origin() git.Origin              { return git.Origin{} }
func (everyPath) DocsIn(string) []string          { return nil }

func FuzzModel(f *testing.F) {
	for _, seed := range []string{
		"nodes:\n  - ref_id: a\n    kind: 'domain'\n    summary: >\n      é b\n    source: ./a\\b\n    docs: [\"a.md\"]\nedges:\n  - {src: a, dst: b, kind: uses}\n",
		"base: &b {kind: domain}\r\nnodes:\r\n  - <<: *b\r\n    ref_id: !!str a\r\n---\r\nexclude: ['[', '**/a']\r\n",
		"nodes:\n\t- ref_id: \"a\n  - ? [b\nedges: &a [*a]\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		file := yamldoc.Parse(content)
		checkSpans(t, file, len(content))
		for _, name := range []string{model.RootFile, "a/b.archls.yml", ".beadloom/_graph/a.yml", ".beadloom/config.yml"} {
			checkSpans(t, model.Load([]model.Source{{Path: name, YAML: file}}, everyPath{}), len(content))
		}
	})
}

func FuzzReview(f *testing.F) {
	const hash = "0123456789ab"
	f.Add((&review.Review{Title: "A \"title\"", Files: []review.File{{
		Path: "a b.go", Code: hash,
		Symbols:    []review.Symbol{{Name: "A", Surface: true, Signature: hash, Body: hash, Text: "func A()"}},
		References: []review.Reference{{Text: "A()", Symbol: "A", Claims: []string{"é"}}, {Text: "B", Gone: true}},
	}}}).Format())
	f.Add("archls-review 2\r\n<<<<<<< ours\r\nend")
	f.Fuzz(func(t *testing.T, content string) {
		read, problem := review.Parse(content)
		if problem != nil {
			checkSpans(t, problem, len(content))
			return
		}
		written := read.Format()
		if again, problem := review.Parse(written); problem != nil || again.Title != read.Title || again.Format() != written {
			t.Fatalf("%q reads back as %+v, %v", written, again, problem)
		}
	})
}

func FuzzGo(f *testing.F) {
	fuzzLanguage(f, []string{".go"},
		"package a\n\nimport (\n\tb \"c/d\"\n\t. `e`\n)\n\n// archls:node a\nfunc (r *R[T]) F(a, b int, c ...b.T) (x error) { b.G(0x1, 'a') }\n",
		"type A struct {\n\tB, c int `d`\n\t*e.F\n\t...\n}\ntype I interface{ M(); ~int }\nconst (\n\tX = iota\n\tY\n)\nvar v, w = 1, 2",
		"func F(a int, ...", "func()A(A0{('0')")
}

func FuzzTypeScript(f *testing.F) {
	fuzzLanguage(f, []string{".ts", ".tsx", ".js"},
		"import a, { type B as C } from './a'\nexport * as n from \"b\"\nexport default async function f<T>(a?: T, ...r: B[]): Promise<void> { await import(`c`) }",
		"@d export abstract class A extends B { #p = 1n; constructor(private a = '\\u{61}') {} get x(): 1 | 2; ... }\nenum E { A }\nnamespace N.M { export type T = { [k in K]?: V } }",
		"const { a, b: [c] } = require('d'); module.exports = { a }; export const F = (p) => <A b='c' {...p}> d &amp; {e}</A>",
		"open(a: string, ...): void\ninterface I { a: b,")
}

func FuzzPython(f *testing.F) {
	fuzzLanguage(f, []string{".py", ".pyi"},
		"from ..a import (b as c, d)\nimport e.f\n__all__ = ['g']\nif TYPE_CHECKING:\n\tfrom . import *\n@h\n"+
			"async def g(a, /, b: 'T' = 0x1, *c, **d) -> int | None:\n    '''doc'''\n    return f'{a!r:>{b}}' b'\\x00'\n",
		"class A(B, metaclass=C):\n    x: int = (1 + 2) * -3\n    def __init__(self, y): self.y = lambda z: z\n    ...\ntype T[U] = list[U]\nX, Y = 1_0.0, 2",
		"def f(a, ...)\nA.open(b: str) -> None")
}

func FuzzRust(f *testing.F) {
	fuzzLanguage(f, []string{".rs"},
		"pub mod a;\nuse crate::{b::*, c as d};\n#[derive(E)] pub struct S<T> { pub x: T }\nimpl S<u8> { pub fn f(&self, a: u8) -> u8 { m!(a) } }\n#[cfg(test)] mod t { use super::*; }")
}

func FuzzJavaAndKotlin(f *testing.F) {
	fuzzLanguage(f, []string{".java", ".kt"},
		"package a;\nimport static b.C.*;\n@D public class E<T> extends F { protected int g = 1; public T h(int... i) { return j.K.l(\"m\"); } }",
		"package a\nimport b.C as D\ndata class E(val f: Int = 1) { companion object { fun G.h(): String = \"${i}\" } }")
}

func FuzzC(f *testing.F) {
	fuzzLanguage(f, []string{".c", ".h", ".cc"},
		"#include \"a.h\"\n#define B(c) (c)\n#if D\nextern \"C\" {\n#endif\nstruct e { int f; };\nAPI int g(const char *h, ...) { return B(1); }",
		"namespace a { template <class T> class B : public C { public: B(int d) : e(d) {} T f() const; }; }")
}

func fuzzLanguage(f *testing.F, extensions []string, seeds ...string) {
	for _, seed := range seeds {
		for i := range extensions {
			f.Add(seed, uint8(i))
		}
	}
	f.Fuzz(func(t *testing.T, content string, choice uint8) {
		extension := extensions[int(choice)%len(extensions)]
		language := source.LanguageOf(extension)
		checkSpans(t, language.Snippet(extension, content), len(content))
		facts, err := lang.Read(language, extension, content)
		if err != nil {
			return
		}
		tree, err := language.Parse(extension, content)
		if err != nil {
			return
		}
		// The parser ends the last line if the text does not.
		checkSpans(t, facts, len(tree.Source))
		checkSpans(t, language.Outline(tree), len(tree.Source))
		if reader := source.XrefLanguageOf(extension); reader != nil {
			checkSpans(t, reader.Xrefs(extension, tree), len(tree.Source))
		}
		if stored := lang.DecodeFacts(facts.Encode()); !slices.Equal(stored.Decls, facts.Decls) || !slices.Equal(stored.Imports, facts.Imports) ||
			!slices.Equal(stored.Uses, facts.Uses) {
			t.Fatalf("%+v is stored as %+v", facts, stored)
		}
	})
}

func FuzzConfig(f *testing.F) {
	files := []string{
		"compose.yaml", ".github/workflows/a.yml", ".gitlab-ci.yml", "kustomization.yaml", "a.yaml", "mkdocs.yml", "openapi.yaml", "CODEOWNERS", "a.proto",
	}
	for i, seed := range []string{
		"services:\n  a: &a\n    build: {context: ./b, dockerfile: C}\n    volumes: ['./d:/e:ro']\n    environment: [F=http://g:1]\n  g: {<<: *a, depends_on: [a]}\n",
		"on: {push: {paths: ['!a/**']}}\njobs:\n  b:\n    needs: c\n    steps:\n      - run: |\n          cd d && ./e.sh \"${{ f }}\" é\n",
		"include: [{local: /a.yml}]\nb:\n  script: [sh c/d.sh]\n  rules: [{changes: ['e/*']}]\n",
		"resources:\r\n- ../a\r\nconfigMapGenerator: [{name: b, files: [c=d.txt]}]\r\n",
		"apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec: {selector: {b: c}}\n---\n{{ if .d }}\n",
		"nav:\n  - A: a.md # archls:ignore\n", "openapi: 3.0.0\npaths: {/a: {$ref: 'b.yaml#/c'}}\n",
		"[Part] @a\n/b\\ c/ @d # e\n*.f\n", "import public \"a/b.proto\";\nservice C { rpc D(E) returns (F); }\n",
	} {
		f.Add(seed, uint8(i))
	}
	f.Fuzz(func(t *testing.T, content string, choice uint8) {
		checkSpans(t, config.Read(files[int(choice)%len(files)], content), len(content))
	})
}

func FuzzNames(f *testing.F) {
	files := []string{"package.json", "Makefile", "pyproject.toml", "Cargo.toml", "a.go", "a.py"}
	for i, seed := range []string{
		`{"scripts": {"a:b": "c"}, "bin": {"d": "e"}}`, "a b%: c\n\t$(D)\n.PHONY: a\n", "[project.scripts]\na = 'b:c'\n", "[features]\na = []\n",
		`flag.String("a", os.Getenv("B_C"))`, "p.add_argument('--a')\nos.environ['B_C']",
	} {
		f.Add(seed, uint8(i))
	}
	f.Fuzz(func(t *testing.T, content string, choice uint8) {
		checkSpans(t, names.Read(files[int(choice)%len(files)], content), len(content))
	})
}
