// Package names reads the names that a project gives and no language declares: packages, commands,
// scripts and make targets in manifests; environment variables, settings and flags in code.
// Each function depends on one file's name and text alone, so it reads old versions too.
package names

import (
	"strings"

	"github.com/archls/archls/index/format/config"
	"github.com/archls/archls/index/text"
)

// Kind is what a name stands for.
type Kind uint8

// The kinds of name. Manifests give those before Variable, and code the rest.
const (
	Package Kind = iota
	Command
	Dependency
	Script
	MakeTarget
	Recipe
	// Service is given by a Compose file or a Kubernetes manifest.
	Service
	Variable
	Setting
	Flag
)

func (k Kind) String() string {
	return [...]string{"package", "command", "dependency", "script", "make target", "recipe", "service", "environment variable", "setting", "flag"}[k]
}

// IsInCode reports whether code gives names of the kind, and not a manifest.
func (k Kind) IsInCode() bool { return k >= Variable }

// Name is a name of some kind. A flag's text starts with its dashes.
type Name struct {
	Kind Kind
	Text string
}

// Given is a name at the place in a file that gives it.
type Given struct {
	Name
	Span text.Span
}

// Key is the same for two spellings of one name. It has a space, which no symbol's name has.
func (n Name) Key() string {
	written := n.Text
	if n.Kind == Flag {
		written = flagName(written)
	}
	if n.Kind == Setting || n.Kind == Flag { // libraries turn row_gap into rowGap or row-gap
		written = strings.ToLower(separators.Replace(written))
	}
	return string(rune('a'+n.Kind)) + " " + written
}

// OfKey returns a name that has a key. It reports false for the name of a symbol.
func OfKey(key string) (Name, bool) {
	kind, written, found := strings.Cut(key, " ")
	if !found || len(kind) != 1 || Kind(kind[0]-'a') > Flag {
		return Name{}, false
	}
	return Name{Kind(kind[0] - 'a'), written}, true
}

var separators = strings.NewReplacer("_", "", "-", "")

// flagName returns a flag without its dashes, and without the "no-" that parsers add to any switch.
func flagName(written string) string {
	return strings.TrimPrefix(strings.TrimLeft(written, "-"), "no-")
}

// Read lists the names that a manifest or a file of code gives.
func Read(file, content string) []Given {
	if read := manifestReader(file); read != nil {
		return read(content)
	}
	if config.Matches(file) {
		return readServices(file, content)
	}
	return inCode(file, content)
}

func readServices(file, content string) (given []Given) {
	for _, service := range config.Read(file, content).Services {
		given = append(given, Given{Name{Service, service.Name}, service.Span})
	}
	return given
}
