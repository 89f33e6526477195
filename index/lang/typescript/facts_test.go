package typescript

import (
	"strings"
	"testing"

	"github.com/archls/archls/index/lang"
)

func factsOf(t *testing.T, source string) *lang.Facts {
	t.Helper()
	facts, err := lang.Read(Language{}, ".ts", source)
	if err != nil || facts.Errors > 0 {
		t.Fatalf("%q does not parse: %v", source, err)
	}
	return facts
}

func TestImportsAndUses(t *testing.T) {
	for _, c := range [][2]string{
		{`import d, {a as b, type C} from 'm'; b.x.y(); d()`, "value m, default, a, C, a.x"},
		{`import * as n from 'm'; n.a.b; let t: n.T; const {c} = n`, "value m, a, a.b, T, c"},
		{`import * as n from 'm'; f(n)`, "value m, *"},
		{`import * as n from 'm'; function f(n) { n.length } n.a`, "value m, a"},
		{`import {a} from 'm'; export {a as b}; export default a`, "value m, a, a as b, a as default"},
		{`import * as n from 'm'; export {n}`, "value m, * as n"},
		{`export * from 'a'; export type * as n from 'b'; export {c as d} from 'c' with {type: 'json'}`, "value a, type b, value c, * as *, * as n, c as d"},
		{"async function f() { const {a, b: c} = await import(`m`); c.d }", "dynamic m, a, b, b.d"},
		{`import('m').then(({a}) => a); import('n').then(n => n.b)`, "dynamic m, dynamic n, a, b"},
		{`lazy(() => import(/* chunk */ './' + 'm')); import(name)`, "dynamic ./m, *"},
		{`f<typeof import('m')>(); let a: import('n').T[]; typeof import('o')`, "type m, type n, dynamic o, *, T, *"},
		{`function f() { m.a } const m = require('m'); require('n').b; require('o')`, "value m, value n, value o, b, a"},
		{`import a = require('m'); export import b = require('n'); a.c`, "value m, value n, * as b, c"},
		{`module.exports = {...require('m'), a: require('n').b}`, "value m, value n, * as *, b as a"},
		{`// import 'm'` + "\n" + `const s = "typeof import('n')"`, ""},
	} {
		facts := factsOf(t, c[0])
		var got []string
		for _, imported := range facts.Imports {
			got = append(got, imported.Kind.String()+" "+imported.Spec)
		}
		for _, use := range facts.Uses {
			got = append(got, strings.TrimSuffix(use.Name+" as "+use.As, " as "))
		}
		if strings.Join(got, ", ") != c[1] {
			t.Errorf("%s\ngot  %s\nwant %s", c[0], strings.Join(got, ", "), c[1])
		}
	}
}

func TestImportPosition(t *testing.T) {
	source := "\nconst {\n  a,\n} = require('m')"
	if got := factsOf(t, source).Imports[0]; got.Line != 1 || got.Span.In(source) != "'m'" {
		t.Errorf("got %+v", got)
	}
}

// In the expectations, + marks what is public and ~ what inherits.
func TestDeclarations(t *testing.T) {
	for _, c := range [][2]string{
		{`export const f = () => 1, {a, b: [c]} = x; let v; const r = require('m')`, "+function f, +constant a~, +constant c~, variable v~"},
		{`export class A extends B { a; #b; private m() {} n = () => 1; constructor(readonly p, q) {} }`,
			"+type A~, +field A.a, field A.#b, +field A.p, method A.m, +method A.n, method A.constructor"},
		{`class A { m() {} } export {A as B}`, "+type A, +method A.m, A as B"},
		{`interface I { a: A; m(): void } type T = {b: B} & C; enum E { c }`, "interface I, field I.a, field I.m, type T~, field T.b, type E, field E.c"},
		{`const o = Object.freeze({a: 1, 'b'() {}, c})`, "constant o, field o.a, field o.b, field o.c"},
		{`export namespace a.b { export function f() {} const c = 1 }`, "+type a, +type a.b, +function a.b.f, constant a.b.c~"},
		{`export declare namespace n { const c: C } declare module 'm' { const d: D }`, "+type n, +constant n.c~"},
		{`export default function f() {}`, "+function f, f as default"},
		{`export default () => 1`, "+function default"},
		{`function a() {} module.exports = {a, b: a, c() {}}; exports.d = class {}`, "+function a, +function c, +type d, a as b"},
		{`module.exports = class A {}`, "+type A, A as default"},
	} {
		facts := factsOf(t, c[0])
		var got []string
		for _, d := range facts.Decls {
			got = append(got, map[bool]string{true: "+"}[d.Public]+d.Kind.String()+" "+d.Symbol()+map[bool]string{true: "~"}[d.Inherits])
		}
		for _, alias := range facts.Aliases {
			got = append(got, alias.Name+" as "+alias.As)
		}
		if strings.Join(got, ", ") != c[1] {
			t.Errorf("%s\ngot  %s\nwant %s", c[0], strings.Join(got, ", "), c[1])
		}
	}
}

func TestIsTest(t *testing.T) {
	for file, want := range map[string]bool{
		"a.test.ts": true, "src/a.spec.tsx": true, "src/__mocks__/a.js": true, "e2e/a.ts": true, "fixtures/a.ts": true,
		"src/test.ts": false, "src/latest/a.ts": false,
	} {
		if (Language{}).IsTest(file) != want {
			t.Errorf("IsTest(%q) is not %v", file, want)
		}
	}
}

// Half-typed code is normal input.
func FuzzReading(f *testing.F) {
	const source = "import d, * as n from 'm'\nexport * as x from 'y'\nexport default class A<in T> extends B { @d [a.b](x = 1, ...r) {} }\n" +
		"export const {a: [b] = []} = require('m'), c = {d: `${e}\\u{1}` + 'f', g: <p a=\"&\">h{i}</p>} as const\n" +
		"namespace a.b { type T = | import('m').T }\nmodule.exports.a = async x => (await import('m')).a\nopen(a: ..., ...): void"
	for i := range source {
		f.Add(source[:i])
		f.Add(source[:i] + source[i+1:])
	}
	f.Fuzz(func(_ *testing.T, source string) {
		if tree, err := (Language{}).Parse(".tsx", source); err == nil {
			Language{}.Facts(tree)
			Language{}.Outline(tree)
		}
		Language{}.Snippet(".ts", source)
	})
}
