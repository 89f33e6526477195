package main

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/archls/archls/index/text"
)

// The names are few, so that namesakes are common, and awkward to write in Markdown or YAML.
var (
	movedFolders = []string{"app", "app/store", "app/store/rules", "lib", "lib/store", "app/[id]", "my lib", "café", "pkg/(group)"}
	movedNames   = []string{"reader", "writer", "cart", "pay", "mail", "tax", "two words", "[slug]", "what's new", "a, b #1", "null", "é", "a&amp;b", "x|y"}
)

// world is a workspace that knows what each reference in it means.
type world struct {
	sandbox
	random     *rand.Rand
	files      []*worldFile
	docs       []*worldFile
	references []*worldReference
	// written holds each path that a file had when the docs were written. No other file takes
	// one, since a path that is there again is not stale to any reader.
	written map[string]bool
	serial  int
}

// worldFile keeps its identity through moves. Its path is empty once it is removed.
type worldFile struct {
	path string
	// symbol is what it declares, or empty; twin is another name of the same trivial body.
	symbol, twin string
	id, padding  int
}

func (f *worldFile) content() string {
	if path.Base(f.path) == "__init__.py" {
		return ""
	}
	content := "# Copyright The Shop Authors. All rights reserved.\n# Use of this file is governed by the licence at the top of the repository.\n"
	content += strings.Repeat("\n", f.padding) + fmt.Sprintf("KEY_%d = %[1]d\n", f.id)
	if f.symbol != "" {
		content += fmt.Sprintf("def %s(order):\n    return order.total * %d\n", f.symbol, f.id)
	}
	if f.twin != "" {
		content += fmt.Sprintf("class %s(Exception):\n    pass\n", f.twin)
	}
	return content
}

// keyLine is the line that a cited line means.
func (f *worldFile) keyLine() int { return 3 + f.padding }

type referenceKind int

const (
	spanReference referenceKind = iota
	lineReference
	linkReference
	treeReference
	modelReference
	symbolReference
	twinReference
)

// worldReference is found in its doc by its tag, whatever becomes of its words.
type worldReference struct {
	kind      referenceKind
	doc, file *worldFile
	tag       string
	// twin is the name that a twinReference means.
	twin string
}

func pickOne[T any](w *world, options []T) T { return options[w.random.IntN(len(options))] }

func (w *world) next() int {
	w.serial++
	return w.serial
}

func (w *world) living() []*worldFile {
	return slices.DeleteFunc(slices.Clone(w.files), func(f *worldFile) bool { return f.path == "" })
}

func (w *world) isFree(name string) bool {
	_, err := os.Lstat(w.path(name))
	return err != nil && !w.written[name]
}

func (w *world) freePath(base string) string {
	for {
		if name := path.Join(pickOne(w, movedFolders), base); w.isFree(name) {
			return name
		}
		base = pickOne(w, movedNames) + ".py"
	}
}

func (w *world) addFile(name string) {
	f := &worldFile{path: name, id: w.next()}
	if path.Base(name) != "__init__.py" {
		f.symbol = fmt.Sprintf("settle_order%d", f.id)
		f.twin = fmt.Sprintf("Refused%d", f.id)
	}
	w.files = append(w.files, f)
	w.write(name, f.content())
}

// meanings lists the files that a code span may mean to a reader of a doc.
func (w *world) meanings(doc, words string) []*worldFile {
	if strings.Contains(words, "/") {
		for _, base := range []string{path.Dir(doc), "."} {
			if i := slices.IndexFunc(w.files, func(f *worldFile) bool { return f.path == path.Join(base, strings.TrimPrefix(words, "/")) }); i >= 0 {
				return w.files[i : i+1]
			}
		}
	}
	return slices.DeleteFunc(w.living(), func(f *worldFile) bool { return !strings.HasSuffix("/"+f.path, "/"+words) })
}

// spanSafe matches the paths that archls reads in a code span, and treeSafe in a tree.
var (
	spanSafe = regexp.MustCompile(`^[^'#,&|]*$`)
	treeSafe = regexp.MustCompile(`^[^'#,&| ]*$`)
)

func (w *world) refer(kind referenceKind, doc, file *worldFile) string {
	r := &worldReference{kind: kind, doc: doc, file: file, tag: fmt.Sprintf("ref%d", w.next()), twin: file.twin}
	w.references = append(w.references, r)
	return r.tag
}

// sentence writes a reference to a random file, in a form that can mean nothing else.
func (w *world) sentence(doc *worldFile) string {
	f := pickOne(w, w.files)
	parts := strings.Split(f.path, "/")
	relative := text.RelativePath(path.Dir(doc.path), f.path)
	words := pickOne(w, []string{f.path, relative, path.Base(f.path), strings.Join(parts[len(parts)-2:], "/")})
	isSole := spanSafe.MatchString(words) && slices.Equal(w.meanings(doc.path, words), []*worldFile{f})
	switch kind := pickOne(w, []referenceKind{spanReference, spanReference, spanReference, lineReference, linkReference, symbolReference, twinReference}); {
	case kind == spanReference && isSole:
		return w.refer(kind, doc, f) + " `" + words + "`"
	case kind == lineReference && isSole && f.symbol != "" && !strings.Contains(words, " "):
		return fmt.Sprintf("%s `%s:%d`", w.refer(kind, doc, f), words, f.keyLine())
	case kind == symbolReference && f.symbol != "":
		return w.refer(kind, doc, f) + " `" + f.symbol + "()`"
	case kind == twinReference && f.twin != "":
		return w.refer(kind, doc, f) + " `" + f.twin + "`"
	}
	destination := (&url.URL{Path: pickOne(w, []string{relative, "/" + f.path})}).EscapedPath()
	return w.refer(linkReference, doc, f) + " [here](" + strings.ReplaceAll(destination, "&", "%26") + ")"
}

func (w *world) writeDoc(name string) {
	doc := &worldFile{path: name}
	w.docs = append(w.docs, doc)
	content := fmt.Sprintf("# Doc %d\n\n", w.next())
	for range 12 {
		line := w.sentence(doc)
		if w.random.IntN(3) == 0 {
			line += " and " + w.sentence(doc)
		}
		content += fmt.Sprintf(pickOne(w, []string{"%s.\n\n", "> %s.\n\n", "- %s\n\n", "| a |\n|---|\n| %s |\n\n"}), line)
	}
	content += "```\napp/\n"
	for _, f := range w.files {
		if below, inApp := strings.CutPrefix(f.path, "app/"); inApp && treeSafe.MatchString(below) {
			content += "├── " + below + "  # " + w.refer(treeReference, doc, f) + "\n"
		}
	}
	w.write(name, content+"```\n")
}

func newWorld(s sandbox, seed uint64) *world {
	w := &world{sandbox: s, random: rand.New(rand.NewPCG(seed, 1)), written: map[string]bool{}}
	for range 20 {
		w.addFile(w.freePath(pickOne(w, append(slices.Clone(movedNames), "__init__", "__init__")) + ".py"))
	}
	for _, f := range w.files {
		w.written[f.path] = true
	}
	for _, name := range []string{"README.md", "docs/guide.md", "app/notes.md"} {
		w.writeDoc(name)
	}
	model := "severity: {undocumented: 'off'}\nnodes:\n"
	for _, f := range w.files[:8] {
		value := pickOne(w, []string{"'" + strings.ReplaceAll(f.path, "'", "''") + "'", `"` + f.path + `"`})
		if regexp.MustCompile(`^[\pL_/.]+$`).MatchString(f.path) {
			value = pickOne(w, []string{value, f.path, f.path})
		}
		layout := pickOne(w, []string{"  - {ref_id: %s, source: [%s]}\n", "  - ref_id: %s\n    source: %s # stays\n"})
		model += fmt.Sprintf(layout, w.refer(modelReference, &worldFile{path: "archls.yml"}, f), value)
	}
	w.write("archls.yml", model)
	w.git("init", "--quiet")
	w.commit()
	return w
}

// reading is a reference as its file has it now.
type reading struct {
	words string
	// The place is the line, from 1, and the columns from its tag to its end.
	line, from, to int
}

var worldWords = map[referenceKind]*regexp.Regexp{
	linkReference: regexp.MustCompile(`(ref\d+) \[here\]\(([^)]*)\)`),
	spanReference: regexp.MustCompile("(ref\\d+) `([^`]*)`"),
}

func (w *world) read(r *worldReference) reading {
	raw, err := os.ReadFile(w.path(r.doc.path))
	must(w.t, err)
	if r.kind == modelReference {
		return w.readModel(raw, r)
	}
	top := ""
	for i, line := range strings.Split(string(raw), "\n") {
		if strings.HasSuffix(line, "/") {
			top = line
		}
		if entry, isEntry := strings.CutSuffix(line, "  # "+r.tag); isEntry {
			return reading{top + strings.TrimPrefix(entry, "├── "), i + 1, 0, len(line)}
		}
		pattern := worldWords[spanReference]
		if r.kind == linkReference {
			pattern = worldWords[linkReference]
		}
		for _, at := range pattern.FindAllStringSubmatchIndex(line, -1) {
			if line[at[2]:at[3]] == r.tag {
				return reading{line[at[4]:at[5]], i + 1, len([]rune(line[:at[0]])), len([]rune(line[:at[1]]))}
			}
		}
	}
	w.t.Fatalf("%s is lost from %s:\n%s", r.tag, r.doc.path, raw)
	return reading{}
}

func (w *world) readModel(raw []byte, r *worldReference) reading {
	var model struct {
		Nodes []struct {
			ID     string `yaml:"ref_id"`
			Source yaml.Node
		}
	}
	if err := yaml.Unmarshal(raw, &model); err != nil {
		w.t.Fatalf("the model is no longer YAML: %v\n%s", err, raw)
	}
	for _, node := range model.Nodes {
		value := &node.Source
		if len(value.Content) == 1 {
			value = value.Content[0]
		}
		if node.ID == r.tag {
			return reading{value.Value, value.Line, 0, len(raw)}
		}
	}
	w.t.Fatalf("%s is lost from the model:\n%s", r.tag, raw)
	return reading{}
}

// holds reports whether some words may still mean what a reference meant, and whether they mean nothing else.
func (w *world) holds(r *worldReference, words string) (may, only bool) {
	if r.file.path == "" {
		// A name that a newcomer has taken is like a path that is there again.
		name, _, _ := strings.Cut(words, ":")
		return !strings.Contains(name, "/") && len(w.meanings(r.doc.path, name)) > 0, false
	}
	switch r.kind {
	case symbolReference:
		may = words == r.file.symbol+"()"
	case twinReference:
		may = words == r.twin && r.twin == r.file.twin
	case modelReference:
		may = words == r.file.path
	case linkReference:
		name, err := url.PathUnescape(words)
		must(w.t, err)
		may = name == "/"+r.file.path || path.Join(path.Dir(r.doc.path), name) == r.file.path
	default:
		name, line, cites := strings.Cut(words, ":")
		meanings := w.meanings(r.doc.path, name)
		may = slices.Contains(meanings, r.file) || strings.HasSuffix("/"+r.file.path, "/"+name)
		return may, slices.Equal(meanings, []*worldFile{r.file}) && (!cites || line == fmt.Sprint(r.file.keyLine()))
	}
	return may, may
}
