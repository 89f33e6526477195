package git

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/encoding/htmlindex"
)

// maxEntries bounds the tree entries kept in memory, at about 100 bytes each.
const maxEntries = 400_000

// treeCache keeps the trees that were read.
type treeCache struct {
	mu      sync.Mutex
	trees   map[ID][]Entry
	entries int
}

// Commit is what a commit says of itself.
type Commit struct {
	// Parent is the first, if there is one. Only Repository.Commit sets Tree.
	ID, Tree, Parent ID
	Author, Subject  string
	// Time is when it was written.
	Time time.Time

	// The rest is set only in lists of commits, where Author is as .mailmap names them.
	Email, Body string
	// Applied is when it was last committed, which a rebase puts long after Time.
	Applied time.Time
	Merge   bool
	Parents []ID
	// Paths holds the files of the workspace that it changed, where package history says so.
	Paths []string
}

// Commit reads a commit.
func (r *Repository) Commit(id ID) (Commit, error) {
	content, err := r.Read(id)
	if err != nil {
		return Commit{}, err
	}
	header, message, _ := strings.Cut(decodeCommit(string(content)), "\n\n")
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

// decodeCommit turns a commit into UTF-8, if its header names another encoding that is known.
func decodeCommit(content string) string {
	header, _, _ := strings.Cut(content, "\n\n")
	_, rest, declared := strings.Cut(header, "\nencoding ")
	if !declared {
		return content
	}
	name, _, _ := strings.Cut(rest, "\n")
	encoding, err := htmlindex.Get(name)
	if err != nil {
		return content
	}
	decoded, err := encoding.NewDecoder().String(content)
	if err != nil || !strings.HasPrefix(decoded, "tree ") { // the header is ASCII, whatever it says
		return content
	}
	return decoded
}

// Entry is a name in a tree. Links and submodules are neither Folder nor Regular.
type Entry struct {
	Name            string
	ID              ID
	Folder, Regular bool
}

// Tree lists a tree object. Commits share most of their trees, so they are kept.
func (r *Repository) Tree(id ID) ([]Entry, error) {
	return r.trees.remember(id, func() ([]Entry, error) {
		content, err := r.Read(id)
		var entries []Entry
		for size := len(id) / 2; len(content) > 0; {
			head, rest, _ := bytes.Cut(content, []byte{0})
			if len(rest) < size {
				return nil, r.fail(&Failure{fmt.Sprintf("git's tree %s is damaged", id)})
			}
			mode, name, _ := strings.Cut(string(head), " ")
			entries = append(entries, Entry{name, ID(hex.EncodeToString(rest[:size])), mode == "40000", strings.HasPrefix(mode, "100")})
			content = rest[size:]
		}
		return entries, err
	})
}

func (o *treeCache) remember(id ID, read func() ([]Entry, error)) ([]Entry, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if entries, ok := o.trees[id]; ok {
		return entries, nil
	}
	entries, err := read()
	if err != nil {
		return nil, err
	}
	o.entries += len(entries)
	if o.trees == nil || o.entries > maxEntries {
		o.trees, o.entries = map[ID][]Entry{}, len(entries)
	}
	o.trees[id] = entries
	return entries, nil
}

// Lookup finds a path of the workspace in a commit. An absent one has no ID.
func (r *Repository) Lookup(commit ID, path string) (Entry, error) {
	top, err := r.trees.remember(commit, func() ([]Entry, error) {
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
