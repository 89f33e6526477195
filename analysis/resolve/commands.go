package resolve

// This file finds the names in a command line. The lines of a doc have placeholders and
// remarks, which a shell's parser refuses, so they are only cut into words.

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/archls/archls/index/names"
	"github.com/archls/archls/index/text"
)

// runner is the words that start a command, and what the word after them may name.
type runner struct {
	words string
	kinds []names.Kind
}

var (
	script = []names.Kind{names.Script}
	tool   = []names.Kind{names.Command, names.Dependency}
	either = slices.Concat(script, tool)
)

// runners has the longer of two that start alike first.
var runners = []runner{
	{"npm run", script}, {"npm run-script", script}, {"pnpm run", script}, {"yarn run", either}, {"bun run", either},
	{"npx", tool}, {"pnpx", tool}, {"bunx", tool}, {"pnpm exec", tool}, {"pnpm", either}, {"yarn", either},
	{"uv run", tool}, {"poetry run", tool}, {"pdm run", tool},
	{"cargo run --bin", tool}, {"just", []names.Kind{names.Recipe}},
}

var (
	shellWord  = regexp.MustCompile(`&&|[|;]+|[^\s|;&]+`)
	assignment = regexp.MustCompile(`^\w+=`)
	// managersOwn matches the commands that work without a script of their name.
	managersOwn = regexp.MustCompile(`^(?:pnpm|yarn) (?:add|audit|create|dedupe|deploy|dlx|exec|info|init|install|link|list|outdated|pack|patch|prune|publish|` +
		`rebuild|remove|run|setup|unlink|update|upgrade|version|why|workspaces?)(?: |$)`)
	// composeCommand matches the words that the name of a service follows.
	composeCommand = regexp.MustCompile(`^(?:docker|podman)[ -]compose (?:up|run|exec|logs|build|restart|start|stop)(?: -d| -f| --rm| --build)*$`)
	// commandWord leaves out flags, placeholders and assignments.
	commandWord = regexp.MustCompile(`^[A-Za-z@][\w:./-]*$`)
)

// command reads each command of a line.
func (m *mentionReader) command(line text.Span) {
	var words []text.Span
	for _, at := range shellWord.FindAllStringIndex(line.In(m.content), -1) {
		span := text.At(at[0], at[1]).Shift(int(line.Start))
		written := span.In(m.content)
		if written[0] == '#' {
			break
		}
		switch {
		case written == `\`:
		case strings.ContainsAny(written[:1], "&|;"):
			m.simpleCommand(words)
			words = nil
		case len(words) > 0 || (written != "sudo" && written != "$" && !assignment.MatchString(written)):
			words = append(words, span)
		}
	}
	m.simpleCommand(words)
}

func (m *mentionReader) simpleCommand(spans []text.Span) {
	words := make([]string, len(spans))
	for i, span := range spans {
		words[i] = span.In(m.content)
	}
	add := func(i int, kinds ...names.Kind) {
		if i < len(words) && commandWord.MatchString(words[i]) {
			m.add(spans[i], kinds...)
		}
	}
	add(0, names.Command)
	for i := 1; i < len(words); i++ {
		// With a flag, make may read another folder's file, and a word may be the flag's value.
		if words[0] == "make" && !slices.ContainsFunc(words[:i], func(word string) bool { return word[0] == '-' }) {
			add(i, names.MakeTarget)
		} else if packageName.MatchString(words[i]) && slices.ContainsFunc(words[1:i], takesPackage) {
			add(i, names.Package)
		} else if composeCommand.MatchString(strings.Join(words[:i], " ")) {
			add(i, names.Service)
		}
	}
	line, program := strings.Join(words, " "), 0
	if i := slices.IndexFunc(runners, func(r runner) bool { return strings.HasPrefix(line, r.words+" ") }); i >= 0 {
		program = strings.Count(runners[i].words, " ") + 1
		if !managersOwn.MatchString(line) {
			add(program, runners[i].kinds...)
		}
	}
	for i, word := range words {
		switch name, _, _ := strings.Cut(word, "="); {
		case !flag.MatchString(name):
		case i == 0 || (i > program && m.isOwnProgram(words[program])):
			m.flags(spans[i])
		default:
			m.othersFlags[name] = true
		}
	}
}

// isOwnProgram reports whether a manifest gives a program its name, or a folder bears it, as that of a Go program does.
func (m *mentionReader) isOwnProgram(written string) bool {
	name := path.Base(written)
	isGiven := func(kind names.Kind) bool { return len(m.snapshot.Giving(names.Name{Kind: kind, Text: name})) > 0 }
	isProgramFolder := func(folder string) bool {
		return m.snapshot.IsFile(path.Join(folder, "main.go")) || path.Base(path.Dir(folder)) == "cmd"
	}
	goModule, _, _ := module.SplitPathVersion(modfile.ModulePath([]byte(m.snapshot.Text("go.mod"))))
	return isGiven(names.Command) || isGiven(names.Package) || path.Base(goModule) == name || slices.ContainsFunc(m.snapshot.Named(name), isProgramFolder)
}

// takesPackage reports whether package managers expect packages after a word.
func takesPackage(word string) bool {
	return slices.Contains([]string{"install", "i", "add", "--filter", "-p", "--package", "workspace"}, word)
}
