package cfamily

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/lang"
)

// buildFolders is where compile_commands.json is looked for, below a project's folder.
var buildFolders = []string{".", "build"}

// command is an entry of compile_commands.json.
type command struct {
	Directory, File, Command string
	Arguments                []string
}

// readFlags maps files and folders to the include folders that the build gives them.
// A folder stands for the files that the build does not list, headers above all.
func readFlags(workspace lang.Workspace) map[string][]string {
	flags := map[string][]string{}
	projects := []string{"."}
	for _, file := range workspace.Paths() {
		switch path.Base(file) {
		case "compile_flags.txt":
			content, _ := workspace.Read(file)
			lines := strings.FieldsFunc(content, func(r rune) bool { return r == '\n' || r == '\r' })
			flags[path.Dir(file)] = includeFolders(lines, func(folder string) string { return absolute(path.Dir(file), folder) })
		case "compile_commands.json":
			projects = append(projects, path.Dir(file))
		}
	}
	for _, project := range projects {
		for _, folder := range buildFolders {
			if content, ok := workspace.Read(path.Join(project, folder, "compile_commands.json")); ok {
				readCommands(workspace, path.Join(project, folder), content, flags)
				break
			}
		}
	}
	return flags
}

var shellWord = regexp.MustCompile(`(?:"(?:\\.|[^"\\])*"|'[^']*'|\S)+`)

// readCommands passes over a file that is not valid: a build may be writing it, and includes resolve without it.
func readCommands(workspace lang.Workspace, folder, content string, flags map[string][]string) {
	var commands []command
	if json.Unmarshal([]byte(content), &commands) != nil {
		return
	}
	for _, c := range commands {
		directory := absolute(folder, c.Directory)
		// The file may have been written in another checkout, so the root is what precedes a path that is here.
		whole := absolute(directory, c.File)
		file, found := whole, true
		for found && !workspace.IsFile(file) {
			_, file, found = strings.Cut(file, "/")
		}
		if !found || flags[file] != nil {
			continue
		}
		if c.Arguments == nil {
			for _, argument := range shellWord.FindAllString(c.Command, -1) {
				c.Arguments = append(c.Arguments, strings.ReplaceAll(strings.ReplaceAll(argument, `"`, ""), "'", ""))
			}
		}
		flags[file] = includeFolders(c.Arguments, func(folder string) string {
			if inside, ok := strings.CutPrefix(absolute(directory, folder)+"/", strings.TrimSuffix(whole, file)); ok {
				return path.Clean(inside)
			}
			return ""
		})
		if flags[path.Dir(file)] == nil {
			flags[path.Dir(file)] = flags[file]
		}
	}
}

func absolute(folder, name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if path.IsAbs(name) || (len(name) > 1 && name[1] == ':') {
		return path.Clean(name)
	}
	return path.Join(folder, name)
}

// includeFolders lists the folders in the order of the compiler's search. locate returns "" for one outside the workspace.
func includeFolders(arguments []string, locate func(string) string) []string {
	folders := []string{}
	for _, option := range []string{"-iquote", "-I", "/I", "-isystem", "-idirafter"} {
		for i, argument := range arguments {
			folder, ok := strings.CutPrefix(strings.TrimSpace(argument), option)
			if ok && folder == "" && i+1 < len(arguments) {
				folder = arguments[i+1]
			}
			if ok {
				folders = append(folders, locate(strings.TrimSpace(folder)))
			}
		}
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return folder == "" })
}
