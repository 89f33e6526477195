package jvm_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/jvm"
)

func outline(t *testing.T, extension, source string) *lang.Outline {
	t.Helper()
	tree, err := jvm.Language{}.Parse(extension, source)
	if err != nil {
		t.Fatal(err)
	}
	return jvm.Language{}.Outline(tree)
}

func TestWhatAnEditChanges(t *testing.T) {
	method := func(body string) string { return "class A { int f() { " + body + " } }" }
	for _, c := range [][4]string{
		{".java", "nothing", "class A { static public int f(int a[]) {} int b, c; }", "class A {\r\n int c; int b;\r\n /** x */ @Override public static int f(final int[] a) { } }"},
		{".java", "nothing", "interface A { public abstract void f(); }", "interface A { void f(); }"},
		{".java", "nothing", "enum A { B, C, ; }", "enum A { B, C }"},
		{".java", "nothing", method("return (a * b) + (c);"), method("return a * b + c;")},
		{".java", "nothing", method("if ((a > 1) && (b)) { g((x) -> 0xFF); }"), method("if (a > 1 && b) g(x -> 0xff);")},
		{".java", "nothing", method("g(\"\"\"\n  a\n  \"\"\");"), method("g(\"\"\"\r\n\ta\r\n\t\"\"\");")},
		{".java", "body", method("return (a + b) * c;"), method("return a + b * c;")},
		{".java", "body", method("return a - (b - c);"), method("return a - b - c;")},
		{".java", "body", method("return ((B) a).c;"), method("return (B) a.c;")},
		{".java", "body", method("if (a) { b(); c(); }"), method("if (a) b(); c();")},
		{".java", "body", "public class A { public void f() {} private void f(int a) {} }", "public class A { public void f() {} private void f(long a) {} }"},
		{".java", "body", "public class A { private int a; }", "public class A { private long a; }"},
		{".java", "signature", "public class A { public A() {} }", "public class A { public A(int a) {} }"},
		{".java", "signature", "class A { static final int B = 1; }", "class A { static final int B = 2; }"},
		{".java", "signature", "interface A { void f(); }", "interface A { void f() throws B; }"},
		{".kt", "nothing", "fun f(a: Int) { g(\"$a\"); h() { it } }", "public fun f(\n a: Int,\n): Unit {\n g(\"${a}\")\n h { it }\n}"},
		{".kt", "nothing", "class A @B constructor(val a: Int) : C { val b get() = a or 1 }", "class A\n@B\nconstructor(\n val a: Int,\n) :\n C {\n val b\n  get() =\n (a or\n 1)\n}"},
		{".kt", "body", "fun f() = (a ?: b).c", "fun f() = a ?: b.c"},
		{".kt", "body", "fun f() { if (a) { b()\n c() } }", "fun f() { if (a) b()\n c() }"},
		{".java", "body", method("for (a(); ; ) b();"), method("for (; ; a()) b();")},
		{".kt", "nothing", "@A(b) @C open class D\nclass E", "@A(b)\n@C\nopen class D {}\nclass E"},
		{".kt", "nothing", "@A(b) fun f() {}", "@A(\n b,\n)\nfun f() {}"},
		{".kt", "body", "@A(b) fun f() {}", "@A(c) fun f() {}"},
		{".kt", "body", "fun f() { a is B }", "fun f() { a !is B }"},
		{".kt", "body", "fun f() { a in b }", "fun f() { a !in b }"},
		{".kt", "body", "fun f() { a as B }", "fun f() { a as? B }"},
		{".kt", "body", "fun f() { a.b }", "fun f() { a?.b }"},
		{".kt", "body", "fun f() { a!! }", "fun f() { a }"},
		{".kt", "body", "fun f() { a..b }", "fun f() { a..<b }"},
		{".kt", "body", "fun f() { g { return@g } }", "fun f() { g { return } }"},
		{".kt", "body", "fun f() { g('a') }", "fun f() { g('b') }"},
		{".kt", "body", "fun f() { g(\"a b\") }", "fun f() { g(\"a  b\") }"},
		{".kt", "body", "fun f() { g(null) }", "fun f() { g() }"},
		{".kt", "body", "fun f() { g(true) }", "fun f() { g(false) }"},
		{".kt", "body", "fun f() { g(*a) }", "fun f() { g(a) }"},
		{".kt", "body", "fun f() { g(1L) }", "fun f() { g(1) }"},
		{".kt", "body", "fun f() { g(this@A) }", "fun f() { g(this@B) }"},
		{".kt", "body", "fun f() { -(a + b) }", "fun f() { -a + b }"},
		{".kt", "body", "fun f() { !(a && b) }", "fun f() { !a && b }"},
		{".kt", "body", "fun f() { g().a = b }", "fun f() { g().a == b }"},
		{".kt", "body", "fun f() = a && (!b || c)", "fun f() = a && !b || c"},
		{".kt", "signature", "fun A.f() {}", "fun B.f() {}"},
		{".kt", "signature", "fun f() {}", "suspend fun f() {}"},
		{".kt", "signature", "class A(val a: Int)", "class A(val a: Int?)"},
	} {
		var signatures, bodies [2]string
		for i, source := range c[2:] {
			for _, signature := range outline(t, c[0], source).Signatures {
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
		if got != c[1] {
			t.Errorf("%q to %q changes %s, want %s", c[2], c[3], got, c[1])
		}
	}
}

var sources = [][2]string{{".java", `package a;
import static b.C.*;
@Deprecated(since = "1")
public sealed class Store<K> extends Base permits Disk {
  public static final int LIMIT = 1_000, OTHER[] = {1};
  protected Store(int size) { super(size); }
  public <V> Map<K, List<V>> get(K key, String... rest) throws Gone { return null; }
  void flush() {}
  public interface Listener { void on(int a); default void off() {} }
  private record Pair(int a, int b) {}
  public @interface Mark { String[] value() default {}; }
}`}, {".kt", `@file:JvmName("Stores")
package a
import b.C as D
data class Store<T> private constructor(val size: Int = 1) : Base(size), Log by log {
  constructor() : this(2) { }
  init { }
  var name: String = "a ${size}"
    private set
  internal fun flush() {}
  companion object { const val LIMIT = 1_000
    fun of(vararg items: Int) = Store() }
}
enum class Mode(val i: Int) { ON(1) { }, OFF(0); }
fun interface Listener { fun on() }
typealias Stores = List<Store<*>>
val String.size: Int by lazy { 1 }
suspend fun <T> Store<T>?.each(visit: suspend (T) -> Unit): Int where T : Any = 0
`}}

// Reviews store these hashes.
const pinned = `
7ad05bfd5a3b 31a3399ef88a type Store true | public sealed class Store<K> extends Base permits Disk
faea75d89d6f e3b0c44298fc constant Store.LIMIT true | public static final int LIMIT = 1_000, OTHER[] = {1}
7719903e6475 a5e8d56a2b29 interface Store.Listener true | public interface Listener
a6159db68534 09f48fffa3fd method Store.Listener.off true | default void off()
ead7f26ad97e 05b78328afac interface Store.Mark true | public @interface Mark
97d7b5159236 e3b0c44298fc constant Store.OTHER true | public static final int LIMIT = 1_000, OTHER[] = {1}
c037683f0cea c26982ff3d43 type Store.Pair false | private record Pair(int a, int b)
fdf5cd3862ae 09f48fffa3fd method Store.flush false | void flush()
6fc1a5d8e559 a22cc5cdddd1 method Store.get true | public <V> Map<K, List<V>> get(K key, String... rest) throws Gone
fd76e3e00575 95f02d870b22 interface Listener true | fun interface Listener
9de2cb18bf11 4ed5ed3fc8ae type Mode true | enum class Mode(val i: Int)
5c6b6f558d00 2d7885ee5d3a type Store true | data class Store<T> private constructor(val size: Int = 1) : Base(size), Log by log
2589b28b6d18 e3b0c44298fc constant Store.LIMIT true | const val LIMIT = 1_000
e73c0ba0bacc b1997fd54053 method Store.flush false | internal fun flush()
f80b6338c514 6b1b444b5cda method Store.of true | fun of(vararg items: Int)
f607c691d8a6 6e340b9cffb3 type Stores true | typealias Stores = List<Store<*>>
60ef6611c882 c94b77c190ab function each true | suspend fun <T> Store<T>?.each(visit: suspend (T) -> Unit): Int where T : Any
43730a59b100 078999235c81 variable size true | val String.size: Int
`

func TestFingerprintsArePinned(t *testing.T) {
	got := "\n"
	for _, source := range sources {
		for _, s := range outline(t, source[0], source[1]).Signatures {
			got += fmt.Sprintln(s.SignatureHash, s.BodyHash, s.Kind, s.Symbol(), s.Public, "|", s.Text)
		}
	}
	if got != pinned {
		t.Errorf("the hashes changed; if that is meant, raise FingerprintVersion in jvm.go\ngot %s", got)
	}
}

func TestHalfTypedCodeStaysWithinItsText(t *testing.T) {
	for _, source := range sources {
		for cut := range len(source[1]) {
			for _, half := range []string{source[1][:cut], source[1][cut:], source[1][:cut] + source[1][min(cut+7, len(source[1])):]} {
				if _, err := lang.Read(jvm.Language{}, source[0], half); err != nil {
					t.Fatal(err)
				}
				for _, s := range append(outline(t, source[0], half).Signatures, jvm.Language{}.Snippet(source[0], half)...) {
					if !s.Span.Covers(s.Head) || !s.Head.Covers(s.NameSpan) || int(s.Span.End) > len(half) {
						t.Fatalf("%q has %+v", half, s)
					}
				}
			}
		}
	}
}

func TestSnippets(t *testing.T) {
	for _, c := range [][3]string{
		{".java", "int size()\nvoid put(K key, V... values)", "size() put(key values)"},
		{".java", "class A {\n  void put(K key, ...) { ... }\n  ...\n}", "A()... A.put(key)..."},
		{".java", "A a = new A(b);\nput(a);\nreturn get(a);", ""},
		{".kt", "fun A.put(key: K, ...): V\nfun size(): Int", "put(key)... size()"},
		{".kt", "class B : A() {\n  override fun put(key: K) {}\n}", "B()"},
	} {
		var got []string
		for _, s := range (jvm.Language{}).Snippet(c[0], c[1]) {
			var names []string
			for _, p := range s.Params {
				names = append(names, p.Name)
			}
			got = append(got, s.Symbol()+"("+strings.Join(names, " ")+")"+map[bool]string{true: "..."}[s.Elided])
		}
		if strings.Join(got, " ") != c[2] {
			t.Errorf("%q reads as %q, want %q", c[1], got, c[2])
		}
	}
}
