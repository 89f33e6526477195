package index

// A snapshot does not hold the text of every file, so it reads some later, when the disk may
// have moved on. Two rules keep it immutable all the same:
//   - A file that was parsed has an id, and is read only if it still has that id. Otherwise
//     the read fails with ErrChanged, so old spans never meet new text.
//   - Of any other path (a manifest, a link, an ignored file) the first answer stands.

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/memo"
	"github.com/archls/archls/index/source"
)

// ErrChanged is why a snapshot has no text for a file that the disk now has in another version, or lacks.
var ErrChanged = errors.New("it changed while it was read")

// fileSource is where a snapshot's files come from: a folder on disk, or a commit.
type fileSource interface {
	read(name string) ([]byte, error)
	// readVersion fails with ErrChanged if the file is no longer that version.
	readVersion(v source.Version) ([]byte, error)
	// follow returns where a path leads, as far as its links stay in the workspace, and whether anything is there.
	follow(name string) (string, bool)
	// mayContain says no only if it has read all of a file, of whatever size, and the word is not in it.
	mayContain(name, word string) bool
}

func decoded(raw []byte, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return source.Decode(raw)
}

// firstAnswers holds what a fileSource said when it was first asked about each path.
type firstAnswers struct {
	files  fileSource
	texts  memo.Map[string, textAnswer]
	places memo.Map[string, placeAnswer]
}

type textAnswer struct {
	content string
	err     error
}

type placeAnswer struct {
	target string
	found  bool
}

func readText(files fileSource, name string) (now textAnswer) {
	now.content, now.err = decoded(files.read(name))
	return now
}

func readPlace(files fileSource, name string) (now placeAnswer) {
	now.target, now.found = files.follow(name)
	return now
}

func (a *firstAnswers) text(name string) (string, error) {
	first := a.texts.Get(name, func() textAnswer { return readText(a.files, name) })
	return first.content, first.err
}

func (a *firstAnswers) follow(name string) (string, bool) {
	first := a.places.Get(name, func() placeAnswer { return readPlace(a.files, name) })
	return first.target, first.found
}

// areOutdated reports whether the source would answer anything otherwise now. Of texts, it
// reads only those that a disk does not follow by their stamps.
func (a *firstAnswers) areOutdated(d *disk) bool {
	return slices.ContainsFunc(a.probes(d), func(p probe) bool { return !p.holds(a.files) })
}

// diskFiles reads a folder, named with its links followed. No path or link leads a read out of it.
type diskFiles struct{ *os.Root }

func (d diskFiles) open(name string) (*os.File, error) {
	return d.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // or a pipe would keep it waiting
}

func (d diskFiles) read(name string) ([]byte, error) {
	f, err := d.open(name)
	if err != nil {
		return nil, cause(err)
	}
	defer f.Close()
	info, err := f.Stat()
	switch {
	case err != nil:
		return nil, cause(err)
	case !info.Mode().IsRegular():
		return nil, source.ErrBinary
	case info.Size() > source.MaxSize:
		return nil, source.ErrTooLarge
	}
	raw := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = raw.ReadFrom(io.LimitReader(f, source.MaxSize+1))
	return raw.Bytes(), err
}

// holds reports whether a file has a text. It reads none whose size says no.
func (d diskFiles) holds(name, content string) bool {
	const byteOrderMark = int64(len("\uFEFF"))
	info, err := d.Stat(name)
	if size := int64(len(content)); err != nil || (info.Size() != size && info.Size() != size+byteOrderMark) {
		return false
	}
	saved, err := decoded(d.read(name))
	return err == nil && saved == content
}

func (d diskFiles) readVersion(v source.Version) ([]byte, error) {
	raw, err := d.read(v.Path)
	if err != nil || git.BlobID(raw) != v.ID {
		return nil, ErrChanged
	}
	return raw, nil
}

func (d diskFiles) follow(name string) (string, bool) {
	if _, err := os.Stat(filepath.Join(d.Name(), name)); err != nil {
		return name, false
	}
	target, _ := filepath.EvalSymlinks(filepath.Join(d.Name(), name)) // if it is gone by now, Rel fails
	if inside, err := filepath.Rel(d.Name(), target); err == nil && filepath.IsLocal(inside) {
		return filepath.ToSlash(inside), true
	}
	return name, true
}

func (d diskFiles) mayContain(name, word string) bool {
	file, err := d.open(name)
	if err != nil {
		return true
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return err != nil
	}
	const chunk = 1 << 20
	const mostChunks = 256                  // beyond them, "maybe" is cheaper than the answer
	window := make([]byte, chunk+len(word)) // the chunks overlap, so that none cuts the word
	for i := range int64(mostChunks) {
		n, err := file.ReadAt(window, i*chunk)
		if bytes.Contains(window[:n], []byte(word)) || (i == 0 && isUTF16(window)) {
			return true
		}
		if err != nil {
			return !errors.Is(err, io.EOF)
		}
	}
	return true
}

func isUTF16(start []byte) bool {
	return bytes.HasPrefix(start, []byte{0xff, 0xfe}) || bytes.HasPrefix(start, []byte{0xfe, 0xff})
}
