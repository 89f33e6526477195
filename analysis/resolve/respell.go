package resolve

// A reference follows a move, in the editor and under `check --fix`, by the rules in this file.
//   - It is respelt in the manner in which it was written, and a short name stays short.
//   - The new words can mean nothing but the moved path: no preference has to pick it.

import (
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

// Moves maps the old path of each file or folder to its new one.
type Moves map[string]string

// Apply returns where a path is after the moves.
func (m Moves) Apply(name string) string {
	for folder := name; folder != "." && folder != "/"; folder = path.Dir(folder) {
		if to, moved := m[folder]; moved {
			return path.Join(to, name[len(folder):])
		}
	}
	return name
}

// Speller writes the paths of one doc as they must be once some moves are made.
type Speller struct {
	snapshot *index.Snapshot
	moves    Moves
	doc      string
	// folder is the doc's own, after the moves.
	folder string
}

// NewSpeller spells for a doc. moves is empty if the snapshot has them behind it.
func NewSpeller(snapshot *index.Snapshot, doc string, moves Moves) Speller {
	return Speller{snapshot, moves, doc, path.Dir(moves.Apply(doc))}
}

// named lists the files and folders that have a base name after the moves.
func (s Speller) named(base string) []string {
	var found []string
	for _, name := range s.snapshot.Named(base) {
		found = append(found, s.moves.Apply(name))
	}
	for _, to := range s.moves {
		for ; to != "."; to = path.Dir(to) {
			found = append(found, to)
		}
	}
	found = slices.DeleteFunc(found, func(name string) bool { return path.Base(name) != base })
	slices.Sort(found)
	return slices.Compact(found)
}

// SoleMeaning returns the one path that the cleaned path of a code span can mean, or "".
func (s Speller) SoleMeaning(written string, dotted bool) string {
	return SoleMeaning(s.named(path.Base(written)), s.folder, written, dotted)
}

// SoleMeaning picks among the paths of one base name the one that words in a folder can mean. A path
// with a slash means what it leads to from the nearest base, and so does one that is dotted: written
// with "./". Any other name means the one path that ends in it.
func SoleMeaning(named []string, folder, written string, dotted bool) string {
	if strings.Contains(written, "/") || dotted {
		for _, base := range basesWithin(folder, written) {
			if name := path.Join(base, written); slices.Contains(named, name) {
				return name
			}
		}
	}
	endings := slices.DeleteFunc(slices.Clone(named), func(name string) bool { return !strings.HasSuffix("/"+name, "/"+written) })
	if len(endings) != 1 {
		return ""
	}
	return endings[0]
}

// WrittenPath is the reference's path as the doc has it.
func (r Reference) WrittenPath() string { return r.Form.PathSpan.In(r.Text) }

// IsDotted reports whether the reference's path starts with "./".
func (r Reference) IsDotted() bool { return strings.HasPrefix(r.WrittenPath(), "./") }

// CitedLines returns the reference's form with the lines that it cites, also for a link whose file is gone.
func (r Reference) CitedLines() Form {
	if r.Kind == prose.Link && strings.HasPrefix(r.Link.Fragment, "L") {
		r.Form.readLines(r.Link.Fragment, int(r.Link.FragmentSpan.Start))
	}
	return r.Form
}

// Respell returns the edits after which a reference that meant one path means another.
// There are none if that cannot be written so that archls reads it back.
func (s Speller) Respell(r Reference, from, to string) []text.Edit {
	content := s.snapshot.Text(s.doc)
	place := text.Place{Path: s.doc, Span: r.Form.PathSpan.Shift(int(r.Words.Start))}
	var words string
	switch {
	case r.Kind == prose.TreeEntry:
		place.Span = r.Words
		words = s.treeEntry(r, r.Words.In(content), from, to)
	case r.Words.In(content) != r.Text || r.Form.PathSpan.End == 0: // it is written with escapes
	case r.Kind == prose.Link:
		words = s.destination(r, from, to)
	default:
		words = s.codePath(r, from, to)
	}
	if words == "" || words == place.Span.In(content) {
		return nil
	}
	edit := text.Edit{Place: place, New: words}
	if !s.snapshot.File(s.doc).Doc.Fits(edit) {
		return nil
	}
	return append(s.relabel(r, from, to), edit)
}

// codePath spells a path for a code span, or for the top of a folder tree.
func (s Speller) codePath(r Reference, from, to string) string {
	written := r.WrittenPath()
	if r.Kind == prose.TreeEntry {
		written = r.Text
	}
	for _, words := range s.spellings(r.Form.Path, r.IsDotted(), from, to) {
		meaning := s.SoleMeaning(path.Clean(words), strings.HasPrefix(words, "./"))
		if strings.HasSuffix(written, "/") || strings.HasSuffix(written, `\`) {
			words += "/"
		}
		if strings.Contains(written, `\`) {
			words = strings.ReplaceAll(words, "/", `\`)
		}
		if meaning == to && s.readsAsPath(r, words) {
			return words
		}
	}
	return ""
}

// spellings lists the ways to write a new path, from the nearest to the old manner to the longest.
func (s Speller) spellings(written string, dotted bool, from, to string) []string {
	relative := text.RelativePath(s.folder, to)
	if dotted && !strings.HasPrefix(relative, "../") {
		relative = "./" + relative
	}
	parts := strings.Split(to, "/")
	shortest := len(parts)
	var spellings []string
	switch base, isEnding := strings.CutSuffix("/"+from, "/"+written); {
	case strings.HasPrefix(written, "/"):
		return []string{"/" + to}
	case !isEnding:
		spellings = []string{relative}
	case dotted && base == "":
		spellings = []string{"./" + to}
	case !strings.Contains(written, "/") && !dotted:
		shortest = 1
	case base == "":
	case base[1:] == path.Dir(s.doc):
		spellings = []string{relative}
	case strings.HasPrefix("/"+to, s.movedFolder(base)+"/"):
		shortest = strings.Count(("/" + to)[len(s.movedFolder(base)):], "/")
	default:
		shortest = min(len(parts), strings.Count(written, "/")+1)
	}
	for n := shortest; n <= len(parts); n++ {
		spellings = append(spellings, strings.Join(parts[len(parts)-n:], "/"))
	}
	return append(spellings, relative, "/"+to)
}

func (s Speller) movedFolder(rooted string) string { return "/" + s.moves.Apply(rooted[1:]) }

// readsAsPath reports whether a code span with other words for its path is still read as that path.
func (s Speller) readsAsPath(r Reference, words string) bool {
	if r.Kind == prose.TreeEntry {
		return prose.IsTreeName(words)
	}
	words = r.Text[:r.Form.PathSpan.Start] + words
	whole := words + r.Text[r.Form.PathSpan.End:]
	form := readForm(whole)
	_, isID := ofID(s.snapshot, whole)
	return form.Path == cleanPath(words) && form.InPath == r.Form.InPath && form.Line == r.Form.Line && !form.IsPlainWord() && !isID
}

// treeEntry spells an entry of a folder tree. It can follow only as far as it stays below the entry above it.
func (s Speller) treeEntry(r Reference, written, from, to string) string {
	if written == r.Text {
		r.Form.PathSpan = text.At(0, len(written))
		return s.codePath(r, from, to)
	}
	above, isEnding := strings.CutSuffix("/"+from, "/"+cleanPath(written))
	if above != "" {
		above = s.movedFolder(above)
	}
	words, isBelow := strings.CutPrefix("/"+to, above+"/")
	if !isEnding || !isBelow || !prose.IsTreeName(words) {
		return ""
	}
	if strings.HasSuffix(written, "/") {
		words += "/"
	}
	return words
}

// destination spells the path of a link.
func (s Speller) destination(r Reference, from, to string) string {
	if r.Link.Root != "" {
		return s.belowRoot(r, to)
	}
	if r.Address != prose.URL {
		return s.address(r, to)
	}
	written := r.WrittenPath()
	isRelative := !strings.HasPrefix(written, "/") && !prose.HasScheme(r.Text)
	if r.Link.Wanted != from && len(r.Targets) > 0 {
		var ok bool
		if to, ok = reroute(r.Link.Wanted, from, to, isRelative); !ok {
			return ""
		}
	}
	if isRelative {
		to = relativeTo(s.folder, to)
	} else {
		to = path.Join("/", r.Prefix, to)
	}
	first, _, _ := strings.Cut(to, "/")
	if (r.IsDotted() && first != ".." && first != ".") || strings.Contains(first, ":") {
		to = "./" + to
	}
	if strings.HasSuffix(written, "/") {
		to += "/"
	}
	if unescape(written) == to {
		return written
	}
	return format.OfDoc(s.doc).Destination(to)
}

// belowRoot spells the path of a link that runs from a folder of its own, as far as it stays in that.
func (s Speller) belowRoot(r Reference, to string) string {
	root, written := s.moves.Apply(r.Link.Root), r.WrittenPath()
	words := text.RelativePath(root, to)
	if r.Link.IsRoute {
		words = routeOf(words)
	}
	if strings.HasPrefix(written, "/") {
		words = path.Join("/", words)
	}
	if strings.HasSuffix(written, "/") {
		words = strings.TrimSuffix(words, "/") + "/"
	}
	needsEscapes := format.OfDoc(s.doc).Destination(words) != words
	if needsEscapes || (root != "." && !text.Within(to, root)) {
		return ""
	}
	return words
}

// relativeTo spells a path as seen from a folder, also one that lies above the workspace.
func relativeTo(folder, target string) string {
	if text.Within(target, "..") {
		return path.Join(text.RelativePath(folder, "."), target)
	}
	return text.RelativePath(folder, target)
}

// reroute returns the route of a page that moved. A route leaves off the page's ending, and perhaps the site's folder.
func reroute(route, from, to string, isRelative bool) (string, bool) {
	stem := strings.TrimSuffix(route, ".html")
	at := strings.LastIndex("/"+from, "/"+stem)
	if at < 0 || (at > 0 && isRelative) {
		return "", false
	}
	page, inSite := strings.CutPrefix(to, from[:at])
	page, sameEnding := strings.CutSuffix(page, from[at+len(stem):])
	return page + route[len(stem):], inSite && sameEnding
}

// relabel changes the text of a link that only spells its old path, since nothing else would report that.
func (s Speller) relabel(r Reference, from, to string) []text.Edit {
	link := r.Span.In(s.snapshot.Text(s.doc))
	span, fits, found := format.OfDoc(s.doc).Label(link)
	if r.Kind != prose.Link || !found {
		return nil
	}
	label := span.In(link)
	switch {
	case label == from:
	case label == path.Base(from):
		to = path.Base(to)
	case label == unescape(r.WrittenPath()):
		to = unescape(s.destination(r, from, to))
	default:
		return nil
	}
	if to == label || !fits(to) {
		return nil
	}
	return []text.Edit{{Place: text.Place{Path: s.doc, Span: span.Shift(int(r.Span.Start))}, New: to}}
}
