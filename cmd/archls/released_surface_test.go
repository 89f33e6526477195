package main

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/archls/archls/server/lsptest"
)

// This file observes what a program that was written against a release relies on.

var (
	helpCommand = regexp.MustCompile(`(?m)^  ([a-z]+)  `)
	helpFlag    = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[a-z-]+)( \S+)?  .*?(?:\(default (\w+)\))?$`)
)

// flags reads the commands and their flags from the help.
func (r release) flags() []string {
	var statements []string
	s := newSandbox(r.t)
	help, _ := r.run(s, "--help")
	for _, command := range helpCommand.FindAllStringSubmatch(help, -1) {
		help, _ := r.run(s, command[1]+" --help")
		for _, found := range helpFlag.FindAllStringSubmatch(help, -1) {
			subject, short, value, byDefault := command[1]+" "+found[2], found[1], found[3], found[4]
			statements = append(statements, fmt.Sprintf("%s: takes a value %t", subject, value != ""))
			if short != "" {
				statements = append(statements, subject+": or "+short)
			}
			if byDefault != "" {
				statements = append(statements, subject+": by default "+byDefault)
			}
		}
	}
	return statements
}

// changing is a repository with a tagged bug, new signatures after it, and a fix that is not committed.
// Without a baseline, its answers have something in most lists.
func (r release) changing() sandbox {
	s := r.reviewed()
	must(r.t, os.Remove(s.path(".archls/baseline.json")))
	s.git("init", "--quiet", "--initial-branch=main")
	s.git("remote", "add", "origin", "https://github.com/example/depot.git")
	s.commit()
	today := time.Now().Format(time.RFC3339) // `status` counts recent commits
	s.env = append(s.env, "GIT_AUTHOR_DATE="+today, "GIT_COMMITTER_DATE="+today, "GIT_AUTHOR_NAME=Ada", "GIT_AUTHOR_EMAIL=ada@example.com")
	for range 3 { // enough for files to count as changing together
		r.edit(s, "together")
		s.git("commit", "--quiet", "--all", "--message", "Fix a slip")
	}
	r.edit(s, "bug")
	s.git("commit", "--quiet", "--all", "--message", "Fix the limit (#7)")
	s.git("tag", "v1.0.0")
	r.edit(s, "signatures")
	s.git("mv", "notes/draft.md", "notes/old.md")
	s.commit()
	s.git("config", "user.email", "grace@example.com")
	r.edit(s, "fix")
	s.git("diff", "--output=.git/change.diff")
	return s
}

// fields lists the path of each value in some JSON, and its type. A null may become anything.
func fields(path string, value json.RawMessage) []string {
	var object map[string]json.RawMessage
	var array []json.RawMessage
	var statements []string
	switch {
	case string(value) == "null":
	case json.Unmarshal(value, &object) == nil:
		statements = append(statements, path+": object")
		for key, member := range object {
			statements = append(statements, fields(path+"."+key, member)...)
		}
	case json.Unmarshal(value, &array) == nil:
		statements = append(statements, path+": array")
		for _, item := range array {
			statements = append(statements, fields(path+"[]", item)...)
		}
	case value[0] == '"':
		statements = append(statements, path+": string")
	case value[0] == 't' || value[0] == 'f':
		statements = append(statements, path+": boolean")
	default:
		statements = append(statements, path+": number")
	}
	return statements
}

// runs gives the exit status of each command line, and the fields of each command's JSON.
func (r release) runs() []string {
	var statements []string
	s := r.changing()
	for _, arguments := range r.lines("runs") {
		out, status := r.run(s, arguments)
		statements = append(statements, fmt.Sprintf("archls %s: exit %d", arguments, status))
		if json.Valid([]byte(out)) {
			statements = append(statements, fields(strings.Fields(arguments)[0]+" ", json.RawMessage(out))...)
		}
	}
	return statements
}

// tools gives the arguments of each MCP tool, and the fields of its answers.
func (r release) tools() []string {
	var statements []string
	s := r.changing()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(r.t.Context(), &mcp.CommandTransport{Command: s.command(r.program, "mcp")}, nil)
	must(r.t, err)
	for tool, err := range session.Tools(r.t.Context(), nil) {
		must(r.t, err)
		encoded, err := json.Marshal(tool.InputSchema)
		must(r.t, err)
		schema := decode[struct {
			Properties map[string]struct{ Type json.RawMessage }
			Required   []string
		}](r.t, string(encoded))
		statements = append(statements, tool.Name+" requires: "+wholeList(schema.Required))
		for name, argument := range schema.Properties {
			for _, kind := range strings.Split(strings.Trim(string(argument.Type), "[]"), ",") {
				statements = append(statements, fmt.Sprintf("%s takes %s: %s", tool.Name, name, kind))
			}
			// A schema lists one type, so only a call tells whether null will do.
			_, err := agent{s, session}.try(r.t.Context(), tool.Name, withNull(name, schema.Required))
			if err == nil || !strings.Contains(err.Error(), "validating") {
				statements = append(statements, fmt.Sprintf(`%s takes %s: "null"`, tool.Name, name))
			}
		}
	}
	for _, line := range r.lines("tools") {
		tool, arguments, _ := strings.Cut(line, " ")
		statements = append(statements, fields(tool+" ", json.RawMessage(agent{s, session}.ask(tool, arguments)))...)
	}
	must(r.t, session.Close())
	return statements
}

// withNull makes the arguments of a tool in which one is null.
func withNull(name string, required []string) string {
	arguments := fmt.Sprintf("%q: null", name)
	for _, other := range required {
		if other != name {
			arguments += fmt.Sprintf(`, %q: "stock"`, other)
		}
	}
	return "{" + arguments + "}"
}

// editorSurface says which switches take effect, and gives the fields of each LSP command's answer.
func (r release) editorSurface() []string {
	var statements []string
	s := r.changing()
	client, err := lsptest.Start(s.command(r.program, "serve", "--stdio"))
	must(r.t, err)
	_, err = client.Initialize(decode[lsptest.Object](r.t, `{"initializationOptions": {"status": true},
		"capabilities": {"workspace": {"applyEdit": true}, "textDocument": {"hover": {"contentFormat": ["markdown"]}}}}`), s.root)
	must(r.t, err)
	must(r.t, client.Open(s.path("py/depot/stock.py")))
	ask := func(method, params string) json.RawMessage {
		_, err := client.Settle()
		must(r.t, err)
		if method == "textDocument/publishDiagnostics" {
			return json.RawMessage(fmt.Sprint(client.Diagnostics()))
		}
		answer, err := client.Call(method, json.RawMessage(strings.ReplaceAll(params, "ROOT", lsptest.URI(s.root))))
		if err != nil {
			return nil
		}
		return answer
	}
	configure := func(settings string) {
		must(r.t, client.Notify("workspace/didChangeConfiguration", json.RawMessage(`{"settings": {"archls": `+settings+`}}`)))
	}
	for _, line := range r.lines("settings") {
		parts := strings.SplitN(line, " ", 3)
		before := ask(parts[1], parts[2])
		configure(parts[0])
		after := ask(parts[1], parts[2])
		configure("{}")
		statements = append(statements, fmt.Sprintf("%s changes %s: %t", parts[0], parts[1], string(before) != string(after)))
	}
	for _, line := range r.lines("commands") {
		command, argument, _ := strings.Cut(line, " ")
		answer := ask("workspace/executeCommand", fmt.Sprintf(`{"command": %q, "arguments": [%s]}`, command, argument))
		if answer != nil {
			statements = append(statements, line+" works: true")
			statements = append(statements, fields(command+" ", answer)...)
		}
	}
	for _, message := range client.Heard() {
		if params, ok := strings.CutPrefix(message, "archls/status "); ok {
			statements = append(statements, fields("archls/status ", json.RawMessage(params))...)
		}
	}
	must(r.t, client.Stop())
	return statements
}
