package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/archls/archls/analysis/briefing"
	"github.com/archls/archls/analysis/change"
	"github.com/archls/archls/analysis/health"
	"github.com/archls/archls/analysis/impact"
	"github.com/archls/archls/analysis/structure"
	"github.com/archls/archls/server/lsptest"
)

// TestFrontEndsAgree holds why, the lens, affected, graph, status, the rules and MCP to each other on random workspaces.
func TestFrontEndsAgree(t *testing.T) {
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			w := newTangle(t, rand.New(rand.NewPCG(seed, 1)))
			w.compareFiles()
			w.compareNodes()
		})
	}
}

// tangle is a workspace of five nodes with random imports and declared edges.
type tangle struct {
	agent
	// asked holds a file of each language. dead holds the rows of the dead edges.
	asked, dead []string
}

const webNodes = 5

func newTangle(t *testing.T, random *rand.Rand) *tangle {
	s, w := newSandbox(t), &tangle{}
	other := func(n int) int { return (n + 1 + random.IntN(webNodes-1)) % webNodes }
	nodes, edges := "nodes:\n", "edges:\n"
	s.write("go.mod", "module web\n")
	s.write("checks/test_whole.py", "def test_whole(): pass\n")
	for n := range webNodes {
		for name, content := range map[string]string{
			"a.go":      fmt.Sprintf("package n%d\n\nfunc A() {}\n", n),
			"b.go":      fmt.Sprintf("package n%d\n\nimport o \"web/n%d\"\n\nfunc B() { o.A() }\n", n, other(n)),
			"b_test.go": fmt.Sprintf("package n%d\n\nfunc TestB() { B() }\n", n),
			"a.ts":      fmt.Sprintf("import '../n%d/%s'\n", other(n), []string{"a", "a", "tests/helper"}[random.IntN(3)]),
			"a.test.ts": fmt.Sprintf("import '../n%d/tests/helper'\n", other(n)),

			"tests/helper.ts": fmt.Sprintf("import '../../n%d/a'\n", other(n)),
		} {
			s.write(fmt.Sprintf("n%d/%s", n, name), content)
		}
		nodes += fmt.Sprintf("  - {ref_id: n%d, kind: domain, source: n%d/, tests: [%s]}\n", n, n, []string{"", "checks"}[random.IntN(2)])
		edges += fmt.Sprintf("  - {src: n%d, dst: n%d, kind: uses, lifecycle: %s}\n", n, other(n), []string{"active", "dead"}[random.IntN(2)])
		gone := other(n)
		edges += fmt.Sprintf("  - {src: n%d, dst: n%d, kind: called, lifecycle: dead}\n", n, gone)
		w.dead = append(w.dead, fmt.Sprintf("n%d\tn%d\tcalled", n, gone))
	}
	rules := "rules:\n  - {name: any, forbid: {from: {kind: domain}, to: {kind: domain}}}\n  - {name: round, forbid_cycles: {}}\n"
	s.write("archls.yml", nodes+edges+rules)
	s.git("init", "--quiet")
	s.commit()
	w.agent = s.agent()
	w.asked = []string{fmt.Sprintf("n%d/a.go", other(0)), fmt.Sprintf("n%d/a.ts", other(1))}
	return w
}

func (w *tangle) run(command string) string {
	out, err := w.command("archls", strings.Fields(command)...).Output()
	must(w.t, err)
	return string(out)
}

func (w *tangle) rows(command string) []string {
	return strings.FieldsFunc(w.run(command), func(r rune) bool { return r == '\n' })
}

func agree[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: %v, but elsewhere %v", what, got, want)
	}
}

// reachIn counts the direct and the transitive dependents of a vertex, by a search of its own.
func reachIn(s structure.Structure, id string) [2]int {
	distance := map[string]int{id: 0}
	var counts [2]int
	for queue := []string{id}; len(queue) > 0; queue = queue[1:] {
		for _, e := range s.Edges {
			if _, seen := distance[e.From]; !seen && e.To == queue[0] {
				distance[e.From] = distance[e.To] + 1
				counts[min(distance[e.To], 1)]++
				queue = append(queue, e.From)
			}
		}
	}
	return counts
}

func (w *tangle) compareFiles() {
	t := w.t
	files := decode[structure.Structure](t, w.run("graph --json"))
	status := decode[health.Status](t, w.ask("status", `{}`))
	agree(t, "rows with --tests", w.rows("graph --format tsv --tests"), w.rows("graph --format tsv --within ."))
	agree(t, "file edges in status", status.FileEdges, files.Totals.Edges)
	for _, ranked := range status.UndocumentedFiles {
		agree(t, ranked.RefID+" in status", ranked.Dependents, reachIn(files, ranked.RefID)[0])
	}
	editor, _ := w.serve()
	(&player{sandbox: w.sandbox}).initialize(editor)
	_, err := editor.Settle()
	must(t, err)
	for _, file := range w.asked {
		reach := decode[impact.Why](t, w.run("why --json "+file)).Reach
		counts := [2]int{reach.Direct, reach.Transitive}
		affected := decode[change.Analysis](t, w.run("affected --json "+file))
		context := decode[briefing.Briefing](t, w.ask("context", fmt.Sprintf(`{"target": %q}`, file)))
		agree(t, file+" in graph", reachIn(files, file), counts)
		agree(t, file+" in affected", [2]int{affected.Dependents.Direct, affected.Dependents.Transitive}, counts)
		agree(t, file+", selected tests", len(w.rows("affected --select-tests "+file)), reach.Tests)
		agree(t, file+" in MCP", context.Reach, reach)
		agree(t, file+", tests in MCP", context.Tests, affected.Tests)

		want := fmt.Sprintf(`"%d dependents?`, reach.Direct)
		if reach.Transitive > 0 {
			want += fmt.Sprintf(" · %d transitive", reach.Transitive)
		}
		if lens := w.lens(editor, file); !regexp.MustCompile(want + `"`).MatchString(lens) {
			t.Errorf("the lens of %s is %s, but why says %v", file, lens, reach)
		}
	}
}

func (w *tangle) lens(editor *lsptest.Client, file string) string {
	must(w.t, editor.Open(w.path(file)))
	lenses, err := editor.Call("textDocument/codeLens", lsptest.Object{"textDocument": lsptest.Object{"uri": lsptest.URI(w.path(file))}})
	must(w.t, err)
	return string(lenses)
}

var forbidden = regexp.MustCompile("`(n\\d)` must (?:not import|have no `(\\w+)` edge to) `(n\\d)`")

func (w *tangle) compareNodes() {
	t := w.t
	nodes := decode[structure.Structure](t, w.run("graph --level node --json"))
	rows := w.rows("graph --level node --format tsv")
	status := decode[health.Status](t, w.run("status --json"))
	agree(t, "rows with --within", w.rows("graph --level node --format tsv --within ."), rows)
	agree(t, "edges in graph", nodes.Totals.Edges, len(rows))
	agree(t, "edges in status", status.Edges, len(rows))
	if slices.ContainsFunc(w.dead, func(row string) bool { return slices.Contains(rows, row) }) {
		t.Errorf("a dead edge is among %q", rows)
	}
	for _, ranked := range status.Undocumented {
		reach := decode[impact.Why](t, w.ask("why", fmt.Sprintf(`{"target": %q}`, ranked.RefID))).Reach
		agree(t, ranked.RefID+" in status", ranked.Dependents, reach.Direct)
		agree(t, ranked.RefID+" in graph", reachIn(nodes, ranked.RefID), [2]int{reach.Direct, reach.Transitive})
	}

	findings := w.run("check --fail-on never")
	var violations []string
	for _, match := range forbidden.FindAllStringSubmatch(findings, -1) {
		violations = append(violations, match[1]+"\t"+match[3]+"\t"+cmp.Or(match[2], "depends_on"))
	}
	slices.Sort(violations)
	agree(t, "edges that a rule forbids", slices.Compact(violations), rows)
	agree(t, "a rule finds a cycle", strings.Contains(findings, "closes the cycle"), len(nodes.Cycles) > 0)
}
