package index

import (
	"path"
	"slices"
	"sync"
	"time"

	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/requirement"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/state/accepted"
	"github.com/archls/archls/index/state/review"
	"github.com/archls/archls/index/store"
	"github.com/archls/archls/index/yamldoc"
)

// File is one state of one file. It is immutable; at most one of Facts, Doc,
// YAML, Item, JambSettings, Review and Accepted is set.
type File struct {
	Path string
	// ID names the content that was parsed. It is empty for a file that archls does not read.
	ID git.ID
	// Test is set on source that is a test or exists for tests.
	Test bool

	Facts        *lang.Facts
	Doc          *prose.Doc
	YAML         *yamldoc.File
	Item         *requirement.Item
	JambSettings *yamldoc.File
	Review       *review.Review
	Accepted     *accepted.File
	// Problem says why a file that archls would read was left out.
	Problem error

	// tries counts the reads in a row that ended in a Problem which may pass; retryAt is when the next is due.
	tries   int
	retryAt time.Time
	// verifies is set for a test in a language with no parser.
	verifies []lang.TestLink
	// content is kept for all but source files on disk.
	content string
	kept    bool
	// outline is set for an unsaved buffer, whose fingerprints are not cached.
	outline func() (*lang.Outline, error)
}

// role is what archls reads a file for.
type role uint8

const (
	unread role = iota
	asSource
	asDoc
	asModel
	asBaseline
	asJambSettings
	// A path has these two roles only where there are requirements; see tree.role.
	asItem
	asOtherCode
	asReview
)

func roleOf(file string) role {
	if _, ok := review.DocOf(file); ok {
		return asReview
	}
	switch {
	case source.LanguageOf(file) != nil:
		return asSource
	case file == accepted.Path:
		return asBaseline
	case format.IsDoc(file):
		return asDoc
	case model.IsModelFile(file) && !lang.IsFixture(file):
		return asModel
	case lang.IsFixture(file):
	case path.Base(file) == requirement.DocumentFile:
		return asJambSettings
	case requirement.MayBeItem(file):
		return asItem
	case source.LacksParser(file) || slices.Contains([]string{".sh", ".bats", ".feature", ".robot", ".ps1", ".sql"}, path.Ext(file)):
		return asOtherCode
	}
	return unread
}

func newFile(name string) *File {
	language := source.LanguageOf(name)
	return &File{Path: name, Test: language != nil && language.IsTest(name)}
}

// Version names the file's content for the cache.
func (f *File) Version() source.Version { return source.Version{Path: f.Path, ID: f.ID} }

// IsSource reports whether the file is in a language that archls reads.
func (f *File) IsSource() bool { return source.LanguageOf(f.Path) != nil }

// cacheKey is empty for what is quicker to parse than to look up.
func (f *File) cacheKey() string {
	switch roleOf(f.Path) {
	case asSource:
		return f.Version().FactsKey()
	case asDoc:
		return "doc" + path.Ext(f.Path) + string(f.ID)
	}
	return ""
}

// restore takes the file's facts from their stored form.
func (f *File) restore(encoded []byte) {
	if f.IsSource() {
		f.Facts = lang.DecodeFacts(encoded)
	} else {
		f.Doc, _ = store.Decode[*prose.Doc](encoded) // left nil, it is parsed again
	}
}

// parse reads content into the file, and returns what to cache, if anything.
func (f *File) parse(content string) (encoded []byte) {
	switch roleOf(f.Path) {
	case asSource:
		encoded, f.Problem = source.EncodedFacts(f.Path, content)
		if f.Problem == nil {
			f.restore(encoded)
		}
	case asDoc:
		f.Doc, f.Problem = source.Guard(func() (*prose.Doc, error) { return format.OfDoc(f.Path).Read(content) })
		if f.Problem == nil {
			encoded = store.Encode(f.Doc)
		}
	case asModel:
		f.YAML, f.Problem = source.Guard(func() (*yamldoc.File, error) { return yamldoc.Parse(content), nil })
	case asJambSettings:
		f.JambSettings, f.Problem = source.Guard(func() (*yamldoc.File, error) { return yamldoc.Parse(content), nil })
	case asItem:
		f.Item, f.Problem = source.Guard(func() (*requirement.Item, error) { return requirement.ParseItem(f.Path, content), nil })
	case asOtherCode:
		f.verifies = lang.TestLinksInText(content)
		f.Test = len(f.verifies) > 0
	case asBaseline:
		f.Accepted, f.Problem = accepted.Parse(content)
	case asReview:
		var problem *review.Error
		f.Review, problem = review.Parse(content)
		if problem != nil {
			f.Problem = problem
		}
	}
	return encoded
}

// buffer is an editor's text for a file. It is parsed when a snapshot first needs it.
type buffer struct {
	content string
	// edited is set from a change to the next save. A buffer that is not edited
	// does not keep a deleted file alive.
	edited bool

	once sync.Once
	read *File
}

// file returns the buffer as a File. saved is the file on disk and earlier is the
// state last shown; either may be nil.
func (b *buffer) file(name string, saved, earlier *File) *File {
	b.once.Do(func() {
		f := newFile(name)
		f.ID = git.BlobID([]byte(b.content))
		switch {
		case saved != nil && saved.ID == f.ID && saved.Problem == nil:
			*f = *saved
		case len(b.content) > source.MaxSize:
			f.Problem = source.ErrTooLarge
		default:
			f.parse(b.content)
			if f.IsSource() {
				f.outline = sync.OnceValues(func() (*lang.Outline, error) { return source.ReadOutline(name, b.content) })
			}
		}
		f.content, f.kept = b.content, true
		b.read = f
	})
	// Half-typed code would make docs flicker between fresh and stale.
	if b.edited && earlier != nil && earlier.Facts != nil && b.read.worseThan(saved) {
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
