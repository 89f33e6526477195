package change

// A coverage report is made elsewhere, so its paths have another root, and it may measure
// libraries too. A path that ends like a file of the workspace is only a claim on that file.
// What is left of the path is the claim's root, and a run's claims are judged together, by
// their roots. Where two are as good, neither is credited: the file is unmeasured.

import (
	"cmp"
	"go/scanner"
	"go/token"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/archls/archls/index/input/coverage"
	"github.com/archls/archls/index/text"
)

// claim says that an entry may be about a file.
type claim struct {
	entry      *coverage.Entry
	file, root string
	// shared counts the components that both paths end in.
	shared int
}

// standing is how likely it is that a root is the workspace.
type standing struct {
	known likeness
	files int
}

// likeness is what a root's own name says.
type likeness int

const (
	unlike likeness = iota
	// sameName is a folder with the name of the workspace's.
	sameName
	// sameFolder is the workspace's own folder, or the root of a relative path.
	sameFolder
)

func (s standing) compare(other standing) int {
	return cmp.Or(cmp.Compare(s.known, other.known), s.files-other.files)
}

// libraryFolder is where others' code is installed.
const libraryFolder = `(?:^|/)(?:site-packages|dist-packages|node_modules|vendor|third_party|pkg/mod|\.cargo/registry|usr/include|lib/python[\d.]+)`

var (
	inLibrary = regexp.MustCompile(libraryFolder + `(?:/|$)`)
	isLibrary = regexp.MustCompile(libraryFolder + `$`)
)

// measuredLines returns, for each changed file that a report measures, its lines and whether any run reached them.
func (a *analyzer) measuredLines(report coverage.Report) map[string]map[int]bool {
	measured := map[string]map[int]bool{}
	for _, run := range report {
		for _, c := range a.credited(run) {
			if !a.changed(c.file) {
				continue
			}
			if measured[c.file] == nil {
				measured[c.file] = map[int]bool{}
			}
			var code map[int]bool
			if run.InBlocks {
				code = goCodeLines(a.Text(c.file))
			}
			for line, reached := range c.entry.Reached {
				if !run.InBlocks || code[line] {
					measured[c.file][line] = measured[c.file][line] || reached
				}
			}
		}
	}
	return measured
}

// credited returns the claims of a run that hold.
func (a *analyzer) credited(run *coverage.Run) []claim {
	var claims []claim
	modules := a.goModules()
	for _, entry := range run.Entries {
		for _, written := range entry.Paths {
			if c, ok := a.claimOf(written, modules, run.InBlocks); ok {
				c.entry = entry
				claims = append(claims, c)
			}
		}
	}
	roots := map[string]standing{}
	for _, c := range claims {
		roots[c.root] = standing{known: a.likenessOf(c.root), files: roots[c.root].files + 1}
	}
	var best standing
	for _, s := range roots {
		if s.compare(best) > 0 {
			best = s
		}
	}
	claims = slices.DeleteFunc(claims, func(c claim) bool {
		byNameAlone := c.shared == 1 && roots[c.root].known == unlike && roots[c.root] != best
		isBuilt := !inLibrary.MatchString(c.root) && liesInBetter(c.root, roots)
		return byNameAlone || isBuilt
	})

	byRoot := func(x, y claim) int { return roots[x.root].compare(roots[y.root]) }
	claims = strongest(claims, func(c claim) *coverage.Entry { return c.entry }, byRoot, func(x, y claim) bool { return x.file == y.file })
	return strongest(claims, func(c claim) string { return c.file },
		// Joined runs have several roots, all of them the workspace.
		func(x, y claim) int {
			if min(roots[x.root].known, roots[y.root].known) > unlike {
				return x.shared - y.shared
			}
			return cmp.Or(byRoot(x, y), x.shared-y.shared)
		},
		func(x, y claim) bool { return x.root == y.root || roots[x.root].known > unlike })
}

// strongest keeps the best claims of each group, or none of it if they do not agree.
func strongest[K comparable](claims []claim, groupOf func(claim) K, compare func(x, y claim) int, agree func(x, y claim) bool) []claim {
	groups := map[K][]claim{}
	for _, c := range claims {
		groups[groupOf(c)] = append(groups[groupOf(c)], c)
	}
	var kept []claim
	for _, c := range claims {
		beaten := slices.ContainsFunc(groups[groupOf(c)], func(rival claim) bool {
			order := compare(rival, c)
			return order > 0 || (order == 0 && !agree(rival, c))
		})
		if !beaten {
			kept = append(kept, c)
		}
	}
	return kept
}

// claimOf finds the file that a path may mean. modules gives the folder of each Go module.
func (a *analyzer) claimOf(written string, modules map[string]string, isImportPath bool) (claim, bool) {
	for module := path.Dir(written); module != "." && module != "/"; module = path.Dir(module) {
		folder, found := modules[module]
		file := path.Join(folder, written[len(module):])
		if found && a.IsFile(file) {
			return claim{file: file, shared: sharedComponents(written, file)}, true
		}
	}
	file, ok := FileMeant(written, a.Named(path.Base(written)))
	if !ok {
		return claim{}, false
	}
	c := claim{file: file, root: written, shared: sharedComponents(written, file)}
	for range c.shared {
		c.root = path.Dir(c.root)
	}
	if c.root == "." {
		c.root = ""
	}
	if a.likenessOf(c.root) == sameFolder {
		return c, true
	}
	if inLibrary.MatchString(c.root) {
		// The workspace's own package may be tested as installed, right in that folder.
		return c, isLibrary.MatchString(c.root) && c.shared > 1
	}
	if coverage.IsAbsolute(strings.TrimPrefix(written, "_")) { // Go writes _/path outside a module
		return c, true
	}
	for _, folder := range modules {
		if isImportPath && text.Within(file, folder) { // and this is not its module's
			return c, false
		}
	}
	return c, true
}

func (a *analyzer) likenessOf(root string) likeness {
	own := filepath.ToSlash(a.Root())
	switch {
	case root == own || strings.ReplaceAll(root+"/", "../", "") == "" || root == "":
		return sameFolder
	case path.Base(root) == path.Base(own) && !inLibrary.MatchString(root):
		return sameName
	}
	return unlike
}

// liesInBetter reports whether a root is a folder in one that stands as well, and so a part
// of the workspace that is not listed, such as built code.
func liesInBetter(root string, roots map[string]standing) bool {
	if roots[root].known == sameFolder {
		return false
	}
	for outer, s := range roots {
		inside := strings.HasPrefix(root, outer+"/")
		if outer == "" {
			inside = !coverage.IsAbsolute(root)
		}
		if inside && s.compare(roots[root]) >= 0 {
			return true
		}
	}
	return false
}

func (a *analyzer) goModules() map[string]string {
	modules := map[string]string{}
	for _, file := range a.Named("go.mod") {
		modules[modfile.ModulePath([]byte(a.Text(file)))] = path.Dir(file)
	}
	return modules
}

// goCodeLines returns the lines on which a token of Go starts.
func goCodeLines(content string) map[int]bool {
	file := token.NewFileSet().AddFile("", -1, len(content))
	var s scanner.Scanner
	s.Init(file, []byte(content), nil, 0)
	lines := map[int]bool{}
	for {
		at, kind, _ := s.Scan()
		if kind == token.EOF {
			return lines
		}
		if kind != token.SEMICOLON {
			lines[file.PositionFor(at, false).Line] = true
		}
	}
}
