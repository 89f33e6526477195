package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

// usage is what a running process has used, as Linux tells it.
type usage struct {
	cpu            time.Duration
	resident, peak int64
}

func usageOf(pid int) usage {
	read := func(name string) string { return string(must(os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name)))) }
	number := func(s string) int64 { return must(strconv.ParseInt(s, 10, 64)) }
	_, stat, _ := strings.Cut(read("stat"), ") ")
	fields, status := strings.Fields(stat), read("status")
	bytes := func(key string) int64 {
		_, rest, _ := strings.Cut(status, key)
		return 1024 * number(strings.Fields(rest)[0])
	}
	const tick = 10 * time.Millisecond
	return usage{time.Duration(number(fields[11])+number(fields[12])) * tick, bytes("VmRSS:"), bytes("VmHWM:")}
}
