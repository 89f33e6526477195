package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"
)

// measureMap times `archls web` from its start to the last byte of the map. warm is a warm start of the language server.
func measureMap(w workload, warm time.Duration) {
	begun := time.Now()
	process := exec.Command(*program, "web", "--project", w.folder)
	printed := must(process.StdoutPipe())
	stopOn(process.Start())
	answer := must(http.Get(strings.TrimSpace(must(bufio.NewReader(printed).ReadString('\n')))))
	page := string(must(io.ReadAll(answer.Body)))
	took := time.Since(begun)
	stopOn(answer.Body.Close())
	stopOn(process.Process.Signal(os.Interrupt))
	stopOn(process.Wait())
	if !strings.Contains(page, "<svg") {
		log.Panic("the page has no map")
	}
	row("warm start to the map", took, fmt.Sprintf("%.2f times the warm start to a hover", ratio(took, warm)))
}
