package text

import (
	"path/filepath"
	"strings"
)

// RelativePath spells target, a path from the root, as seen from a folder.
func RelativePath(folder, target string) string {
	relative, err := filepath.Rel(filepath.FromSlash("/"+folder), filepath.FromSlash("/"+target))
	if err != nil {
		return target
	}
	return filepath.ToSlash(relative)
}

// Within reports whether path is folder or lies below it, by whole components.
func Within(path, folder string) bool {
	return folder == "." || (strings.HasPrefix(path, folder) && (len(path) == len(folder) || path[len(folder)] == '/'))
}

// SharedFolders counts the folders that two paths start with alike, and returns the rest of the second.
func SharedFolders(a, b string) (n int, rest string) {
	rest = b
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			n, rest = n+1, b[i+1:]
		}
	}
	return n, rest
}
