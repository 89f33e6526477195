// Package patch reads unified diffs, and applies them to text in memory.
package patch

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	lines "github.com/rogpeppe/go-internal/diff"
	"github.com/sourcegraph/go-diff/diff"
)

// File is the change to one file. OldPath is empty if it is new, and Path if it is gone.
type File struct {
	OldPath, Path string
	// Opaque is set where the diff cannot give the text: a binary file, a copy or a submodule.
	Opaque, Submodule bool
	// NewMode is set if the file gained or lost the right to be run.
	NewMode bool
	// Hunks have no context, so each is one run of changed lines.
	Hunks []Hunk

	blocks []block
}

// Hunk replaces some lines. Starts count from 1; where a side has no lines, its start is
// the line that follows the place. Lines have no line end.
type Hunk struct {
	OldStart, NewStart int
	Removed, Added     []string
}

// block is a hunk as written: its first line on each side, from 0, and its lines with their marks.
type block struct {
	start [2]int
	lines []string
}

// Parse reads a diff. What stands around it, such as a mail's header, is passed over.
// A diff in a form that does not give the changed lines is an error, which names the line.
func Parse(content string) ([]*File, error) {
	sections, err := split(Lines(content))
	if err != nil {
		return nil, err
	}
	var files []*File
	for _, s := range sections {
		f := s.file()
		if f.OldPath == "" && f.Path == "" {
			return nil, fmt.Errorf("line %d: this header names no file", s.line)
		}
		for _, name := range []string{f.OldPath, f.Path} {
			if name != "" && !filepath.IsLocal(name) {
				return nil, fmt.Errorf("line %d: %s leads out of the workspace", s.line, name)
			}
		}
		hunks, err := diff.ParseHunks([]byte(join(s.hunks)))
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", s.line, err)
		}
		for _, h := range hunks {
			f.blocks = append(f.blocks, blockOf(h))
		}
		f.findHunks()
		files = append(files, f)
	}
	if len(files) == 0 && strings.TrimSpace(content) != "" {
		return nil, errors.New("it holds no unified diff, as `git diff` and `diff -u` write")
	}
	return files, nil
}

func blockOf(h *diff.Hunk) block {
	b := block{start: [2]int{int(h.OrigStartLine - min(1, h.OrigLines)), int(h.NewStartLine - min(1, h.NewLines))}}
	b.lines = Lines(string(h.Body))
	return b
}

func onSide(line string, side int) bool { return line[0] == ' ' || line[0] == "-+"[side] }

func (f *File) findHunks() {
	f.Hunks = nil
	for _, b := range f.blocks {
		at, open := b.start, false
		for _, line := range b.lines {
			if changed := line[0] == '-' || line[0] == '+'; changed && !open {
				f.Hunks = append(f.Hunks, Hunk{OldStart: at[0] + 1, NewStart: at[1] + 1})
			}
			switch open = line[0] != ' '; line[0] {
			case ' ':
				at[0], at[1] = at[0]+1, at[1]+1
			case '-':
				at[0]++
				f.Hunks[len(f.Hunks)-1].Removed = append(f.Hunks[len(f.Hunks)-1].Removed, line[1:])
			case '+':
				at[1]++
				f.Hunks[len(f.Hunks)-1].Added = append(f.Hunks[len(f.Hunks)-1].Added, line[1:])
			}
		}
	}
}

// Lines splits a text as git does, and drops the line ends.
func Lines(content string) []string {
	var all []string
	for line := range strings.Lines(content) {
		all = append(all, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
	}
	return all
}

func join(all []string) string {
	if len(all) == 0 {
		return ""
	}
	return strings.Join(all, "\n") + "\n"
}

// Between returns the hunks that turn one text into another, whatever their line ends.
func Between(before, after string) []Hunk {
	written := string(lines.Diff("a", []byte(join(Lines(before))), "b", []byte(join(Lines(after)))))
	_, written, _ = strings.Cut(written, "\n+++ b\n")
	hunks, _ := diff.ParseHunks([]byte(written)) // it was just written
	f := &File{}
	for _, h := range hunks {
		f.blocks = append(f.blocks, blockOf(h))
	}
	f.findHunks()
	return f.Hunks
}

// Compare gives an opaque file the lines that its two texts differ in. git calls a file
// binary on the word of .gitattributes, or for being UTF-16, though it is text.
func (f *File) Compare(before, after string) {
	f.Hunks, f.Opaque = Between(before, after), false
}

// Apply returns content with the change made, or with reverse, undone. Like git, it finds
// a hunk that has moved, and it then corrects Hunks.
func (f *File) Apply(content string, reverse bool) (string, bool) {
	from, to := 0, 1
	if reverse {
		from, to = 1, 0
	}
	old := Lines(content)
	blocks := slices.Clone(f.blocks)
	done := 0
	var out []string
	for i, b := range blocks {
		side := func(side int) (kept []string) {
			for _, line := range b.lines {
				if onSide(line, side) {
					kept = append(kept, line[1:])
				}
			}
			return kept
		}
		at := nearest(old, side(from), done, b.start[from])
		if at < 0 {
			return "", false
		}
		out = append(out, old[done:at]...)
		blocks[i].start[from], blocks[i].start[to] = at, len(out)
		out, done = append(out, side(to)...), at+len(side(from))
	}
	f.blocks = blocks
	f.findHunks()
	return join(append(out, old[done:]...)), true
}

// nearest finds want in all, from least on, as near as can be to a place.
func nearest(all, want []string, least, place int) int {
	place = max(least, min(place, len(all)))
	for distance := range len(all) + 1 {
		for _, at := range []int{place - distance, place + distance} {
			if at >= least && at+len(want) <= len(all) && slices.Equal(all[at:at+len(want)], want) {
				return at
			}
		}
	}
	return -1
}

// Growth is how many more lines the change adds than it removes.
func (f *File) Growth() (lines int) {
	for _, h := range f.Hunks {
		lines += len(h.Added) - len(h.Removed)
	}
	return lines
}
