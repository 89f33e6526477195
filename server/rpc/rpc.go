// Package rpc dispatches LSP messages to a glsp handler. glsp's own server runs
// every handler on the read loop, so one slow request delays all others, a call
// to the client deadlocks, and a panic ends the process.
//
// Here:
//   - The read loop only queues and cancels, so the answer to a call to the client always gets through.
//   - One worker takes the queue in order. It runs each notification itself, so none may wait for the client.
//   - Each request runs on a goroutine of its own, pinned to the state that the messages before it left.
//   - Each request gets one reply, and a panic costs one message.
package rpc

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/tliron/commonlog"
	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"
)

// Error codes that LSP adds to JSON-RPC's.
const (
	codeNotInitialized = -32002
	codeCancelled      = -32800
	codeFailed         = -32803
)

var log = commonlog.GetLogger("archls.rpc")

// Dispatcher serves one client.
type Dispatcher struct {
	// Initialize takes the raw request, since Handler would refuse it for one capability of another type.
	Initialize func(params json.RawMessage) (protocol.InitializeResult, error)
	Handler    *protocol.Handler
	// Pin is called in message order, before a message's handler starts. It fixes
	// in the context the state that the message is about.
	Pin func(context.Context) context.Context

	conn     *jsonrpc2.Conn
	contexts sync.Map // *glsp.Context to context.Context

	// mu guards queue and cancels, which the read loop shares.
	mu      sync.Mutex
	queue   []message
	arrived chan struct{}
	cancels map[jsonrpc2.ID]context.CancelFunc

	// Only the worker touches these.
	initialized, shutDown bool
}

type message struct {
	ctx context.Context
	*jsonrpc2.Request
}

// Context returns the context of the message that a handler is called for.
func (d *Dispatcher) Context(of *glsp.Context) context.Context {
	ctx, _ := d.contexts.Load(of)
	return ctx.(context.Context)
}

// Conn is the connection, for calls to the client. It is set before any handler runs.
func (d *Dispatcher) Conn() *jsonrpc2.Conn { return d.conn }

// Serve runs until the client exits or vanishes, and reports whether it asked for a shutdown first.
func (d *Dispatcher) Serve(ctx context.Context, in io.Reader, out io.Writer) (clean bool) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	d.arrived, d.cancels = make(chan struct{}, 1), map[jsonrpc2.ID]context.CancelFunc{}
	d.conn = jsonrpc2.NewConn(ctx, NewStream(in, out), reader{d})
	for gone := false; !gone; {
		select {
		case <-ctx.Done():
			return d.shutDown
		case <-d.conn.DisconnectNotify():
			gone = true // what it sent last may be `shutdown`
		case <-d.arrived:
		}
		d.mu.Lock()
		batch := d.queue
		d.queue = nil
		d.mu.Unlock()
		for _, m := range batch {
			if m.Method == protocol.MethodExit {
				return d.shutDown
			}
			d.dispatch(m)
		}
	}
	return d.shutDown
}

// reader runs on the read loop, and never blocks.
type reader struct{ *Dispatcher }

func (r reader) Handle(ctx context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if request.Method == protocol.MethodCancelRequest {
		var params struct{ ID jsonrpc2.ID }
		if request.Params != nil && json.Unmarshal(*request.Params, &params) == nil && r.cancels[params.ID] != nil {
			r.cancels[params.ID]()
		}
		return
	}
	if !request.Notif {
		ctx, r.cancels[request.ID] = context.WithCancel(ctx) //nolint:govet // reply calls it
	}
	r.queue = append(r.queue, message{ctx, request})
	select {
	case r.arrived <- struct{}{}:
	default:
	}
}

func (d *Dispatcher) dispatch(m message) {
	initialize := m.Method == protocol.MethodInitialize
	switch {
	case d.shutDown:
		d.reply(m, nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "the server is shut down"})
	case initialize && d.initialized:
		d.reply(m, nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "the server is initialized already"})
	case !initialize && !d.initialized:
		d.reply(m, nil, &jsonrpc2.Error{Code: codeNotInitialized, Message: "send initialize first"})
	case m.Method == protocol.MethodShutdown:
		d.shutDown = true
		d.reply(m, nil, nil)
	case initialize && (m.Params == nil || !bytes.HasPrefix(*m.Params, []byte("{"))):
		d.reply(m, nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: "initialize takes an object"})
	case initialize:
		d.initialize(m)
	case m.Notif:
		d.handle(message{d.Pin(m.ctx), m.Request})
	case m.Method == protocol.MethodCodeLensResolve: // glsp calls a handler that is not there
		d.reply(m, nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "archls does not answer " + m.Method})
	default:
		go d.handle(message{d.Pin(m.ctx), m.Request})
	}
}

func (d *Dispatcher) initialize(m message) {
	result, err := d.Initialize(*m.Params)
	if err != nil {
		d.reply(m, nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: err.Error()})
		return
	}
	d.initialized = true
	d.Handler.SetInitialized(true)
	d.reply(m, result, nil)
}

func (d *Dispatcher) handle(m message) {
	call := &glsp.Context{Method: m.Method, Params: json.RawMessage("{}")}
	if m.Params != nil {
		call.Params = *m.Params
	}
	d.contexts.Store(call, m.ctx)
	defer d.contexts.Delete(call)
	defer func() {
		if cause := recover(); cause != nil {
			log.Errorf("%s: %v\n%s", m.Method, cause, debug.Stack())
			d.reply(m, nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: fmt.Sprintf("archls failed on %s: %v", m.Method, cause)})
		}
	}()
	result, known, decoded, err := d.Handler.Handle(call)
	failure, _ := errors.AsType[*jsonrpc2.Error](err)
	switch {
	case m.ctx.Err() != nil:
		failure = &jsonrpc2.Error{Code: codeCancelled, Message: "cancelled"}
	case !known:
		failure = &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "archls does not answer " + m.Method}
	case !decoded:
		failure = &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: fmt.Sprint(err)}
	case err != nil && failure == nil:
		failure = &jsonrpc2.Error{Code: codeFailed, Message: err.Error()}
	}
	d.reply(m, result, failure)
}

func (d *Dispatcher) reply(m message, result any, failure *jsonrpc2.Error) {
	if m.Notif {
		if failure != nil && failure.Code != jsonrpc2.CodeMethodNotFound {
			log.Warningf("%s: %s", m.Method, failure.Message)
		}
		return
	}
	d.mu.Lock()
	if cancel := d.cancels[m.ID]; cancel != nil {
		defer cancel()
	}
	delete(d.cancels, m.ID)
	d.mu.Unlock()
	// A reply fails only if the client is gone, which ends Serve.
	if failure != nil {
		_ = d.conn.ReplyWithError(context.Background(), m.ID, failure)
	} else {
		_ = d.conn.Reply(context.Background(), m.ID, result)
	}
}
