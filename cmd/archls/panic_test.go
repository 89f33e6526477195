package main

import (
	"context"
	"encoding/json"
	"net"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/index/source"
	"github.com/archls/archls/server/rpc"
)

// No known input makes archls panic, so these tests bring handlers and parsers that do.

func TestPanicCostsOneMessage(t *testing.T) {
	t.Parallel()
	dispatcher := &rpc.Dispatcher{
		Pin:        func(ctx context.Context) context.Context { return ctx },
		Initialize: func(json.RawMessage) (protocol.InitializeResult, error) { return protocol.InitializeResult{}, nil },
		Handler: &protocol.Handler{
			TextDocumentDidSave: func(*glsp.Context, *protocol.DidSaveTextDocumentParams) error { panic("in a notification") },
			TextDocumentHover:   func(*glsp.Context, *protocol.HoverParams) (*protocol.Hover, error) { panic("in a request") },
			WorkspaceSymbol: func(*glsp.Context, *protocol.WorkspaceSymbolParams) ([]protocol.SymbolInformation, error) {
				return []protocol.SymbolInformation{{Name: "Refund"}}, nil
			},
		},
	}
	near, far := net.Pipe()
	go dispatcher.Serve(t.Context(), far, far)
	client := jsonrpc2.NewConn(t.Context(), jsonrpc2.NewBufferedStream(near, jsonrpc2.VSCodeObjectCodec{}), nil)
	defer client.Close()

	must(t, client.Call(t.Context(), "initialize", struct{}{}, nil))
	must(t, client.Notify(t.Context(), "textDocument/didSave", struct{}{}))
	wantCode(t, "a request that panics", client.Call(t.Context(), "textDocument/hover", struct{}{}, nil), jsonrpc2.CodeInternalError)
	var symbols []protocol.SymbolInformation
	if err := client.Call(t.Context(), "workspace/symbol", struct{}{}, &symbols); err != nil || len(symbols) != 1 {
		t.Errorf("the next request gave %v, %v", symbols, err)
	}
}

func TestPanicCostsOneFile(t *testing.T) {
	_, err := source.Guard(func() ([]byte, error) { panic("in a parser") })
	if err == nil || !strings.Contains(err.Error(), "in a parser") {
		t.Errorf("a parser that panics gave %v", err)
	}
}
