package editors

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// hostileNames would be syntax in HTML, Mermaid, DOT or a URL.
var hostileNames = []string{
	`<img src=x onerror=alert(1)>`, `a"b'c`, `end`, `x&amp;y`, `-->`, `%%{init}%%`, `#35;`, `[a](b)`, `**bold**`, `界面设计`, `a%41?b=c`, `{x}|y`, "`tick`",
	`a-name-so-long-that-no-box-could-hold-it-on-one-line-at-all`,
}

// writeTangle writes nested folders of modules that import each other at random, so with cycles.
func (s *sandbox) writeTangle(seed uint64) {
	random := rand.New(rand.NewPCG(seed, 0))
	var files []string
	for i := range 6 + random.IntN(40) {
		name := fmt.Sprint([]string{"js-", "css-", "p", "q"}[random.IntN(4)], i)
		if random.IntN(3) == 0 {
			name = hostileNames[random.IntN(len(hostileNames))]
		}
		files = append(files, fmt.Sprint([]string{"", "lib/", "lib/", "app/", "lib/deep/"}[random.IntN(5)], name, "/m", i, ".ts"))
	}
	for _, file := range files {
		var code strings.Builder
		for range random.IntN(5) {
			fmt.Fprintf(&code, "import %s\n", strconv.Quote(strings.Repeat("../", strings.Count(file, "/"))+files[random.IntN(len(files))]))
		}
		s.write(filepath.Join("tangle"+fmt.Sprint(seed), file), code.String()+strings.Repeat("\n", random.IntN(300)))
	}
}

// TestDiagrams gives generated graphs to the real Graphviz, and to the real Mermaid and SVG renderer in Chromium.
func TestDiagrams(t *testing.T) {
	dot, browser, node, s := need(t, "dot"), need(t, "chromium"), need(t, "node"), newSandbox(t)
	needModules(t)
	s.buildServer()
	for seed := range uint64(10) {
		s.writeTangle(seed)
		for name, flags := range map[string][]string{"overview": {"--overview"}, "whole": {"--level", "package"}} {
			for _, format := range []string{"dot", "mermaid", "svg", "json"} {
				script := fmt.Sprintf(`archls graph --project tangle%d --format %s "$@" >drawn/%d.%s.%[2]s 2>/dev/null`, seed, format, seed, name)
				s.run("sh", append([]string{"-c", "mkdir -p drawn && " + script, "sh"}, flags...)...)
			}
			s.expect(s.run(dot, "-Tsvg", fmt.Sprintf("drawn/%d.%s.dot", seed, name)), "</svg>")
		}
	}
	t.Log(s.run(node, absolute(t, "vscode/test/diagrams.mjs"), browser))
}

// TestWeb drives `archls web`, its one file, and the reports.
func TestWeb(t *testing.T) {
	browser, node, s := need(t, "chromium"), need(t, "node"), newSandbox(t)
	needModules(t)
	s.buildServer()
	s.unpack("vscode/test/first-run.txtar")
	for _, name := range hostileNames {
		s.write("odd/"+name+"/a.ts", "import '../../src/core/money'\n")
	}
	s.commit()
	s.run("git", "tag", "first")
	s.write("src/core/money.ts", "export function round(cents: number, up: boolean) { return cents + 1 }\n")
	s.commitAs("Round <script>alert(1)</script> up")
	t.Log(s.run(node, absolute(t, "vscode/test/web.mjs"), browser))
}

func needModules(t *testing.T) {
	if _, err := os.Stat("vscode/node_modules/mermaid"); err != nil && os.Getenv("ARCHLS_TEST_EDITORS") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("`npm ci` has not been run in editors/vscode")
	}
}
