//go:build !unix

package safefile

import (
	"io/fs"
	"os"
)

// takeIdentity has nothing to do where a new file inherits its folder's rights.
func takeIdentity(*os.File, fs.FileInfo) bool { return true }
