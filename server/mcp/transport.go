package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// newTransport answers each line that is no message, and passes on the rest. The SDK would end the session at the first.
func newTransport(in io.Reader, out io.Writer) sdk.Transport {
	messages, passed := io.Pipe()
	replies := &lockedWriter{out: out}
	go func() { _ = passed.CloseWithError(sift(bufio.NewReader(in), passed, replies)) }() // it always returns nil
	return &sdk.IOTransport{Reader: messages, Writer: replies}
}

func sift(in *bufio.Reader, passed, replies io.Writer) error {
	for {
		line, end := in.ReadBytes('\n')
		var err error
		switch code, cause := faultOf(bytes.TrimSpace(line)); {
		case len(bytes.TrimSpace(line)) == 0:
		case cause == nil:
			_, err = fmt.Fprintf(passed, "%s\n", bytes.TrimSpace(line))
		default:
			message, _ := json.Marshal(cause.Error()) // it is a string
			_, err = fmt.Fprintf(replies, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%s}}`+"\n", code, message)
		}
		if end != nil || err != nil {
			return cmp.Or(err, end)
		}
	}
}

// faultOf says why a line is no message or batch of them, with JSON-RPC's code for that.
func faultOf(line []byte) (code int, cause error) {
	switch {
	case len(line) > sdk.DefaultMaxLineLength:
		return jsonrpc.CodeInvalidRequest, fmt.Errorf("a line is longer than %d bytes", sdk.DefaultMaxLineLength)
	case !json.Valid(line):
		return jsonrpc.CodeParseError, errors.New("a line is not valid JSON")
	}
	var batch []json.RawMessage
	if json.Unmarshal(line, &batch) != nil || len(batch) == 0 {
		batch = []json.RawMessage{line}
	}
	for _, message := range batch {
		if _, err := jsonrpc.DecodeMessage(message); err != nil {
			return jsonrpc.CodeInvalidRequest, err
		}
	}
	return 0, nil
}

// lockedWriter keeps the SDK's lines and sift's apart.
type lockedWriter struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *lockedWriter) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Write(line)
}

func (*lockedWriter) Close() error { return nil }
