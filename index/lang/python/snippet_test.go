package python_test

import (
	"strings"
	"testing"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/python"
)

// sketch shows a signature through its spans, so that these are checked too.
func sketch(signature lang.Signature, source string) string {
	list := func(parts []lang.TypedName) string {
		var written []string
		for _, part := range parts {
			written = append(written, part.Span.In(source))
		}
		return strings.Join(written, ", ")
	}
	out := strings.TrimPrefix(signature.Owner+"."+signature.NameSpan.In(source), ".")
	if signature.Callable {
		out += "(" + list(signature.Params) + ")"
	}
	if signature.Result.Type != "" {
		out += " " + signature.Result.Span.In(source)
	}
	if signature.Members != nil {
		out += "{" + list(signature.Members) + "}"
	}
	if signature.Elided {
		out += " elided"
	}
	return out
}

func TestSnippets(t *testing.T) {
	for source, want := range map[string]string{
		"def f(a: int) -> X": "f(a: int) X",
		"def f(\r\n    a: str,  # (why\r\n    *, b=':',\r\n) -> X\r\nasync def g(*c, **d)": "f(a: str, b=':') X; g(*c, **d)",
		"    def f(self, a): ...\n\n    @classmethod\n    def g(cls) -> A:\n        B = 1": "f(a); g() A",
		"def f(a, ...) -> X":                  "f(a) X elided",
		"def f(…, z)":                         "f(z) elided",
		"def f(\n  a,\n  # ...\n)":            "f(a) elided",
		"def f(a: tuple[int, ...] = ...)":     "f(a: tuple[int, ...] = ...)",
		"def f(a,\ndef g(b)":                  "g(b)",
		"def f(a)\n    -> X":                  "f(a) X",
		"open(path: str) -> None":             "open(path: str) None",
		"Client.open(path, *, mode='r')":      "Client.open(path, mode='r')",
		"open(path, mode='r')\nf(a, ...)":     "",
		"f(lambda a: b, {c: d})\nif (a): b":   "",
		"f(a=1, ...)\nf(a=1, b)":              "",
		"result = f(a)\nLIMIT = 3\nname: str": "LIMIT; name",
		"class A(B): ...":                     "A elided",
		"class A(size: int)":                  "A(size: int)",
		"@dataclass\nclass A:\n  '''def no()'''\n  a: int  # why\n  b = 1\n  ...": "A{a: int, b = 1} elided",
		"class A\n  def __init__(self, a)\n  def f(self) -> B\ndef g()":           "A(a); A.__init__(a); A.f() B; g()",
	} {
		var got []string
		for _, signature := range (python.Language{}).Snippet(".py", source) {
			got = append(got, sketch(signature, source))
		}
		if got := strings.Join(got, "; "); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestSnippetPartsMatchTheCode(t *testing.T) {
	code, _ := outline(t, "class A:\n  def f(self, a: 'list[B]' = [], /, *c, **d) -> (\n    B | None): pass").Signature("A.f")
	doc := python.Language{}.Snippet(".py", "def f(self, a: list[B], *c, **d) -> B|None")[0]
	for _, signature := range []lang.Signature{code, doc} {
		var got []string
		for _, part := range append(signature.Params, signature.Result) {
			got = append(got, part.Name+":"+part.Type)
		}
		sameLines(t, got, "a:list [ B ]\n*c:\n**d:\n:B | None")
	}
}
