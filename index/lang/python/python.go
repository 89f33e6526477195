// Package python reads Python and its stub files. Nothing is run: conditions
// other than TYPE_CHECKING are not evaluated, so every branch counts, and
// variants of one declaration are one symbol.
package python

import (
	"path"
	"regexp"
	"strings"

	"github.com/archls/archls/index/lang"
)

// Language is Python.
type Language struct{}

// Extensions implements lang.Language.
func (Language) Extensions() []string { return []string{".py", ".pyi"} }

// Fences implements lang.Language.
func (Language) Fences() map[string]string {
	return map[string]string{"python": ".py", "python3": ".py", "py": ".py", "py3": ".py", "pyi": ".pyi"}
}

var (
	// inExpression matches within a call, a subscript or an annotation.
	inExpression = regexp.MustCompile(`\w[(\[][^)\]]*$|^\w+:$`)
	blockKeyword = regexp.MustCompile(`^(else|try|except|finally):`)
)

// MayDeclare implements lang.Language.
func (Language) MayDeclare(before, after string) bool {
	switch text := strings.TrimSpace(before); {
	case text == "def", text == "class", text == "type", strings.HasSuffix(text, " def"):
		return true
	case text != "" && !strings.ContainsAny(text[len(text)-1:], ",=([*:;"), inExpression.MatchString(text) && !blockKeyword.MatchString(text):
		return false
	case strings.HasPrefix(strings.TrimSpace(after), ":"):
		return true
	}
	targets, value, assigns := strings.Cut(after, "=")
	return assigns && !strings.HasPrefix(value, "=") && !strings.ContainsAny(targets, ".!<>")
}

// Seals reports whether the indented lines below a line at the margin can declare nothing but fields.
func (Language) Seals(line string) bool {
	return (strings.HasPrefix(line, "def ") || strings.HasPrefix(line, "async def ") || strings.HasPrefix(line, "from ")) &&
		strings.ContainsAny(line[len(line)-1:], ":(")
}

// IsTest implements lang.Language.
func (Language) IsTest(file string) bool {
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test") || name == "conftest" || name == "tests" ||
		lang.InFolder(file, "test", "tests") || lang.IsFixture(file)
}
