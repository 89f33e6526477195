// Package parts divides a workspace's code into a tree: nodes, folders and files. The overview
// and the first model both choose from it.
//   - Each file of the tree is in exactly one leaf.
//   - A folder that holds nothing but one other folder is no part of its own, and neither is a project's src.
package parts

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
)

// Part is a node, a folder, a file or a service.
type Part struct {
	Target resolve.Target
	// Name tells it from the other parts of its whole.
	Name string
	// Files lists its code at any depth, as vertices of the file graph.
	Files []int32
	Lines int
	Parts []*Part
	// IsRest marks what a folder or a node holds besides its other parts. It has the Target of that whole.
	IsRest bool
	// IsProject is set if it is built by itself, and IsCommand if it is a program.
	IsProject, IsCommand bool
}

// IsGroup reports whether the part is a folder that only gathers others, as crates/ and internal/ do.
func (p *Part) IsGroup() bool {
	hasCode := slices.ContainsFunc(p.Parts, func(part *Part) bool { return part.IsRest || part.Target.Kind == resolve.File })
	return p.Target.Kind == resolve.Folder && !p.IsProject && !hasCode
}

// IsFlat reports whether all its parts are files.
func (p *Part) IsFlat() bool {
	return !slices.ContainsFunc(p.Parts, func(part *Part) bool { return part.Target.Kind != resolve.File })
}

// IsCode reports whether a file is the workspace's own source, in any language, and no test.
func IsCode(f *index.File) bool {
	return (f.IsSource() || source.LacksParser(f.Path)) && !f.Class.IsForTests() && !f.Class.IsFixture() && !f.Class.IsVendored()
}

var (
	// supportAtTop and supportAnywhere name the folders of what surrounds a product.
	supportAtTop    = []string{"docs", "doc", "documentation", "website", "site", "scripts", "hack"}
	supportAnywhere = []string{"examples", "example", "samples", "benchmarks", "benches", "bench", "third_party", "test", "tests", "e2e"}
	toolSettings    = regexp.MustCompile(`^[\w-]+\.(config|workspace)\.[cm]?[jt]s$|^setup\.py$|^build\.rs$`)
	testingFolder   = regexp.MustCompile(`^test[-_]|[-_]tests$|^testutils?$`)
)

// SupportFolder returns the outermost folder of scripts, examples or the like that holds a file, or "".
func SupportFolder(file string) string {
	folder := ""
	for name := range strings.SplitSeq(path.Dir(file), "/") {
		isHidden := name != "." && name[0] == '.'
		isSupport := slices.Contains(supportAnywhere, name) || (folder == "" && slices.Contains(supportAtTop, name))
		folder = path.Join(folder, name)
		if testingFolder.MatchString(name) || isHidden || isSupport {
			return folder
		}
		if name == "java" || name == "kotlin" { // what follows is a package's name, such as com/example
			break
		}
	}
	return ""
}

// IsSupport reports whether code surrounds the product: it lies in a SupportFolder, or is a build's script beside a project's src.
func IsSupport(snapshot *index.Snapshot, f *index.File) bool {
	folder := path.Dir(f.Path)
	isInPackage := f.Facts != nil && f.Facts.InPackage()
	isBesideSource := !isInPackage && snapshot.IsFolder(path.Join(folder, "src")) && (folder == "." || hasManifest(snapshot, folder))
	isSettings := toolSettings.MatchString(path.Base(f.Path)) && (folder == "." || hasManifest(snapshot, folder))
	return isBesideSource || isSettings || strings.HasPrefix(path.Base(f.Path), ".") || SupportFolder(f.Path) != ""
}

// Split divides the code among some files into the product and what supports it. If all would be support, all is the product.
func Split(snapshot *index.Snapshot, files []int32) (product, support []int32) {
	for _, v := range files {
		switch f := snapshot.At(v); {
		case !IsCode(f):
		case IsSupport(snapshot, f):
			support = append(support, v)
		default:
			product = append(product, v)
		}
	}
	if len(product) == 0 {
		return support, nil
	}
	return product, support
}

// Below lists the files in a folder, at any depth.
func Below(snapshot *index.Snapshot, folder string) (files []int32) {
	for v, end := snapshot.Below(folder); v < end; v++ {
		files = append(files, v)
	}
	return files
}

// isProject goes by signs that hold in any language.
func isProject(snapshot *index.Snapshot, folder string) bool {
	return hasManifest(snapshot, folder) || snapshot.IsFile(path.Join(folder, "Dockerfile")) || snapshot.IsFolder(path.Join(folder, "src"))
}

func hasManifest(snapshot *index.Snapshot, folder string) bool {
	return slices.ContainsFunc(source.Manifests(), func(manifest string) bool { return snapshot.IsFile(path.Join(folder, manifest)) })
}

// usualLines stands for the length of a file that has no parser.
const usualLines = 100

func ofFile(snapshot *index.Snapshot, v int32) *Part {
	f := snapshot.At(v)
	p := &Part{Target: resolve.Target{Kind: resolve.File, Path: f.Path}, Name: path.Base(f.Path), Files: []int32{v}, Lines: usualLines}
	if f.Facts != nil {
		p.Lines = int(f.Facts.Lines)
		p.IsCommand = f.Facts.Package == "main" && (p.Name == "main.go" || lang.InFolder(f.Path, "cmd"))
	}
	return p
}

// gather makes a whole of some parts.
func gather(t resolve.Target, name string, parts []*Part) *Part {
	whole := &Part{Target: t, Name: name, Parts: parts}
	for _, part := range parts {
		whole.Files = append(whole.Files, part.Files...)
		whole.Lines += part.Lines
		whole.IsCommand = whole.IsCommand || (part.IsCommand && part.Target.Kind == resolve.File)
	}
	return whole
}

// OfFolder divides some of the files below a folder, which are sorted.
func OfFolder(snapshot *index.Snapshot, folder string, files []int32) *Part {
	own, folders := divide(snapshot, folder, files)
	t, name := resolve.Target{Kind: resolve.Folder, Path: folder}, path.Base(folder)
	standsAlone := isProject(snapshot, folder)
	if i := slices.IndexFunc(folders, isSource); i >= 0 && (standsAlone || folder == ".") && !folders[i].IsProject && len(own) == 0 {
		// The parts of src become the project's.
		inner := folders[i]
		folders = slices.Delete(folders, i, i+1)
		if inner.IsFlat() && len(folders) > 0 {
			folders = append(folders, inner)
		} else {
			folders = append(folders, inner.Parts...)
		}
	}
	switch {
	case len(own) == 0 && len(folders) == 1 && folders[0].Target.Kind == resolve.Folder && (!standsAlone || folder == "."):
		folders[0].Name = path.Join(name, folders[0].Name)
		return folders[0]
	case len(own) == 0 && len(folders) == 1 && folders[0].Target.Kind == resolve.Folder:
		folders = folders[0].Parts
	case len(folders) == 0:
		folders = own
	case len(own) == 1 && !resolve.IsPackage(snapshot, folder):
		folders = append(folders, own[0])
	case len(own) > 0:
		rest := gather(t, name, own)
		rest.IsRest = true
		folders = append(folders, rest)
	}
	whole := gather(t, name, folders)
	whole.IsProject = standsAlone
	return whole
}

func isSource(p *Part) bool { return p.Name == "src" || strings.HasPrefix(p.Name, "src/") }

// divide makes a part of each file in a folder, and of each folder in it.
func divide(snapshot *index.Snapshot, folder string, files []int32) (own, folders []*Part) {
	prefix := strings.TrimPrefix(folder+"/", "./")
	for len(files) > 0 {
		name, _, isBelow := strings.Cut(snapshot.Paths()[files[0]][len(prefix):], "/")
		if !isBelow {
			own, files = append(own, ofFile(snapshot, files[0])), files[1:]
			continue
		}
		_, end := snapshot.Below(prefix + name)
		count, _ := slices.BinarySearch(files, end)
		folders, files = append(folders, OfFolder(snapshot, prefix+name, files[:count])), files[count:]
	}
	return own, folders
}
