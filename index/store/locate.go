package store

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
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
	_ = os.Chtimes(file, now, now) // a new cache has no file yet
	prune(folder, workspace)
	return file, os.MkdirAll(folder, 0o700)
}

// prune removes the caches that have lain unused, and then the least recently used until the rest fit
// the budget. The one in use is the newest, so it goes only if it is beyond the budget by itself.
func prune(folder, workspace string) {
	entries, _ := os.ReadDir(folder) // no folder, nothing to prune
	var caches []fs.FileInfo
	for _, entry := range entries {
		ours, _ := filepath.Match("archls-*-*.db", entry.Name())
		if info, err := entry.Info(); ours && err == nil {
			caches = append(caches, info)
		}
	}
	slices.SortFunc(caches, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	room := budget()
	for _, cache := range caches {
		keep := keepOthers
		if strings.HasPrefix(cache.Name(), workspace) {
			keep = keepOtherBuilds
		}
		if time.Since(cache.ModTime()) > keep || cache.Size() > room {
			remove(filepath.Join(folder, cache.Name()))
		} else {
			room -= cache.Size()
		}
	}
}

// defaultBudget holds dozens of large workspaces.
const defaultBudget = 2 << 30

// budget is how many bytes the caches may take together. ARCHLS_CACHE_MB sets it.
func budget() int64 {
	if megabytes, err := strconv.ParseInt(os.Getenv("ARCHLS_CACHE_MB"), 10, 32); err == nil {
		return megabytes << 20
	}
	return defaultBudget
}
