package mcp

import (
	"context"
	"errors"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/archls/archls/index"
)

// No known input makes a tool panic or wait, so this test brings tools that do.
func TestAFailedCallCostsOnlyItself(t *testing.T) {
	t.Setenv("ARCHLS_CACHE_DIR", t.TempDir())
	workspace, err := index.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer workspace.Close()
	s := newServer(workspace, "test")
	s.addTools()
	waiting, cancel := context.WithCancel(t.Context())
	defer cancel()
	stopped, ended := make(chan struct{}), make(chan error)
	addTool(s, "panic", 1, "", func(*call, context.Context, window) (*checked, error) { panic("in a tool") })
	addTool(s, "wait", 1, "", func(_ *call, ctx context.Context, _ window) (*checked, error) {
		defer close(stopped)
		cancel()
		<-ctx.Done()
		return &checked{}, nil
	})
	near, far := sdk.NewInMemoryTransports()
	go func() { ended <- s.run(t.Context(), far, func() {}) }()
	client, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	if err != nil {
		t.Fatal(err)
	}

	result, err := client.CallTool(t.Context(), &sdk.CallToolParams{Name: "panic"})
	if err != nil || !result.IsError || !strings.Contains(result.Content[0].(*sdk.TextContent).Text, "in a tool") {
		t.Errorf("a tool that panics gave %v, %v", result, err)
	}
	if _, err := client.CallTool(waiting, &sdk.CallToolParams{Name: "wait"}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled call gave %v", err)
	}
	<-stopped
	if result, err := client.CallTool(t.Context(), &sdk.CallToolParams{Name: "check"}); err != nil || result.IsError {
		t.Errorf("the next call gave %v, %v", result, err)
	}
	if err := errors.Join(client.Close(), <-ended); err != nil {
		t.Errorf("the end gave %v", err)
	}
}
