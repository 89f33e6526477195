package model

import (
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/yamldoc"
)

// respell returns the words that lead to a path from a model file, in the manner of those
// written for an old one. It returns "" if these spell the old path only through a link.
func respell(written, oldFile, newFile, from, to string) string {
	slashed := strings.ReplaceAll(written, `\`, "/")
	stem := strings.TrimSuffix(strings.TrimSuffix(slashed, "/**"), "/")
	if !IsNative(oldFile) && path.Base(stem) == "__init__.py" { // to Beadloom it stands for its package
		stem = strings.TrimSuffix(stem, "/__init__.py")
	}
	cleaned := norm.NFC.String(path.Clean(stem))
	from = norm.NFC.String(from)
	docsFolder, isEnding := strings.CutSuffix(from, "/"+cleaned)
	var words string
	switch {
	case cleaned == path.Clean("/"+from):
		words = "/" + to
	case IsNative(oldFile) && path.Join(norm.NFC.String(path.Dir(oldFile)), cleaned) == from:
		words = text.RelativePath(path.Dir(newFile), to)
	case IsNative(oldFile):
		return ""
	case cleaned == from:
		words = to
	case isEnding:
		words = strings.TrimPrefix(to, docsFolder+"/")
	default:
		return ""
	}
	if words == cleaned {
		return written
	}
	if strings.HasPrefix(stem, "./") && !strings.HasPrefix(words, ".") {
		words = "./" + words
	}
	return words + slashed[len(stem):]
}

// Respell returns the edit after which a path in a model leads to another, once the model is at newFile.
// It is not yet in YAML's syntax.
func (m *Model) Respell(workspace Workspace, content string, word LocatedString, newFile, to string) (text.Edit, bool) {
	written := yamldoc.ScalarAt(content, word.Span)
	words := respell(written, word.Path, newFile, word.Value, to)
	if inDocs := path.Join(m.docsDir, words); !IsNative(word.Path) && inDocs != to && !text.Within(words, m.docsDir) {
		if _, taken := workspace.Find(inDocs); taken { // Beadloom looks there first
			words = ""
		}
	}
	return text.Edit{Place: word.Place, New: words}, words != "" && words != written
}
