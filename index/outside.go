package index

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/archls/archls/index/safefile"
	"github.com/archls/archls/index/text"
)

// The files that a user names on the command line may lie anywhere.

// maxInput is the largest diff, trace or report that is read.
const maxInput = 256 << 20

// ReadInput returns the text of a file, or for "-" that of stdin.
func ReadInput(file string, stdin io.Reader) (string, error) {
	if file != "-" {
		f, err := os.Open(file)
		if err != nil {
			return "", fmt.Errorf("cannot read %s: %w", file, cause(err))
		}
		defer f.Close()
		stdin = f
	}
	raw, err := io.ReadAll(io.LimitReader(stdin, maxInput+1))
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", file, cause(err))
	} else if len(raw) > maxInput {
		return "", fmt.Errorf("cannot read %s: it is larger than 256 MiB", file)
	}
	return text.Decode(raw)
}

// WriteOutput replaces a file atomically, or makes it and its folder.
func WriteOutput(file string, content []byte) error {
	target := file
	if resolved, err := filepath.EvalSymlinks(file); err == nil {
		target = resolved
	}
	err := os.MkdirAll(filepath.Dir(target), 0o777)
	if err == nil {
		err = safefile.Write(target, content, func() error { return nil })
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", file, cause(err))
	}
	return nil
}
