package index

import (
	"runtime/debug"

	"github.com/archls/archls/index/lang/syntax"
)

// SpendMemory makes garbage collection rare until ReleaseMemory. Indexing keeps most
// of what it allocates, so collecting often is waste.
func SpendMemory() { debug.SetGCPercent(300) }

// ReleaseMemory gives back what indexing needed only for a while. It takes a garbage collection.
func ReleaseMemory() {
	debug.SetGCPercent(100)
	debug.FreeOSMemory()
	syntax.Trim()
}
