package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/archls/archls/server/lsptest"
)

// session is a server with one unsaved doc open, which links to a doc and names the hub.
type session struct {
	*lsptest.Client
	doc string
}

// The words of that doc on which it hovers.
const onHub, onLink = "and `/^", "[a d^oc"

// start returns once a hover on some words has a complete answer, and how long that took.
func start(process *exec.Cmd, w workload, words, complete string) (session, time.Duration) {
	begun := time.Now()
	s := session{must(lsptest.Start(process)), filepath.Join(w.folder, "archls-bench.md")}
	must(s.Initialize(lsptest.Object{"capabilities": lsptest.Object{}}, w.folder))
	stopOn(s.Open(s.doc))
	stopOn(s.Edit(s.doc, 0, 0, fmt.Sprintf("# Bench\n\n[a doc](%s) and `/%s`\n\n", w.doc, w.hub)))
	for at := must(s.At(s.doc, words)); !strings.Contains(string(must(s.Call("textDocument/hover", at))), complete); time.Sleep(2 * time.Millisecond) {
		if time.Since(begun) > 10*time.Minute {
			log.Panic("no complete hover after ten minutes")
		}
	}
	return s, time.Since(begun)
}

func (s session) usage() usage { return usageOf(s.Process.Process.Pid) }

// hoverSamples leaves 15 beyond the 95th percentile, so that no single pause decides it.
const hoverSamples = 300

func (s session) hovers(words string) time.Duration {
	at := must(s.At(s.doc, words))
	return p95(hoverSamples, func(int) { must(s.Call("textDocument/hover", at)) })
}

// keystrokes breaks and repairs a link in turn, each time after an edit to source, and waits for the diagnostics.
func (s session) keystrokes(source string, n int) time.Duration {
	stopOn(s.Open(source))
	link := strings.Index(must(s.Text(s.doc)), "](") + 2
	end := len(must(s.Text(source)))
	stopOn(s.Edit(source, end, end, "\n"))
	return p95(n, func(i int) {
		broken := i%2 == 0
		if broken {
			stopOn(s.Edit(source, end, end, " "))
			stopOn(s.Edit(s.doc, link, link, "x"))
		} else {
			stopOn(s.Edit(source, end, end+1, ""))
			stopOn(s.Edit(s.doc, link, link+1, ""))
		}
		s.awaitFindings(s.doc, broken)
	})
}

// measureEdits types in a generated workspace. Each keystroke breaks or mends something, and ends with the diagnostics.
func (s session) measureEdits(w workload) {
	middle := *modules / 2
	source := filepath.Join(w.folder, "src", moduleName(middle)+".ts")
	// The import of a later module closes a cycle, and one letter more makes it lead nowhere.
	later := s.importerOf(w, middle)
	row("keystroke in an import, p95", s.toggle(source, "\nimport '../"+later+"x';\n", later+"x", later), "")
	// Only an import's diagnostic tells that the keystroke has arrived, so it changes along with the name.
	row("keystroke in a declaration, p95", s.toggle(source, "\nexport function a() {} import './allowed';\n", "a() {} import './allowed", "b() {} import './forbidden"), "")
	link := fmt.Sprintf("overview %d](../", *modules/filesPerLine/10)
	row("keystroke in a long doc, p95", s.toggle(filepath.Join(w.folder, longDoc), "", link, link+"x"), fmt.Sprint(*modules/filesPerLine, " lines"))
}

// importerOf names a module of a later folder that imports one of the folder of a module.
func (s session) importerOf(w workload, module int) string {
	folder := fmt.Sprintf("'../part%d/", module/modulesPerFolder)
	for i := module + modulesPerFolder; ; i++ {
		if strings.Contains(must(s.Text(filepath.Join(w.folder, "src", moduleName(i)+".ts"))), folder) {
			return moduleName(i)
		}
	}
}

// toggle adds some text to a file, and then changes sound words to broken ones and back.
func (s session) toggle(file, added, sound, broken string) time.Duration {
	stopOn(s.Open(file))
	end := len(must(s.Text(file)))
	stopOn(s.Edit(file, end, end, added))
	must(s.Settle())
	at := strings.LastIndex(must(s.Text(file)), sound)
	words := []string{sound, broken}
	took := p95(*edits/2*2, func(i int) {
		stopOn(s.Edit(file, at, at+len(words[i%2]), words[1-i%2]))
		s.awaitFindings(file, i%2 == 0)
	})
	stopOn(s.Close(file))
	return took
}

// itemKeystrokes adds and removes a letter before some words of a reviewed item, and waits for the diagnostics.
func (s session) itemKeystrokes(item, words string) time.Duration {
	if !s.IsOpen(item) {
		stopOn(s.Open(item))
	}
	at := strings.Index(must(s.Text(item)), words)
	return p95(*edits/2*2, func(i int) {
		broken := i%2 == 0
		stopOn(s.Edit(item, at, at+i%2, "x"[i%2:]))
		s.awaitFindings(item, broken)
	})
}

func (s session) awaitFindings(file string, some bool) {
	if !s.Await(time.Minute, func() bool { return len(s.Diagnostics()[file]) > 0 == some }) {
		log.Panic("no diagnostics after a minute")
	}
}

// measureServer prints the server's figures, and returns what its cold start used.
func measureServer(w workload) usage {
	serve := func() *exec.Cmd { return exec.Command(*program, "serve") }
	s, cold := start(serve(), w, onHub, "direct dependent")
	used := s.usage()
	row("cold start to a complete hover", cold, fmt.Sprintf("%.2f cores busy, peak %.0f MB", ratio(used.cpu, cold), megabytes(used.peak)))
	must(s.Settle())
	time.Sleep(time.Second)
	rested := s.usage()
	fmt.Printf("%-34s %10.0f MB  %.2f times the source\n", "memory once indexed", megabytes(rested.resident), float64(rested.resident)/float64(w.bytes))
	time.Sleep(3 * time.Second)
	row("CPU in 3 s of idling", s.usage().cpu-rested.cpu, "")
	stopOn(s.Stop())

	s, warm := start(serve(), w, onHub, "direct dependent")
	row("warm start to a complete hover", warm, fmt.Sprintf("1/%.1f of cold", ratio(cold, warm)))
	must(s.Settle())
	row("hover on the hub, p95", s.hovers(onHub), w.hub)
	onDoc := time.Duration(0)
	if w.doc != "" {
		onDoc = s.hovers(onLink)
		row("hover on a link, p95", onDoc, w.doc)
		for _, half := range []string{"first", "second"} {
			typing := s.keystrokes(filepath.Join(w.folder, w.typical), *edits/4*2)
			row("keystroke to diagnostics, p95", typing, fmt.Sprintf("%.0f MB after the %s half", megabytes(s.usage().resident), half))
		}
	}
	if *modules > 0 {
		s.measureEdits(w)
	}
	if w.item != "" {
		item := filepath.Join(w.folder, w.item)
		row("keystroke in an item's text, p95", s.itemKeystrokes(item, "The system"), "")
		row("keystroke in an item's link, p95", s.itemKeystrokes(item, "SYS"), "")
	}
	stopOn(s.Stop())

	measureMap(w, warm)
	if *marksman != "" {
		measureMarksman(w, onDoc)
	}
	return used
}

// measureMarksman times the first hover on a link, from the start of a process. onDoc is what archls's later ones take.
func measureMarksman(w workload, onDoc time.Duration) {
	peer, first := start(exec.Command(*marksman, "server"), w, onLink, "contents")
	row("marksman, start to a hover", first, "")
	hover := peer.hovers(onLink)
	row("marksman, hover on a link, p95", hover, fmt.Sprintf("%.1f times archls's", ratio(hover, onDoc)))
	stopOn(peer.Process.Process.Kill())
	cache := "ARCHLS_CACHE_DIR=" + os.Getenv("ARCHLS_CACHE_DIR") + "-link"
	for _, state := range []string{"cold", "warm"} {
		process := exec.Command(*program, "serve")
		process.Env = append(os.Environ(), cache)
		s, own := start(process, w, onLink, "contents")
		row("start to a hover on a link, "+state, own, fmt.Sprintf("%.1f times sooner than marksman", ratio(first, own)))
		must(s.Settle())
		stopOn(s.Stop())
	}
}
