package report

import (
	"bytes"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"
)

// logWriter keeps what it writes from being a command to a CI runner. GitHub obeys a line that
// starts with "::" after any blanks, and "##[" anywhere in a line, on stdout and stderr alike.
// The last character of either mark is spelt as in JSON, so JSON keeps its meaning and no byte
// has to be held back between writes.
type logWriter struct {
	out io.Writer
	// visible counts the line's characters from its first that is not blank.
	visible int
	// last holds the two latest of them, the newest first.
	last [2]rune
}

// ForLog wraps an output that a CI runner may read.
func ForLog(out io.Writer) io.Writer { return &logWriter{out: out} }

func (w *logWriter) Write(p []byte) (int, error) {
	var safe bytes.Buffer
	safe.Grow(len(p))
	for rest := p; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		if w.completesMark(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.Write(rest[:size])
		}
		w.advance(r)
		rest = rest[size:]
	}
	if _, err := safe.WriteTo(w.out); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (w *logWriter) completesMark(r rune) bool {
	if r == ':' {
		return w.visible == 1 && w.last[0] == ':'
	}
	return r == '[' && w.last == [2]rune{'#', '#'}
}

func (w *logWriter) advance(r rune) {
	switch {
	case r == '\n' || r == '\r':
		w.visible, w.last = 0, [2]rune{}
	case w.visible > 0 || !unicode.IsSpace(r):
		w.visible++
		w.last = [2]rune{r, w.last[0]}
	}
}
