package rpc

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"regexp"
	"strconv"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
)

// maxMessage keeps a wrong header from taking all memory.
const maxMessage = 256 << 20

// stream frames messages. jsonrpc2's own codec drops the connection, unanswered,
// on a message that it cannot decode; this one answers and reads on.
type stream struct {
	in  *bufio.Reader
	mu  sync.Mutex
	out io.Writer
}

// NewStream frames messages as LSP does.
func NewStream(in io.Reader, out io.Writer) jsonrpc2.ObjectStream {
	return &stream{in: bufio.NewReaderSize(in, 64<<10), out: out}
}

func (s *stream) WriteObject(message any) error {
	body, err := json.Marshal(message)
	if err != nil {
		return err
	}
	body = withSignedID(body)
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err = s.out.Write(append(fmt.Appendf(nil, "Content-Length: %d\r\n\r\n", len(body)), body...))
	return err
}

var longID = regexp.MustCompile(`^\{"id":(\d{20})`)

// withSignedID gives a reply the negative id of its request, which jsonrpc2 keeps as an unsigned number.
func withSignedID(body []byte) []byte {
	start := longID.FindSubmatch(body)
	if start == nil {
		return body
	}
	id, _ := strconv.ParseUint(string(start[1]), 10, 64) // it was written from one
	return append(fmt.Appendf(nil, `{"id":%d`, int64(id)), body[len(start[0]):]...)
}

func (s *stream) ReadObject(message any) error {
	for {
		header, err := textproto.NewReader(s.in).ReadMIMEHeader()
		if err != nil {
			return err
		}
		size, err := strconv.Atoi(header.Get("Content-Length"))
		if err != nil || size < 0 || size > maxMessage {
			return fmt.Errorf("a message has the Content-Length %q", header.Get("Content-Length"))
		}
		body := make([]byte, size)
		if _, err := io.ReadFull(s.in, body); err != nil {
			return err
		}
		if err = json.Unmarshal(body, message); err == nil {
			return nil
		}
		failure := &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: err.Error()}
		if !json.Valid(body) {
			failure.Code = jsonrpc2.CodeParseError
		}
		if err := s.WriteObject(struct {
			Version string          `json:"jsonrpc"`
			ID      *int            `json:"id"`
			Error   *jsonrpc2.Error `json:"error"`
		}{"2.0", nil, failure}); err != nil {
			return err
		}
	}
}

func (*stream) Close() error { return nil }
