// Package config reads the files in which a team says how its code is built, run and owned: any YAML,
// CODEOWNERS and .proto files. It finds the paths, services and jobs that they name, and validates nothing.
//
// What it reads depends on one file's path and text alone. A file that does not parse, or that is
// a template, gives nothing.
package config

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/input/codeowners"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/yamldoc"
)

// File is what one file names. Each list is in the order of the text.
type File struct {
	// Dialect is empty for YAML of no known kind.
	Dialect   Dialect
	Paths     []Path
	Services  []Service
	Objects   []Object
	Jobs      []Job
	Pipelines []Pipeline
	Ignores   []Ignore
}

// IsContract reports whether code is generated from such a file.
func (f *File) IsContract() bool { return f != nil && (f.Dialect == Proto || f.Dialect == API) }

// Ignore is an `archls:ignore` comment.
type Ignore struct {
	// Span covers its own line, and if it stands alone there, the next.
	Span text.Span
	// Codes is empty for all codes.
	Codes []string
}

// IsIgnored reports whether a comment switches a code off at a span.
func (f *File) IsIgnored(code string, span text.Span) bool {
	return slices.ContainsFunc(f.Ignores, func(ignore Ignore) bool {
		return ignore.Span.Touches(int(span.Start)) && (len(ignore.Codes) == 0 || slices.Contains(ignore.Codes, code))
	})
}

// Matches reports whether a path is one that this package reads.
func Matches(file string) bool {
	if yamldoc.IsYAML(file) {
		return !lockFile.MatchString(path.Base(file))
	}
	return path.Ext(file) == ".proto" || isOwners(file)
}

var lockFile = regexp.MustCompile(`(?:^|[.-])lock\.ya?ml$`)

func isOwners(file string) bool {
	return strings.HasSuffix(file, "CODEOWNERS") && slices.Contains(codeowners.Locations(""), file)
}

// Read reads a file that Matches.
func Read(file, content string) *File {
	r := &reader{File: &File{}, file: file, folder: path.Dir(file), content: content}
	switch {
	case isOwners(file):
		r.readOwners()
	case path.Ext(file) == ".proto":
		r.readProto()
	case !r.readYAML():
		return &File{}
	}
	r.sortPaths()
	r.readIgnores()
	return r.File
}

// reader is the work on one file.
type reader struct {
	*File
	file, folder, content string
}

func (r *reader) readOwners() {
	r.Dialect = Owners
	dialect := codeowners.DialectOf(r.file, "", r.content)
	syntax := GitHubOwners
	if dialect == codeowners.GitLab {
		syntax = GitLabOwners
	}
	for _, section := range codeowners.Parse(r.content, dialect).Sections {
		for _, rule := range section.Rules {
			if rule.Problem == "" {
				r.Paths = append(r.Paths, Path{
					Text: rule.Pattern, Span: rule.Span, IsVerbatim: rule.Span.In(r.content) == rule.Pattern,
					Base: ".", Syntax: syntax, Required: !rule.Excludes, Excludes: rule.Excludes,
				})
			}
		}
	}
}

var protoImport = regexp.MustCompile(`(?m)^[ \t]*import\s+(?:public\s+|weak\s+)?["']([^"'\n]+)["']`)

func (r *reader) readProto() {
	r.Dialect = Proto
	for _, at := range protoImport.FindAllStringSubmatchIndex(r.content, -1) {
		span := text.At(at[2], at[3])
		r.Paths = append(r.Paths, Path{Text: span.In(r.content), Span: span, IsVerbatim: true, Base: r.folder, Anchor: IncludePath, IsImport: true})
	}
}

var ignoreComment = regexp.MustCompile(`(?:#|//)[ \t]*archls:ignore((?:[ \t,]+[a-z]+(?:-[a-z]+)+)*)`)

func (r *reader) readIgnores() {
	if !strings.Contains(r.content, "archls:ignore") {
		return
	}
	lines := text.NewLines(r.content)
	for _, at := range ignoreComment.FindAllStringSubmatchIndex(r.content, -1) {
		line := lines.Number(int32(at[0]))
		span := lines.Span(line)
		if strings.TrimSpace(r.content[span.Start:at[0]]) == "" {
			span.End = lines.Span(min(line+1, lines.Count()-1)).End
		}
		r.Ignores = append(r.Ignores, Ignore{span, strings.Fields(strings.ReplaceAll(r.content[at[2]:at[3]], ",", " "))})
	}
}

// IgnoreEdit returns the comment that switches a code off on the line of a span. It goes above that line.
func IgnoreEdit(file string, lines *text.Lines, code string, span text.Span) (text.Span, string) {
	line := lines.Span(lines.Number(span.Start))
	written := line.In(lines.Content)
	indent := written[:len(written)-len(strings.TrimLeft(written, " \t"))]
	marker := "#"
	if path.Ext(file) == ".proto" {
		marker = "//"
	}
	return text.Span{Start: line.Start, End: line.Start}, indent + marker + " archls:ignore " + code + text.Newline(lines.Content)
}
