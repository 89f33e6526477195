package requirement

import (
	"path"
	"slices"
	"strings"

	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/yamldoc"
)

// DocumentFile is the file that makes its folder a document.
const DocumentFile = ".jamb.yml"

// Document is a folder of items.
type Document struct {
	Prefix model.LocatedString
	// Written lists the parents as the file names them. Parents and Children hold the documents that exist.
	Written           []model.LocatedString
	Parents, Children []*Document
	// Items holds the path of each item, by file name.
	Items []string
}

// Catalog is which documents and items there are. It does not change with an item's content.
type Catalog struct {
	// Documents is sorted by path.
	Documents []*Document
	Settings  Settings
	Findings  []finding.Finding

	byUID    map[string]string
	byFolder map[string]*Document
}

// Source is a parsed .jamb.yml.
type Source struct {
	Path string
	YAML *yamldoc.File
}

// Workspace is what loading needs to know of the files.
type Workspace interface {
	Files(folder string) []string
	IsFile(path string) bool
	Read(path string) (string, bool)
}

// Load makes a catalog. A bad document costs only itself.
func Load(sources []Source, workspace Workspace) *Catalog {
	c := &Catalog{byUID: map[string]string{}, byFolder: map[string]*Document{}}
	for _, source := range sources {
		c.read(source, workspace)
	}
	for _, d := range c.Documents {
		for _, word := range d.Written {
			if parent := c.Document(word.Value); parent != nil && !slices.Contains(d.Parents, parent) {
				d.Parents, parent.Children = append(d.Parents, parent), append(parent.Children, d)
			}
		}
	}
	if len(c.Documents) > 0 {
		c.readSettings(workspace)
	}
	return c
}

func (c *Catalog) invalid(place text.Place, subject, format string, args ...any) {
	c.Findings = append(c.Findings, finding.New(finding.InvalidItem, place, subject, format, args...))
}

func (c *Catalog) read(source Source, workspace Workspace) {
	word := func(v *yamldoc.Value) model.LocatedString {
		return model.LocatedString{Value: strings.TrimSpace(v.Text), Place: text.Place{Path: source.Path, Span: v.Span}}
	}
	var settings *yamldoc.Value
	if len(source.YAML.Documents) > 0 {
		settings = source.YAML.Documents[0].Get("settings")
	}
	for _, problem := range source.YAML.Problems {
		c.invalid(text.Place{Path: source.Path, Span: problem.Span}, settings.Get("prefix").String(), "%s", problem.Message)
	}
	if settings.Get("prefix").String() == "" {
		if len(source.YAML.Problems) == 0 {
			c.invalid(text.Place{Path: source.Path}, source.Path, "a document needs `prefix` under `settings`; without it, its items are not read")
		}
		return
	}
	d := &Document{Prefix: word(settings.Get("prefix"))}
	if first := c.Document(d.Prefix.Value); first != nil {
		c.invalid(d.Prefix.Place, d.Prefix.Value,
			"%s already has the prefix `%s`, so the items here are not read; rename one, or list one under `exclude`", first.Prefix.Path, d.Prefix.Value)
		return
	}
	for _, parent := range settings.Get("parents").All() {
		if parent.Text != "" {
			d.Written = append(d.Written, word(parent))
		}
	}
	start := strings.ToLower(d.Prefix.Value + settings.Get("sep").String())
	for _, file := range workspace.Files(path.Dir(source.Path)) {
		uid := UIDOf(file)
		if number, ok := strings.CutPrefix(strings.ToLower(uid), start); !ok || number == "" || !MayBeItem(file) || strings.Trim(number, "0123456789") != "" {
			continue
		} else if first := c.byUID[uid]; first != "" {
			c.invalid(text.Place{Path: file}, uid, "%s already has the id `%s`", first, uid)
			continue
		}
		d.Items, c.byUID[uid] = append(d.Items, file), file
	}
	c.Documents = append(c.Documents, d)
	c.byFolder[path.Dir(source.Path)] = d
}

// Document finds a document by prefix.
func (c *Catalog) Document(prefix string) *Document {
	if i := slices.IndexFunc(c.Documents, func(d *Document) bool { return d.Prefix.Value == prefix }); i >= 0 {
		return c.Documents[i]
	}
	return nil
}

// DocumentOf returns the document of an item's file or of a .jamb.yml, or nil for any other file.
func (c *Catalog) DocumentOf(file string) *Document {
	if len(c.Documents) == 0 || (c.byUID[UIDOf(file)] != file && path.Base(file) != DocumentFile) {
		return nil
	}
	return c.byFolder[path.Dir(file)]
}

// Path returns the file of an item, or "".
func (c *Catalog) Path(uid string) string { return c.byUID[uid] }

// Tested reports whether a document's requirements need tests: by default, if it is a leaf.
func (c *Catalog) Tested(d *Document) bool {
	if len(c.Settings.TestDocuments) > 0 {
		return slices.Contains(c.Settings.TestDocuments, d.Prefix.Value)
	}
	return len(d.Children) == 0
}
