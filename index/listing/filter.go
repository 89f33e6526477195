package listing

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/archls/archls/index/class"
)

// maxDepth is how many folders of a path are judged. Each is asked for its .gitignore, and a link may spell thousands.
const maxDepth = 64

// Filter tells which paths are kept out of a workspace. A path need not exist.
type Filter struct {
	Around  Surroundings
	Classes class.Rules
	read    func(path string) (string, error)

	mu sync.Mutex
	// patterns and folders are keyed by paths from the repository's top.
	patterns map[string][]gitignore.Pattern
	// folders holds whether a .gitignore covers a folder.
	folders map[string]bool
}

// NewFilter makes a filter that reads each .gitignore once, when first needed.
func NewFilter(classes class.Rules, read func(path string) (string, error), around Surroundings) *Filter {
	return &Filter{Around: around, Classes: classes, read: read, patterns: map[string][]gitignore.Pattern{}, folders: map[string]bool{}}
}

// Excluded reports whether a path lies in a vendored folder, or the model excludes it.
func (f *Filter) Excluded(file string) bool {
	return f.Classes.LeavesOut(file, false) || f.Classes.Excludes(file)
}

// Ignored reports whether a path is Excluded, or git's ignore files cover it.
func (f *Filter) Ignored(file string, folder bool) bool {
	if f.Classes.LeavesOut(file, folder) || f.Classes.Excludes(file) {
		return true
	}
	if f.Around.Prefix != "" {
		file = path.Join(f.Around.Prefix, file)
	}
	names := strings.SplitN(file, "/", maxDepth+1)
	if len(names) > maxDepth {
		file, folder = path.Join(names[:maxDepth]...), true
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.covered(file, folder)
}

// covered follows git: nothing below an ignored folder can be taken back in.
func (f *Filter) covered(file string, folder bool) bool {
	parent := path.Dir(file)
	if parent != "." && parent != file {
		above, known := f.folders[parent]
		if !known {
			above = f.covered(parent, true)
			f.folders[parent] = above
		}
		if above {
			return true
		}
	}
	patterns := f.inForce(parent)
	return len(patterns) > 0 && gitignore.NewMatcher(patterns).Match(strings.Split(file, "/"), folder)
}

// inForce returns the patterns of a folder and of those above it.
func (f *Filter) inForce(folder string) []gitignore.Pattern {
	patterns, known := f.patterns[folder]
	if known {
		return patterns
	}
	var domain []string
	if folder != "." && folder != "/" {
		patterns = slices.Clip(f.inForce(path.Dir(folder)))
		domain = strings.Split(folder, "/")
	}
	for line := range strings.Lines(f.ignoreFile(folder)) {
		line = strings.TrimRight(line, "\r\n")
		if strings.TrimSpace(line) != "" && line[0] != '#' {
			patterns = append(patterns, gitignore.ParsePattern(line, domain))
		}
	}
	f.patterns[folder] = patterns
	return patterns
}

// ignoreFile returns the patterns that a folder adds. Later ones win, so the repository's own go first.
func (f *Filter) ignoreFile(folder string) string {
	var content string
	if below, inWorkspace := strings.CutPrefix(folder+"/", f.Around.Prefix); inWorkspace {
		content, _ = f.read(path.Join(below, ".gitignore")) // most folders have none
	} else if filepath.IsLocal(folder) {
		content = f.Around.ignoreFile(folder)
	}
	if folder == "." {
		return f.Around.excludes + content
	}
	return content
}
