// Package markdown reads Markdown and MDX, with what site generators add to them.
// It knows no other file, so its result is cached by content.
package markdown

import (
	"path"
	"strings"
)

// IsDoc reports whether a path is Markdown.
func IsDoc(file string) bool {
	switch strings.ToLower(path.Ext(file)) {
	case ".md", ".mdx", ".markdown":
		return true
	}
	return false
}
