// Command bench measures a real archls binary on a folder, over standard input and
// output. It writes nothing to the folder. docs/performance.md has its figures.
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/archls/archls/index"
)

var (
	program   = flag.String("archls", "archls", "the `program` to measure")
	marksman  = flag.String("marksman", "", "also measure this marksman `program`, on the same link")
	symbol    = flag.String("symbol", "", "also time the search for the users of this `path#Symbol`")
	gopls     = flag.String("gopls", "", "also measure this gopls `program`, on the same symbol")
	lychee    = flag.String("lychee", "", "also time this lychee `program` on the docs")
	growth    = flag.Bool("growth", false, "measure only how the costs that could outgrow their input do, at ten times that")
	edits     = flag.Int("edits", 200, "how many keystrokes to type")
	bare      = flag.Bool("bare", true, "also time a bare tree-sitter parse")
	check     = flag.Bool("check", true, "also time two runs of `archls check`")
	modules   = flag.Int("generate", 0, "measure a generated workspace of this many `files`, not a folder")
	manifests = flag.Int("manifests", 0, "measure only the services of this many generated Kubernetes `files`")
	items     = flag.Int("items", 0, "add this many `requirements` to a generated workspace")
)

func main() {
	log.SetFlags(0)
	flag.Usage = func() {
		log.Print("usage: go run ./cmd/archls-bench [flags] [FOLDER]\nThe default folder is the Go toolchain's source.")
		flag.PrintDefaults()
	}
	flag.Parse()
	caches := must(os.MkdirTemp("", "archls-bench"))
	defer os.RemoveAll(caches)
	if *growth {
		measureGrowth(caches)
		return
	}
	if *manifests > 0 {
		measureManifests(caches, *manifests)
		return
	}
	folder, item := flag.Arg(0), ""
	if *modules > 0 {
		folder = filepath.Join(caches, "generated")
		generate(folder, *modules)
		if *items > 0 {
			item = generateItems(folder, *items)
		}
	} else if folder == "" {
		folder = filepath.Join(strings.TrimSpace(string(must(exec.Command("go", "env", "GOROOT").Output()))), "src")
	}
	folder = must(filepath.Abs(folder))
	useCache := func(name string) { stopOn(os.Setenv("ARCHLS_CACHE_DIR", filepath.Join(caches, name))) }

	useCache("survey")
	w := survey(folder)
	w.item = item
	fmt.Printf("%s: %d source files, %.1f MB\n", folder, len(w.sources), megabytes(w.bytes))
	useCache("serve")
	cold := measureServer(w)
	if *bare {
		parse := bareParse(w)
		row("bare parse, CPU", parse, "")
		row("cold index, CPU", cold.cpu, fmt.Sprintf("%.2f times the bare parse", ratio(cold.cpu, parse)))
	}
	if *symbol != "" {
		measureReferences(folder, caches)
	}
	if *check {
		useCache("check")
		measureChecks(w)
	}
}

func measureChecks(w workload) {
	const runs = 9
	first, second := runCheck(w.folder), runCheck(w.folder)
	row("first check", first, "")
	row("second check", second, fmt.Sprintf("1/%.1f of the first", ratio(first, second)))
	// A path makes the check judge every doc, as any change does.
	judging := median(runs, func(int) { runCheck(w.folder, ".") })
	row("later check that judges, median", judging, fmt.Sprintf("1/%.1f of the first", ratio(first, judging)))
	if *lychee == "" {
		return
	}
	later := median(runs, func(int) { runCheck(w.folder) })
	peer := median(runs, func(int) {
		process := exec.Command(*lychee, append([]string{"--offline", "--include-fragments", "--no-progress"}, w.docs...)...)
		process.Dir = w.folder
		if _, foundBroken := errors.AsType[*exec.ExitError](process.Run()); process.ProcessState == nil || (foundBroken && process.ProcessState.ExitCode() != 2) {
			log.Panic("lychee did not run")
		}
	})
	row("later check, median", later, "")
	row("lychee, median", peer, fmt.Sprintf("archls takes %.2f times as long", ratio(later, peer)))
}

func must[T any](value T, err error) T {
	stopOn(err)
	return value
}

func stopOn(err error) {
	if err != nil {
		log.Panic(err) // unlike Fatal, this lets the caches be removed
	}
}

func row(name string, d time.Duration, remark string) {
	fmt.Printf("%-34s %10.2f ms  %s\n", name, float64(d)/1e6, remark)
}

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }
func megabytes(n int64) float64        { return float64(n) / 1e6 }

// percentile times n runs of something.
func percentile(percent, n int, do func(i int)) time.Duration {
	samples := make([]time.Duration, n)
	for i := range samples {
		begun := time.Now()
		do(i)
		samples[i] = time.Since(begun)
	}
	slices.Sort(samples)
	return samples[n*percent/100]
}

func p95(n int, do func(i int)) time.Duration    { return percentile(95, n, do) }
func median(n int, do func(i int)) time.Duration { return percentile(50, n, do) }

// workload is a folder, and what to ask about in it.
type workload struct {
	folder        string
	sources, docs []string
	bytes         int64
	// hub is the file with most dependents, typical one of median size, and doc the doc to link to.
	hub, typical, doc string
	// item is a requirement with a link, if any were generated.
	item string
}

// survey also brings the files into the system's cache, so that no figure is one of the disk.
func survey(folder string) workload {
	workspace := must(index.Open(folder))
	defer workspace.Close()
	must(workspace.Scan(context.Background(), nil))
	snapshot := workspace.Snapshot()
	w := workload{folder: folder}
	sizes, most := map[string]int64{}, -1
	for v, f := range snapshot.All() {
		if f.Doc != nil && (w.doc == "" || f.Path == "README.md") {
			w.doc = f.Path
		}
		if f.Doc != nil {
			w.docs = append(w.docs, f.Path)
		}
		if f.Facts == nil {
			continue
		}
		sizes[f.Path] = must(os.Stat(filepath.Join(folder, f.Path))).Size()
		w.sources = append(w.sources, f.Path)
		w.bytes += sizes[f.Path]
		if n := len(snapshot.FileGraph().In(int32(v))); n > most {
			w.hub, most = f.Path, n
		}
	}
	if w.hub == "" {
		log.Panic("the folder has no source that archls reads")
	}
	slices.SortStableFunc(w.sources, func(a, b string) int { return cmp.Compare(sizes[b], sizes[a]) })
	w.typical = w.sources[len(w.sources)/2]
	return w
}

func runCheck(folder string, paths ...string) time.Duration {
	start := time.Now()
	must(exec.Command(*program, append([]string{"check", "--fail-on", "never", "--project", folder}, paths...)...).Output())
	return time.Since(start)
}
