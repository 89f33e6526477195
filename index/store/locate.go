package store

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/zeebo/xxh3"
)

// How long a cache may lie unused: one of another workspace, and one that
// another build of archls made for this workspace.
const (
	keepOthers      = 30 * 24 * time.Hour
	keepOtherBuilds = 24 * time.Hour
)

// parserFingerprint changes with any change to the grammars or to the code that
// reads facts: the Go linker puts a hash of the whole build at the start of the binary.
var parserFingerprint = sync.OnceValues(func() (uint64, error) {
	name, err := os.Executable()
	if err != nil {
		return 0, err
	}
	binary, err := os.Open(name)
	if err != nil {
		return 0, err
	}
	defer binary.Close()
	head, err := io.ReadAll(io.LimitReader(binary, 64<<10))
	return xxh3.Hash(head), err
})

// locate names the cache file for a root, and clears out files that have lain unused.
func locate(root string) (string, error) {
	folder := os.Getenv("ARCHLS_CACHE_DIR")
	if folder == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		folder = filepath.Join(user, "archls")
	}
	folder, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	parser, err := parserFingerprint()
	if err != nil {
		return "", err
	}
	workspace := fmt.Sprintf("archls-%016x-", xxh3.HashString(root))
	file := filepath.Join(folder, fmt.Sprintf("%s%016x.db", workspace, parser))
	now := time.Now()
	if os.Chtimes(file, now, now) != nil {
		prune(folder, workspace)
	}
	return file, os.MkdirAll(folder, 0o700)
}

func prune(folder, workspace string) {
	entries, _ := os.ReadDir(folder) // no folder, nothing to prune
	for _, entry := range entries {
		keep := keepOthers
		if strings.HasPrefix(entry.Name(), workspace) {
			keep = keepOtherBuilds
		}
		ours, _ := filepath.Match("archls-*-*.db", entry.Name())
		if info, err := entry.Info(); ours && err == nil && time.Since(info.ModTime()) > keep {
			remove(filepath.Join(folder, entry.Name()))
		}
	}
}
