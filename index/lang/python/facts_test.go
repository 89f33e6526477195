package python_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/python"
)

func sameLines(t *testing.T, got []string, want string) {
	t.Helper()
	if got, want := strings.Join(got, "\n"), strings.TrimSpace(want); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestImportsAndUses(t *testing.T) {
	const source = `import a.b.c, d as e
from ..f import (
    g as h, i)
from . import *
if typing.TYPE_CHECKING:
    import j
else:
    import k
def run(e):
    from l import m
    a.b.c.Client.open(e.hidden, h.x, m.y, late.z)
    importlib.import_module(".n", __package__)
    importlib.import_module(name)
e.shown, m.unbound
import late
`
	facts := python.Language{}.Facts(parse(t, source))
	var got []string
	for i, spec := range facts.Imports {
		line := fmt.Sprint(spec.Line, " ", spec.Span.In(source), " ", spec.Kind)
		for _, use := range facts.Uses {
			if int(use.Import) == i {
				line += " " + strings.TrimSuffix(use.Name+"="+use.As, "=")
			}
		}
		got = append(got, line)
	}
	sameLines(t, got, `
0 a.b.c value Client.open
0 d value shown
1 ..f value g=h i=i g.x
3 . value *=*
5 j type
7 k value
9 l dynamic m m.y
11 .n dynamic
14 late value z`)
}

func TestDeclarations(t *testing.T) {
	const source = `__all__ = ["Box", "_listed"] + other.__all__
__all__.append("MAX")
__version__ = "1"
MAX, low = 1, 2
Id: TypeAlias = int
try:
    def _listed(): local = 1
except ImportError:
    def _listed(): pass
class Box(Base):
    size: int
    class Lid(ABC):
        def shut(self): pass
    def __init__(this):
        if this: this.a, this._b = 1, 2
    def __len__(self): self.size = self.c = 1
if __name__ == "__main__":
    args = 1
`
	var got []string
	for _, d := range (python.Language{}).Facts(parse(t, source)).Decls {
		line := d.Kind.String() + " " + d.Symbol()
		if d.Public {
			line += " public"
		}
		if d.Inherits {
			line += " inherits"
		}
		got = append(got, line)
	}
	sameLines(t, got, `
constant MAX public
variable low
type Id
function _listed public
type Box public inherits
field Box.size public
type Box.Lid public
method Box.Lid.shut public
method Box.__init__
method Box.__len__
field Box.a public
field Box._b
field Box.c public`)
}

// Every prefix of a file is something an editor may send.
func TestHalfTypedSource(t *testing.T) {
	var language lang.Language = python.Language{}
	for end := range len(pinnedSource) {
		for _, source := range []string{pinnedSource[:end], pinnedSource[:end] + pinnedSource[end+1:]} {
			tree, err := language.Parse(".py", source)
			if err != nil {
				t.Fatal(err)
			}
			language.Facts(tree)
			language.Outline(tree)
			language.Snippet(".py", source)
		}
	}
}
