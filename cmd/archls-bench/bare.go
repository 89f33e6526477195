package main

import (
	"context"
	"os"
	"path/filepath"
	"time"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/c"
	"github.com/smacker/go-tree-sitter/cpp"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/kotlin"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"github.com/archls/archls/index/parallel"
)

func grammarOf(file string) *sitter.Language {
	switch filepath.Ext(file) {
	case ".go":
		return golang.GetLanguage()
	case ".py", ".pyi":
		return python.GetLanguage()
	case ".ts", ".mts", ".cts":
		return typescript.GetLanguage()
	case ".rs":
		return rust.GetLanguage()
	case ".java":
		return java.GetLanguage()
	case ".kt", ".kts":
		return kotlin.GetLanguage()
	case ".c", ".h":
		return c.GetLanguage()
	case ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx":
		return cpp.GetLanguage()
	case ".tsx":
		return tsx.GetLanguage()
	}
	return javascript.GetLanguage()
}

// bareParse returns the CPU time of reading and parsing the files, and nothing else.
func bareParse(w workload) time.Duration {
	before := usageOf(os.Getpid()).cpu
	parallel.Each(context.Background(), len(w.sources), func(i int) {
		parser := sitter.NewParser()
		defer parser.Close()
		parser.SetLanguage(grammarOf(w.sources[i]))
		must(parser.ParseCtx(context.Background(), nil, must(os.ReadFile(filepath.Join(w.folder, w.sources[i]))))).Close()
	})
	return usageOf(os.Getpid()).cpu - before
}
