// Package format is the registry of the kinds of file that archls reads. A format matches
// paths, and reads a file's text into its own field of Content. What it reads depends on
// that file alone, so it may be cached by content. Several formats may match one file.
package format

import (
	"iter"

	"github.com/archls/archls/index/class"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format/config"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/requirement"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/state/accepted"
	"github.com/archls/archls/index/state/review"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/yamldoc"
)

// Role is what a file is read for. Roles add up to a set; a file with none is not read.
type Role uint16

// The roles, one for each format.
const (
	Source Role = 1 << iota
	Doc
	Model
	Baseline
	Review
	JambSettings
	Item
	// OtherCode is code in a language with no parser, whose comments may verify requirements.
	OtherCode
	// Config is a team's own YAML, its CODEOWNERS or a .proto file.
	Config
)

// Has reports whether a set holds any of some roles.
func (r Role) Has(roles Role) bool { return r&roles != 0 }

// Content is what has been read from a file. A field is unset unless the file has its role and could be read.
type Content struct {
	Facts        *lang.Facts
	Doc          *prose.Doc
	YAML         *yamldoc.File
	Accepted     *accepted.File
	Review       *review.Review
	JambSettings *yamldoc.File
	Item         *requirement.Item
	Config       *config.File
	// Verifies is set for OtherCode.
	Verifies []lang.TestLink
}

// Format reads the files of one role.
type Format struct {
	Role Role
	// Read fills in its field. If the format is cached, it also returns what to store.
	Read func(into *Content, file, text string) (encoded []byte, err error)
	// Key and Restore are nil for what is quicker to parse than to look up.
	Key     func(version source.Version) string
	Restore func(into *Content, encoded []byte) bool

	// matches goes by the path alone. counts, if set, has the last word.
	matches func(file string) bool
	counts  func(w *workspace, file string) bool
	// unreadable, if set, reports a file that could not be read as more than skipped.
	unreadable func(file string, err error) finding.Finding
}

// Formats yields the format of each role in a set.
func (r Role) Formats() iter.Seq[*Format] {
	return func(yield func(*Format) bool) {
		for _, format := range formats {
			if r.Has(format.Role) && !yield(format) {
				return
			}
		}
	}
}

// Possible returns the roles that a path has in some workspace.
func Possible(file string) Role {
	var roles Role
	for _, format := range formats {
		if format.matches(file) {
			roles |= format.Role
		}
	}
	return roles
}

// Assign returns the roles of each file of a workspace.
func Assign(files []string, classes class.Rules) []Role {
	w := newWorkspace(files, classes)
	roles := make([]Role, len(files))
	for i, file := range files {
		for format := range Possible(file).Formats() {
			if format.counts == nil || format.counts(w, file) {
				roles[i] |= format.Role
			}
		}
	}
	return roles
}

// Unreadable reports that a file with these roles could not be read.
func (r Role) Unreadable(file string, err error) finding.Finding {
	for format := range r.Formats() {
		if format.unreadable != nil {
			return format.unreadable(file, err)
		}
	}
	return skipped(file, err)
}

func skipped(file string, err error) finding.Finding {
	return finding.New(finding.SkippedFile, text.Place{Path: file}, file, "this file is left out because %v", err)
}
