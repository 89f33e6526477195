package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/server/lsptest"
)

// lookUp is one search for the users of a symbol, from the start of a process.
type lookUp struct {
	took   time.Duration
	peak   int64
	places int
}

// measureReferences asks twice, with an empty cache and then with what that left.
func measureReferences(folder, caches string) {
	place := placeOf(folder, *symbol)
	for _, state := range []string{"cold", "warm"} {
		own := ownReferences(folder, filepath.Join(caches, "references"))
		row("users of a symbol, "+state, own.took, fmt.Sprintf("%d places, peak %.0f MB", own.places, megabytes(own.peak)))
		if *gopls != "" {
			peer := goplsReferences(folder, filepath.Join(caches, "gopls"), place)
			row("gopls references, "+state, peer.took, fmt.Sprintf("%d places; %.1f times archls's time, %.1f times its memory",
				peer.places, ratio(peer.took, own.took), float64(peer.peak)/float64(own.peak)))
		}
	}
}

// placeOf spells a symbol's place as gopls takes it.
func placeOf(folder, query string) string {
	workspace := must(index.Open(folder))
	defer workspace.Close()
	must(workspace.Scan(context.Background(), nil))
	t := must(resolve.Find(workspace.Snapshot(), ".", query))
	line, column := text.NewLines(workspace.Snapshot().Text(t.Path)).Position(t.Decl.NameSpan.Start)
	return fmt.Sprintf("%s:%d:%d", t.Path, line, column)
}

func ownReferences(folder, cache string) lookUp {
	process := exec.Command(*program, "serve")
	process.Env = append(os.Environ(), "ARCHLS_CACHE_DIR="+cache)
	begun := time.Now()
	s := session{must(lsptest.Start(process)), filepath.Join(folder, "archls-bench.md")}
	must(s.Initialize(lsptest.Object{"capabilities": lsptest.Object{}}, folder))
	stopOn(s.Open(s.doc))
	stopOn(s.Edit(s.doc, 0, 0, "`/"+*symbol+"`\n"))
	var places []protocol.Location
	stopOn(json.Unmarshal(must(s.Call("textDocument/references", must(s.At(s.doc, "`/^")))), &places))
	found := lookUp{time.Since(begun), s.usage().peak, len(places)}
	must(s.Settle()) // which fills the cache
	stopOn(s.Stop())
	return found
}

func goplsReferences(folder, cache, place string) lookUp {
	process := exec.Command(*gopls, "references", place)
	process.Dir, process.Env = folder, append(os.Environ(), "GOPLSCACHE="+cache)
	begun := time.Now()
	out := must(process.Output())
	return lookUp{time.Since(begun), peakOf(process), strings.Count(string(out), "\n")}
}
