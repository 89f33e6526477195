package cfamily

import (
	"fmt"
	"strings"
	"testing"

	"github.com/archls/archls/index/lang"
)

const header = `#ifndef KV_H
#define KV_H
#include "a.h"
#ifdef __cplusplus
extern "C" {
#endif
#define KV_MAX 16
#define KV_MIN(a, b) ((a) < (b) ? (a) : (b))
typedef struct kv kv;
typedef int (*kv_each)(const char *key, void *data);
typedef struct entry { char *key, value[8]; unsigned used : 1; union { int n; }; void (*free)(void *); } entry_t;
enum mode { READ, WRITE = 4 };
enum { FIRST, SECOND };
extern const char *kv_name;
__attribute__((format(printf, 1, 2))) KV_API void NORETURN kv_die(const char *format, ...);
KV_API int (kv_top)(kv *db UNUSED);
DECLARE_LIST(entry)
static PATH_FUNC(kv_path, "kv")
#ifdef __APPLE__
#define fdatasync fsync
#endif
static inline int kv_old(a, b) int a; char *b; { return a; }
#ifdef __cplusplus
}
#endif
BEGIN_NAMESPACE

namespace kv::disk {
template <class T = int> class KV_API Table final : public Base<T> {
  Q_OBJECT
 public:
  explicit Table(int n) : size_{n}, other_(R"(})") {}
  ~Table() override;
  bool operator==(const Table&) const;
  auto Get(std::map<int, T> keys = {}) const -> T;
  using Key = std::string;
 private:
  void Grow() LOCKS_EXCLUDED(mu_);
  int size_ GUARDED_BY(mu_) = 0;
};
template <class T> void Table<T>::Grow() {
#if A
  if (a) {
#else
  if (b) {
#endif
  }
}
namespace { constexpr int kLimit = 1'000; }
}
#if 0
it's { prose
#endif
#endif
`

func outlineOf(t *testing.T, extension, source string) *lang.Outline {
	t.Helper()
	tree, err := Language{}.Parse(extension, source)
	if err != nil {
		t.Fatal(err)
	}
	return Language{}.Outline(tree)
}

func fingerprints(outline *lang.Outline) string {
	out := string(outline.Rest) + "\n"
	for _, s := range outline.Signatures {
		out += fmt.Sprintln(s.Symbol(), s.Kind, s.Public, s.SignatureHash, s.BodyHash, s.Text)
	}
	return out
}

// Reviews store these hashes.
const golden = `91f8ce529a96
FIRST constant true 7f5e8cdd36ad e3b0c44298fc FIRST
KV_MAX constant true d72e981e6553 e3b0c44298fc #define KV_MAX 16
KV_MIN function true ce2154d99fec 1cd0d1ad0350 #define KV_MIN(a, b)
SECOND constant true 6b9bd309ec2f e3b0c44298fc SECOND
entry type true 551f714ea29f 8855508aade1 typedef struct entry { char *key; char value[8]; unsigned used : 1; int n; void (*free)(void *) }
entry_t type true 551f714ea29f 8855508aade1 typedef struct entry { char *key; char value[8]; unsigned used : 1; int n; void (*free)(void *) } entry_t
kv type true 35ec4f829cab e3b0c44298fc typedef struct kv kv
kv.disk.Table type true eb9b2eb7aa73 a667a10af3ae template <class T = int> class KV_API Table final : public Base<T> { }
kv.disk.Table.Get method true 4872c82bc9a7 6e340b9cffb3 auto Get(std::map<int, T> keys = {}) const -> T
kv.disk.Table.Grow method false feec69e70b7a 395eb278f30c template <class T> void Table<T>::Grow()
kv.disk.Table.Key type true 9670799d2800 e3b0c44298fc using Key = std::string
kv.disk.Table.constructor method true 6b0c7a58c215 1e2bcd2e8a3e explicit Table(int n)
kv.disk.Table.operator== method true 1b09cdd9d8c3 6e340b9cffb3 bool operator==(const Table&) const
kv.disk.Table.~Table method true d063bb5e5e2e 6e340b9cffb3 ~Table() override
kv.disk.kLimit constant false 60b64ac2ea4c e3b0c44298fc int kLimit = 1'000
kv_die function true 5bbfaece9612 6e340b9cffb3 __attribute__((format(printf, 1, 2))) KV_API void NORETURN kv_die(const char *format, ...)
kv_each type true a97827b9717d e3b0c44298fc typedef int (*kv_each)(const char *key, void *data)
kv_name variable true 7e0d2117163f e3b0c44298fc const char *kv_name
kv_old function true 9a5f03b98b75 1ce6a0c521d6 static inline int kv_old(a, b)
kv_top function true 36cc1a5d2517 6e340b9cffb3 KV_API int (kv_top)(kv *db UNUSED)
mode type true 0e680e1f23ff 96a296d224f2 enum mode { READ, WRITE = 4 }
`

func TestFingerprintsArePinned(t *testing.T) {
	for _, source := range []string{header, "\ufeff" + strings.ReplaceAll(header, "\n", "\r\n")} {
		if got := fingerprints(outlineOf(t, ".h", source)); got != golden {
			t.Fatalf("the hashes changed; if that is meant, raise FingerprintVersion in cfamily.go\ngot\n<<%s>>", got)
		}
	}
}

func TestWhatAnEditChanges(t *testing.T) {
	for _, c := range []struct{ old, now, want string }{
		{"int f(int a) { if (a) return (a); }", "int f(int a) {\n if (a) { return a; } }", ""},
		{"void f() { const std::map<a, const b*>& m = g(); }", "void f() { std::map<a, b const*> const& m = g(); }", ""},
		{"int f(void);", "extern API int f();", ""},
		{"int f(int);", "int f(int count);", ""},
		{"int f(int a) { return a; }", "int f(int a);\nint f(int a) { return a; }", ""},
		{"int f(int a) { return (a + 1) * 2; }", "int f(int a) { return a + 1 * 2; }", "body"},
		{"int f() {\n#if A\ng();\n#endif\n}", "int f() {\n#if B\ng();\n#endif\n}", "body"},
		{"void f() { if (a) { if (b) x(); } else y(); }", "void f() { if (a) if (b) x(); else y(); }", "body"},
		{"void f() { if (a) { x(); y(); } }", "void f() { if (a) x(); y(); }", "body"},
		{"class f { int a; };", "class f { long a; };", "body"},
		{"DWORD f();", "HANDLE f();", "signature"},
		{"void f(char *const p);", "void f(const char *p);", "signature"},
		{"enum f { A, B };", "enum f { B, A };", "signature"},
		{"enum { A, f };", "enum { A, B, f };", "signature"},
		{"#define f (1)", "#define f (2)", "signature"},
	} {
		old, _ := outlineOf(t, ".h", c.old).Signature("f")
		now, found := outlineOf(t, ".h", c.now).Signature("f")
		got := ""
		if old.SignatureHash != now.SignatureHash {
			got = "signature"
		} else if old.BodyHash != now.BodyHash {
			got = "body"
		}
		if !found || got != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.old, c.now, got, c.want)
		}
	}
}

func TestDeclarationsAroundAnErrorSurvive(t *testing.T) {
	const source = "struct local { int n; };\nint a(void)\n{\n\tif (x(1) {\n\t\ty();\n#include \"b.h\"\n\nstatic int b(void)\n{\n}\n// beadloom:domain=pay\nint c(void) {}\n"
	facts, err := lang.Read(Language{}, ".c", source)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, d := range facts.Decls {
		got = append(got, fmt.Sprint(d.Symbol(), " ", d.Public))
	}
	if want := "local false, local.n false, a true, b false, c true"; strings.Join(got, ", ") != want || facts.Errors == 0 || len(facts.Imports) != 1 {
		t.Fatalf("got %v, %d errors, %v", got, facts.Errors, facts.Imports)
	}
	if text := facts.Decls[3].Span.In(source); text != "static int b(void)\n{\n}" {
		t.Errorf("b spans %q", text)
	}
	if len(facts.Annotations) != 1 || facts.Annotations[0].Symbol != "c" {
		t.Errorf("got annotations %v", facts.Annotations)
	}
}

func TestHalfTypedCodeKeepsItsSpans(t *testing.T) {
	for i := range header {
		for _, source := range []string{header[:i], header[i:], header[:i] + header[min(i+5, len(header)):]} {
			for _, s := range (Language{}).Snippet(".h", source) {
				if s.NameSpan.Start >= s.NameSpan.End || !s.Span.Covers(s.NameSpan) || int(s.Span.End) > len(source) {
					t.Fatalf("%+v in\n%s", s.Decl, source)
				}
			}
		}
	}
}

func TestSnippet(t *testing.T) {
	for source, want := range map[string]string{
		"int kv_put(kv *db, const char *key)":               "kv_put(db,key) false",
		"Status DB::Open(const Options& o, ...) { ... }":    "DB.Open(o) true",
		"struct entry {\n  char *key;\n  ...\n}":            "entry(key) true",
		"kv_put(db, key);\nreturn kv_get(db);\nx.y = z(a);": "",
		"if (a) { b(); } else c(d);\nstd::sort(a, b);":      "",
	} {
		got := ""
		for _, s := range (Language{}).Snippet(".c", source) {
			var names []string
			for _, part := range append(s.Params, s.Members...) {
				names = append(names, part.Name)
			}
			got += fmt.Sprintf("%s(%s) %v", s.Symbol(), strings.Join(names, ","), s.Elided)
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}
