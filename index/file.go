package index

import (
	"sync"
	"time"

	"github.com/archls/archls/index/class"
	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/xref"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/store"
)

// File is one state of one file. It is immutable.
type File struct {
	Path string
	// ID names the content that was parsed. It is empty for a file that archls does not read.
	ID    git.ID
	Class class.Class

	roles format.Role

	format.Content
	// Problem says why a file that archls would read was left out.
	Problem error

	// tries counts the reads in a row that ended in a Problem which may pass; retryAt is when the next is due.
	tries   int
	retryAt time.Time
	// content is kept for all but source files on disk.
	content string
	kept    bool
	// outline and xrefs are set for an unsaved buffer, of which nothing is cached.
	outline func() (*lang.Outline, error)
	xrefs   func() (*xref.File, error)
}

func (t *tree) newFile(name string) *File {
	return &File{Path: name, Class: t.ClassOf(name), roles: t.rolesOf(name)}
}

// Version names the file's content for the cache.
func (f *File) Version() source.Version { return source.Version{Path: f.Path, ID: f.ID} }

// IsSource reports whether the file is in a language that archls reads.
func (f *File) IsSource() bool { return source.LanguageOf(f.Path) != nil }

// parse reads text for some of the file's roles. What is worth caching goes to cache, unless that is nil.
func (f *File) parse(roles format.Role, text string, cache *store.Store) {
	for as := range roles.Formats() {
		encoded, err := source.Guard(func() ([]byte, error) { return as.Read(&f.Content, f.Path, text) })
		if err != nil {
			f.Problem = err
		} else if cache != nil && as.Key != nil {
			cache.Put(as.Key(f.Version()), encoded)
		}
	}
	if len(f.Verifies) > 0 {
		f.Class |= class.Test
	}
}

// buffer is an editor's text for a file. It is parsed when a snapshot first needs it.
type buffer struct {
	content string
	// edited is set from a change to the next save. A buffer that is not edited
	// does not keep a deleted file alive.
	edited bool

	// read is guarded by the builder's lock. rules is the key of those that gave it its class.
	read  *File
	rules string
}

// file returns the buffer as a File. saved is the file on disk and earlier is the
// state last shown; either may be nil.
func (b *buffer) file(t *tree, name string, saved, earlier *File) *File {
	if b.read == nil || b.rules != t.Classes().Key || b.read.roles != t.rolesOf(name) {
		f := t.newFile(name)
		f.ID = git.BlobID([]byte(b.content))
		switch {
		case saved != nil && saved.ID == f.ID && saved.roles == f.roles && saved.Problem == nil: // an unsaved file can change the roles of others
			*f = *saved
		case len(b.content) > source.MaxSize:
			f.Problem = source.ErrTooLarge
		default:
			f.parse(f.roles, b.content, nil)
			if f.IsSource() {
				f.outline = sync.OnceValues(func() (*lang.Outline, error) { return source.ReadOutline(name, b.content) })
				f.xrefs = sync.OnceValues(func() (*xref.File, error) { return source.ReadXrefs(name, b.content) })
			}
		}
		f.content, f.kept = b.content, true
		b.read, b.rules = f, t.Classes().Key
	}
	// Half-typed code would make docs flicker between fresh and stale.
	canFallBack := earlier != nil && earlier.Facts != nil && earlier.Class == b.read.Class
	if b.edited && canFallBack && b.read.worseThan(saved) {
		if earlier.content == b.content {
			return earlier
		}
		good := *earlier
		good.content, good.kept = b.content, true
		return &good
	}
	return b.read
}

func (f *File) worseThan(saved *File) bool {
	var allowed int32
	if saved != nil && saved.Facts != nil {
		allowed = saved.Facts.Errors
	}
	return f.Facts == nil || f.Facts.Errors > allowed
}
