package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// axis is a kind of input whose cost could grow faster than its size.
type axis struct {
	name string
	// size is the smaller of the two that are measured.
	size int
	fill func(folder string, n int)
}

var axes = []axis{
	{"broken anchors", 200, func(folder string, n int) {
		write(folder, "api.md", repeat(n, "## Section about topic %[1]d\n\n[See](#section-on-the-thing-%[1]d)\n\n"))
	}},
	{"broken links", 200, func(folder string, n int) {
		for i := range n {
			write(folder, fmt.Sprintf("docs/some-page-%d.md", i), fmt.Sprintf("# Page\n\n[Next](missing-page-%d.md)\n", i))
		}
	}},
	{"folders in a link", 800, func(folder string, n int) { write(folder, "a.md", "[x]("+strings.Repeat("a/", n)+"b.md)\n") }},
	{"levels of part_of", 60, fillLevels},
	{"uncommitted moves", 40, fillMoves},
}

func repeat(n int, format string) string {
	var all strings.Builder
	for i := range n {
		fmt.Fprintf(&all, format, i)
	}
	return all.String()
}

func fillLevels(folder string, n int) {
	edges := "edges:\n"
	for i := range n {
		write(folder, fmt.Sprintf("src/m%d/a.ts", i), fmt.Sprintf("import '../m%d/a'\nexport const a = 1\n", i/2))
		if i > 0 {
			edges += fmt.Sprintf("  - {src: n%d, dst: n%d, kind: part_of}\n", i, i-1)
		}
	}
	nodes := "nodes:\n" + repeat(n, "  - {ref_id: n%[1]d, kind: part, source: src/m%[1]d}\n")
	write(folder, "archls.yml", nodes+edges+"rules:\n  - {name: small, check: {for: {kind: part}, max_files: 5}}\n")
}

func fillMoves(folder string, n int) {
	writeParts := func(parent, up string) {
		for i := range n {
			body := repeat(30, fmt.Sprintf("export const size%d_%%d = unit\n", i))
			write(folder, fmt.Sprintf("%s/Part%d/index.ts", parent, i), "import {unit} from '"+up+"unit'\n"+body)
		}
	}
	write(folder, "README.md", "# Shop\n\nSee `ui/Part1/index.ts`.\n")
	writeParts("ui", "../../")
	commitAll(folder)
	stopOn(os.RemoveAll(filepath.Join(folder, "ui")))
	writeParts("app/ui", "../../../")
}

func git(folder string, args ...string) {
	must(exec.Command("git", append([]string{"-C", folder, "-c", "user.name=bench", "-c", "user.email=bench@example.com"}, args...)...).Output())
}

func commitAll(folder string) {
	git(folder, "init", "--quiet")
	git(folder, "add", "--all")
	git(folder, "commit", "--quiet", "--message", "change")
}

// measureGrowth times a warm check on each axis, at its size and at ten times that.
func measureGrowth(caches string) {
	stopOn(os.Setenv("ARCHLS_CACHE_DIR", filepath.Join(caches, "growth")))
	for _, a := range axes {
		var times []time.Duration
		for _, n := range []int{a.size, 10 * a.size} {
			folder := filepath.Join(caches, fmt.Sprint(a.name, n))
			a.fill(folder, n)
			runCheck(folder)
			times = append(times, median(3, func(int) { runCheck(folder, ".") }))
		}
		row(fmt.Sprint(10*a.size, " ", a.name), times[1], fmt.Sprintf("%.1f times that of %d", ratio(times[1], times[0]), a.size))
	}
	countGitProcesses(filepath.Join(caches, "processes"))
}

// countGitProcesses types while git's settings change, each time of which opens the repository again.
func countGitProcesses(folder string) {
	const changes, keys = 40, 30
	write(folder, "pay.go", "package pay\n\nfunc Refund() {}\n")
	write(folder, "README.md", "# Pay\n\n`Refund()` pays back.\n")
	commitAll(folder)
	write(folder, "pay.go", "package pay\n")
	commitAll(folder)
	s, _ := start(exec.Command(*program, "serve"), workload{folder: folder, doc: "README.md", hub: "pay.go"}, onLink, "contents")
	for i := range changes {
		git(folder, "config", fmt.Sprintf("branch.b%d.remote", i), "origin")
		for range keys {
			stopOn(s.Edit(s.doc, 0, 0, "\n"))
			time.Sleep(3 * time.Millisecond)
		}
		must(s.Settle())
	}
	time.Sleep(time.Second) // for the processes that end by themselves
	children := 0
	for _, list := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", s.Process.Process.Pid))) {
		children += len(strings.Fields(string(must(os.ReadFile(list)))))
	}
	fmt.Printf("%-34s %10d     after %d changes to git's settings\n", "git processes", children, changes)
	stopOn(s.Stop())
}
