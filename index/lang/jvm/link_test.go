package jvm_test

import (
	"path"
	"reflect"
	"slices"
	"testing"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/jvm"
)

type twoFiles struct{ lang.Workspace }

func (twoFiles) Paths() []string { return []string{"Other.kt", "User.kt"} }

// The index links a file again only if it reads the old or new scope of an edited one.
func TestReadsCoverWhatAnEditCanChange(t *testing.T) {
	link := func(user, other string) lang.Linker {
		return jvm.Language{}.NewResolver(twoFiles{}).Linker(func(file string) *lang.Facts {
			facts, _ := lang.Read(jvm.Language{}, path.Ext(file), map[string]string{"User.kt": user, "Other.kt": other}[file])
			return facts
		})
	}
	for _, c := range [][2]string{
		{"package a\nval x = B()", "package a\nclass B"},
		{"val x = B()", "class B"},
		{"package a\nimport b.c.B", "package b.c\nclass B"},
		{"package a\nimport b.*\nval x = 1.f()", "package b\nfun Int.f() = 1"},
		{"package a\nval x = b.c.f()", "package b.c\nfun f() = 1"},
	} {
		before := link(c[0], "package elsewhere")("User.kt")
		after := link(c[0], c[1])
		if reflect.DeepEqual(before.Links, after("User.kt").Links) {
			t.Errorf("%q does not link to %q", c[0], c[1])
		}
		if scope := after("Other.kt").Scope; !slices.Contains(before.Reads, scope) {
			t.Errorf("%q reads %q, but not %q", c[0], before.Reads, scope)
		}
	}
}
