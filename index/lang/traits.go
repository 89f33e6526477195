package lang

import (
	"regexp"
	"unicode"
)

// Traits is what the rest of archls may know of a language. The zero value fits a file that has none.
type Traits struct {
	// FingerprintVersion is stored in reviews. Raise it when the hash of any existing
	// declaration changes, as it may with a new grammar or canonical form.
	FingerprintVersion int
	// Fence is the word by which editors colour a block of its code.
	Fence string
	// Manifests are the names of the files that make a folder a project.
	Manifests []string
	// Docstring, if set, finds the doc comment within a declaration, as its first group.
	Docstring *regexp.Regexp
	// HashComments is set if a line comment starts with "#" rather than "//".
	HashComments bool
	// IndentationMatters is set if indenting a line anew changes what it does.
	IndentationMatters bool
	// Header is set for a file that is there to be included: it declares what other files may define.
	Header bool
	// Component is set for a file whose markup may use any name of its script, so that it is one declaration.
	Component bool
	// FunctionOpening, put before a name and its parameters, makes a declaration of them.
	FunctionOpening string
	// Builtins are the functions that a doc may call though no workspace declares them.
	Builtins []string
	// ShowsReceiver is set if a method's own declaration names its receiver, so that it cannot look like a function.
	ShowsReceiver bool
	// NamesArguments is set if a call can pass an argument by its parameter's name.
	NamesArguments bool
	// AsCalled, if set, respells a parameter or a member without what makes no difference to its users.
	AsCalled func(written string) string
	// PackageFile is set if a dotted name such as pkg.module can mean a file. It is the
	// file that says what else a folder exports.
	PackageFile string
	// EnumOf names the enum that a declaration of an outline's file is a member of. It is empty for any other.
	EnumOf func(*Outline, Decl) string
}

// EnumByHead is EnumOf for a language whose enums own their members, and have a signature that matches head.
// A field that starts in lower case is taken for one that each member has.
func EnumByHead(head *regexp.Regexp) func(*Outline, Decl) string {
	return func(outline *Outline, d Decl) string {
		if d.Kind != Field || d.Name == "" || unicode.IsLower(rune(d.Name[0])) {
			return ""
		}
		if owner, _ := outline.Signature(d.Owner); !head.MatchString(owner.Text) {
			return ""
		}
		return d.Owner
	}
}

// EnumByKeyword is EnumOf for a language that declares them with the word enum.
var EnumByKeyword = EnumByHead(regexp.MustCompile(`^(?:[\w()]+ )*enum\b`))

// ReadInline reads a code span such as `open(path: str)` as a function's declaration.
// snippet is the language's Snippet. The spans of the result are offsets into written.
func (t Traits) ReadInline(written string, snippet func(source string) []Signature) (Signature, bool) {
	signatures := snippet(t.FunctionOpening + written)
	if len(signatures) != 1 || !signatures[0].Callable {
		return Signature{}, false
	}
	signature, opening := signatures[0], len(t.FunctionOpening)
	if end := int(signature.Result.Span.End); 0 < end && end <= opening { // the opening is a result type, and not the doc's
		signature.Result = TypedName{}
	}
	return signature.Shift(-opening), true
}
