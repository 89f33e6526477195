package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

// measureManifests times the commands that read all of a workspace's YAML, with an empty cache and then with what that left.
func measureManifests(caches string, n int) {
	folder := filepath.Join(caches, "generated")
	generateManifests(folder, n)
	for _, args := range [][]string{{"why", "service:app0"}, {"check"}} {
		for _, state := range []string{"cold", "warm"} {
			process := exec.Command(*program, append(args, "--project", folder)...)
			process.Env = append(os.Environ(), "ARCHLS_CACHE_DIR="+filepath.Join(caches, args[0]))
			begun := time.Now()
			must(process.Output())
			row(args[0]+", "+state, time.Since(begun), fmt.Sprintf("peak %.0f MB", megabytes(peakOf(process))))
		}
	}
}

// peakOf is the most memory that a process had, once it has ended.
func peakOf(process *exec.Cmd) int64 {
	return 1024 * process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
}
