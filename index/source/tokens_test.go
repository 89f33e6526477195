package source

import (
	"slices"
	"testing"
)

func TestTokens(t *testing.T) {
	for _, c := range []struct {
		file, before, after string
		same                bool
	}{
		{"a.go", "package a\nvar u = \"http://a\"\n", "package a\nvar u = \"http://b\"\n", false},
		{"a.go", "package a\nvar u = \"a b\"\n", "package a\nvar u = \"ab\"\n", false},
		{"a.go", "package a\nvar u = f(1) // old\n", "package a\n\n/* new\nwords */\nvar u = f(\n\t1,\n)\n", true},
		{"a.go", "//go:build linux\n\npackage a\n", "//go:build darwin\n\npackage a\n", false},
		{"a.go", "package a\nfunc Example() {\n// Output:\n// 1\n}\n", "package a\nfunc Example() {\n// Output:\n// 2\n}\n", false},
		{"a.py", "assert 10 // 2 == 5\n", "assert 10 // 3 == 3\n", false},
		{"a.py", "x = 'a # b'\n", "x = 'a # c'\n", false},
		{"a.py", "x = 'it\\'s'  # old\n", "x = (\"it's\")  # new\n", true},
		{"a.py", "x = r'a'\n", "x = r\"a\"\n", true},
		{"a.ts", "import a from './a'\n", "import a from \"./a\"; // why\n", true},
		{"a.ts", "import a from './a'\n", "import a from './b'\n", false},
		{"a.ts", "x = a\n  * 2\n", "x = a\n  * 3\n", false},
		{"a.ts", "let x: Array<string>\n", "let x: Array< string >\n", true},
		{"a.rs", "#[cfg(unix)]\nfn a() {}\n", "#[cfg(windows)]\nfn a() {}\n", false},
		{"a.rs", "// old\nfn a() {}\n", "/// new\nfn a() {}\n", true},
		{"a.c", "#include \"a.h\"\n/* old */\nint a;\n", "#include \"a.h\"\n/* new */\nint  a; // more\n", true},
		{"a.c", "#include \"a.h\"\n", "#include \"b.h\"\n", false},
		{"a.c", "#if A\nint a;\n#endif\n", "#if B\nint a;\n#endif\n", false},
		{"A.java", "/** old */\nclass A {}\n", "// new\nclass A {\n}\n", true},
		{"A.kt", "/** old */\nval a = \"x\"\n", "// new\nval a =\n  \"x\"\n", true},
	} {
		before, err := Tokens(c.file, c.before)
		if err != nil {
			t.Fatal(err)
		}
		after, err := Tokens(c.file, c.after)
		if err != nil {
			t.Fatal(err)
		}
		if slices.Equal(before, after) != c.same {
			t.Errorf("%s: %q and %q should be the same: %v", c.file, before, after, c.same)
		}
	}
}
