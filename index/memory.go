package index

import (
	"runtime/debug"

	"github.com/archls/archls/index/lang/syntax"
)

// ReleaseMemory gives back what indexing needed only for a while. It takes a garbage collection.
func ReleaseMemory() {
	debug.FreeOSMemory()
	syntax.Trim()
}
