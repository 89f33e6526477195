package listing

// A workspace may be a subfolder of its repository. Of the rest, archls learns which names
// exist and reads the ignore files, and nothing else. Paths here run from the repository's top.

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/archls/archls/index/class"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/source"
)

// Surroundings is what the repository around a workspace adds to it. The zero value is no repository.
type Surroundings struct {
	// Prefix is the workspace's path in the repository, with a final slash, or empty.
	Prefix string
	// top is the repository's folder on disk.
	top string
	// excludes has the patterns of core.excludesFile and info/exclude.
	excludes     string
	excludeFiles []string
	// leftOut lists what a sparse checkout lacks, sorted. If git could not say, anything may be there.
	leftOut        []string
	leftOutUnknown bool
}

// Surround looks around a workspace. repository may be nil. One that ignores the whole
// workspace, as a home folder kept in git may, has nothing to do with it.
func Surround(ctx context.Context, root string, repository *git.Repository) Surroundings {
	if repository == nil {
		return Surroundings{}
	}
	s := Surroundings{Prefix: repository.Prefix()}
	s.top = filepath.Join(root, strings.Repeat("../", strings.Count(s.Prefix, "/")))
	s.excludeFiles = repository.ExcludeFiles(ctx)
	for _, file := range s.excludeFiles {
		s.excludes += readPatterns(file) + "\n"
	}
	if s.Prefix == "" {
		return s
	}
	if NewFilter(class.Rules{}, nil, s).covered(path.Clean(s.Prefix), true) {
		return Surroundings{}
	}
	leftOut, err := repository.LeftOut(ctx)
	slices.Sort(leftOut)
	s.leftOut, s.leftOutUnknown = leftOut, err != nil
	return s
}

// readPatterns returns the text of an ignore file, or none if there is no such regular file.
func readPatterns(file string) string {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > source.MaxSize {
		return ""
	}
	raw, _ := os.ReadFile(file) // git too goes on without one that it cannot read
	content, _ := source.Decode(raw)
	return content
}

// ignoreFile returns the .gitignore of a folder. Like git, it follows no link.
func (s Surroundings) ignoreFile(folder string) string {
	file := filepath.Join(s.top, folder, ".gitignore")
	if target, err := filepath.EvalSymlinks(file); err != nil || target != file {
		return ""
	}
	return readPatterns(file)
}

// State changes whenever the surroundings would judge a path of the workspace otherwise.
func (s Surroundings) State() string {
	state := fmt.Sprintln(s.Prefix, s.excludes, len(s.leftOut), s.leftOutUnknown)
	for folder := path.Clean(s.Prefix); folder != "."; folder = path.Dir(folder) {
		state += s.ignoreFile(path.Dir(folder)) + "\n"
	}
	return state
}

// IgnoreFiles lists the absolute paths of the files outside the workspace that State is read from.
func (s Surroundings) IgnoreFiles() []string {
	files := slices.Clone(s.excludeFiles)
	for folder := path.Clean(s.Prefix); folder != "."; folder = path.Dir(folder) {
		files = append(files, filepath.Join(s.top, path.Dir(folder), ".gitignore"))
	}
	return files
}

// Holds reports whether anything is at a path, or may be in a fuller checkout.
func (s Surroundings) Holds(name string) bool {
	if _, err := os.Lstat(filepath.Join(s.top, name)); err == nil || s.leftOutUnknown {
		return true
	}
	_, isFile := slices.BinarySearch(s.leftOut, name)
	next, _ := slices.BinarySearch(s.leftOut, name+"/")
	isFolder := next < len(s.leftOut) && strings.HasPrefix(s.leftOut[next], name+"/")
	return isFile || isFolder || s.inEmptyFolder(name)
}

// inEmptyFolder reports whether a path leads into a submodule that is not checked out. git leaves no other folder empty.
func (s Surroundings) inEmptyFolder(name string) bool {
	folder := s.top
	for part := range strings.SplitSeq(name, "/") {
		below := filepath.Join(folder, part)
		if info, err := os.Lstat(below); err != nil || !info.IsDir() {
			break
		}
		folder = below
	}
	entries, _ := os.ReadDir(folder) // one that cannot be read may hold anything too
	return len(entries) == 0
}

// Names lists what lies directly in a folder.
func (s Surroundings) Names(folder string) []string {
	entries, _ := os.ReadDir(filepath.Join(s.top, folder)) // one that cannot be read shows nothing
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}
