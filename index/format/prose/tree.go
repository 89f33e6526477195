package prose

import (
	"path"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/archls/archls/index/text"
)

var (
	treeLine   = regexp.MustCompile(`^([\s\x{a0}│|├└─┣┗┃━┬╰+\x60\\-]*)([^\s│|#←]*)(.*)`)
	treeBranch = regexp.MustCompile(`[├└┣┗╰]|[|+\x60\\]--`)
	treeName   = regexp.MustCompile(`^[\pL\pN_.@/\[\]()+-]+$`)
)

// IsTreeName reports whether words can stand as an entry of a folder tree.
func IsTreeName(words string) bool {
	return treeName.MatchString(words) && !strings.Contains(words, "...")
}

// ReadTree reads a folder tree drawn with branches, or by indenting below names
// that end in a slash. base is the fence's offset in the doc. spell is told the
// length of each path, so that a reader can give up on a tree that spells too much.
func ReadTree(fence string, base int, spell func(length int)) []Reference {
	drawn := treeBranch.MatchString(fence)
	if (!drawn && !strings.Contains(fence, "/")) || strings.ContainsAny(fence, "┌┐┘╭╮") {
		return nil
	}
	type level struct {
		indent int
		path   string // empty below an entry that is no path, such as <name>/
		folder bool
	}
	var entries []Reference
	var above []level
	nested := false
	for line := range strings.Lines(fence) {
		start := base
		base += len(line)
		parts := treeLine.FindStringSubmatch(line)
		name, indent := parts[2], utf8.RuneCountInString(parts[1])
		if name == "" || (drawn && len(above) > 0 && indent > above[0].indent && !treeBranch.MatchString(parts[1])) {
			continue // a remark that runs on from the line above
		}
		for len(above) > 0 && above[len(above)-1].indent >= indent {
			above = above[:len(above)-1]
		}
		entry := level{indent: indent, path: name, folder: drawn || strings.HasSuffix(name, "/")}
		if len(above) > 0 {
			parent := above[len(above)-1]
			entry.path = path.Join(parent.path, name)
			if parent.path == "" || !parent.folder {
				entry.path = ""
			}
			spell(len(parent.path) + len(name))
			nested = nested || entry.path != ""
		}
		if !IsTreeName(name) {
			entry.path = ""
		}
		above = append(above, entry)
		if entry.path != "" && name != "." {
			span := text.At(start+len(parts[1]), start+len(parts[1])+len(name))
			entries = append(entries, Reference{Kind: TreeEntry, Text: entry.path, Span: span, Words: span})
		}
	}
	if !drawn && !nested {
		return nil
	}
	return entries
}
