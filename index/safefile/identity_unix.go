//go:build unix

package safefile

import (
	"io/fs"
	"os"
	"syscall"
)

// takeIdentity gives a new file the owner of an old one, and reports whether it can stand in for it.
func takeIdentity(f *os.File, old fs.FileInfo) bool {
	stat, ok := old.Sys().(*syscall.Stat_t)
	return !ok || (stat.Nlink <= 1 && f.Chown(int(stat.Uid), int(stat.Gid)) == nil)
}
