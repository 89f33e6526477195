package safefile

import (
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// create opens a file that appears at its path only once name is called.
func create(file string) (f *os.File, name func() error, err error) {
	f, err = os.OpenFile(filepath.Dir(file), os.O_WRONLY|unix.O_TMPFILE, newFileMode)
	if err != nil { // not every file system has O_TMPFILE
		return createNamed(file)
	}
	handle := fmt.Sprintf("/proc/self/fd/%d", f.Fd())
	if _, err := os.Lstat(handle); err != nil {
		_ = f.Close() // nothing was written
		return createNamed(file)
	}
	return f, func() error { return unix.Linkat(unix.AT_FDCWD, handle, unix.AT_FDCWD, file, unix.AT_SYMLINK_FOLLOW) }, nil
}
