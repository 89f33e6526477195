package main

// The promises to users are tested against archives in testdata/released, one for each release.
// An archive holds what that release wrote and what was seen of it, a statement a line. The same
// observations are made of today's program, and every statement must still be among them.

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

const releasedFolder = "../../testdata/released"

// releaseSums has the SHA-256 of each archive. A line is added for a release, and never changed.
var releaseSums = map[string]string{
	"9724cb8.txtar": "3bc345e837eadbb5c630125b455b619af8d9b6070dcc68f6dea63e53fa6d212c",
}

var recordRelease = flag.String("record-release", "", "complete the new archive in testdata/released with this released `program`")

// observations are the parts of an archive under seen/.
var observations = map[string]func(release) []string{
	"verdicts": release.verdicts,
	"codes":    release.codes,
	"flags":    release.flags,
	"runs":     release.runs,
	"mcp":      release.tools,
	"lsp":      release.editorSurface,
}

// release is an archive, and a program to try on it.
type release struct {
	t       *testing.T
	archive *txtar.Archive
	program string
}

func TestReleased(t *testing.T) {
	t.Parallel()
	for name, sum := range releaseSums {
		content, err := os.ReadFile(filepath.Join(releasedFolder, name))
		must(t, err)
		if fmt.Sprintf("%x", sha256.Sum256(content)) != sum {
			t.Fatalf("%s has changed. It says what a release did, so restore it and mend the program", name)
		}
		for part, observe := range observations {
			t.Run(name+"/"+part, func(t *testing.T) {
				t.Parallel()
				r := release{t, txtar.Parse(content), "archls"}
				today := observe(r)
				for _, statement := range r.lines("seen/" + part) {
					if !slices.Contains(today, statement) {
						subject, _, _ := strings.Cut(statement, ": ")
						others := slices.DeleteFunc(slices.Clone(today), func(s string) bool { return !strings.HasPrefix(s, subject+": ") })
						t.Errorf("no longer true: %s\ntoday: %q", statement, others)
					}
				}
			})
		}
	}
}

// TestReleasedArchivesHaveSums also completes a new archive, if -record-release asks for that.
func TestReleasedArchivesHaveSums(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(releasedFolder, "*.txtar"))
	must(t, err)
	for _, file := range files {
		if releaseSums[filepath.Base(file)] != "" {
			continue
		}
		if *recordRelease != "" {
			archive, err := txtar.ParseFile(file)
			must(t, err)
			release{t, archive, *recordRelease}.record()
			must(t, os.WriteFile(file, txtar.Format(archive), 0o644))
		}
		t.Errorf("%s has no line in releaseSums", file)
	}
}

// record has the program review the workspace and write a baseline, and then observes it.
func (r release) record() {
	r.archive.Files = slices.DeleteFunc(r.archive.Files, func(f txtar.File) bool {
		return strings.HasPrefix(f.Name, "written/") || strings.HasPrefix(f.Name, "seen/")
	})
	s := r.unpack("workspace/")
	s.git("init", "--quiet")
	s.commit()
	must(r.t, os.Remove(s.path(removedFile)))
	s.commit()
	for _, command := range []string{"review --all", "review SYS SRS", "check --write-baseline"} {
		if _, status := r.run(s, command); status != 0 {
			r.t.Fatalf("`%s` ended with %d", command, status)
		}
	}
	must(r.t, os.RemoveAll(s.path(".git")))
	must(r.t, fs.WalkDir(os.DirFS(s.root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(s.path(name))
		if string(content) != r.text("workspace/"+name) {
			r.archive.Files = append(r.archive.Files, txtar.File{Name: "written/" + name, Data: content})
		}
		return err
	}))
	for part, observe := range observations {
		statements := slices.Compact(slices.Sorted(slices.Values(observe(r))))
		r.archive.Files = append(r.archive.Files, txtar.File{Name: "seen/" + part, Data: []byte(strings.Join(statements, "\n") + "\n")})
	}
}

func (r release) text(name string) string {
	for _, f := range r.archive.Files {
		if f.Name == name {
			return string(f.Data)
		}
	}
	return ""
}

func (r release) lines(name string) []string {
	content := r.text(name)
	if content == "" {
		r.t.Fatalf("the archive has no %s", name)
	}
	return strings.Split(strings.TrimSuffix(content, "\n"), "\n")
}

// unpack lays folders of the archive over each other.
func (r release) unpack(folders ...string) sandbox {
	s := newSandbox(r.t)
	for _, folder := range folders {
		for _, f := range r.archive.Files {
			if name, ok := strings.CutPrefix(f.Name, folder); ok {
				s.write(name, string(f.Data))
			}
		}
	}
	return s
}

// removedFile is named by a doc and removed before the review, which so holds a dead reference.
const removedFile = "go/orders/old.go"

// reviewed is the workspace as the release left it. It has no history, so all rests on the reviews.
func (r release) reviewed() sandbox {
	s := r.unpack("workspace/", "written/")
	must(r.t, os.Remove(s.path(removedFile)))
	return s
}

// edit makes a list of edits, each "FILE | OLD | NEW".
func (r release) edit(s sandbox, list string) {
	for _, line := range r.lines("edits/" + list) {
		parts := strings.Split(escapes.Replace(line), " | ")
		content, err := os.ReadFile(s.path(parts[0]))
		must(r.t, err)
		if !strings.Contains(string(content), parts[1]) {
			r.t.Fatalf("%s does not hold %q", parts[0], parts[1])
		}
		s.write(parts[0], strings.Replace(string(content), parts[1], parts[2], 1))
	}
}

func (r release) run(s sandbox, arguments string) (stdout string, status int) {
	process := s.command(r.program, strings.Fields(arguments)...)
	out, err := process.Output()
	if process.ProcessState == nil {
		r.t.Fatal(err)
	}
	return string(out), process.ProcessState.ExitCode()
}
