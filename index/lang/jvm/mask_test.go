package jvm_test

import (
	"strings"
	"testing"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/jvm"
)

func symbols(facts *lang.Facts) string {
	var found []string
	for _, d := range facts.Decls {
		found = append(found, d.Symbol())
	}
	return strings.Join(found, " ")
}

func TestKotlinThatTheGrammarLacks(t *testing.T) {
	for _, c := range [][2]string{
		{"fun interface A {\n  fun f()\n}", "A A.f"},
		{"class A<T>\n// why\n@B(1)\ninternal constructor(\n  actual val a: T,\n) {\n  fun f() {}\n}", "A A.a A.f"},
		{"class A(b: B) : B by b {\n  val c: Map<D, List<E>> by lazy { 1 }\n}", "A A.c"},
		{"fun f() = when (a) {\n  in b -> 1\n  in c,\n  -> 2\n  is D if e -> 3\n}", "f"},
		{"fun f() {\n  g(a).b = c\n  final = 0b11u\n  in1.g(0..<2, $$\"a\")\n}", "f"},
		{"context(a: A)\nfun f() {}", "f"},
		{"@A(b) annotation class C\n\n@A(b) annotation class D\n\n@C\n@D\nclass E {\n  fun f() {}\n}\n@A(b) object G", "C D E E.f G"},
	} {
		for _, source := range []string{c[0], strings.ReplaceAll(c[0], "\n", "\r\n")} {
			facts, err := lang.Read(jvm.Language{}, ".kt", source)
			if err != nil {
				t.Fatal(err)
			}
			if got := symbols(facts); got != c[1] || facts.Errors > 0 {
				t.Errorf("%q declares %q with %d errors, want %q", source, got, facts.Errors, c[1])
			}
		}
	}
}

func TestCommentsAfterTheHeaderAreRead(t *testing.T) {
	for _, header := range []string{"package a\n", "package a\n\n", "package a\n\nimport b.C\n\n", "import b.C\nimport d.*\n\n", "import b.C\r\n\r\n"} {
		facts, err := lang.Read(jvm.Language{}, ".kt", header+"// beadloom:domain=pay\nclass A\n")
		if err != nil || len(facts.Annotations) != 1 || facts.Errors > 0 {
			t.Errorf("%q gives %+v, %v", header, facts, err)
		}
	}
}

func TestHalfTypedCodeKeepsItsNeighbours(t *testing.T) {
	for _, c := range [][2]string{
		{".java", "class A {\n  void f() {\n    a.\n  }\n  void h() {}\n}"},
		{".java", "class A {\n  void f() {}\n  void h() {}\n"},
		{".kt", "class A {\n  fun f() {\n    g(a.\n  }\n  fun h() {}\n}"},
		{".kt", "class A {\n  fun f() {}\n  fun h() {}\n"},
	} {
		facts, err := lang.Read(jvm.Language{}, c[0], c[1])
		if err != nil {
			t.Fatal(err)
		}
		if got := symbols(facts); got != "A A.f A.h" || facts.Errors == 0 {
			t.Errorf("%q declares %q with %d errors", c[1], got, facts.Errors)
		}
	}
}
