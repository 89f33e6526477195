package health

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/class"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
)

// Tests counts the test files of a part and of its own parts, by how each was placed.
type Tests struct {
	Files    int `json:"files"`
	Declared int `json:"declared"`
	Beside   int `json:"beside"`
	Mirrored int `json:"mirrored"`
}

var (
	kindFolders = append([]string{"unit", "integration", "functional"}, class.TestFolders...)
	testAffix   = regexp.MustCompile(`^test_|[._-](test|tests|spec|unittest|test-d|e2e|e2e-spec|cy)$|(Tests?|IT|Spec)$`)
)

// isPlaceable leaves out test data, and the files that only make tests run.
func isPlaceable(f *index.File) bool {
	language := source.LanguageOf(f.Path)
	if preloader, ok := language.(lang.Preloader); ok && preloader.RunsFirst(f.Path) {
		return false
	}
	if mocker, ok := language.(lang.Mocker); ok && mocker.Mocked(f.Path) != "" {
		return false
	}
	return (f.IsSource() || source.LacksParser(f.Path)) && !f.Class.IsFixture() && !f.Class.IsVendored()
}

// tests gives each test file to one part, and counts those that fit none.
func (d *division) tests() (all []Tests, unplaced int) {
	all = make([]Tests, len(d.parts))
	declared, code := map[string][]int32{}, map[string][]string{}
	for i, t := range d.parts {
		if t.Node != nil {
			for _, prefix := range t.Node.Tests {
				declared[prefix.Value] = append(declared[prefix.Value], d.wholes[i]...)
			}
		}
	}
	for _, f := range d.snapshot.All() {
		if isCode(f) {
			code[stem(f.Path)] = append(code[stem(f.Path)], f.Path)
		}
	}
	for _, f := range d.snapshot.All() {
		if (!f.Class.IsTest() && len(declared) == 0) || !isPlaceable(f) {
			continue
		}
		claimants := declared[f.Path]
		for folder := f.Path; claimants == nil && folder != "."; claimants = declared[folder] {
			folder = path.Dir(folder)
		}
		for _, part := range slices.Compact(slices.Sorted(slices.Values(claimants))) {
			all[part].Files++
			all[part].Declared++
		}
		if claimants != nil || !f.Class.IsTest() {
			continue
		}
		owner, mirrored := d.place(f.Path, code)
		if owner == lang.None {
			unplaced++
			continue
		}
		for _, part := range d.wholes[owner] {
			all[part].Files++
			if mirrored {
				all[part].Mirrored++
			} else {
				all[part].Beside++
			}
		}
	}
	return all, unplaced
}

// place finds the part that a test stands beside, or whose path it mirrors. code maps stems to files.
func (d *division) place(test string, code map[string][]string) (part int32, mirrored bool) {
	subject := testAffix.ReplaceAllString(stem(test), "")
	folders := strings.Split(path.Dir(test), "/")
	root := slices.IndexFunc(folders, func(name string) bool { return slices.Contains(class.TestFolders, name) })
	home, below := path.Dir(test), []string(nil)
	if root >= 0 {
		home = path.Clean(path.Join(folders[:root]...))
		below = slices.DeleteFunc(folders[root:], func(name string) bool { return slices.Contains(kindFolders, name) })
	}
	if len(below) == 0 {
		for _, file := range code[subject] {
			if path.Dir(file) == home && d.owner(file) != lang.None {
				return d.owner(file), false
			}
		}
	}
	if root < 0 {
		return d.owner(test), false
	}
	part = d.mirrored(path.Join(path.Join(below...), subject), home, code)
	// A flat test folder spells paths with underscores: sync_mpsc for sync/mpsc.
	for mirror := path.Join(path.Join(below...), strings.ReplaceAll(strings.Trim(subject, "_"), "_", "/")); part == lang.None && mirror != "."; mirror = path.Dir(mirror) {
		part, code = d.mirrored(mirror, home, code), nil // a shortened path fits a file by chance too often
	}
	if part != lang.None {
		return part, true
	}
	part = d.owner(test)
	if part == lang.None && home != "." {
		part = d.owner(home)
	}
	return part, false
}

// mirrored returns the part of the file below home whose path ends in mirror and an extension, or else of such a folder.
func (d *division) mirrored(mirror, home string, code map[string][]string) int32 {
	ends := func(name string) bool { return text.Within(name, home) && strings.HasSuffix("/"+name, "/"+mirror) }
	if part := d.soleOwner(code[path.Base(mirror)], func(file string) bool { return ends(strings.TrimSuffix(file, path.Ext(file))) }); part != lang.None {
		return part
	}
	return d.soleOwner(d.snapshot.Named(path.Base(mirror)), func(folder string) bool {
		return d.snapshot.IsFolder(folder) && ends(folder) && !lang.InFolder(folder+"/", class.TestFolders...) && !d.snapshot.ClassOf(folder).IsFixture()
	})
}

// soleOwner returns the part that owns the paths that fit, if there is just one.
func (d *division) soleOwner(paths []string, fits func(string) bool) int32 {
	found := int32(lang.None)
	for _, name := range paths {
		if !fits(name) {
			continue
		}
		switch owner := d.owner(name); {
		case found == lang.None:
			found = owner
		case owner != lang.None && owner != found:
			return lang.None
		}
	}
	return found
}
