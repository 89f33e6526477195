package git

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// ErrMissing is an object that the clone lacks, or one over the size limit.
var ErrMissing = errors.New("the clone lacks an object")

const (
	maxObject = 8 << 20
	// maxEntries bounds the tree entries kept in memory, at about 100 bytes each.
	maxEntries = 400_000
)

// objectReader keeps one `git cat-file` running, since a process per object
// would cost a hundred times the read.
type objectReader struct {
	mu      sync.Mutex
	process *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader

	treesMu sync.Mutex
	trees   map[ID][]Entry
	entries int
}

// Close ends the helper process. A later read starts another.
func (r *Repository) Close() {
	r.objects.mu.Lock()
	defer r.objects.mu.Unlock()
	r.objects.stop()
}

func (o *objectReader) stop() {
	if o.process != nil {
		_ = o.in.Close()
		_ = o.process.Process.Kill() // it may be blocked on an answer that nobody reads
		_ = o.process.Wait()
		o.process = nil
	}
}

// Read returns an object's content.
func (r *Repository) Read(id ID) ([]byte, error) {
	o := &r.objects
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.process == nil {
		if err := o.start(r.command(context.Background(), "cat-file", "--batch")); err != nil {
			return nil, err
		}
	}
	content, err := o.exchange(id)
	if err != nil && !errors.Is(err, ErrMissing) {
		o.stop()
	}
	return content, err
}

func (o *objectReader) start(process *exec.Cmd) error {
	in, err := process.StdinPipe()
	if err != nil {
		return err
	}
	out, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	o.process, o.in, o.out = process, in, bufio.NewReaderSize(out, 64<<10)
	return nil
}

func (o *objectReader) exchange(id ID) ([]byte, error) {
	if _, err := io.WriteString(o.in, string(id)+"\n"); err != nil {
		return nil, err
	}
	header, err := o.out.ReadString('\n')
	if err != nil {
		return nil, err
	}
	fields := strings.Fields(header)
	if len(fields) != 3 {
		return nil, ErrMissing
	}
	size, err := strconv.Atoi(fields[2])
	if err != nil || size > maxObject {
		o.stop()
		return nil, ErrMissing
	}
	content := make([]byte, size+1)
	_, err = io.ReadFull(o.out, content)
	return content[:size], err
}

// Commit is what a commit says of itself.
type Commit struct {
	// Parent is the first, if there is one.
	ID, Tree, Parent ID
	Author, Subject  string
	Time             time.Time
}

// Commit reads a commit.
func (r *Repository) Commit(id ID) (Commit, error) {
	content, err := r.Read(id)
	if err != nil {
		return Commit{}, err
	}
	header, message, _ := strings.Cut(string(content), "\n\n")
	commit := Commit{ID: id}
	commit.Subject, _, _ = strings.Cut(message, "\n")
	for line := range strings.SplitSeq(header, "\n") {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "tree":
			commit.Tree = ID(value)
		case "parent":
			commit.Parent = cmp.Or(commit.Parent, ID(value))
		case "author":
			var seconds int64
			commit.Author, _, _ = strings.Cut(value, " <")
			_, _ = fmt.Sscan(value[strings.LastIndexByte(value, '>')+1:], &seconds) // an odd date reads as 1970
			commit.Time = time.Unix(seconds, 0).UTC()
		}
	}
	return commit, nil
}

// Entry is a name in a tree. Links and submodules are neither Folder nor Regular.
type Entry struct {
	Name            string
	ID              ID
	Folder, Regular bool
}

// Tree lists a tree object. Commits share most of their trees, so they are kept.
func (r *Repository) Tree(id ID) ([]Entry, error) {
	return r.objects.remember(id, func() ([]Entry, error) {
		content, err := r.Read(id)
		var entries []Entry
		for size := len(id) / 2; len(content) > 0; {
			head, rest, _ := bytes.Cut(content, []byte{0})
			if len(rest) < size {
				return nil, fmt.Errorf("tree %s is damaged", id)
			}
			mode, name, _ := strings.Cut(string(head), " ")
			entries = append(entries, Entry{name, ID(hex.EncodeToString(rest[:size])), mode == "40000", strings.HasPrefix(mode, "100")})
			content = rest[size:]
		}
		return entries, err
	})
}

func (o *objectReader) remember(id ID, read func() ([]Entry, error)) ([]Entry, error) {
	o.treesMu.Lock()
	defer o.treesMu.Unlock()
	if entries, ok := o.trees[id]; ok {
		return entries, nil
	}
	entries, err := read()
	if err != nil {
		return nil, err
	}
	if o.entries += len(entries); o.trees == nil || o.entries > maxEntries {
		o.trees, o.entries = map[ID][]Entry{}, len(entries)
	}
	o.trees[id] = entries
	return entries, nil
}

// Lookup finds a path of the workspace in a commit. An absent one has no ID.
func (r *Repository) Lookup(commit ID, path string) (Entry, error) {
	top, err := r.objects.remember(commit, func() ([]Entry, error) {
		read, err := r.Commit(commit)
		return []Entry{{ID: read.Tree, Folder: true}}, err
	})
	if err != nil {
		return Entry{}, err
	}
	entry := top[0]
	for name := range strings.SplitSeq(r.prefix+path, "/") {
		if name == "." {
			continue
		}
		if !entry.Folder {
			return Entry{}, nil
		}
		entries, err := r.Tree(entry.ID)
		i := slices.IndexFunc(entries, func(e Entry) bool { return e.Name == name })
		if i < 0 {
			return Entry{}, err
		}
		entry = entries[i]
	}
	return entry, nil
}
