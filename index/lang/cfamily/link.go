package cfamily

// An include is looked for beside its file, then on the build's include path, and only then guessed.
// A guess depends on the include alone, not on the flags, which is why it can be remembered.

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/memo"
	"github.com/archls/archls/index/text"
)

// resolver finds included files. Its answers depend on paths and build flags, never on what a file declares.
type resolver struct {
	workspace lang.Workspace
	flags     map[string][]string
	// named lists the files of each base name, sorted.
	named map[string][]string
	// generated holds the stems of the files that headers are made from, as config.h.in.
	generated map[string]bool
	guesses   memo.Map[include, answer]
}

// include is a name as a file in some folder includes it.
type include struct {
	folder, name string
	angled, test bool
}

type answer struct {
	file    string
	missing bool
}

var templates = lang.WordSet(".in .cmake .cmakein .meson .proto .fbs .y .yy .ypp .l .ll .idl .ui .td .tmpl .template .j2")

// NewResolver implements lang.Language.
func (Language) NewResolver(workspace lang.Workspace) lang.Resolver {
	r := &resolver{workspace: workspace, flags: readFlags(workspace), named: map[string][]string{}, generated: map[string]bool{}}
	for _, file := range workspace.Paths() {
		base := path.Base(file)
		r.named[base] = append(r.named[base], file)
		if templates[path.Ext(base)] {
			r.generated[stem(base)] = true
		}
	}
	return r
}

// Linker implements lang.Resolver. An include takes every name, and exports it to the file's own includers.
func (r *resolver) Linker(facts func(string) *lang.Facts) lang.Linker {
	return func(file string) lang.Links {
		var out lang.Links
		flags, test := r.flags[file], Language{}.IsTest(file)
		for folder := file; flags == nil && folder != "."; {
			folder = path.Dir(folder)
			flags = r.flags[folder]
		}
		for i, imported := range facts(file).Imports {
			name, angled := strings.CutPrefix(imported.Spec, "<")
			name = strings.ReplaceAll(strings.TrimSuffix(name, ">"), `\`, "/")
			switch found := r.resolve(include{path.Dir(file), name, angled, test}, flags); {
			case found.missing:
				out.Unresolved = append(out.Unresolved, int32(i))
			case found.file != "" && found.file != file:
				out.Links = append(out.Links, lang.Link{To: found.file, Import: int32(i), Use: lang.None, Name: lang.All, As: lang.All})
			}
		}
		return out
	}
}

func (r *resolver) resolve(in include, flags []string) answer {
	if path.IsAbs(in.name) {
		return answer{}
	}
	if beside := path.Join(in.folder, in.name); !in.angled && r.workspace.IsFile(beside) {
		return answer{file: beside}
	}
	for _, folder := range flags {
		if file := path.Join(folder, in.name); r.workspace.IsFile(file) {
			return answer{file: file}
		}
	}
	if len(r.named[path.Base(in.name)]) == 0 && (in.angled || !strings.Contains(in.name, "/")) {
		return answer{}
	}
	return r.guesses.Get(in, func() answer { return r.guess(in) })
}

// guess looks where builds commonly point the compiler, nearest first.
func (r *resolver) guess(in include) answer {
	system := isSystem(in.name)
	relative := strings.HasPrefix(in.name, ".")
	var tried []string
	for folder := in.folder; ; folder = path.Dir(folder) {
		for _, below := range []string{".", "include", "src", "inc"} {
			file := path.Join(folder, below, in.name)
			if !r.workspace.IsFile(file) {
				tried = append(tried, file)
			} else if !system || (!isStandIn(file) && (!in.angled || (below == "include" && !(Language{}).IsTest(file)))) {
				return answer{file: file}
			}
		}
		if folder == "." {
			break
		}
	}
	made := r.generated[path.Base(in.name)] || r.workspace.Ignored(path.Join(in.folder, in.name)) || r.workspace.Ignored(path.Clean(in.name))
	if system || made {
		return answer{}
	}
	file, candidates := r.bySuffix(in)
	if candidates || in.angled || r.looksGenerated(in.name) {
		return answer{file: file}
	}
	// Quotes are also used for other people's headers, so only a folder of ours shows that the file should be here.
	ours := func(file string) bool {
		return slices.ContainsFunc(r.workspace.Files(path.Dir(file)), isHeader)
	}
	if relative {
		tried = tried[:1]
	}
	return answer{missing: strings.Contains(in.name, "/") && slices.ContainsFunc(tried, ours) && !slices.ContainsFunc(tried, r.workspace.Ignored)}
}

var generatedName = regexp.MustCompile(`(?i)config|version|export|generated|[._-]gen\b|\.pb\.|\.tab\.|\.inc$|\.moc$|\b(?:ui|moc)_`)

func (r *resolver) looksGenerated(name string) bool {
	return r.generated[stem(name)] || generatedName.MatchString(name)
}

// bySuffix returns the one nearest file whose path ends in the name, and whether any does.
func (r *resolver) bySuffix(in include) (best string, candidates bool) {
	nearest, suffix := -1, "/"+path.Clean(in.name)
	for _, file := range r.named[path.Base(in.name)] {
		root, ok := strings.CutSuffix(file, suffix)
		if !ok {
			continue
		}
		candidates = true
		shared, apart := text.SharedFolders(in.folder+"/", root+"/")
		published := path.Base(root) == "include" || path.Base(root) == stem(file)
		if (!in.test && (Language{}).IsTest(file)) || (in.angled && isStandIn(apart)) ||
			((in.angled || (shared == 0 && generatedName.MatchString(in.name))) && !strings.Contains(in.name, "/") && !published) {
			continue
		}
		score := 2 * shared
		if !isStandIn(apart) && !(Language{}).IsTest(apart+"x") {
			score++
		}
		if score > nearest {
			best, nearest = file, score
		} else if score == nearest {
			best = ""
		}
	}
	return best, candidates
}
