package index

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	safely "github.com/natefinch/atomic"
)

// ExportMatrix replaces or makes a file atomically. It may lie outside the workspace.
func ExportMatrix(name string, content []byte) error {
	target := name
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		target = resolved
	}
	info, absent := os.Stat(target)
	if absent == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("cannot write %s: it is not a regular file", name)
	}
	err := os.MkdirAll(filepath.Dir(target), 0o777)
	if err == nil {
		err = safely.WriteFile(target, bytes.NewReader(content))
	}
	if err == nil && absent != nil {
		err = os.Chmod(target, 0o644) // a temporary file is its owner's alone
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", name, cause(err))
	}
	return nil
}
