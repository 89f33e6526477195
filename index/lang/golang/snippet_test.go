package golang_test

import (
	"strings"
	"testing"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/golang"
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
		out += strings.TrimSpace("(" + list(signature.Params) + ") " + signature.Result.Span.In(source))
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
		"func F(a int) error":                              "F(a int) error",
		"func F(a ...int)\r\nfunc (c *C) G() (int, error)": "F(a ...int); C.G() (int, error)",
		"func F(a int) error { ... }":                      "F(a int) error",
		"func F(a int) error {\n\t// …":                    "F(a int) error",
		"func F(a int, ...) error":                         "F(a int) error elided",
		"func F(..., z int)":                               "F(z int) elided",
		"func F(a int, ..., z int)":                        "F(a int, z int) elided",
		"func F(…) error":                                  "F() error elided",
		"func F[T any](a T) T":                             "F(a T) T",
		"func F(ctx, id)":                                  "F(ctx, id)",
		"type T struct {\n\tA int // why\n\t...\n}":        "T{A int} elided",
		"type I interface {\n\tA()\n\t// ... more\n}":      "I{A()} elided",
		"type I interface {\n\tA()\n\t//…\n}":              "I{A()} elided",
		"type I interface {\n\tA()\n\t/* ... */\n}":        "I{A()} elided",
		"type I interface {\n\tA(b ...int)\n}":             "I{A(b ...int)}",
		"c, err := Open(path)\ndefer c.Close()":            "",
		"go func(a int) { F(a) }(1)":                       "",
	} {
		var got []string
		for _, signature := range (golang.Language{}).Snippet(".go", source) {
			got = append(got, sketch(signature, source))
		}
		if got := strings.Join(got, "; "); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}
