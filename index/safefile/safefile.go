// Package safefile replaces a file so that nothing but its bytes changes.
//
// Invariants:
//   - After a failure or a kill the file holds the old bytes or the new ones. The one
//     exception is a file that must keep its inode: it has hard links, or an owner that
//     this process cannot give to a new file. That is overwritten, and restored on failure.
//   - Mode and owner stay. A read-only file is refused, also for root.
//   - On Linux the new bytes have no name until they are complete, so a kill leaves
//     nothing behind. Elsewhere it may leave a file that IsLeftover knows.
package safefile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

const (
	temporarySuffix = ".archls-tmp"
	// newFileMode is narrowed by the umask.
	newFileMode = 0o666
	ownerWrites = 0o200
)

var (
	errReadOnly   = errors.New("it is read-only")
	errNotRegular = errors.New("it is not a regular file")
	errKeepInode  = errors.New("a new file cannot take its place")
)

// IsLeftover reports whether a path is the temporary file of a write that was killed.
func IsLeftover(file string) bool { return strings.HasSuffix(file, temporarySuffix) }

// Write replaces a file, or makes it. It calls mayReplace at the last moment before
// the file changes, and gives up if that fails.
func Write(file string, content []byte, mayReplace func() error) error {
	old, err := os.Lstat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return swapIn(file, content, nil, mayReplace)
	case err != nil:
		return err
	case !old.Mode().IsRegular():
		return errNotRegular
	case old.Mode()&ownerWrites == 0:
		return errReadOnly
	}
	if err := swapIn(file, content, old, mayReplace); !errors.Is(err, errKeepInode) {
		return err
	}
	return overwrite(file, content, mayReplace)
}

// swapIn writes a new file and renames it over the old one, which may be nil.
func swapIn(file string, content []byte, old fs.FileInfo, mayReplace func() error) error {
	temporary := filepath.Join(filepath.Dir(file), "."+rand.Text()+temporarySuffix)
	f, name, err := create(temporary)
	if err != nil {
		return err
	}
	defer os.Remove(temporary) // once renamed, it is gone
	err = fill(f, content, old)
	if err == nil {
		err = mayReplace()
	}
	if err == nil {
		err = name()
	}
	if err := errors.Join(err, f.Close()); err != nil {
		return err
	}
	return atomic.ReplaceFile(temporary, file)
}

func createNamed(file string) (f *os.File, name func() error, err error) {
	f, err = os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, newFileMode)
	return f, func() error { return nil }, err
}

func fill(f *os.File, content []byte, old fs.FileInfo) error {
	if old != nil {
		if !takeIdentity(f, old) {
			return errKeepInode
		}
		if err := f.Chmod(old.Mode()); err != nil {
			return err
		}
	}
	if _, err := f.Write(content); err != nil {
		return err
	}
	return f.Sync()
}

// overwrite changes a file in place. It truncates last, so that the old bytes still have room on a full disk.
func overwrite(file string, content []byte, mayReplace func() error) error {
	if err := mayReplace(); err != nil {
		return err
	}
	old, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	f, err := os.OpenFile(file, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	put := func(content []byte) error {
		if _, err := f.WriteAt(content, 0); err != nil {
			return err
		}
		return f.Truncate(int64(len(content)))
	}
	if err = put(content); err != nil {
		_ = put(old) // the first failure is the one to tell
	}
	return errors.Join(err, f.Close())
}
