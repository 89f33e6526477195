package index

import (
	"path"
	"sync"

	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
)

// testFiles remembers HoldsTests by vertex, as it may take reading the file.
type testFiles struct {
	mu    sync.Mutex
	known map[int32]testFile
}

// testFile is the answer for one version of a file.
type testFile struct {
	file  *File
	holds bool
}

// HoldsTests reports whether a test runner would be given a file. One that only helps tests is not.
func (s *Snapshot) HoldsTests(v int32) bool {
	f := s.At(v)
	runner, ok := source.LanguageOf(f.Path).(lang.TestRunner)
	if f.Class.IsFixture() {
		return false
	} else if !ok {
		return (source.LacksParser(f.Path) || path.Ext(f.Path) == ".sh") && f.Class.IsForTests()
	}
	memory := &s.modules.testFiles
	memory.mu.Lock()
	defer memory.mu.Unlock()
	if known := memory.known[v]; known.file == f {
		return known.holds
	}
	var err error
	holds := runner.HoldsTests(f.Path, f.Class.IsTest(), func() (content string) {
		content, err = s.Read(f.Path)
		return content
	})
	if err == nil {
		memory.known[v] = testFile{f, holds}
	}
	return holds
}

// Containers lists the files that start a whole application for a test.
func (s *Snapshot) Containers() []int32 { return s.containers() }

func (s *Snapshot) findContainers() (files []int32) {
	for _, v := range s.byRole[format.Source] {
		f := s.At(v)
		if language, ok := source.LanguageOf(f.Path).(lang.Container); ok && f.Facts != nil && !f.Class.IsFixture() && language.Starts(f.Facts) != "" {
			files = append(files, v)
		}
	}
	return files
}
