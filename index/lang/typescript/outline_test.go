package typescript

import (
	"fmt"
	"strings"
	"testing"

	"github.com/archls/archls/index/lang"
)

func outlineOf(t *testing.T, source string) *lang.Outline {
	t.Helper()
	tree, err := Language{}.Parse(".tsx", source)
	if err != nil || tree.Errors > 0 {
		t.Fatalf("%q does not parse: %v", source, err)
	}
	return Language{}.Outline(tree)
}

// difference says which fingerprints differ: "signature", else "body", else "rest", else "".
func difference(a, b *lang.Outline) string {
	list := func(o *lang.Outline) (signatures, bodies string) {
		for _, signature := range o.Signatures {
			signatures += signature.Symbol() + string(signature.SignatureHash)
			bodies += string(signature.BodyHash)
		}
		return signatures, bodies
	}
	signaturesA, bodiesA := list(a)
	signaturesB, bodiesB := list(b)
	switch {
	case signaturesA != signaturesB:
		return "signature"
	case bodiesA != bodiesB:
		return "body"
	case a.Rest != b.Rest:
		return "rest"
	}
	return ""
}

func TestFingerprints(t *testing.T) {
	cases := map[string][][2]string{
		"": {
			{`const a = 'it\'s \x41\u{1F600}'`, `const a = "it's A\uD83D\uDE00";`},
			{"const a = `x`", `const a = 'x'`},
			{"const a = `x\r\n${b}`", "const a = `x\n${(b)}`"},
			{`const a = x + 'b' + 'c'`, `const a = x + 'bc'`},
			{"const a = `b${x}` + `c${y}`", "const a = `b${x}c${y}`"},
			{`const a = f({'b': 1, 2: 3,},)`, `const a = f({b: 1, '2': 3})`},
			{`const a = {b: 1, c() { x() }}`, `const a = {c() { x() }, b: 1}`},
			{`const a = [0XAB, 1.50E+3, .5, 5., 1_000]`, `const a = [0xab, 1.5e3, 0.5, 5, 1000]`},
			{`const a = \u0062.\u0063({\u0064: 1})`, `const a = b.c({d: 1})`},
			{`const a = /x/mg`, `const a = /x/gm`},
			{`const f = x => y => x`, `const f = (x) => ((y) => (x))`},
			{`const a = b && (c && d)`, `const a = b && c && d`},
			{`const a = b % c * d + e!`, `const a = ((b % c) * d) + (e!)`},
			{`const a = await b.c<T>(d)`, `const a = await (b.c<T>(d))`},
			{`const a = (b?.c)?.d`, `const a = b?.c?.d`},
			{`const a = new X`, `const a = new X()`},
			{`type A = | B | (C | D)`, `type A = D | B | C`},
			{`type A = readonly B[] | C`, `type A = (readonly B[]) | C`},
			{`type A = import('m').T<B>[]`, "type A = import(\n\"m\"\n).T<B>[];"},
			{"interface A {\n a: B\n <T>(x: T): C\n [k: string]: D\n in: E\n}", `interface A { in: E; a: B; [k: string]: D; <T>(x: T): C }`},
			{`class A { a = 1; public b() {} private c }`, `class A { private c; b() {}; 'a' = 1 }`},
			{`enum A { a, b }`, `enum A { b = 1, 'a' = 0, }`},
			{`function f(a: A): A; function f(a: B): B`, `function f(a: B): B; /** doc */ function f(a: A): A`},
			{`function f() {} const a = 1; import 'x'`, `const a = 1; function f(/* none */) {};`},
			{`export {a, b} from './x'`, `export {b} from './y'; export {a} from './y'`},
			{`const a = <p b="x&quot;">one two <i/></p>`, "const a = (\n<p b='x\"'>\n  one\n  two{' '}\n  <i />\n  {/* note */}\n</p>\n)"},
			{`const a = <a href="?a&b">R&D</a>`, "const a = <a\n href='?a&amp;b'>\n  R&amp;D\n</a>"},
			{"const a = css`color:#FFF;top:.5em`", "const a = css`\n  color: #fff;\n  top: 0.5em;\n`"},
			{`const {a, b} = x; let c = 1, d = 2`, `const {b} = x; const {a} = x; let d = 2; let c = 1`},
		},
		"signature": {
			{`const a = (b + c) * d`, `const a = b + c * d`},
			{`const a = b - (c - d)`, `const a = b - c - d`},
			{`const a = b && (c || d)`, `const a = b && c || d`},
			{`const a = (b?.c).d`, `const a = b?.c.d`},
			{`const a = new (b())()`, `const a = new b()()`},
			{`const a = b++`, `const a = ++b`},
			{`const a = f((b, c))`, `const a = f(b, c)`},
			{`const a = [b, , c]`, `const a = [b, c]`},
			{`const a = 'x y'`, `const a = 'x  y'`},
			{`const a = ','`, `const a = ';'`},
			{`const a = '1'`, `const a = 1`},
			{`const a = 1n`, `const a = 1`},
			{"const a = `${b}`", "const a = '${b}'"},
			{"const a = t`\\n`", "const a = t`\n`"},
			{`const a = {b: 1, ...c}`, `const a = {...c, b: 1}`},
			{`const a = {b: 1} as const`, `const a = {b: 1}`},
			{`const a = <p>x <i/></p>`, "const a = <p>x\n<i/></p>"},
			{`const [a, b] = x`, `const [b, a] = x`},
			{`type A = (B | C)[]`, `type A = B | C[]`},
			{`type A = (() => B) | C`, `type A = () => B | C`},
			{`type A = import('a').T`, `type A = import('b').T`},
			{`interface A { a?: B }`, `interface A { a: B }`},
			{`interface A<in T> {}`, `interface A<out T> {}`},
			{`enum A { a, b }`, `enum A { b, a }`},
			{`function f(a = 1) {}`, `function f(a = 2) {}`},
			{`function f(a?: A) {}`, `function f(a: A) {}`},
			{`function f({a}: A) {}`, `function f({b}: A) {}`},
			{`async function f() {}`, `function f() {}`},
			{`const f: A = () => {}`, `const f: B = () => {}`},
			{`class A { constructor(a: A) {} }`, `class A { constructor(a: B) {} }`},
			{`class A { constructor(readonly a) {} }`, `class A { constructor(private a) {} }`},
			{`class A extends B {}`, `class A extends C {}`},
			{`class A { static readonly a = 1 }`, `class A { static readonly a = 2 }`},
			{`class A { static m() {} }`, `class A { m() {} }`},
			{`let a: A`, `let a: B`},
		},
		"body": {
			{`function f(a: A): B { return a }`, `const f = (a: A): B => a`},
			{`function f() { for (a;;) {} }`, `function f() { for (;a;) {} }`},
			{`function f() { return a }`, "function f() { return\n a }"},
			{`function f() { if (a); b() }`, `function f() { if (a) b() }`},
			{`const a = memo((p: P) => 1)`, `const a = memo((p: P) => 2)`},
			{`const a = {b() { x() }, c() { y() }}`, `const a = {b() { y() }, c() { x() }}`},
			{`class A { private a: A; #b = 1 }`, `class A { private a: B; #b = 2 }`},
			{`class A { @get('a') m() {} }`, `class A { @get('b') m() {} }`},
			{`@a export class A {}`, `@b export class A {}`},
			{`let a = 1`, `let a = 2`},
		},
		"rest": {
			{`a(); b()`, `b(); a()`},
			{`export {a, b} from './x'`, `export {a} from './x'`},
		},
	}
	for want, pairs := range cases {
		for _, pair := range pairs {
			if got := difference(outlineOf(t, pair[0]), outlineOf(t, pair[1])); got != want {
				t.Errorf("%s\n%s\ndiffer in %q, want %q", pair[0], pair[1], got, want)
			}
		}
	}
}

func TestMethodsAreNotPartOfTheirClass(t *testing.T) {
	a, _ := outlineOf(t, `class A { m(a: A) {} }`).Signature("A")
	b, _ := outlineOf(t, `class A { n = () => 1 }`).Signature("A")
	if a.SignatureHash != b.SignatureHash || a.BodyHash != b.BodyHash {
		t.Errorf("got %+v and %+v", a, b)
	}
}

// Reviews store these hashes.
func TestFingerprintsArePinned(t *testing.T) {
	outline := outlineOf(t, `
export async function open<T>(path: string, {mode = 0x1F}: Options = {}, ...rest: T[]): Promise<T | null> {
  for (const [, a] of rest) if (a?.b && !c) throw new Error('no ' + `+"`${a}`"+`)
  return <p id="x">a {path}</p>
}
export const limits = {size: 1e3, check: (n: number) => n > 0} as const
export let current: import('m').Client = make(/x/g)
export interface Options extends Base { mode?: number; close(): void }
export type Mode = 'r' | 'w'
export enum Level { Low, High = 'h' }
@sealed export class Client extends Base { static readonly port = 80; #id = 1; constructor(readonly url: string) {} get id() { return this.#id } }
namespace inner { export const a = css`+"`top: 0`"+` }
export * from './more'
start()`)
	var got strings.Builder
	for _, signature := range outline.Signatures {
		fmt.Fprintln(&got, signature.SignatureHash, signature.BodyHash, signature.Text)
	}
	fmt.Fprintln(&got, outline.Rest)
	const want = "" +
		"55312f803cdc 5a0389f83015 class Client extends Base { port; constructor(readonly url: string) }\n" +
		"d7a3f67593aa c54139e9a6b5 constructor(readonly url: string)\n" +
		"c6b9dcd25bcc eb1feff857aa get id()\n" +
		"fca70b326530 e3b0c44298fc enum Level { Low, High = 'h' }\n" +
		"5aec9d298ebe e3b0c44298fc type Mode = 'r' | 'w'\n" +
		"eeb99957a388 e3b0c44298fc interface Options extends Base { mode?: number; close(): void }\n" +
		"4299a46a0c11 b697dccc45f5 let current: import('m').Client\n" +
		"9359f3bb2efa e3b0c44298fc namespace inner\n" +
		"8f4fd335d9cb e3b0c44298fc const a = css`top: 0`\n" +
		"5c99bf2cd1bb a5aa6bd5345e const limits = {size: 1e3, check: (n: number) => n > 0} as const\n" +
		"6ee34062bd55 2445fafda6ab async function open<T>(path: string, {mode = 0x1F}: Options = {}, ...rest: T[]): Promise<T | null>\n" +
		"e24db9dfdfa0\n"
	if got.String() != want {
		t.Errorf("the hashes changed; if that is meant, raise FingerprintVersion in typescript.go\ngot\n%s", got.String())
	}
}
