package source

import (
	"errors"
	"fmt"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/lang/xref"
	"github.com/archls/archls/index/store"
	"github.com/archls/archls/index/text"
)

// MaxSize is the largest file that archls reads.
const MaxSize = 8 << 20

// Reasons to leave a file out.
var (
	ErrTooLarge = git.ErrTooLarge
	ErrBinary   = errors.New("it is not text")
)

// Decode turns a file's bytes into text, within the limits.
func Decode(raw []byte) (string, error) {
	if len(raw) > MaxSize {
		return "", ErrTooLarge
	}
	content, err := text.Decode(raw)
	if err != nil || strings.IndexByte(content[:min(len(content), 8000)], 0) >= 0 { // git's own test
		return "", ErrBinary
	}
	return content, nil
}

// Version is a source file with a certain content.
type Version struct {
	Path string
	ID   git.ID
}

// FactsKey is where the cache holds the version's facts.
func (v Version) FactsKey() string { return "facts" + path.Ext(v.Path) + string(v.ID) }

// Guard runs a parser. A panic in it costs the one file.
func Guard[T any](parse func() (T, error)) (result T, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("archls failed to read it: %v", failure)
		}
	}()
	return parse()
}

// EncodedFacts parses content and returns its facts in stored form.
func EncodedFacts(file, content string) ([]byte, error) {
	return Guard(func() ([]byte, error) {
		facts, err := lang.Read(LanguageOf(file), path.Ext(file), content)
		if err != nil {
			return nil, err
		}
		return facts.Encode(), nil
	})
}

// ReadOutline parses content and fingerprints it.
func ReadOutline(file, content string) (*lang.Outline, error) {
	return Guard(func() (*lang.Outline, error) {
		language := LanguageOf(file)
		tree, err := language.Parse(path.Ext(file), content)
		if err != nil {
			return nil, err
		}
		return language.Outline(tree), nil
	})
}

// Reader reads versions through the cache.
type Reader struct {
	Store *store.Store

	mu         sync.Mutex
	outlines   map[string]*lang.Outline
	signatures int
	xrefs      map[string]*xref.File
	terms      int
}

// maxSignatures bounds the outlines kept in memory, at about 600 bytes a shape.
const maxSignatures = 100_000

// Facts returns a version's facts. content is called only if the cache lacks them.
func (r *Reader) Facts(v Version, content func() (string, error)) (*lang.Facts, error) {
	encoded, found := r.Store.Get(v.FactsKey())
	if !found {
		source, err := content()
		if err != nil {
			return nil, err
		}
		if encoded, err = EncodedFacts(v.Path, source); err != nil {
			return nil, err
		}
		r.Store.Put(v.FactsKey(), encoded)
	}
	return lang.DecodeFacts(encoded), nil
}

// Outline returns a version's fingerprints. content is called only if the cache lacks them.
func (r *Reader) Outline(v Version, content func() (string, error)) (*lang.Outline, error) {
	return r.remember("outline"+path.Ext(v.Path)+string(v.ID), func() (*lang.Outline, error) {
		source, err := content()
		if err != nil {
			return nil, err
		}
		return ReadOutline(v.Path, source)
	})
}

// remember keeps outlines in memory in front of the cache, since each keystroke asks for them again.
func (r *Reader) remember(key string, read func() (*lang.Outline, error)) (*lang.Outline, error) {
	r.mu.Lock()
	outline := r.outlines[key]
	r.mu.Unlock()
	if outline != nil {
		return outline, nil
	}
	outline, err := store.Remember(r.Store, key, read)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.signatures += len(outline.Signatures) + 1
	if r.outlines == nil || r.signatures > maxSignatures {
		r.outlines, r.signatures = map[string]*lang.Outline{}, len(outline.Signatures)
	}
	r.outlines[key] = outline
	return outline, nil
}

// Snippet returns the declarations that a piece of a doc restates.
func (r *Reader) Snippet(extension, content string) []lang.Signature {
	key := "snippet" + extension + string(git.BlobID([]byte(content)))
	outline, err := r.remember(key, func() (*lang.Outline, error) {
		return Guard(func() (*lang.Outline, error) {
			start := time.Now()
			signatures := LanguageOf(extension).Snippet(extension, content)
			if time.Since(start) >= syntax.TimeLimit { // a parse may have been cut short, so the result must not be cached
				return nil, syntax.ErrTimeout
			}
			return &lang.Outline{Signatures: signatures}, nil
		})
	})
	if err != nil {
		return nil
	}
	return outline.Signatures
}
