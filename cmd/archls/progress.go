package main

import (
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

// progressInterval is also how long work runs before it shows progress, so that quick work shows none.
const progressInterval = 200 * time.Millisecond

// showProgress keeps a count on one line of a terminal, until erase is called. format takes
// what is done and the total. If standard error is no terminal, progress is nil.
func showProgress(format string) (progress func(done, total int), erase func()) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return nil, func() {}
	}
	var mu sync.Mutex
	shown := time.Now()
	progress = func(done, total int) {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(shown) > progressInterval {
			shown = time.Now()
			fmt.Fprint(os.Stderr, "\r\x1b[K", fmt.Sprintf(format, done, total))
		}
	}
	return progress, func() { fmt.Fprint(os.Stderr, "\r\x1b[K") }
}
