package requirement

import (
	"errors"
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"github.com/archls/archls/index/text"
)

// Settings is the table [tool.jamb] of the nearest pyproject.toml above the documents.
type Settings struct {
	// Folder holds that file, and is where jamb runs. Without one it is the root.
	Folder string `toml:"-"`

	TestDocuments    []string `toml:"test_documents"`
	ExcludePatterns  []string `toml:"exclude_patterns"`
	TraceToIgnore    []string `toml:"trace_to_ignore"`
	TraceFrom        string   `toml:"trace_from"`
	IncludeAncestors bool     `toml:"include_ancestors"`
	FailUncovered    bool     `toml:"fail_uncovered"`
	RequireAllPass   bool     `toml:"require_all_pass"`
	SoftwareVersion  string   `toml:"software_version"`
	TestCasePrefix   string   `toml:"tc_id_prefix"`
	Columns          []Column `toml:"matrix_columns"`
}

// Column is a column of the trace matrix that shows an attribute.
type Column struct {
	Key, Header, Source string
	Default             *string
}

// Excludes reports whether the settings leave a prefix or an id out of coverage and matrices.
func (s *Settings) Excludes(name string) bool {
	return slices.ContainsFunc(s.ExcludePatterns, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, name) })
}

func (c *Catalog) readSettings(workspace Workspace) {
	folder := path.Dir(c.Documents[0].Prefix.Path)
	holdsAll := func() bool {
		return !slices.ContainsFunc(c.Documents, func(d *Document) bool { return !text.Within(d.Prefix.Path, folder) })
	}
	for folder != "." && (!holdsAll() || !workspace.IsFile(path.Join(folder, "pyproject.toml"))) {
		folder = path.Dir(folder)
	}
	var project struct {
		Project struct{ Version string }
		Tool    struct{ Jamb Settings }
	}
	project.Tool.Jamb = Settings{Folder: folder, RequireAllPass: true, TestCasePrefix: "TC"}
	file := path.Join(folder, "pyproject.toml")
	content, _ := workspace.Read(file) // absent, it sets nothing
	if err := toml.Unmarshal([]byte(content), &project); err != nil {
		place := text.Place{Path: file}
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := at.Position()
			place.Span = text.NewLines(content).Span(line - 1)
		}
		c.invalid(place, file, "the settings under [tool.jamb] cannot be read: %v", err)
	}
	c.Settings = project.Tool.Jamb
	if c.Settings.SoftwareVersion == "" {
		c.Settings.SoftwareVersion = project.Project.Version
	}
}
