package names

import (
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/mod/modfile"

	"github.com/archls/archls/index/text"
)

// IsManifest reports whether a file is one that gives packages, commands, scripts or targets their names.
func IsManifest(file string) bool { return manifestReader(file) != nil }

func manifestReader(file string) func(content string) []Given {
	switch base := path.Base(file); base {
	case "package.json":
		return readPackageJSON
	case "pyproject.toml":
		return readPyproject
	case "Cargo.toml":
		return readCargo
	case "go.mod":
		return readGoMod
	case "Makefile", "makefile", "GNUmakefile":
		return readMakefile
	case "justfile", "Justfile", ".justfile":
		return readJustfile
	default:
		if strings.HasSuffix(base, ".mk") || strings.HasPrefix(base, "Makefile.") {
			return readMakefile
		}
	}
	return nil
}

// Any is the text of a name that stands for all of its kind: a manifest that does not parse, or a catch-all rule, may give any.
const Any = "*"

func anyOf(kinds ...Kind) (given []Given) {
	for _, kind := range kinds {
		given = append(given, Given{Name: Name{kind, Any}})
	}
	return given
}

// locate finds names in a manifest whose decoder tells no positions: each is the first whole word of its text after a mark.
func locate(content, mark string, kind Kind, texts ...string) (given []Given) {
	from := max(0, strings.Index(content, mark)) + len(mark)
	for _, written := range texts {
		if written != "" {
			given = append(given, Given{Name{kind, written}, wholeWord(content, written, min(from, len(content)))})
		}
	}
	return given
}

func wholeWord(content, word string, from int) text.Span {
	for {
		i := strings.Index(content[from:], word)
		if i < 0 {
			return text.Span{}
		}
		start := from + i
		from = start + len(word)
		const bounds = "\"' \t\r\n="
		if start > 0 && strings.Contains(bounds, content[start-1:start]) && (from == len(content) || strings.Contains(bounds, content[from:from+1])) {
			return text.At(start, from)
		}
	}
}

func keysOf[V any](table map[string]V) []string { return slices.Sorted(maps.Keys(table)) }

func readPackageJSON(content string) []Given {
	var manifest struct {
		Name                                   string
		Bin                                    json.RawMessage
		Scripts, Dependencies, DevDependencies map[string]json.RawMessage
	}
	if json.Unmarshal([]byte(content), &manifest) != nil {
		return anyOf(Package, Command, Dependency, Script)
	}
	given := locate(content, `"name"`, Package, manifest.Name)
	var commands map[string]string
	if json.Unmarshal(manifest.Bin, &commands) == nil {
		given = append(given, locate(content, `"bin"`, Command, keysOf(commands)...)...)
	} else if len(manifest.Bin) > 0 && manifest.Name != "" { // a lone program has the package's name
		given = append(given, Given{Name{Command, path.Base(manifest.Name)}, given[0].Span})
	}
	return slices.Concat(given,
		locate(content, `"scripts"`, Script, keysOf(manifest.Scripts)...),
		locate(content, `"dependencies"`, Dependency, keysOf(manifest.Dependencies)...),
		locate(content, `"devDependencies"`, Dependency, keysOf(manifest.DevDependencies)...))
}

func readPyproject(content string) []Given {
	type project struct {
		Name    string
		Scripts map[string]any // Poetry's may be tables
	}
	var manifest struct {
		Project project
		Tool    struct{ Poetry project }
	}
	if toml.Unmarshal([]byte(content), &manifest) != nil {
		return anyOf(Package, Command)
	}
	return slices.Concat(
		locate(content, "[project]", Package, manifest.Project.Name),
		locate(content, "[tool.poetry]", Package, manifest.Tool.Poetry.Name),
		locate(content, "scripts", Command, slices.Concat(keysOf(manifest.Project.Scripts), keysOf(manifest.Tool.Poetry.Scripts))...))
}

func readCargo(content string) []Given {
	type named struct{ Name string }
	var manifest struct {
		Package named
		Bin     []named
	}
	if toml.Unmarshal([]byte(content), &manifest) != nil {
		return anyOf(Package, Command)
	}
	given := locate(content, "[package]", Package, manifest.Package.Name)
	for _, program := range manifest.Bin {
		given = append(given, locate(content, "[[bin]]", Command, program.Name)...)
	}
	return given
}

func readGoMod(content string) []Given {
	module := modfile.ModulePath([]byte(content))
	if module == "" {
		return anyOf(Package)
	}
	return locate(content, "module", Package, module)
}

var (
	makeRule = regexp.MustCompile(`(?m)^([^\s#:=][^#:=\n]*)::?(?:[^=:\n]|$)`)
	// makeExpansion is a variable or a function, whose value is not known.
	makeExpansion = regexp.MustCompile(`\$[({][^)}]*[)}]+|%`)
	makeWord      = regexp.MustCompile(`\S+`)
	// makeImport is an included file whose name is computed, so that it may come from outside the repository.
	makeImport = regexp.MustCompile(`(?m)^-?include\s.*\$\(shell `)
	justRecipe = regexp.MustCompile(`(?m)^(?:@?([A-Za-z_][\w-]*)(?: [^:\n]*)?:(?:[^=]|$)|alias ([\w-]+)|mod\?? ([\w-]+))`)
)

// readMakefile gives a target that has a pattern or a variable in its name with Any in that place.
func readMakefile(content string) (given []Given) {
	for _, rule := range makeRule.FindAllStringSubmatchIndex(content, -1) {
		targets := content[rule[2]:rule[3]]
		for _, at := range makeWord.FindAllStringIndex(targets, -1) {
			target := targets[at[0]:at[1]]
			// Most targets that are one variable are files.
			if written := makeExpansion.ReplaceAllString(target, Any); target[0] != '.' && (written != Any || target == "%") {
				given = append(given, Given{Name{MakeTarget, written}, text.At(at[0], at[1]).Shift(rule[2])})
			}
		}
	}
	if makeImport.MatchString(content) {
		given = append(given, anyOf(MakeTarget)...)
	}
	return given
}

func readJustfile(content string) (given []Given) {
	for _, at := range justRecipe.FindAllStringSubmatchIndex(content, -1) {
		for group := 2; group < len(at); group += 2 {
			if at[group] >= 0 {
				given = append(given, Given{Name{Recipe, content[at[group]:at[group+1]]}, text.At(at[group], at[group+1])})
			}
		}
	}
	return given
}

// Covers reports whether a name that a manifest gives, perhaps with Any in it, may be another.
func (n Name) Covers(other Name) bool {
	before, _, isPattern := strings.Cut(n.Text, Any)
	if !isPattern || n.Kind != other.Kind {
		return n == other
	}
	after := n.Text[strings.LastIndex(n.Text, Any)+len(Any):]
	return strings.HasPrefix(other.Text, before) && strings.HasSuffix(other.Text, after)
}
