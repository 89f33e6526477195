// Package wiring links what a team's YAML, CODEOWNERS and .proto files name to the workspace: each path to its
// file or folder, and each service to the others and to its code. It knows no history.
//
// A Wiring is immutable, and makes its tables on first use. One file's references need none of them,
// so a keystroke costs what that file does.
package wiring

import (
	"path"
	"sync"

	"github.com/archls/archls/index/format/config"
	"github.com/archls/archls/index/memo"
	"github.com/archls/archls/index/text"
)

// Tree is the paths of a workspace.
type Tree interface {
	Paths() []string
	Below(folder string) (from, to int32)
	Vertex(file string) (int32, bool)
	IsFile(file string) bool
	IsFolder(folder string) bool
	Named(name string) []string
}

// Workspace is what a Wiring is made from.
type Workspace interface {
	Tree
	Find(name string) (string, bool)
	Text(name string) string
	// ConfigOf returns what a file names, or nil.
	ConfigOf(file string) *config.File
}

// Wiring is the links of one state of a workspace.
type Wiring struct {
	workspace Workspace
	matcher   *Matcher
	// files lists those that may have a config, and forTests tells which of them serve only tests.
	files     []int32
	forTests  func(file string) bool
	variables memo.Map[string, config.Variables]
	namedBy   func() map[string][]text.Place
	services  func() *Services
}

// New links some files of a workspace. The matcher must be of the same tree.
func New(workspace Workspace, matcher *Matcher, files []int32, forTests func(file string) bool) *Wiring {
	w := &Wiring{workspace: workspace, matcher: matcher, files: files, forTests: forTests}
	w.namedBy = sync.OnceValue(w.tabulateNames)
	w.services = sync.OnceValue(w.linkServices)
	return w
}

// Configs yields each file that could be read, by path.
func (w *Wiring) Configs(yield func(string, *config.File) bool) {
	for _, v := range w.files {
		file := w.workspace.Paths()[v]
		if c := w.workspace.ConfigOf(file); c != nil && !yield(file, c) {
			return
		}
	}
}

// expand fills in a Compose file's variables from their defaults and the .env beside it. One that git ignores differs by machine, and is not read.
func (w *Wiring) expand(file, value string) (string, bool) {
	env := path.Join(path.Dir(file), ".env")
	return w.variables.Get(env, func() config.Variables {
		if !w.workspace.IsFile(env) {
			return nil
		}
		return config.ReadVariables(w.workspace.Text(env))
	}).Expand(value)
}

// NamedBy lists the places that name a file or a folder itself, or a pattern within that folder.
func (w *Wiring) NamedBy(name string) []text.Place { return w.namedBy()[name] }

func (w *Wiring) tabulateNames() map[string][]text.Place {
	table := map[string][]text.Place{}
	for file := range w.Configs {
		for _, r := range w.References(file) {
			if r.Target != "" && r.Target != "." && r.Target != file {
				table[r.Target] = append(table[r.Target], r.Place())
			}
		}
	}
	return table
}
