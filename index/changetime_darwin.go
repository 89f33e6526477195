package index

import (
	"io/fs"
	"syscall"
)

// changeTime catches a write that kept the size and restored the modification time.
func changeTime(info fs.FileInfo) int64 { return info.Sys().(*syscall.Stat_t).Ctimespec.Nano() }
