package history

import (
	"cmp"
	"errors"
	"path"
	"regexp"
	"strings"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/store"
)

const pathLiteralsKey = "path-literals"

// commitLiterals is the paths that the code of one commit holds in string literals.
type commitLiterals struct {
	Head git.ID
	// Classes is the key of the rules that told tests from code.
	Classes string
	Paths   map[string]bool
}

// HasPathLiteral reports whether committed code, outside tests and settings, has a path or a
// file's name in a string literal. Code that makes or reads a file in its users' projects does.
// A no comes with an error if some of the code could not be read.
func (h *History) HasPathLiteral(name string) (bool, error) {
	pathLiterals, err := h.pathLiterals()
	if pathLiterals[name] {
		return true, nil
	}
	return false, err
}

func (h *History) findPathLiterals() (map[string]bool, error) {
	if h.head == "" { // nothing is committed, as far as can be known
		return nil, nil
	}
	if last := h.lastLiterals.Load(); last != nil && last.Head == h.head && last.Classes == h.Classes().Key {
		return last.Paths, nil
	}
	if known, ok := store.Load[commitLiterals](h.store, pathLiteralsKey+h.Classes().Key); ok && known.Head == h.head {
		h.lastLiterals.Store(&known)
		return known.Paths, nil
	}
	found := commitLiterals{Head: h.head, Classes: h.Classes().Key, Paths: map[string]bool{}}
	files, err := h.Files(h.head, ".")
	for _, v := range files {
		if source.LanguageOf(v.Path) == nil || h.Classes().Of(v.Path).IsTest() || strings.Contains(path.Base(v.Path), ".config.") {
			continue
		}
		content, failure := h.Text(v.ID)
		if !errors.Is(failure, source.ErrBinary) && !errors.Is(failure, source.ErrTooLarge) { // those spell nothing, in any clone
			err = cmp.Or(err, failure)
		}
		for line := range strings.Lines(content) {
			for _, name := range pathLiteralsIn(line) {
				if base := path.Base(name); path.Ext(base) != "" {
					found.Paths[base] = true
				}
				for ; strings.LastIndexByte(name, '/') > 0; name = path.Dir(name) {
					found.Paths[name] = true
				}
			}
		}
	}
	if err == nil && h.ctx.Err() == nil {
		h.store.Put(pathLiteralsKey+h.Classes().Key, store.Encode(found))
	}
	return found.Paths, err
}

var (
	pathLiteral = regexp.MustCompile(`["'](?:\./)?(\.?\w[\w.-]*(?:(?:/[\w.-]+)+|\.[a-z]{2,5})|\.\w[\w-]+)/?["']`)
	importing   = regexp.MustCompile(`\b(from|import|require)[ (]+["']`)
	// The parts of a path may stand apart: root / "a" / "b", or join(root, "a", "b").
	dividedParts = strings.NewReplacer(`" / "`, "/", `' / '`, "/")
	joinedParts  = strings.NewReplacer(`", "`, "/", `', '`, "/")
)

// longestLine is where code ends and minified text or data begins.
const longestLine = 400

func pathLiteralsIn(line string) []string {
	line = strings.TrimSpace(line)
	if len(line) > longestLine || !strings.ContainsAny(line, `"'`) || strings.ContainsAny(line[:1], "#/*") {
		return nil
	}
	if strings.Contains(line, "join(") || strings.Contains(line, "Join(") {
		line = joinedParts.Replace(line)
	}
	if !strings.ContainsAny(line, "/.") || importing.MatchString(line) {
		return nil
	}
	var names []string
	for _, literal := range pathLiteral.FindAllStringSubmatch(dividedParts.Replace(line), -1) {
		names = append(names, literal[1])
	}
	return names
}
