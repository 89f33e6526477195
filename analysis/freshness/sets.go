package freshness

// This file has the sets that a doc can list in full: the folders in a folder, a workspace's packages, and an enum's members.

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/class"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/names"
	"github.com/archls/archls/index/source"
)

// set is something with members. Its values are comparable.
type set interface {
	// subject is what a finding is about, and each completes "every …". Reviews store each, so its words must stay.
	subject() string
	each() string
	members(c *docCheck) []member
	// membersAt lists the ids of the members in a commit. A failure leaves a gap.
	membersAt(c *docCheck, commit git.ID) []string
}

// member is a folder, a package or an enum's member.
type member struct {
	// id is a folder's path, or a symbol.
	id string
	// name is what code calls it. For a package that need not be its folder's name.
	name string
}

// membership places what a row names in a set.
type membership struct {
	set set
	id  string
}

// membershipsOf lists the sets of which a reference names a member, the plainest first.
func (c *docCheck) membershipsOf(r *reference) (found []membership) {
	t, _ := r.Target()
	if t.Kind == resolve.Folder && t.Path != "." && !r.Label {
		found = append(found, membership{folderSet{path.Dir(t.Path)}, t.Path})
	}
	for _, manifest := range c.manifestsOf(r) {
		folder := path.Dir(manifest)
		for _, below := range slices.Compact([]string{path.Dir(folder), "."}) {
			found = append(found, membership{packageSet{below, path.Base(manifest)}, folder})
		}
	}
	return found
}

// folderSet is the folders directly in a parent.
type folderSet struct{ parent string }

func (s folderSet) subject() string { return s.parent }
func (s folderSet) each() string    { return "folder of `" + s.parent + "`" }

func (s folderSet) members(c *docCheck) (members []member) {
	for _, folder := range s.among(c, c.pathsBelow(s.parent)) {
		members = append(members, member{folder, path.Base(folder)})
	}
	return members
}

func (s folderSet) membersAt(c *docCheck, commit git.ID) []string {
	return s.among(c, c.pathsAt(commit, s.parent))
}

// among lists the folders that hold some of the files. Hidden ones and those for tests are no part of a map.
func (s folderSet) among(c *docCheck, files []string) (folders []string) {
	for _, file := range files {
		name, _, isBelow := strings.Cut(strings.TrimPrefix(file, s.parent+"/"), "/")
		folder := path.Join(s.parent, name)
		isNew := len(folders) == 0 || folders[len(folders)-1] != folder
		if isBelow && isNew && !strings.HasPrefix(name, ".") && c.snapshot.ClassOf(file) == class.Production {
			folders = append(folders, folder)
		}
	}
	return folders
}

func (c *docCheck) pathsBelow(folder string) []string {
	from, to := c.snapshot.Below(folder)
	return c.snapshot.Paths()[from:to]
}

func (c *docCheck) pathsAt(commit git.ID, folder string) (files []string) {
	versions, _ := c.past.Files(commit, folder) // a failure leaves a gap
	for _, v := range versions {
		files = append(files, v.Path)
	}
	return files
}

// packageSet is the outermost folders below another that have a manifest of one kind.
type packageSet struct{ below, manifest string }

func (s packageSet) subject() string { return s.below }

func (s packageSet) each() string {
	if s.below == "." {
		return "package with a `" + s.manifest + "`"
	}
	return "package of `" + s.below + "`"
}

func (s packageSet) members(c *docCheck) (members []member) {
	for _, folder := range s.among(c, c.pathsBelow(s.below)) {
		name := c.packageName(path.Join(folder, s.manifest))
		members = append(members, member{folder, cmp.Or(name, path.Base(folder))})
	}
	return members
}

func (s packageSet) membersAt(c *docCheck, commit git.ID) []string {
	return s.among(c, c.pathsAt(commit, s.below))
}

func (s packageSet) among(c *docCheck, files []string) []string {
	packages := map[string]bool{}
	for _, file := range files {
		isHidden := strings.Contains("/"+file, "/.")
		if path.Base(file) == s.manifest && path.Dir(file) != s.below && !isHidden && c.snapshot.ClassOf(file) == class.Production {
			packages[path.Dir(file)] = true
		}
	}
	isNested := func(folder string) bool {
		for above := path.Dir(folder); above != "."; above = path.Dir(above) {
			if packages[above] {
				return true
			}
		}
		return false
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(packages)), isNested)
}

// packageName is empty for a file that is no package's manifest.
func (c *docCheck) packageName(file string) string {
	if !names.IsManifest(file) {
		return ""
	}
	for _, given := range c.snapshot.GivenIn(file) {
		if given.Kind == names.Package && given.Text != names.Any {
			return given.Text
		}
	}
	return ""
}

// manifestsOf lists the manifests of the packages that a reference names: by name, by folder, or by a doc at their top.
func (c *docCheck) manifestsOf(r *reference) (manifests []string) {
	// Code writes the package base-db as base_db.
	for _, name := range slices.Compact([]string{r.Text, strings.ReplaceAll(r.Text, "_", "-")}) {
		for _, given := range c.snapshot.Giving(names.Name{Kind: names.Package, Text: name}) {
			manifests = append(manifests, given.Path)
		}
	}
	if t, _ := r.Target(); len(manifests) == 0 && (t.Kind == resolve.Folder || t.Kind == resolve.Doc) {
		folder := t.Path
		if t.Kind == resolve.Doc {
			folder = path.Dir(folder)
		}
		manifests = slices.DeleteFunc(slices.Clone(c.snapshot.Files(folder)), func(file string) bool { return c.packageName(file) == "" })
	}
	return slices.DeleteFunc(manifests, func(file string) bool { return path.Dir(file) == "." })
}

// enumSet is the members of an enum, as its language's Traits.EnumOf tells them.
type enumSet struct{ file, enum string }

func (s enumSet) subject() string { return s.enum }
func (s enumSet) each() string    { return "member of `" + s.enum + "`" }

func (s enumSet) members(c *docCheck) (members []member) {
	f := c.snapshot.File(s.file)
	outline, err := c.snapshot.Outline(f)
	if err != nil {
		return nil
	}
	for _, d := range s.among(f.Facts, outline) {
		members = append(members, member{d.Symbol(), d.Name})
	}
	return members
}

func (s enumSet) membersAt(c *docCheck, commit git.ID) (ids []string) {
	v := c.versionAt(commit, s.file)
	if v.ID == "" {
		return nil
	}
	facts, err := c.past.Facts(v)
	if err != nil {
		return nil
	}
	outline, err := c.past.Outline(v)
	if err != nil {
		return nil
	}
	for _, d := range s.among(facts, outline) {
		ids = append(ids, d.Symbol())
	}
	return ids
}

// among leaves out the private members of a public enum, such as one that counts the others.
func (s enumSet) among(facts *lang.Facts, outline *lang.Outline) []lang.Decl {
	enum, _ := outline.Signature(s.enum)
	enumOf := source.TraitsOf(s.file).EnumOf
	return slices.DeleteFunc(slices.Clone(facts.Decls), func(d lang.Decl) bool { return enumOf(outline, d) != s.enum || (enum.Public && !d.Public) })
}

// enumMemberships maps the words of rows to the enums that have a member of that name.
// Only a file that declares enough of the words is fingerprinted, which is what tells an enum.
func (c *docCheck) enumMemberships(rows []*reference) map[string][]membership {
	type candidate struct {
		words string
		decl  lang.Decl
	}
	byFile := map[string][]candidate{}
	seen := map[string]bool{}
	for _, r := range rows {
		if len(r.Form.Names) == 0 || seen[r.Text] {
			continue
		}
		seen[r.Text] = true
		for _, t := range c.resolver.Declared(r.Form.Names) {
			if (t.Decl.Kind == lang.Field || t.Decl.Kind == lang.Constant) && c.snapshot.ClassOf(t.Path) == class.Production {
				byFile[t.Path] = append(byFile[t.Path], candidate{r.Text, t.Decl})
			}
		}
	}
	found := map[string][]membership{}
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		if len(byFile[file]) < minListed {
			continue
		}
		outline, err := c.snapshot.Outline(c.snapshot.File(file))
		if err != nil {
			continue
		}
		for _, one := range byFile[file] {
			if enum := source.TraitsOf(file).EnumOf(outline, one.decl); enum != "" {
				found[one.words] = append(found[one.words], membership{enumSet{file, enum}, one.decl.Symbol()})
			}
		}
	}
	return found
}
