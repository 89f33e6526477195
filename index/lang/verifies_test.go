package lang_test

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
)

func TestWhichTestVerifiesWhat(t *testing.T) {
	for _, c := range [][3]string{
		{"a.go", "package a\n// TestA verifies: A1, A-2\nfunc TestA(t T) {\n// verifies: A3\nt.Run(\"b c\", func(t T) {})\nx() // verifies: A4\n}\n" +
			"// verifies: that it works\nvar s = \"verifies: A5\"",
			"A1 TestA|A-2 TestA|A3 TestA::b c|A4 TestA"},
		{"a.ts", "// verifies: A1\nimport 'x'\ndescribe('s', () => {\n  /** Verifies: A2 */\n  it('t', async () => {})\n" +
			"  test.each([1])(`u`, function () {\n    // verifies: A3\n  })\n})", "A1 |A2 s::t|A3 s::u"},
		{"a.rs", "mod tests {\n    // verifies: A1\n    #[test]\n    fn a() {}\n}", "A1 tests::a"},
		{"A.java", "class ATest {\n  // verifies: A1\n  @Test void a() {}\n}", "A1 ATest::a"},
		{"A.kt", "class ATest {\n  // verifies: A1\n  @Test fun `a b`() {}\n}", "A1 ATest::a b"},
		{"a_test.cc", "// verifies: A1\nTEST(Suite, Name) {\n}\n// verifies: A2\nstatic void test_b(void) {}", "A1 Suite::Name|A2 test_b"},
		{"a.swift", "// verifies: A1\nfunc testA() {}", "A1 testA"},
		{"a.rb", "  # verifies: A1\n  it \"works\" do", "A1 works"},
		{"a.py", "class TestA:\n    # verifies: A1\n    @slow\n    def test_a(self):\n        pass\n        # verifies: A2\ndef test_b(): pass", "A1 TestA::test_a|A2 TestA::test_a"},
		{"a.py", `import pytest as pt
pytestmark = [pt.mark.slow, pt.mark.requirement("M1")]
req, ID = pt.mark.requirement, "x"
alias = pt.mark.requirement
ONE = " C1 "
stored = alias("S1")
class Mixin:
    def test_m(self): pass
@stored
class TestA(Mixin):
    @pt.mark.tc_id("TC9")
    @alias(ONE, "C1")
    def test_a(self): pass
    def helper(self): pass
@pt.mark.parametrize("a,b", [(0, 0), pt.param(1, "x", marks=alias("P1")), pt.param(2, 3, id="two", marks=[alias("P2")]), pt.param([], None, marks=stored)])
def test_p(a, b): other.requirement("no1")
`, "C1 TestA::test_a TC9|S1 TestA::test_a TC9|M1 TestA::test_a TC9|S1 TestA::test_m|M1 TestA::test_m|P1 test_p[1-x]|P2 test_p[two]|S1 test_p[a3-None]|M1 test_p"},
	} {
		found := lang.TestLinksInText(c[1])
		if language := source.LanguageOf(c[0]); language != nil {
			facts, err := lang.Read(language, path.Ext(c[0]), c[1])
			if err != nil {
				t.Fatal(err)
			}
			found = lang.DecodeFacts(facts.Encode()).Verifies
		}
		var got []string
		for _, v := range found {
			words := fmt.Sprintf("%s %s[%s] %s", v.Span.In(c[1]), v.Test, v.Case, v.ID)
			got = append(got, strings.TrimSuffix(strings.Replace(words, "[]", "", 1), " "))
		}
		if strings.Join(got, "|") != c[2] {
			t.Errorf("%s: got %s, want %s", c[0], strings.Join(got, "|"), c[2])
		}
	}
}
