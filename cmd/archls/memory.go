package main

import (
	"os"
	"runtime/debug"

	"github.com/archls/archls/index/lang/syntax"
)

// How much the heap may grow between garbage collections, in percent.
const (
	// whileIndexing is high because indexing keeps most of what it allocates, so collecting often is waste.
	whileIndexing = 300
	// whileServing is Go's default, for a server that stays for hours.
	whileServing = 100
)

// paceCollector leaves the pace to the user, if they have set one.
func paceCollector(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}

// releaseMemory gives back what indexing needed only for a while. It takes a garbage collection.
func releaseMemory() {
	paceCollector(whileServing)
	debug.FreeOSMemory()
	syntax.Trim()
}
