package diagram

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/graph"
	"github.com/archls/archls/index/text"
)

// TSV writes a row of from, to and kind for each edge, sorted.
func TSV(out io.Writer, g *graph.Graph) error {
	names := make([]string, len(g.Names))
	for v, name := range g.Names {
		names[v] = text.Plain(name)
	}
	var rows []string
	for v := range names {
		for _, e := range g.Out(int32(v)) {
			rows = append(rows, names[v]+"\t"+names[e.To]+"\t"+text.Plain(e.Kind)+"\n")
		}
	}
	slices.Sort(rows)
	w := bufio.NewWriter(out)
	for _, row := range slices.Compact(rows) {
		_, _ = w.WriteString(row) // Flush returns the first error
	}
	return w.Flush()
}

// UnresolvedImports lists the imports that should lead into the workspace and do not.
func UnresolvedImports(snapshot *index.Snapshot) string {
	var out strings.Builder
	for v, name := range snapshot.Paths() {
		for _, i := range snapshot.Unresolved(int32(v)) {
			fmt.Fprintf(&out, "%s:%d: unresolved import %q\n", text.Plain(name), i.Line+1, i.Spec)
		}
	}
	return out.String()
}
