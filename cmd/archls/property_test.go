package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/archls/archls/index/format/markdown"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/server/lsptest"
)

var (
	seeds = flag.Uint64("seeds", 4, "how many random cases each property test tries")
	burst = flag.Int("burst", 6, "the most steps that TestWarmEqualsCold takes between two comparisons")
)

// firstSeed is 0, unless ARCHLS_SEED asks for other cases.
func firstSeed(t *testing.T) uint64 {
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("ARCHLS_SEED"), "0"), 10, 64)
	must(t, err)
	return seed
}

// TestWarmEqualsCold plays random sessions. Every few steps the running server must
// give the findings and the graph of a new one that has no cache, and any subset of the
// docs must fare the same with the cache that all of them filled as with none.
func TestWarmEqualsCold(t *testing.T) {
	t.Parallel()
	var steps atomic.Int64
	t.Cleanup(func() { t.Log(steps.Load(), "steps") })
	for seed := firstSeed(t); seed < firstSeed(t)+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			p := &player{sandbox: newSandbox(t), random: rand.New(rand.NewPCG(seed, 0)), edited: map[string]bool{}, halfTyped: map[string]bool{}}
			p.play()
			steps.Add(p.steps)
		})
	}
}

// The names are few, so that imports and references often find something and often lose it.
var (
	playedFiles = []string{
		"g/a/one.go", "g/a/two.go", "g/b/one.go", "g/b/two.go", "go.mod",
		"t/a/index.ts", "t/a/one.ts", "t/b/index.ts", "t/b/one.ts", "tsconfig.json",
		"p/a/__init__.py", "p/a/one.py", "p/b/__init__.py", "p/b/one.py",
		"r/src/lib.rs", "r/src/a.rs", "r/src/b.rs", "r/Cargo.toml", "j/a/One.java", "j/b/Two.kt", "c/a/one.h", "c/b/one.c",
		"q/a/.jamb.yml", "q/a/A1.yml", "q/a/A2.yml", "q/b/.jamb.yml", "q/b/B1.yml",
		"docs/one.md", "docs/two.md", "README.md", "archls.yml", ".gitignore",
		"compose.yaml", "t/compose.yaml", ".github/workflows/ci.yaml",
	}
	// playedLinks are symbolic links. No editor opens them, since that would open one file under two names.
	playedLinks   = []string{"docs/link.md", "t/a/link.ts", "t/link.json"}
	playedFolders = []string{"g/a", "g/b", "t/a", "t/b", "p/a", "p/b", "r/src", "j/a", "c/a", "q/a", "docs"}
)

// player is a user who acts at random.
type player struct {
	sandbox
	random *rand.Rand
	client *lsptest.Client
	steps  int64
	// edited has a key for each open file, and is true if it has unsaved changes.
	edited map[string]bool
	// halfTyped has a key for each file whose unsaved text is unfinished.
	halfTyped map[string]bool
}

func (p *player) pick(options ...string) string { return options[p.random.IntN(len(options))] }

// invent makes valid text for a file.
func (p *player) invent(name string) string {
	symbol := func() string { return p.pick("OpenCart", "PayOrder", "SendMail") }
	side := func() string { return p.pick("a", "b") }
	uid := func() string { return p.pick("A1", "A2", "B1") }
	switch {
	case path.Base(name) == ".jamb.yml":
		return fmt.Sprintf("settings: {prefix: %s, parents: [%s]}\n", p.pick("A", "B"), p.pick("", "A", "B"))
	case path.Base(name) == "compose.yaml":
		return fmt.Sprintf("services:\n  %s:\n    build: ./%s\n    depends_on: [%s]\n    env_file: %s\n",
			p.pick("web", "mail"), p.pick(playedFolders...), p.pick("web", "mail"), p.pick(playedFiles...))
	case path.Ext(name) == ".yaml":
		return fmt.Sprintf("on:\n  push:\n    paths: ['%s/**']\njobs:\n  test:\n    steps:\n      - run: cat %s\n", p.pick(playedFolders...), p.pick(playedFiles...))
	case strings.HasPrefix(name, "q/"):
		return fmt.Sprintf("text: %s\nactive: %s\nlinks: [%s, %s]\n", symbol(), p.pick("true", "true", "false"), uid(), uid())
	}
	switch path.Ext(name) {
	case ".rs":
		return fmt.Sprintf("mod %s;\n%suse crate::%s::%s;\npub fn %s() { %s() }\n", side(), p.pick("", "pub "), side(), p.pick("*", symbol()), symbol(), symbol())
	case ".toml":
		return "[package]\nname = \"shop\"\nedition = \"" + p.pick("2015", "2021") + "\"\n"
	case ".java":
		return fmt.Sprintf("package %s;\nimport %s.*;\npublic class %s { %s next; }\n", side(), side(), symbol(), symbol())
	case ".kt":
		return fmt.Sprintf("package %s\nimport %s.%s\n%sclass %s(val next: %s)\n", side(), side(), symbol(), p.pick("", "private "), symbol(), symbol())
	case ".h", ".c":
		return fmt.Sprintf("#include \"%sone.h\"\nvoid %s(void) { %s(); }\n", p.pick("", "a/", "../b/"), symbol(), symbol())
	case ".go":
		return fmt.Sprintf("package %s\n\nimport other \"shop/g/%s\"\n\nfunc %s(%s) { other.%s(); %s() }\n",
			path.Base(path.Dir(name)), side(), symbol(), p.pick("", "n int"), symbol(), symbol())
	case ".ts":
		module := func() string { return p.pick("../", "@/") + side() + p.pick("", "/one", "/link") }
		return fmt.Sprintf("import { %s as used } from '%s'\nexport %s from '%s'\nexport function %s(%s) { used() }\n",
			symbol(), module(), p.pick("*", "{ "+symbol()+" }"), module(), symbol(), p.pick("", "n: number"))
	case ".py":
		return fmt.Sprintf("from %s import %s\n\n# verifies: %s\ndef %s(%s):\n    pass\n",
			p.pick("p.a", "p.b", "p.a.one", ".one"), p.pick(symbol(), "*", "one"), uid(), symbol(), p.pick("", "n"))
	case ".md":
		return fmt.Sprintf("# %s\n\n`%s()` is in `%s`.\n\nIt heeds `%s`.\n\nSee `%s`, `%s/` and [this](/docs/%s.md#%s).\n",
			p.pick("Cart", "Mail"), symbol(), p.pick(playedFiles...), p.pick("MinTries", "MaxTries"),
			side(), p.pick(playedFolders...), p.pick("one", "two", "link"), p.pick("cart", "mail")) +
			p.pick("", "", markdown.LivingBlock("--overview", "flowchart TB\n  n0[\"g\"]\n"), strings.Repeat("\nSo many words make a long doc.\n", 600))
	case ".yml":
		return fmt.Sprintf("nodes:\n  - {ref_id: a, kind: domain, source: %s/, docs: docs/one.md}\n"+
			"  - {ref_id: %s, kind: domain, source: %s/, docs: docs/two.md}\nedges:\n  - {src: a, dst: b, kind: uses}\n"+
			"rules:\n  - {name: layers, layers: [b, a]}\n  - {name: cycles, forbid_cycles: {level: file}}\n  - {name: round, forbid_cycles: {}}\n"+
			"  - {name: apart, forbid_import: {from: t/a/**, to: t/b/**}}\n",
			p.pick(playedFolders...), p.pick("b", "c"), p.pick(playedFolders...))
	case ".mod":
		return "module " + p.pick("shop", "shop", "store") + "\n"
	case ".json":
		return `{"extends": "./t/link.json", "compilerOptions": {"paths": {"@/*": ["./` + p.pick("t", "t", "src") + `/*"]}}}`
	}
	return p.pick("", "two.*", p.pick(playedFolders...)) + "\n"
}

// halfInvent makes text for a file, with its end or a few characters missing.
func (p *player) halfInvent(name string) string {
	content := p.invent(name)
	cut := p.random.IntN(len(content))
	return content[:cut] + p.pick("", content[min(cut+1+p.random.IntN(6), len(content)):])
}

func (p *player) startRepository() {
	p.git("init", "--quiet", "--initial-branch=main")
	p.commit()
	p.git("branch", "other")
}

func (p *player) play() {
	for _, name := range playedFiles {
		p.write(name, p.invent(name))
	}
	// Docs name one of these two each, and both go: what one doc asks must not change the answer for another.
	p.write("g/limits.go", "package g\n\nvar MinTries, MaxTries = 1, 5\n")
	p.startRepository()
	p.write("g/limits.go", "package g\n")
	client, log := p.serve()
	p.client = client
	defer func() {
		if p.t.Failed() && client.Process.Process.Signal(syscall.SIGQUIT) == nil {
			_ = client.Process.Wait() // it ends with its stacks, which show a watcher that is stuck
			p.t.Log(log)
		}
	}()
	p.initialize(client)
	p.observe(client)
	for range 6 {
		for range 1 + p.random.IntN(*burst) {
			p.step()
		}
		// Unsaved half-typed code keeps its earlier facts on purpose, which a new server cannot know.
		for _, name := range slices.Sorted(maps.Keys(p.halfTyped)) {
			p.do(p.pick("save", "save", "close", "type"), name)
		}
		p.compare()
		p.compareSubset()
	}
	if err := client.Stop(); err != nil || log.Len() > 0 {
		p.t.Errorf("the server ended with %v, and logged:\n%s", err, log)
	}
}

func (p *player) step() {
	action := p.pick("type", "type", "type", "half type", "half type", "save", "close", "write", "write", "half write",
		"delete", "rename", "move folder", "swap trees", "commit", "switch", "review", "new repository", "link")
	name := p.pick(playedFiles...)
	if open := slices.Sorted(maps.Keys(p.edited)); action == "save" || action == "close" {
		if len(open) == 0 {
			return
		}
		name = p.pick(open...)
	}
	p.do(action, name)
}

func (p *player) retype(name, content string) {
	file := p.path(name)
	if !p.client.IsOpen(file) {
		must(p.t, p.client.Open(file))
	}
	// Text that is on disk counts as reloaded, and the server may look some steps later. So no typed text is like any written one.
	const shifts = 20
	content = strings.Repeat("\n", 2+int(p.steps%shifts)) + content
	old, _ := p.client.Text(file)
	must(p.t, p.client.Edit(file, 0, len(old), content))
	p.edited[name] = true
}

func (p *player) do(action, name string) {
	p.t.Log(action, name)
	p.steps++
	file := p.path(name)
	switch action {
	case "type":
		p.retype(name, p.invent(name))
		delete(p.halfTyped, name)
	case "half type":
		p.retype(name, p.halfInvent(name))
		p.halfTyped[name] = true
	case "save":
		must(p.t, os.MkdirAll(path.Dir(file), 0o755))
		must(p.t, p.client.Save(file))
		p.edited[name] = false
		delete(p.halfTyped, name)
	case "close":
		must(p.t, p.client.Close(file))
		delete(p.edited, name)
		delete(p.halfTyped, name)
	case "half write":
		p.write(name, p.halfInvent(name))
	case "new repository":
		must(p.t, os.RemoveAll(p.path(".git")))
		p.startRepository()
	case "write":
		p.write(name, p.invent(name))
	case "delete":
		must(p.t, os.RemoveAll(file))
	case "rename":
		p.move(name, p.pick(slices.DeleteFunc(slices.Clone(playedFiles), func(other string) bool { return path.Ext(other) != path.Ext(name) })...))
	case "link":
		link := p.pick(playedLinks...)
		target := p.pick(slices.DeleteFunc(slices.Clone(playedFiles), func(other string) bool { return path.Ext(other) != path.Ext(link) })...)
		must(p.t, errors.Join(os.MkdirAll(path.Dir(p.path(link)), 0o755), os.RemoveAll(p.path(link))))
		must(p.t, os.Symlink(text.RelativePath(path.Dir(link), target), p.path(link)))
	case "move folder":
		from := p.pick(playedFolders...)
		p.move(from, path.Join(path.Dir(from), p.pick("a", "b")))
	case "swap trees":
		one, other := p.pick("g", "t", "p"), p.pick("g", "t", "p")
		p.move(one, "aside")
		p.move(other, one)
		p.move("aside", p.pick(one, other))
	case "commit":
		p.commit()
	case "switch":
		p.commit()
		p.git("checkout", "--quiet", p.pick("main", "other"))
	case "review":
		_ = p.command("archls", "review", "--all").Run() // there may be no doc left to review
	}
}

func (p *player) move(from, to string) {
	if _, err := os.Lstat(p.path(from)); err != nil || from == to {
		return
	}
	p.t.Log("  from", from, "to", to)
	must(p.t, os.RemoveAll(p.path(to)))
	must(p.t, os.MkdirAll(path.Dir(p.path(to)), 0o755))
	must(p.t, os.Rename(p.path(from), p.path(to)))
}

// observe returns a server's diagnostics, each file's neighbours, and the users of some services and symbols, a line each.
func (p *player) observe(client *lsptest.Client) []string {
	stale, err := client.Settle()
	must(p.t, err)
	lines := []string{"stale " + string(stale)}
	for file, diagnostics := range client.Diagnostics() {
		encoded, err := json.Marshal(diagnostics)
		must(p.t, err)
		lines = append(lines, file+" "+string(encoded))
	}
	for _, name := range playedFiles {
		overview, err := client.Call("workspace/executeCommand", lsptest.Object{
			"command": "archls.overview", "arguments": []lsptest.Object{{"uri": lsptest.URI(p.path(name))}},
		})
		lines = append(lines, fmt.Sprintf("%s %s %v", name, overview, err))
	}
	for _, target := range []string{"service:web", "service:mail", "t/a/one.ts#OpenCart", "g/a/one.go#PayOrder", "p/a/one.py#SendMail", "a"} {
		places, err := client.Call("workspace/executeCommand", lsptest.Object{
			"command": "archls.dependents", "arguments": []lsptest.Object{{"uri": lsptest.URI(p.root), "target": target}},
		})
		lines = append(lines, fmt.Sprintf("%s %s %v", target, places, err))
	}
	slices.Sort(lines)
	return lines
}

// compare holds the server to a new one, before and after both are given the same half-typed text.
func (p *player) compare() {
	next := p.pick(playedFiles...)
	if !p.client.IsOpen(p.path(next)) {
		must(p.t, p.client.Open(p.path(next)))
		p.edited[next] = false
	}
	cold, _ := p.withCache(p.t.TempDir()).serve()
	p.initialize(cold)
	tell := func(method, name string) {
		content, _ := p.client.Text(p.path(name))
		document := lsptest.Object{"uri": lsptest.URI(p.path(name)), "version": 1, "text": content}
		must(p.t, cold.Notify(method, lsptest.Object{"textDocument": document, "contentChanges": []lsptest.Object{{"text": content}}}))
	}
	for name, edited := range p.edited {
		tell("textDocument/didOpen", name)
		if edited {
			tell("textDocument/didChange", name)
		}
	}
	p.await(p.observe(cold))

	p.do("half type", next)
	tell("textDocument/didChange", next)
	p.await(p.observe(cold))
	must(p.t, cold.Stop())
}

// compareSubset judges some of the docs alone, which a dry run of their review does.
func (p *player) compareSubset() {
	args := []string{"review", "--dry-run", "--json"}
	for _, name := range playedFiles {
		if _, err := os.Stat(p.path(name)); err == nil && path.Ext(name) == ".md" && p.random.IntN(2) == 0 {
			args = append(args, name)
		}
	}
	warm, warmErr := p.command("archls", args...).CombinedOutput()
	cold, coldErr := p.withCache(p.t.TempDir()).command("archls", args...).CombinedOutput()
	if string(warm) != string(cold) {
		p.t.Fatalf("%v gives with the cache (%v):\n%s\nand without (%v):\n%s", args, warmErr, warm, coldErr, cold)
	}
}

func (p *player) await(want []string) {
	// Nothing tells a client that the watcher has caught up.
	var got []string
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); {
		if p.client.Await(50*time.Millisecond, func() bool { got = p.observe(p.client); return slices.Equal(got, want) }) {
			return
		}
	}
	only := func(these, those []string) string {
		return strings.ReplaceAll(strings.Join(slices.DeleteFunc(slices.Clone(these), func(line string) bool { return slices.Contains(those, line) }), "\n"), p.root, "")
	}
	p.t.Fatalf("only the running server says:\n%s\nonly a new one says:\n%s", only(got, want), only(want, got))
}
