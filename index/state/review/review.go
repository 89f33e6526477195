// Package review reads and writes the files in which a person vouches for a doc.
// A review holds all that is needed to judge its doc later, with no history.
//
// The format is made for merging: one block per source file, sorted, and nothing
// that changes unless that source file does. Each line names its file, so it means
// the same wherever a merge puts it. docs/reviews.md describes it.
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
	header    = "archls-review"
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
	// Named is set if the review was made under `holds: named`. It then has the surface only of the nodes in Surfaces.
	Named    bool
	Surfaces []string

	// otherVersions holds the languages whose fingerprints have another version than today's, with that version.
	otherVersions map[lang.Language]int
}

// LacksSurface reports whether a node's surface was left out, so that the review says nothing of its symbols.
func (r *Review) LacksSurface(node string) bool { return r.Named && !slices.Contains(r.Surfaces, node) }

// File is a file or folder that the doc refers to, or that its nodes own. A merge
// of two reviews of it can leave a symbol or a reference in it twice.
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

// Format returns a new review as it is stored. The blank lines, the `file` lines and
// `end` never change, which keeps edits to neighbouring blocks apart for a merge.
func (r *Review) Format() string {
	var out strings.Builder
	out.WriteString(line(header, strconv.Itoa(version)) + line("fingerprints", strconv.Itoa(firstVersion)) + line("title", r.Title))
	if r.Named {
		out.WriteString(line("holds", "named"))
		for _, node := range slices.Sorted(slices.Values(r.Surfaces)) {
			out.WriteString(line("surface", node))
		}
	}
	for _, file := range slices.SortedFunc(slices.Values(r.Files), func(a, b File) int { return cmp.Compare(a.Path, b.Path) }) {
		out.WriteString("\n" + line("file", file.Path))
		// It stands at the margin, where a release that knows only the first version looks for a newer one.
		if current := currentVersion(file.Path); current != firstVersion {
			out.WriteString(line("fingerprints", strconv.Itoa(current), file.Path))
		}
		var lines []string
		if file.Code != "" {
			lines = append(lines, line("code", file.Path, file.Code))
		}
		for _, s := range file.Symbols {
			role := "cited"
			if s.Surface {
				role = "surface"
			}
			lines = append(lines, line("symbol", file.Path, s.Name, role, string(s.Signature), string(s.Body), s.Text))
		}
		for _, reference := range file.References {
			keyword := "named"
			if reference.Gone {
				keyword = "gone"
			}
			lines = append(lines, line(append([]string{keyword, file.Path, reference.Text, reference.Symbol}, reference.Claims...)...))
		}
		slices.Sort(lines)
		for _, l := range slices.Compact(lines) {
			out.WriteString("  " + l)
		}
	}
	return out.String() + "\nend\n"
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
	lines := text.NewLines(content)
	r, damage := parse(lines)
	if newer := findNewer(lines, damage != nil); newer != nil {
		return nil, newer
	}
	return r, damage
}

func parse(lines *text.Lines) (*Review, *Error) {
	const remedy = "; restore the file, or run `archls review` on its doc again"
	p := parser{files: map[string]int{}, versioned: map[string]bool{}}
	for n := range lines.Count() {
		switch f, ok := fields(lines.Text(n)); {
		case strings.HasPrefix(lines.Text(n), "<<<<<<<"):
			return nil, &Error{Span: lines.Span(n), Message: "this review has a merge conflict; keep both sides, or run `archls review` on its doc again"}
		case !ok || (n == 0 && (len(f) == 0 || f[0] != header)) || (len(f) > 0 && !p.add(f)):
			return nil, &Error{Span: lines.Span(n), Message: "this line of the review cannot be read" + remedy}
		}
	}
	if !p.ended {
		return nil, &Error{Span: lines.Span(0), Message: "this review is cut short" + remedy}
	}
	for _, file := range p.Files {
		if !p.versioned[file.Path] {
			p.noteVersion(file.Path, firstVersion)
		}
	}
	return &p.Review, nil
}

// findNewer looks at every line, so that damage above one cannot get the file overwritten.
// A block with newer fingerprints counts only in a damaged file, since a sound one can still be used.
func findNewer(lines *text.Lines, damaged bool) *Error {
	for n := range lines.Count() {
		f, _ := fields(lines.Text(n))
		var known int
		switch {
		case len(f) >= 2 && f[0] == header:
			known = version
		case len(f) == 3 && f[0] == "fingerprints" && !damaged:
			continue
		case len(f) == 3 && f[0] == "fingerprints":
			known = currentVersion(f[2])
		case len(f) >= 2 && f[0] == "fingerprints":
			known = firstVersion
		default:
			continue
		}
		if written, _ := strconv.Atoi(f[1]); written > known {
			return &Error{lines.Span(n), fmt.Sprintf("a newer archls wrote this review (%s %d; this one reads up to %d); upgrade archls", f[0], written, known), true}
		}
	}
	return nil
}

type parser struct {
	Review
	// files maps a path to its place in Files.
	files map[string]int
	// versioned holds the paths whose blocks state a version.
	versioned map[string]bool
	ended     bool
}

func (p *parser) add(f []string) bool {
	switch keyword, n := f[0], len(f); {
	case (keyword == header || keyword == "fingerprints") && n == 2:
		written, _ := strconv.Atoi(f[1])
		return written > 0
	case keyword == "fingerprints" && n == 3:
		written, err := strconv.Atoi(f[1])
		p.versioned[p.file(f[2]).Path] = true
		p.noteVersion(f[2], written)
		return err == nil && written >= 0
	case keyword == "title" && n == 2:
		p.Title = f[1]
	case keyword == "holds" && n == 2 && f[1] == "named":
		p.Named = true
	case keyword == "surface" && n == 2:
		p.Surfaces = append(p.Surfaces, f[1])
	case keyword == "file" && n == 2:
	case keyword == "end" && n == 1:
		p.ended = true
	case keyword == "code" && n == 3 && areHashes(f[2]):
		p.file(f[1]).Code = f[2]
	case keyword == "symbol" && n == 7 && f[2] != "" && (f[3] == "surface" || f[3] == "cited") && areHashes(f[4], f[5]):
		file := p.file(f[1])
		file.Symbols = append(file.Symbols, Symbol{f[2], f[3] == "surface", lang.Hash(f[4]), lang.Hash(f[5]), f[6]})
	case (keyword == "named" || keyword == "gone") && n >= 4:
		file := p.file(f[1])
		file.References = append(file.References, Reference{f[2], f[3], keyword == "gone", f[4:]})
	default:
		return false
	}
	return true
}

func (p *parser) file(name string) *File {
	if _, ok := p.files[name]; !ok {
		p.files[name] = len(p.Files)
		p.Files = append(p.Files, File{Path: name})
	}
	return &p.Files[p.files[name]]
}

func areHashes(words ...string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return len(word) != 12 || strings.Trim(word, "0123456789abcdef") != "" })
}
