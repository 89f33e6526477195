// Package jvm reads Java and Kotlin, which import each other. Names resolve by
// declared package, never by folder, and no build file is read.
package jvm

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/kotlin"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/syntax"
)

// Language is Java and Kotlin.
type Language struct{}

const kotlinExtension = ".kt"

// Extensions implements lang.Language. Scripts are left out: nothing can import them.
func (Language) Extensions() []string { return []string{".java", kotlinExtension} }

// Fences implements lang.Language.
func (Language) Fences() map[string]string {
	return map[string]string{"java": ".java", "kotlin": kotlinExtension, "kt": kotlinExtension}
}

var javaGrammar, kotlinGrammar = syntax.NewGrammar(java.GetLanguage()), syntax.NewGrammar(kotlin.GetLanguage())

// Parse implements lang.Language.
func (Language) Parse(extension, source string) (tree *syntax.Tree, err error) {
	if extension == kotlinExtension {
		tree, err = parseKotlin(source)
	} else {
		tree, err = javaGrammar.ParseMasked(source, strings.ReplaceAll(source, "\x00", " ")) // a NUL in a string would end the file
	}
	if err == nil {
		tree.Extension = extension
	}
	return tree, err
}

var testName = regexp.MustCompile(`(?:Tests?|TestCase|[a-z]IT)\.\w+$`)

var manifests = []string{"pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"}

// Traits implements lang.Language.
func (Language) Traits(extension string) lang.Traits {
	traits := lang.Traits{FingerprintVersion: 1, Fence: "java", Manifests: manifests, FunctionOpening: "void ", EnumOf: lang.EnumByKeyword}
	if extension == kotlinExtension {
		traits.Fence, traits.FunctionOpening = "kotlin", "fun "
		traits.NamesArguments = true
	}
	return traits
}

// IsTest implements lang.Language. Below a source set, folders are packages and tell nothing.
func (Language) IsTest(file string) bool {
	if module, set := sourceSet(file); set != "" {
		return isTestSet(set) || lang.IsFixture(module)
	}
	return lang.InFolder(file, "test", "tests", "javatests") || lang.IsFixture(file) || testName.MatchString(path.Base(file))
}

func isTestSet(set string) bool {
	return strings.HasPrefix(set, "test") || strings.Contains(set, "Test") || strings.HasSuffix(set, "-test") || set == "it"
}

// sourceSet splits MODULE/src/SET/java/..., the layout of Maven and Gradle.
func sourceSet(file string) (module, set string) {
	for at := 0; ; {
		folder, rest, ok := strings.Cut(file[at:], "/")
		if !ok {
			return "", ""
		}
		if set, below, ok := strings.Cut(rest, "/"); folder == "src" && ok && (set == "main" || strings.HasSuffix(set, "Main") || isTestSet(set) ||
			strings.HasPrefix(below, "java/") || strings.HasPrefix(below, "kotlin/")) {
			return file[:at], set
		}
		at += len(folder) + 1
	}
}

func among(word string, words ...string) bool { return slices.Contains(words, word) }
