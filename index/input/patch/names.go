package patch

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	noFile        = "/dev/null"
	submoduleMode = "160000"
)

// header returns the rest of the extended header that starts so.
func (s *section) header(start string) (string, bool) {
	for _, line := range s.extended {
		if rest, ok := strings.CutPrefix(line, start); ok {
			return rest, true
		}
	}
	return "", false
}

func (s *section) has(start string) bool {
	_, found := s.header(start)
	return found
}

// lacksHunks reports whether git's headers tell of no change by themselves.
func (s *section) lacksHunks() bool {
	return !slices.ContainsFunc(s.extended, func(line string) bool { return !strings.HasPrefix(line, "index ") })
}

// file reads the headers.
func (s *section) file() *File {
	f := &File{NewMode: s.has("new mode ")}
	f.Submodule = slices.ContainsFunc(s.extended, func(line string) bool { return strings.HasSuffix(line, " "+submoduleMode) })
	f.Opaque = f.Submodule || s.has("Binary files") || s.has("GIT binary patch") || s.has("copy from ")
	// Only git's headers can tell of a rename: other tools name a backup or a second tree. They have no prefix.
	if from, ok := s.header("rename from "); ok {
		to, _ := s.header("rename to ")
		f.OldPath, f.Path = nameOf(from), nameOf(to)
		return f
	}
	if to, ok := s.header("copy to "); ok {
		f.Path = nameOf(to)
		return f
	}
	name := s.name()
	if !s.has("new file mode") && !isAbsent(s.before) {
		f.OldPath = name
	}
	if !s.has("deleted file mode") && !isAbsent(s.after) {
		f.Path = name
	}
	return f
}

// name is the path of a file that stays in its place, without the prefix of either side.
func (s *section) name() string {
	before, after := nameOf(s.before), nameOf(s.after)
	if isSubversion(s.after) && s.names == "" {
		return after
	}
	if first, second, ok := splitNames(s.names); ok {
		before, after = first, second
	}
	oldTop, oldRest, _ := strings.Cut(before, "/")
	newTop, newRest, _ := strings.Cut(after, "/")
	switch {
	case before == after:
		return after
	case before == "":
		return withoutLetter(after)
	case after == "":
		return withoutLetter(before)
	case len(oldTop) == 1 && len(newTop) == 1 && oldTop != newTop && newRest != "":
		return newRest
	case s.names != "" && sharedEnd(before, after) != "":
		return sharedEnd(before, after)
	case oldRest == newRest && newRest != "":
		return newRest
	}
	return after
}

// withoutLetter drops a prefix such as a/.
func withoutLetter(name string) string {
	if top, rest, ok := strings.Cut(name, "/"); ok && len(top) == 1 {
		return rest
	}
	return name
}

// splitNames parts the two paths after "diff --git". Either may hold spaces, but they end alike.
func splitNames(names string) (before, after string, found bool) {
	longest := 0
	for i, c := range names {
		if c != ' ' {
			continue
		}
		first, second := nameOf(names[:i]), nameOf(names[i+1:])
		shared := len(sharedEnd(first, second))
		if shared > longest {
			before, after, longest = first, second, shared
		}
	}
	if longest == 0 && strings.Count(names, " ") == 1 { // two files, as under --no-index
		first, second, _ := strings.Cut(names, " ")
		return nameOf(first), nameOf(second), true
	}
	return before, after, longest > 0
}

// sharedEnd returns the whole components that two paths end in.
func sharedEnd(a, b string) string {
	for a != "" && !strings.HasSuffix("/"+b, "/"+a) {
		_, a, _ = strings.Cut(a, "/")
	}
	return a
}

// spacedStamp is a time whose tab has become spaces, as in a pasted diff.
var spacedStamp = regexp.MustCompile(` +(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\S*(?: [-+]\d{4})?|\((?:revision \d+|working copy|nonexistent)\))$`)

// cutStamp parts a path from the time or revision after it.
func cutStamp(side string) (name, stamp string) {
	name, stamp, _ = strings.Cut(spacedStamp.ReplaceAllString(side, "\t$1"), "\t")
	return name, stamp
}

// nameOf is empty for /dev/null.
func nameOf(side string) string {
	name, _ := cutStamp(side)
	if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
		name = unquoted
	}
	if name == noFile || name == "" {
		return ""
	}
	return path.Clean(name)
}

func isSubversion(side string) bool {
	_, stamp := cutStamp(side)
	return strings.HasPrefix(stamp, "(")
}

// isAbsent reports whether a side has no file, which `diff -N` dates to 1970.
func isAbsent(side string) bool {
	name, stamp := cutStamp(side)
	if name == noFile || stamp == "(nonexistent)" || stamp == "(revision 0)" {
		return true
	}
	modified, err := time.Parse("2006-01-02 15:04:05 -0700", stamp)
	return err == nil && modified.Unix() == 0
}
