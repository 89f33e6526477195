// Package review reads and writes the files in which a person vouches for a doc.
// A review holds all that is needed to judge its doc later, with no history.
//
// The format is made for merging: one block per source file, sorted, and nothing
// that changes unless that source file does. docs/reviews.md describes it.
package review

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/text"
)

// Where reviews are kept, and the format version that is written.
const (
	Folder    = ".archls/reviews"
	extension = ".review"
	version   = 1
)

// Attributes is the file, and the content, that lets git keep both of two blocks
// that branches add at one place.
const (
	AttributesPath = Folder + "/.gitattributes"
	Attributes     = "*" + extension + " merge=union\n"
)

// PathOf returns where a doc's review is kept.
func PathOf(doc string) string { return Folder + "/" + doc + extension }

// DocOf returns the doc that a path holds the review of.
func DocOf(file string) (string, bool) {
	doc, inFolder := strings.CutPrefix(file, Folder+"/")
	doc, named := strings.CutSuffix(doc, extension)
	return doc, inFolder && named
}

// Review is what the code looked like when a doc was reviewed.
type Review struct {
	// Title finds the doc again after a move.
	Title string
	Files []File
}

// File is a file or folder that the doc refers to, or that its nodes own.
type File struct {
	Path string
	// Code sums the fingerprints of all that the file holds. It is set if the file
	// is part of the doc's surface.
	Code       string
	Symbols    []Symbol
	References []Reference
}

// Symbol is a declaration that is public in the surface, or that the doc names.
type Symbol struct {
	Name string
	// Surface is set if the symbol is public in the code that the doc's nodes own.
	Surface         bool
	Signature, Body lang.Hash
	Text            string
}

// Reference is text of the doc that named the file, or a symbol in it.
type Reference struct {
	Text, Symbol string
	// Gone is set if the reference was already dead.
	Gone bool
	// Claims lists what a snippet said of the symbol and was true.
	Claims []string
}

// Error is a review file that cannot be read.
type Error struct {
	Span    text.Span
	Message string
	// Newer is set if a later archls wrote the file. It must not be overwritten.
	Newer bool
}

func (e *Error) Error() string { return e.Message }

// Format returns the review as it is stored.
func (r *Review) Format() string {
	var out strings.Builder
	out.WriteString(line("archls-review", strconv.Itoa(version)) + line("fingerprints", strconv.Itoa(lang.FingerprintVersion)) + line("title", r.Title))
	for _, file := range slices.SortedFunc(slices.Values(r.Files), func(a, b File) int { return cmp.Compare(a.Path, b.Path) }) {
		out.WriteString("\n" + line("file", file.Path))
		var lines []string
		if file.Code != "" {
			lines = append(lines, line("code", file.Code))
		}
		for _, s := range file.Symbols {
			role := "cited"
			if s.Surface {
				role = "surface"
			}
			lines = append(lines, line("symbol", s.Name, role, string(s.Signature), string(s.Body), s.Text))
		}
		for _, reference := range file.References {
			keyword := "named"
			if reference.Gone {
				keyword = "gone"
			}
			lines = append(lines, line(append([]string{keyword, reference.Text, reference.Symbol}, reference.Claims...)...))
		}
		slices.Sort(lines)
		for _, l := range slices.Compact(lines) {
			out.WriteString("  " + l)
		}
	}
	return out.String()
}

func line(fields ...string) string {
	for i, field := range fields {
		if quoted := strconv.Quote(field); field == "" || len(quoted) != len(field)+2 || strings.ContainsFunc(field, unicode.IsSpace) {
			fields[i] = quoted
		}
	}
	return strings.Join(fields, " ") + "\n"
}

func fields(line string) ([]string, bool) {
	var found []string
	for line = strings.TrimSpace(line); line != ""; line = strings.TrimLeft(line, " \t") {
		field := line
		if end := strings.IndexAny(line, " \t"); end >= 0 {
			field = line[:end]
		}
		size := len(field)
		if line[0] == '"' {
			quoted, err := strconv.QuotedPrefix(line)
			if err != nil {
				return nil, false
			}
			field, _ = strconv.Unquote(quoted) // QuotedPrefix has checked it
			size = len(quoted)
		}
		found, line = append(found, field), line[size:]
	}
	return found, true
}

// Parse reads a review file.
func Parse(content string) (*Review, *Error) {
	r, lines := &Review{}, text.NewLines(content)
	known := map[string]int{"archls-review": version, "fingerprints": lang.FingerprintVersion}
	for n := range lines.Count() {
		f, ok := fields(lines.Text(n))
		if len(f) >= 2 && known[f[0]] > 0 {
			written, err := strconv.Atoi(f[1])
			if written > known[f[0]] {
				return nil, &Error{lines.Span(n), fmt.Sprintf(
					"a newer archls wrote this review (%s %d; this one reads up to %d); upgrade archls", f[0], written, known[f[0]]), true}
			}
			ok = err == nil
		} else if n == 0 || len(f) > 0 {
			ok = n > 0 && r.add(f)
		}
		if !ok {
			return nil, &Error{Span: lines.Span(n), Message: "this line of the review cannot be read; restore the file, or run `archls review` on its doc again"}
		}
	}
	return r, nil
}

func (r *Review) add(f []string) bool {
	switch {
	case f[0] == "title" && len(f) == 2:
		r.Title = f[1]
		return true
	case f[0] == "file" && len(f) == 2:
		r.Files = append(r.Files, File{Path: f[1]})
		return true
	case len(r.Files) == 0:
		return false
	}
	switch file := &r.Files[len(r.Files)-1]; {
	case f[0] == "code" && len(f) == 2:
		file.Code = f[1]
	case f[0] == "symbol" && len(f) == 6:
		file.Symbols = append(file.Symbols, Symbol{f[1], f[2] == "surface", lang.Hash(f[3]), lang.Hash(f[4]), f[5]})
	case (f[0] == "named" || f[0] == "gone") && len(f) >= 3:
		file.References = append(file.References, Reference{f[1], f[2], f[0] == "gone", f[3:]})
	default:
		return false
	}
	return true
}
