// Package mcp serves archls's answers to coding agents. A tool scans the disk, calls the
// function that its command calls, and bounds the result. It writes and runs nothing.
package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
)

const instructions = "archls knows this repository's import graph, architecture model, docs and git history, and reads the disk at each call. " +
	"Call `context` before you edit something, `affected` afterwards for the tests to run, and `check` for the docs and rules that the edit broke. " +
	"Paths are from the project's root. An answer with a `cut` field is incomplete, and that field says how to get the rest."

type server struct {
	*sdk.Server
	workspace *index.Workspace
	// indexed is closed when the first scan has ended.
	indexed chan struct{}
}

// Serve answers on standard input and output until the client goes or ctx ends.
func Serve(ctx context.Context, workspace *index.Workspace, version string, afterIndexing func()) error {
	s := newServer(workspace, version)
	s.addTools()
	return s.run(ctx, newTransport(os.Stdin, os.Stdout), afterIndexing)
}

func newServer(workspace *index.Workspace, version string) *server {
	options := &sdk.ServerOptions{Instructions: instructions, Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}}}
	s := &server{sdk.NewServer(&sdk.Implementation{Name: "archls", Version: version}, options), workspace, make(chan struct{})}
	s.AddReceivingMiddleware(boundErrors, listPlainTypes)
	return s
}

func (s *server) run(ctx context.Context, transport sdk.Transport, afterIndexing func()) error {
	ctx, stop := context.WithCancel(ctx)
	var indexing sync.WaitGroup
	defer indexing.Wait()
	defer stop()
	// The first scan belongs to no call, so that a cancelled one does not waste it.
	indexing.Go(func() {
		defer afterIndexing()
		defer close(s.indexed)
		defer survive(new(error))
		_, _ = s.workspace.Scan(ctx, nil) // each call scans again, and reports what goes wrong
	})
	if err := s.Run(ctx, transport); err != nil && ctx.Err() == nil {
		return fmt.Errorf("the connection to the MCP client broke: %w", err)
	}
	return nil
}

// survive, deferred, turns a panic into an error.
func survive(err *error) {
	if cause := recover(); cause != nil {
		fmt.Fprintf(os.Stderr, "archls: panic: %v\n%s", cause, debug.Stack())
		*err = fmt.Errorf("this call met a bug in archls; other calls still work: %v", cause)
	}
}

// boundErrors cuts messages, since one may quote an argument of any length.
func boundErrors(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		if failed, ok := result.(*sdk.CallToolResult); ok && failed != nil && failed.GetError() != nil {
			if all := []rune(failed.GetError().Error()); len(all) > longestPart {
				failed.Content = []sdk.Content{&sdk.TextContent{Text: fmt.Sprintf("%s… (%d characters cut) …%s",
					string(all[:longestString]), len(all)-2*longestString, string(all[len(all)-longestString:]))}}
			}
		}
		return result, err
	}
}

// listPlainTypes lists an optional argument as "array", not as ["null", "array"], which some hosts refuse. A call may still give null.
func listPlainTypes(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		list, isList := result.(*sdk.ListToolsResult)
		for i := 0; isList && err == nil && i < len(list.Tools); i++ {
			tool := *list.Tools[i]
			schema := tool.InputSchema.(*jsonschema.Schema).CloneSchemas()
			for _, property := range schema.Properties {
				if len(property.Types) == 2 && property.Types[0] == "null" {
					property.Type, property.Types = property.Types[1], nil
				}
			}
			tool.InputSchema = schema
			list.Tools[i] = &tool
		}
		return result, err
	}
}

// call is one use of a tool.
type call struct {
	workspace *index.Workspace
	snapshot  *index.Snapshot
	history   *index.History
	// note says what the analysis itself left out.
	note string
}

// addTool registers a tool. limit is how many items its lists have unless the caller says otherwise.
func addTool[Arguments interface{ bounds() window }, Answer any](s *server, name string, limit uint, description string,
	answer func(*call, context.Context, Arguments) (Answer, error),
) {
	tool := &sdk.Tool{Name: name, Description: description, Annotations: &sdk.ToolAnnotations{
		ReadOnlyHint: true, IdempotentHint: true, DestructiveHint: new(false), OpenWorldHint: new(false),
	}}
	// There is no output schema, since `part` changes an answer's shape. The SDK asks for `any` to mean that.
	sdk.AddTool(s.Server, tool, func(ctx context.Context, _ *sdk.CallToolRequest, arguments Arguments) (_ *sdk.CallToolResult, _ any, err error) {
		defer survive(&err)
		select {
		case <-s.indexed:
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		}
		if _, err := s.workspace.Scan(ctx, nil); err != nil {
			return nil, nil, err
		}
		defer s.workspace.Flush()
		c := &call{workspace: s.workspace, snapshot: s.workspace.Snapshot()}
		c.history = s.workspace.History(ctx, c.snapshot)
		whole, err := answer(c, ctx, arguments)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, nil, err
		}
		bounded, err := fit(whole, arguments.bounds(), limit, c.note)
		return &sdk.CallToolResult{StructuredContent: bounded, Content: []sdk.Content{&sdk.TextContent{Text: string(bounded)}}}, nil, err
	})
}

// relative turns an absolute path within the project into one from its root.
func (c *call) relative(argument string) string {
	if name, inside := c.workspace.Relative(argument); inside {
		return name
	}
	return filepath.ToSlash(filepath.Clean(argument))
}

func (c *call) path(argument string) (string, error) {
	if name, found := c.snapshot.Find(c.relative(argument)); found {
		return name, nil
	}
	return "", fmt.Errorf("%s is not a file or folder of the project %s", argument, c.workspace.Root)
}

func (c *call) target(argument string) (resolve.Target, error) {
	if argument == "" {
		return resolve.Target{}, errors.New("`target` is empty; give a file, a folder, a symbol or a node id")
	} else if name, inside := c.workspace.Relative(argument); inside {
		argument = "/" + name
	}
	return resolve.Find(c.snapshot, ".", argument)
}
