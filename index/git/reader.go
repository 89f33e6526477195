package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"
)

// ErrTooLarge is an object over the size that was asked for.
var ErrTooLarge = errors.New("it is larger than 8 MiB")

const (
	maxObject = 8 << 20
	// retiredIdle is how long the process of a retired Repository waits for another read.
	retiredIdle = 100 * time.Millisecond
)

// objectReader keeps one `git cat-file` running, since a process per object
// would cost a hundred times the read.
type objectReader struct {
	mu      sync.Mutex
	process *catFile
	// idle is set once the Repository is retired, and ends the process after its last read.
	idle *time.Timer
	// unfetched holds what a partial clone lacks, since asking for that can end the process.
	unfetched map[ID]bool
}

// catFile is a running `git cat-file --batch`.
type catFile struct {
	cmd       *exec.Cmd
	kill      context.CancelFunc
	in        io.WriteCloser
	out       *bufio.Reader
	complaint bytes.Buffer
}

// Close ends every git process of the repository. It answers no more.
func (r *Repository) Close() {
	r.close()
	r.objects.release()
}

// Retire lets those who still hold the repository finish, and leaves no process behind them.
func (r *Repository) Retire() {
	go func() { // a read may be waiting for a hung git
		o := &r.objects
		o.mu.Lock()
		defer o.mu.Unlock()
		o.idle = time.AfterFunc(retiredIdle, o.release)
	}()
}

func (o *objectReader) release() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.stop()
}

// stop ends the process, and returns what it had complained of.
func (o *objectReader) stop() (complaint string) {
	p := o.process
	if p == nil {
		return ""
	}
	o.process = nil
	_ = p.in.Close()
	p.kill() // it may be blocked on an answer that nobody reads
	_ = p.cmd.Wait()
	return p.complaint.String()
}

// Read returns an object's content.
func (r *Repository) Read(id ID) ([]byte, error) { return r.ReadUpTo(id, maxObject) }

// ReadUpTo returns the content of an object that has at most limit bytes.
func (r *Repository) ReadUpTo(id ID, limit int) ([]byte, error) {
	o := &r.objects
	o.mu.Lock()
	defer o.mu.Unlock()
	if err := r.Failure(); err != nil {
		return nil, err
	}
	if o.unfetched[id] {
		return nil, ErrMissing
	}
	if o.idle != nil {
		defer o.idle.Reset(retiredIdle)
	}
	if o.process == nil {
		started, err := r.startCatFile()
		if err != nil {
			return nil, r.fail(failure(r.open, "cat-file", err, ""))
		}
		o.process = started
	}
	watchdog := time.AfterFunc(timeoutOf("cat-file"), o.process.kill)
	content, err := o.process.exchange(id, limit)
	switch inTime := watchdog.Stop(); {
	case !inTime:
		o.stop()
		return nil, r.fail(hung("cat-file"))
	case err == nil, errors.Is(err, ErrMissing):
		return content, err
	case errors.Is(err, ErrTooLarge):
		o.stop() // which is quicker than reading past it
		return nil, err
	}
	err = failure(r.open, "cat-file", err, o.stop())
	if errors.Is(err, ErrMissing) {
		o.unfetched[id] = true
	}
	return nil, r.fail(err)
}

func (r *Repository) startCatFile() (*catFile, error) {
	running, kill := context.WithCancel(r.open)
	p := &catFile{cmd: r.command(running, "cat-file", "--batch"), kill: kill}
	p.cmd.Env = without(p.cmd.Env, "GIT_FLUSH")
	p.cmd.Stderr = &p.complaint
	in, inErr := p.cmd.StdinPipe()
	out, outErr := p.cmd.StdoutPipe()
	err := errors.Join(inErr, outErr)
	if err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		kill()
		return nil, err
	}
	// A child of a git that was killed could keep a read waiting.
	context.AfterFunc(running, func() { _ = out.Close() })
	p.in, p.out = in, bufio.NewReaderSize(out, 64<<10)
	return p, nil
}

// exchange asks for an object. The answer is "ID missing", or "ID TYPE SIZE", the content and a line end.
func (p *catFile) exchange(id ID, limit int) ([]byte, error) {
	if _, err := io.WriteString(p.in, string(id)+"\n"); err != nil {
		return nil, errCutShort
	}
	header, err := p.out.ReadString('\n')
	if err != nil {
		return nil, errCutShort
	}
	if strings.HasSuffix(header, " missing\n") {
		return nil, ErrMissing
	}
	size, err := strconv.Atoi(strings.TrimSpace(header[strings.LastIndexByte(header, ' ')+1:]))
	if err != nil || size < 0 {
		return nil, fmt.Errorf("it gave the odd answer %q", header)
	}
	if size > limit {
		return nil, ErrTooLarge
	}
	content := make([]byte, size+1)
	if _, err := io.ReadFull(p.out, content); err != nil {
		return nil, errCutShort
	}
	return content[:size], nil
}
