package rust_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/rust"
)

func outline(t *testing.T, source string) *lang.Outline {
	t.Helper()
	tree, err := rust.Language{}.Parse(".rs", source)
	if err != nil || tree.Errors > 0 {
		t.Fatalf("cannot parse %q: %v", source, err)
	}
	return rust.Language{}.Outline(tree)
}

// expect checks the gravest difference between the two files of each pair.
func expect(t *testing.T, want string, pairs [][2]string) {
	t.Helper()
	for _, pair := range pairs {
		var signatures, bodies [2]string
		for i, source := range pair {
			o := outline(t, source)
			bodies[i] = string(o.Rest)
			for _, signature := range o.Signatures {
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
		{"fn f(a: u8) { g(a); h() }", "/// Does.\r\n#[allow(unused)]\r\nfn f(\r\n\ta: u8, // why\r\n) -> () {\r\n\tg( /* so */ (a),);\r\n\th()\r\n}"},
		{"fn f() { g(|x| x + 1); match a { A | B => b, _ => return } }", "fn f() { g(|x| { x + 1 }); match a { | A | B => { b } _ => { return; } } }"},
		{"fn f() { vec!(a, |x| x) }", "fn f() { vec![a, /* so */ |x| { x },] }"},
		{"fn f() { S { a: a } }", "fn f() { S { a } }"},
		{`const A: &str = "a b";`, "const A: &str = \"a \\\r\n   b\";"},
		{"#[derive(A, B)] struct S;", "#[derive(B)]\n#[derive(A)]\nstruct S;"},
		{"fn f() {} fn g() {}", "use a::b; fn g() {} fn f() { use c::d; }"},
		{"fn f() {}", "fn f() { #[cfg(test)] g(); } #[cfg(test)] mod tests { pub fn g() {} } #[test] fn h() {}"},
		{"pub struct S { pub a: u8 }", "pub struct S { #[cfg(test)] pub b: u8, pub a: u8 }"},
		{"pub fn f() {}", "outer! { inner!{pub fn f() {}} }"},
		{"extern { fn f(); }", `unsafe extern "C" { safe fn f(); }`},
	})
}

func TestSignatures(t *testing.T) {
	expect(t, "signature", [][2]string{
		{"fn f(a: u8) {}", "fn f(a: &u8) {}"},
		{"fn f() {}", "async fn f() {}"},
		{"fn f() -> (u8,) {}", "fn f() -> u8 {}"},
		{"fn f<T>() {}", "fn f<T>() where T: Send {}"},
		{"impl S { fn f(&self) {} }", "impl S { fn f(&mut self) {} }"},
		{"impl From<A> for S { fn f() {} }", "impl From<B> for S { fn f() {} }"},
		{"pub enum E { A }", "pub enum E { A(u8) }"},
		{"pub struct S(pub u8);", "pub struct S(u8);"},
		{"#[derive(Clone)] pub struct S;", "pub struct S;"},
		{"pub trait T { fn f(); }", "pub trait T { fn f(a: u8); }"},
		{"const A: [u8; 2] = [0; 2];", "const A: [u8; 2] = [0, 2];"},
		{"macro_rules! m { ($a:expr) => {} }", "macro_rules! m { ($a:ty) => {} }"},
	})
}

func TestBodies(t *testing.T) {
	expect(t, "body", [][2]string{
		{"fn f() { (a + b) * c }", "fn f() { a + b * c }"},
		{"fn f() { m!(1, 23) }", "fn f() { m!(12, 3) }"},
		{`fn f() { m!("a b") }`, `fn f() { m!("ab") }`},
		{"fn f(a: u8) {}", "fn f(mut a: u8) {}"},
		{"pub struct S { a: u8 }", "pub struct S { a: u16 }"},
		{"pub struct S(u8);", "pub struct S(u16);"},
		{"static A: u8 = 1;", "static A: u8 = 2;"},
		{"unsafe impl Send for S {}", "unsafe impl Sync for S {}"},
	})
}

const sample = `
#[derive(Clone)]
pub struct Db<T> { pub path: String, pool: T }
pub enum Mode { Read, Write(u8) }
pub trait Open { fn open(&self); fn close(&self) {} }
impl<T> Db<T> { pub async fn get(&self, key: &str) -> Option<u8> { find!(key, 1_000) } fn lock(&self) {} }
pub(crate) const LIMIT: usize = 0xFF;
pub mod raw { pub static NAME: &str = "db"; }
#[macro_export]
macro_rules! find { ($key:expr) => { None } }
`

// Reviews store these hashes.
func TestFingerprintsArePinned(t *testing.T) {
	var got strings.Builder
	for _, s := range outline(t, sample).Signatures {
		fmt.Fprintln(&got, s.Symbol(), s.Public, s.SignatureHash, s.BodyHash, s.Text)
	}
	const want = `Db true 4f42dd93f15a 41c3b4531d08 pub struct Db<T> { pub path: String }
Db.get true 6ea4c042eeed a1ea09fb71ad pub async fn get(&self, key: &str) -> Option<u8>
Db.lock false d72ea993012e 6bde3d593e02 fn lock(&self)
LIMIT false e23b22a6b70b e5aae3527556 pub(crate) const LIMIT: usize = 0xFF
Mode true ef1bb42f8cf6 d1c3cf899c2f pub enum Mode { Read, Write(u8) }
Open true 983db25df484 60c68805d73e pub trait Open { fn open(&self) }
Open.close true 2d88dc93373e 6bde3d593e02 fn close(&self)
find true 0e7935669ed6 a058bc452ce9 macro_rules! find
raw.NAME true 2fb84e575006 481415ed160a pub static NAME: &str
`
	if got.String() != want {
		t.Errorf("the hashes changed; if that is meant, raise FingerprintVersion in rust.go\ngot:\n%s", &got)
	}
}

func TestHalfTypedCodeStaysInBounds(t *testing.T) {
	source := "use a::{b::*, self as c};\ncfg_if! { if #[cfg(a)] { mod x; } else { w! { fn f() { a::b() } } } }" + sample
	for size := range len(source) {
		tree, err := rust.Language{}.Parse(".rs", source[:size])
		if err != nil {
			t.Fatal(err)
		}
		rust.Language{}.Facts(tree)
		for _, s := range append(rust.Language{}.Outline(tree).Signatures, rust.Language{}.Snippet(".rs", source[:size])...) {
			if s.Head.Start > s.Head.End || int(s.Head.End) > size+1 {
				t.Errorf("%q: the head of %s is at %v", source[:size], s.Name, s.Head)
			}
		}
	}
}
