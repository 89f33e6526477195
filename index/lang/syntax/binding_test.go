package syntax

// flatten.go and arena.go go behind the binding's back: they copy two of its C structs and
// read two of its private fields. The compiler checks none of that, so these tests do.

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/cpp"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/kotlin"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
)

// layoutOf gives a struct's size, and the name, offset and size of each field.
func layoutOf(t reflect.Type) string {
	layout := fmt.Sprintf("%d bytes:", t.Size())
	for field := range t.Fields() {
		if field.Name != "_" { // padding that cgo spells out
			layout += fmt.Sprintf(" %s@%d+%d", field.Name, field.Offset, field.Type.Size())
		}
	}
	return layout
}

// privateField returns the field in which a type of the binding holds its C value.
func privateField[T any](t *testing.T) reflect.StructField {
	t.Helper()
	field, found := reflect.TypeFor[T]().FieldByName("c")
	if !found {
		t.Fatalf("%v has no field c any more; update flatten.go and arena.go", reflect.TypeFor[T]())
	}
	return field
}

func TestCopiedStructsMatchTheirOriginals(t *testing.T) {
	for _, pair := range []struct{ copied, original reflect.Type }{
		{reflect.TypeFor[cNode](), privateField[sitter.Node](t).Type},
		{reflect.TypeFor[cCursor](), privateField[sitter.TreeCursor](t).Type.Elem()},
		{reflect.TypeFor[flatNode](), reflect.TypeFor[cFlatNode]()},
	} {
		if copied, original := layoutOf(pair.copied), layoutOf(pair.original); copied != original {
			t.Errorf("update %v in flatten.go, which would corrupt memory:\nit has %s\nbut needs %s", pair.copied, copied, original)
		}
	}
}

func TestPrivateFieldsAreWhereTheyAreRead(t *testing.T) {
	if offset := privateField[sitter.Node](t).Offset; offset != 0 {
		t.Errorf("flatten casts a sitter.Node to its TSNode, which is now at offset %d", offset)
	}
	parser := privateField[sitter.Parser](t).Type
	if parser.Kind() != reflect.Pointer || !strings.HasSuffix(parser.Elem().Name(), "TSParser") {
		t.Errorf("stopAtBudget takes the field c of a sitter.Parser for a *TSParser, but it is a %v", parser)
	}
}

var samples = map[string]struct {
	language *sitter.Language
	source   string
}{
	"c":          {c.GetLanguage(), "#include <a.h>\n/* é */ struct s { int a; };\nint f(int n) { return n + 1; }\n"},
	"cpp":        {cpp.GetLanguage(), "namespace a { // é\ntemplate <class T> T f(T n) { return R\"(x)\"; } }\n"},
	"go":         {golang.GetLanguage(), "package a\n// é\nfunc (s *S) F(n int) string { return \"a\\n\" }\n"},
	"java":       {java.GetLanguage(), "package a; // é\nclass A { @B int f(int n) { return n + 1; } }\n"},
	"kotlin":     {kotlin.GetLanguage(), "package a\n// é\nclass A(val n: Int) { fun f() = \"$n\" }\n"},
	"python":     {python.GetLanguage(), "# é\n@a\ndef f(n: int = 1):\n    return f'{n}'\n"},
	"rust":       {rust.GetLanguage(), "/// é\n#[a]\npub fn f<T>(n: T) -> u8 { m!(r\"x\") }\n"},
	"tsx":        {tsx.GetLanguage(), "// é\nexport const F = (n: number) => <a b={n}>c</a>\n"},
	"typescript": {typescript.GetLanguage(), "// é\nexport function f<T>(n: T) { return `${n}` }\n"},
}

func TestFlattenAgreesWithTheBinding(t *testing.T) {
	for name, sample := range samples {
		t.Run(name, func(t *testing.T) {
			// Each prefix, to have the nodes that the parser skips or invents as well.
			for size := range len(sample.source) {
				source := sample.source[:size] + "\n"
				tree, err := NewGrammar(sample.language).Parse(source)
				if err != nil {
					t.Fatal(err)
				}
				if got, want := describe(tree.Root()), describeByBinding(t, sample.language, source); !slices.Equal(got, want) {
					t.Fatalf("%q is flattened to\n%q\nbut the binding walks\n%q", source, got, want)
				}
			}
		})
	}
}

const nodeFormat = "%s: %s %d-%d named=%t in %s"

// describe lists the nodes in document order, with ")" after the children of each.
func describe(n Node) []string {
	lines := []string{fmt.Sprintf(nodeFormat, n.Role(), n.Kind(), n.Span().Start, n.Span().End, n.IsNamed(), n.Parent().Kind())}
	for child := range n.Children() {
		lines = append(lines, describe(child)...)
	}
	return append(lines, ")")
}

func describeByBinding(t *testing.T, language *sitter.Language, source string) (lines []string) {
	t.Helper()
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(language)
	tree, err := parser.ParseCtx(context.Background(), nil, []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	defer tree.Close()
	cursor := sitter.NewTreeCursor(tree.RootNode())
	defer cursor.Close()
	var visit func(parent string)
	visit = func(parent string) {
		n := cursor.CurrentNode()
		lines = append(lines, fmt.Sprintf(nodeFormat, cursor.CurrentFieldName(), n.Type(), n.StartByte(), n.EndByte(), n.IsNamed(), parent))
		if cursor.GoToFirstChild() {
			for more := true; more; more = cursor.GoToNextSibling() {
				visit(n.Type())
			}
			cursor.GoToParent()
		}
		lines = append(lines, ")")
	}
	visit("")
	return lines
}
