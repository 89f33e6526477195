package golang_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/golang"
)

func outline(t *testing.T, source string) *lang.Outline {
	t.Helper()
	tree, err := golang.Language{}.Parse(".go", "package p\n"+source+"\n")
	if err != nil || tree.Errors > 0 {
		t.Fatalf("cannot parse %q: %v", source, err)
	}
	return golang.Language{}.Outline(tree)
}

// expect checks the gravest difference between the two files of each pair.
func expect(t *testing.T, want string, pairs [][2]string) {
	t.Helper()
	for _, pair := range pairs {
		var signatures, bodies [2]string
		for i, source := range pair {
			for _, signature := range outline(t, source).Signatures {
				signatures[i] = signatures[i] + signature.Symbol() + string(signature.SignatureHash)
				bodies[i] = bodies[i] + string(signature.BodyHash)
			}
		}
		got := "nothing"
		if signatures[0] != signatures[1] {
			got = "signature"
		} else if bodies[0] != bodies[1] {
			got = "body"
		}
		if got != want {
			t.Errorf("%q to %q changes %s, want %s", pair[0], pair[1], got, want)
		}
	}
}

func TestFormattingChangesNothing(t *testing.T) {
	expect(t, "nothing", [][2]string{
		{"func F(a int) { g(a); h() }", "// F does.\r\nfunc F(\r\n\ta int, // why\r\n) {\r\n\tg( /* so */ a)\r\n\r\n\th()\r\n}"},
		{"func F(a, b int) int { return a }", "func F(a int, b int) (int) { return (a) }"},
		{"func F[K, V any]() {}", "func F[K any, V any]() {}"},
		{"func F(a interface{}) {}", "func F(a any) {}"},
		{"func F(a func(b int) (err error)) {}", "func F(a func(int) error) {}"},
		{"func F() {}\nfunc G() {}", "import \"fmt\"\nfunc G() {}\nfunc F() {\n// nothing\n}"},
		{"func F() { switch { case a: b() } }", "func F() {\nswitch {\n// first\ncase a:\n// then\nb()\n}\n}"},
		{"func F() { var a int }", "func F() {\nvar (\na int\n)\n}"},
		{"const A = \"a\\nb\"", "const A = `a\r\nb`"},
		{`const A = "ab"`, "const A = (\"a\" +\n// more\n\"b\")"},
		{`const A = B + "cd"`, `const A = B + "c" + "d"`},
		{"const A, B = 0644, 1000", "const (\nB = 1_000\nA = 0o644\n)"},
		{"const A = 0XFF + 1E3", "const A = 0xff + 1e3"},
		{"const (\nA = iota\nB\n)", "const (\nA = iota // first\n\n// second\nB\n)"},
		{"var A = []int{1, 2}", "var (\nA = []int{\n1,\n2,\n}\n)"},
		{"type T struct{ A, B int }", "type T struct {\n// B is.\nB int\nA int\n}"},
		{"type T []struct{ A, B int }", "type T []struct {\nA int\nB int\n}"},
		{"type T struct{ A int `k:\"v\"` }", `type T struct{ A int "k:\"v\"" }`},
		{"type I interface{ A(x int); B() }", "type I interface {\nB()\nA(y int)\n}"},
		{"func init() { a() }\nfunc init() { b() }", "func init() { b() }\nfunc init() { a() }"},
	})
}

func TestSignatureChanges(t *testing.T) {
	expect(t, "signature", [][2]string{
		{"func F(a int) {}", "func F(a, b int) {}"},
		{"func F(a int) {}", "func F(b int) {}"},
		{"func F(a int) {}", "func F(a ...int) {}"},
		{"func F(a []int) {}", "func F(a []*int) {}"},
		{"func F(a chan<- int) {}", "func F(a <-chan int) {}"},
		{"func F(a func(int)) {}", "func F(a func() int) {}"},
		{"func F() {}", "func F() error {}"},
		{"func F() (int, error) {}", "func F() (error, int) {}"},
		{"func F[T any]() {}", "func F[T comparable]() {}"},
		{"func (T) F() {}", "func (*T) F() {}"},
		{"const A = 1", "const A = 2"},
		{"const A = 010", "const A = 10"},
		{"const A = 1", "const A int = 1"},
		{"const A = 'a'", "const A = 'b'"},
		{"const A = 'a'", `const A = "a"`},
		{`const A = "a b"`, `const A = "a  b"`},
		{`const A = B + "c"`, `const A = D + "c"`},
		{"const A = (1 + 2) * 3", "const A = 1 + 2*3"},
		{"const (\nA = iota\nB\nC\n)", "const (\nA = iota\nC\nB\n)"},
		{"var A int", "var A string"},
		{"type T int", "type T = int"},
		{"type T struct{ A, B int }", "type T struct{ A int }"},
		{"type T struct{ A int }", "type T struct{ A *int }"},
		{"type T struct{ io.Reader }", "type T struct{ *io.Reader }"},
		{"type T struct{ Reader }", "type T struct{ Reader Reader }"},
		{"type I interface{ A() }", "type I interface{ A() error }"},
		{"type I interface{ A() }", "type I interface{ A(); io.Closer }"},
		{"type I interface{ ~int }", "type I interface{ ~int | ~string }"},
	})
}

func TestBodyChanges(t *testing.T) {
	expect(t, "body", [][2]string{
		{"func F() { a() }", "func F() { b() }"},
		{"func F() { a(); b() }", "func F() { b(); a() }"},
		{"func F() { a(b) }", "func F() { a(b...) }"},
		{"func F() { _ = a[1:] }", "func F() { _ = a[:1] }"},
		{"func F() { for a(); ; {} }", "func F() { for ; ; a() {} }"},
		{"func F() { if a { b() }; c() }", "func F() { if a { b(); c() } }"},
		{"func F() error {}", "func F() (err error) {}"},
		{"func (a T) F() {}", "func (b T) F() {}"},
		{"var A = errors.New(\"a\")", "var A = errors.New(\"b\")"},
		{"type T struct{ A int }", "type T struct{ A, b int }"},
		{"type T struct{ A int }", "type T struct{ A int `json:\"a\"` }"},
	})
}

const pinnedSource = `
const (
	Low Level = iota + 0x10
	High
	Name = prefix + "é\n" + 'x'
)

var Default, spare = Options{Size: 1.5e3}, 2i

type Level uint8

type Options struct {
	io.Reader
	Size, Depth float64 "json:\"size\""
	Done        func(err error) <-chan struct{ A, B int }
	seen        map[string][]*Level
}

type Store[K comparable] interface {
	io.Closer
	Get(key K, more ...any) (value [4]byte, err error)
}

func (o *Options) Open(path string) error {
	defer func() { recover() }()
loop:
	for i := 0; i < len(path[1:]); i++ {
		switch v := any(i).(type) {
		case int, bool:
			continue loop
		default:
			go print(-v)
		}
	}
	select {
	case <-o.Done(nil):
	}
	return nil
}

func Map[A, B any](list []A, f func(A) B) (out []B) {
	for _, a := range list {
		if b := f(a); true {
			out = append(out, b)
		}
	}
	return
}`

// Reviews store these hashes.
const pinned = `
18b1702a487e 878af7dde971 var Default Options
652d61fa2234 e3b0c44298fc const High Level = iota + 0x10 (iota is 1)
3e41f01bad46 e3b0c44298fc type Level uint8
6413c93fc4dd e3b0c44298fc const Low Level = iota + 0x10 (iota is 0)
d1f850ae48bb 748567ef1343 func Map[A, B any](list []A, f func(A) B) (out []B)
65a6d003d805 e3b0c44298fc const Name = prefix + "é\n" + 'x'
a28d5915b269 7707b580e536 type Options struct { io.Reader; Size, Depth float64 "json:\"size\""; Done func(err error) <-chan struct{ A, B int } }
54eb194f4055 3db7a56ff3a7 func (o *Options) Open(path string) error
758727323e06 e3b0c44298fc type Store[K comparable] interface { Get(key K, more ...any) (value [4]byte, err error); io.Closer }
76fece3ccc35 9a1328eaa5c6 var spare
`

func TestFingerprintsArePinned(t *testing.T) {
	var got strings.Builder
	for _, signature := range outline(t, pinnedSource).Signatures {
		fmt.Fprintf(&got, "\n%s %s %s", signature.SignatureHash, signature.BodyHash, signature.Text)
	}
	got.WriteString("\n")
	if got.String() != pinned {
		t.Errorf("the hashes changed; if that is meant, raise FingerprintVersion in golang.go\ngot:%swant:%s", &got, pinned)
	}
}
