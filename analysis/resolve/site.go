package resolve

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/text"
)

// site is the docs site that a doc is a page of. Its folder is empty if there is none.
type site struct {
	folder string
	// headings has the letters of each heading, for the docs that were asked about.
	headings map[*prose.Doc]map[string]bool
}

var siteSettings = regexp.MustCompile(`^((mkdocs|antora|_config|_quarto|_toctree|\.gitbook)\.ya?ml|(hugo|book|zensical)\.(toml|ya?ml)|(docs|mint|docfx|book)\.json|` +
	`conf\.py|_sidebar\.md|(docusaurus|rspress|astro|vocs|theme|source|eleventy)\.config\.\w+)$`)

// InSite reports whether the doc is a page of a docs site.
func (r *Resolver) InSite() bool {
	if r.site == nil {
		r.site = &site{folder: r.findSite(), headings: map[*prose.Doc]map[string]bool{}}
	}
	return r.site.folder != ""
}

func (r *Resolver) findSite() string {
	for folder := r.folder; ; folder = path.Dir(folder) {
		configured := r.snapshot.IsFolder(path.Join(folder, ".vitepress")) || r.snapshot.IsFolder(path.Join(folder, ".vuepress")) ||
			r.snapshot.HasFileNamed(folder, siteSettings)
		// Settings at the root do not make a page of every README.
		if configured && (folder != "." || (!strings.HasPrefix(path.Base(r.doc.Path), "README") && r.folder != ".") || strings.HasPrefix(r.folder, "doc")) {
			return folder
		}
		if folder == "." {
			break
		}
		if r.isCrateSource(folder) {
			return folder
		}
	}
	if folder := r.siteBeside(); folder != "" {
		return folder
	}
	if r.doc.Doc.Page || r.hasSiteAbove() {
		return "."
	}
	return ""
}

// isCrateSource reports whether the doc lies among a crate's code to be included there, so that rustdoc resolves its links.
func (r *Resolver) isCrateSource(folder string) bool {
	return path.Base(folder) == "src" && path.Base(r.doc.Path) != "README.md" && r.snapshot.IsFile(path.Join(path.Dir(folder), "Cargo.toml"))
}

// pointingSettings are the settings in which a site may name a folder of docs outside its own.
var pointingSettings = []string{"docusaurus.config.js", "docusaurus.config.ts", "docusaurus.config.mjs", "mkdocs.yml", "book.toml"}

// siteBeside finds a site that takes the doc from outside its folder, as website/ does with ../docs.
func (r *Resolver) siteBeside() string {
	for _, name := range pointingSettings {
		for _, settings := range r.snapshot.Named(name) {
			for folder := r.folder; !text.Within(settings, folder) && folder != "."; folder = path.Dir(folder) {
				if path.Dir(settings) != "." && spellsFolder(r.snapshot.Text(settings), text.RelativePath(path.Dir(settings), folder)) {
					return path.Dir(settings)
				}
			}
		}
	}
	return ""
}

// spellsFolder reports whether some settings have a folder's path as a whole value.
func spellsFolder(settings, folder string) bool {
	for value := range strings.FieldsFuncSeq(settings, func(c rune) bool { return unicode.IsSpace(c) || c == '"' || c == '\'' }) {
		if strings.TrimSuffix(value, "/") == folder {
			return true
		}
	}
	return false
}

// hasSiteAbove reports whether the doc is a page of a site whose settings lie above the workspace.
func (r *Resolver) hasSiteAbove() bool {
	isSettings := func(name string) bool {
		return name == ".vitepress" || name == ".vuepress" || siteSettings.MatchString(name)
	}
	mayBePage := !strings.HasPrefix(path.Base(r.doc.Path), "README") || strings.HasPrefix(r.snapshot.Prefix(), "doc")
	for folder := ".."; r.snapshot.IsAbove(folder); folder += "/.." {
		atTop := folder == r.snapshot.FromTop(".")
		if (mayBePage || !atTop) && slices.ContainsFunc(r.snapshot.NamesAbove(folder), isSettings) {
			return true
		}
	}
	return false
}

// spellsHeading reports whether a fragment names a heading under some other slug
// rule, as a site may be set up with: whether it has the heading's letters.
func (s *site) spellsHeading(doc *prose.Doc, fragment string) bool {
	if s.headings[doc] == nil {
		s.headings[doc] = map[string]bool{}
		for _, heading := range doc.Headings {
			s.headings[doc][letters(heading.Text)] = true
			s.headings[doc][letters(iconShortcode.ReplaceAllString(heading.Text, ""))] = true
		}
	}
	// GitBook puts "id-" before a leading digit.
	return s.headings[doc][letters(fragment)] || s.headings[doc][letters(strings.TrimPrefix(fragment, "id-"))]
}

// iconShortcode matches what a generator turns into a picture, such as :material-book:{ .large }.
var iconShortcode = regexp.MustCompile(`:[\w+-]+:(\{[^{}]*\})?`)

func letters(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}
