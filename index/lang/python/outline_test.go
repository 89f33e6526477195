package python_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/python"
	"github.com/archls/archls/index/lang/syntax"
)

func parse(t *testing.T, source string) *syntax.Tree {
	t.Helper()
	tree, err := python.Language{}.Parse(".py", source)
	if err != nil || tree.Errors > 0 {
		t.Fatalf("cannot parse %q: %v", source, err)
	}
	return tree
}

func outline(t *testing.T, source string) *lang.Outline {
	t.Helper()
	return python.Language{}.Outline(parse(t, source))
}

// change names the gravest difference between two modules. Constructors are
// left out of the signatures, so that a case shows what their class makes of them.
func change(t *testing.T, before, after string) string {
	t.Helper()
	var signatures, bodies [2]string
	outlines := [2]*lang.Outline{outline(t, before), outline(t, after)}
	for i, o := range outlines {
		for _, signature := range o.Signatures {
			bodies[i] += string(signature.BodyHash)
			if signature.Name != "__init__" {
				signatures[i] += signature.Symbol() + string(signature.SignatureHash)
			}
		}
	}
	switch {
	case signatures[0] != signatures[1]:
		return "signature"
	case bodies[0] != bodies[1]:
		return "body"
	case outlines[0].Rest != outlines[1].Rest:
		return "rest"
	}
	return "nothing"
}

func expect(t *testing.T, want string, pairs [][2]string) {
	t.Helper()
	for _, pair := range pairs {
		if got := change(t, pair[0], pair[1]); got != want {
			t.Errorf("%q to %q changes %s, want %s", pair[0], pair[1], got, want)
		}
	}
}

func TestFormattingChangesNothing(t *testing.T) {
	expect(t, "nothing", [][2]string{
		{`A = 'it\'s'`, `A = "it's"`},
		{`A = u'\xe9\101\N{em dash}'`, `A = "éA\N{EM DASH}"`},
		{`A = R'\d\\', Br'x'`, `A = "\\d\\\\", b"x"`},
		{`A = 'a' "b" f'{c}' '{d}'`, `A = f"ab{c}{{d}}"`},
		{`A = ("a" + "b").x + "c" + "d"`, `A = "ab".x + "cd"`},
		{`A = f"{ a['k']+1 !r:>{ w }}"`, `A = f'{a["k"] + 1!r:>{w}}'`},
		{`A = t'{a}'`, `A = t"{ a }"`},
		{"A = '''a\r\nb\\\r\nc'''\r\n", `A = "a\nbc"`},
		{"A = 0XFF, 1_000, 1E+5, .5, 5., 1J", "A = (0xff, 1000, 1e5, 0.5, 5.0, 1j,)"},
		{"A = (a * b) + (-c) ** (-d) if (not (e)) else (lambda: (f))", "A = a * b + (-c) ** -d if not e else lambda: f"},
		{"A = a + \\\n  b; c = 1;", "A = (a\n  + b)  # why\nc = 1"},
		{"A = a[(1, 2)], b[(1,)], f((x for x in y))", "A = a[1, 2,], b[1,], f(x for x in y)"},
		{`A = 1, *"ab", *(c + d)`, `A = (1, *"ab", *c + d)`},
		{"def f(a, b):\n  return (a, b)", "def f(\n\ta,\n\tb,\n):\n\treturn a, b"},
		{"def f():\n  return (a +\nb)", "def f():\n  return a + b"},
		{"def f():\n  'Doc.'\n  pass", "def f(): ..."},
		{"def f[T, U = int](): pass", "def f[T, U = int,](): pass"},
		{`def f(a: "B | None", c: list['D']) -> "E": pass`, "def f(a: B | None, c: list[D]) -> (E): pass"},
		{"def f() -> a[b] | c | d: pass", "def f() -> (\n  a[b]\n  | c\n  | d\n): pass"},
		{"type A[T] = list[T]", "type A[T,] = (list[T])"},
		{"with a as b, c: d", "with (a as b, c,): d"},
		{"with a if b else c as d: e", "with ((a if b else c) as d,): e"},
		{"for (a, b) in (c, d): del (a, b)", "for a, b in c, d:\n  del a, b"},
		{"(a, b) = (c)", "a, b = c"},
		{"type(a).b = 1", "type(\n  a,\n).b = 1"},
		{"try: a\nexcept (B, C, D): e", "try: a\nexcept B, C, D: e"},
		{"try: a\nexcept *B: e", "try: a\nexcept* (B): e"},
		{"match (a, b):\n  case (c, (D() | 1)) if (e): f", "match a, b:\n  case c, D() | 1 if e: f"},
		{"def f():\n  from a import (b, c,)", "def f():\n  from a import b, c"},
		{"class A(): pass\nclass B(object): ...", "class B: 'Doc.'\nclass A: pass"},
		{"class A:\n  a: int\n  b = 1\n  def f(self): pass", "class A:\n  def f(self): pass\n  b = 1\n  'Doc.'\n  a: int"},
		{"if a:\n  B = 1\nif c:\n  D = 1", "if c:\n  D = 1\nif a:\n  B = 1"},
		{"import a\n__all__ = ['b', 'a']", "if TYPE_CHECKING:\n  from b import c\nlazy import d"},
		{"@overload\ndef f(a: int): ...\n@overload\ndef f(a: str): ...", "@overload\ndef f(a: str): ...\n@overload\ndef f(a: int): ..."},
	})
}

func TestSignatureChanges(t *testing.T) {
	const method = "class A:\n  %s\n  def f(self): pass"
	const constructor = "class A:\n  def __init__(self%s):\n    self.%s = 1"
	expect(t, "signature", [][2]string{
		{"A = (1,)", "A = (1)"},
		{"A = a[1,]", "A = a[1]"},
		{"A = f((a, b))", "A = f(a, b)"},
		{"A = (a + b) * c", "A = a + b * c"},
		{"A = a - (b - c)", "A = a - b - c"},
		{"A = (a < b) < c", "A = a < b < c"},
		{"A = (-a) ** b", "A = -a ** b"},
		{"A = (a or b).c", "A = a or b.c"},
		{"A = (a if b else c) if d else e", "A = a if b else c if d else e"},
		{"A = a[b:]", "A = a[:b]"},
		{"A = 1", "A = 1.0"},
		{`A = "a\n"`, `A = "b\n"`},
		{`A = "\n"`, `A = r"\n"`},
		{`A = "a"`, `A = b"a"`},
		{`A = "{a}"`, `A = f"{a}"`},
		{`A = f"{a:>3}"`, `A = f"{a:>4}"`},
		{`A = f"{a=}"`, `A = f"{a = }"`},
		{`A = ["a", "b"]`, `A = ["a" "b"]`},
		{"A, B = f()", "B, A = f()"},
		{"a: Final = 1", "a: Final = 2"},
		{"a: int = 1", "a: str = 1"},
		{`a: Literal["b"]`, "a: Literal[b]"},
		{"A: TypeAlias = int", "A: TypeAlias = str"},
		{"def f(a=1): pass", "def f(a=2): pass"},
		{"def f(a): pass", "def f(*, a): pass"},
		{"def f(a): pass", "def f(a: int): pass"},
		{"def f(): pass", "def f() -> int: pass"},
		{"def f(): pass", "async def f(): pass"},
		{fmt.Sprintf(method, ""), fmt.Sprintf(method, "@property")},
		{fmt.Sprintf(method, "@classmethod"), fmt.Sprintf(method, "@staticmethod")},
		{fmt.Sprintf(method, ""), fmt.Sprintf(method, "b = 1")},
		{fmt.Sprintf(method, "b: int = 1"), fmt.Sprintf(method, "b: int = 2")},
		{fmt.Sprintf(constructor, "", "a"), fmt.Sprintf(constructor, ", b", "a")},
		{fmt.Sprintf(constructor, "", "a"), fmt.Sprintf(constructor, "", "b")},
		{"class A(B): pass", "class A(C): pass"},
		{"class A: pass", "@dataclass\nclass A: pass"},
		{"class A(Enum): b = 1", "class A(Enum): b = 2"},
	})
}

func TestBodyChanges(t *testing.T) {
	expect(t, "body", [][2]string{
		{"def f():\n  if a:\n    b\n    c", "def f():\n  if a:\n    b\n  c"},
		{"def f(): return a,", "def f(): return a"},
		{"def f(): assert (a, b)", "def f(): assert a, b"},
		{"def f(): pass", "@cache\ndef f(): pass"},
		{"a = 1", "a = 2"},
		{"A = 1", "A: Final = 1"},
		{"class A: b = 1", "class A: b = 2"},
		{"class A: pass", "class A: _b: int"},
		{"class A: pass", "class A: __slots__ = ()"},
		{"class A:\n  def f(self): pass", "class A:\n  def f(self): self.b = 1"},
	})
	before, _ := outline(t, "class A: pass").Signature("A")
	after, _ := outline(t, "class A:\n  def f(self): pass").Signature("A")
	if before.SignatureHash != after.SignatureHash || before.BodyHash != after.BodyHash {
		t.Error("a method counts towards its class")
	}
}

func TestRestChanges(t *testing.T) {
	expect(t, "rest", [][2]string{
		{"a()\nb()", "b()\na()"},
		{"__version__ = '1'", "__version__ = '2'"},
		{"if a:\n  B = 1", "if b:\n  B = 1"},
		{"if __name__ == '__main__':\n  a = 1", "if __name__ == '__main__':\n  a = 2"},
	})
}

const pinnedSource = `"""Doc."""
import os
LIMIT: Final = 0x10 * (1.5 + 2j), b"\x00", f"{os.sep!r:>{3}} é\n"
cache: dict[str, "Item"] = {}
type Pair[T] = tuple[T, T]

@dataclass(frozen=True)
class Item(Base, metaclass=Meta):
    name: str = ""
    _seen = 0
    def __init__(self, a, /, *b: int, c=None, **d):
        self.size = a
    @property
    def area(self) -> int: ...
    @area.setter
    def area(self, value): del self.a, self.b[1:2,]

@retry(3)
async def fetch[T](url: str, *, tries: int = 3) -> T | None:
    from .a import b as c
    class Local(): pass
    try:
        async with a as b, c:
            return [x async for x, in await b if not x], lambda y=1: (yield)
    except (A, B) as e:
        match e:
            case A(x=1) | [_, *rest] if rest: raise
    finally:
        while (n := 1) < 2: break

if os.name:
    DEBUG = True
register(fetch)
`

// Reviews store these hashes.
const pinned = `
d11d1fadb85c e3b0c44298fc DEBUG = True
a461f348113a fe2c222650d6 @dataclass(frozen=True) class Item(Base, metaclass=Meta): name: str = ""; __init__(self, a, /, *b: int, c=None, **d); size
d1de2f6bfff7 6dc0e75a8e2c def __init__(self, a, /, *b: int, c=None, **d)
25f367b28f56 2b46237480e4 @property def area(self) -> int
1dfbf9eab9f1 f4ed8fa656b7 LIMIT: Final = 0x10 * (1.5 + 2j), b"\x00", f"{os.sep!r:>{3}} é\n"
550530990086 e3b0c44298fc type Pair[T] = tuple[T, T]
cc726393e969 257c1be96ae6 cache: dict[str, "Item"]
ec1eb20c4927 25159a623faa async def fetch[T](url: str, *, tries: int = 3) -> T | None
bce1e09d654b
`

func TestFingerprintsArePinned(t *testing.T) {
	o := outline(t, pinnedSource)
	var got strings.Builder
	for _, signature := range o.Signatures {
		fmt.Fprintf(&got, "\n%s %s %s", signature.SignatureHash, signature.BodyHash, signature.Text)
	}
	fmt.Fprintf(&got, "\n%s\n", o.Rest)
	if got.String() != pinned {
		t.Errorf("the hashes changed; if that is meant, raise FingerprintVersion in python.go\ngot:%swant:%s", &got, pinned)
	}
}
