package freshness

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/history"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
)

// lookUpLink asks whether a link's file once existed, and where the link led before its doc moved.
func (c *docCheck) lookUpLink(r *reference) {
	wanted := r.Link.Wanted
	switch {
	case r.Link.State == resolve.NoFile, r.Link.Literal:
		r.ledTo = c.ledToBeforeMove(r)
		// A route such as /docs has only its name in common with a folder.
		mayBeRoute := r.Link.Literal && r.Link.Root == ""
		if c.past.Existed(wanted) && (!mayBeRoute || c.formerFiles(wanted)[0] == wanted) {
			r.gone = wanted
		}
	case r.Link.State == resolve.Unresolved:
		c.lookUpRoute(r)
	case r.Link.State == resolve.Found && c.mayHaveLedElsewhere(r):
		former := c.ledToBeforeMove(r)
		if former != "" && c.exists(former) && c.unwatched().wasThere(c.formerPlaces[0].Commit, wanted) {
			r.ledTo = former
		}
	}
}

// mayHaveLedElsewhere spares nearly every link that works from asking git for its doc's renames.
func (c *docCheck) mayHaveLedElsewhere(r *reference) bool {
	return r.WrittenPath() != "" && slices.ContainsFunc(c.past.RemovedPaths(path.Base(c.path)), func(old string) bool {
		name := path.Join(path.Dir(old), r.WrittenPath())
		return name != r.Link.Wanted && (c.snapshot.IsFile(name) || c.snapshot.IsFolder(name))
	})
}

// judgeLink tells where a link's file went, or where it led before its doc moved, or else guesses.
func (c *docCheck) judgeLink(r *reference) judgement {
	wanted := r.Link.Wanted
	if r.Link.State == resolve.NoAnchor {
		return judgement{finding: c.brokenAnchor(r), lackingPage: r.Link.Page}
	}
	if r.isGoneRoute {
		return c.judgeRoute(r)
	}
	if r.Link.State == resolve.NoLabel {
		return judgement{finding: c.undefinedLabel(r)}
	}
	if r.Link.State != resolve.NoFile && r.gone == "" && r.ledTo == "" {
		return judgement{}
	}
	f := finding.New(finding.BrokenLink, c.wordsOf(r), wanted, "`%s` does not exist", wanted)
	switch {
	case r.Link.State == resolve.Found:
		f.Severity = finding.Info // it may be meant
		f.Message = "this leads to `" + wanted + "`; before this doc moved, it led to `" + r.ledTo + "`"
		f.Fixes = c.moveFix(r, wanted, destination{to: r.ledTo})
	case r.gone != "":
		where := c.destinationOf(wanted)
		f.Message = "`" + wanted + "` " + where.String()
		where.certain = where.certain && (r.ledTo == "" || c.destinationOf(r.ledTo).to == where.to)
		f.Fixes = c.moveFix(r, wanted, where)
	case r.ledTo != "":
		where := c.destinationOf(r.ledTo)
		f.Message += "; before this doc moved, the link led to `" + r.ledTo + "`"
		if where.to != r.ledTo {
			f.Message += ", which " + where.String()
		}
		f.Fixes = c.moveFix(r, r.ledTo, where)
	default:
		c.guessLink(r, &f)
	}
	return judgement{finding: f}
}

// ledToBeforeMove returns what a relative link led to from the folder in which it was written, if that was another.
func (c *docCheck) ledToBeforeMove(r *reference) (former string) {
	if r.Base != path.Dir(c.path) || r.Link.Root != "" || strings.HasPrefix(r.WrittenPath(), "/") {
		return ""
	}
	if c.formerPlaces == nil {
		c.formerPlaces = append([]history.FormerPlace{}, c.past.FormerPlaces(c.path)...)
	}
	relative, err := url.PathUnescape(r.WrittenPath())
	if err != nil {
		return ""
	}
	for _, place := range c.formerPlaces {
		if !slices.Contains(c.linksIn(source.Version{Path: c.path, ID: place.ID}), r.Text) {
			break
		}
		name := path.Join(path.Dir(place.Path), relative+r.Link.Extension)
		wentFirst := c.past.Existed(name) && !c.exists(name)
		if name != r.Link.Wanted && (wentFirst || c.unwatched().wasThere(place.Commit, name)) {
			former = name
		}
	}
	return former
}

// readLinks lists the destinations in an old version of a doc.
func (e *evidence) readLinks(old source.Version) (links []string) {
	content, _ := e.past.Text(old.ID) // a doc that cannot be read had none
	if doc, err := source.Guard(func() (*prose.Doc, error) { return format.OfDoc(old.Path).Read(content) }); err == nil {
		for _, r := range doc.References {
			if r.Kind == prose.Link {
				links = append(links, r.Text)
			}
		}
	}
	return links
}

var (
	hostName = regexp.MustCompile(`^([a-z0-9-]+\.)+(com|org|net|io|dev)(/|$)`)
	// mailAddress does not match a picture such as logo@2x.png.
	mailAddress = regexp.MustCompile(`^[\w.+-]+@[A-Za-z][\w-]*(\.[\w-]+)+$`)
)

// guessLink adds a suggestion to the finding about a link that never worked.
func (c *docCheck) guessLink(r *reference, f *finding.Finding) {
	needsScheme := func(what, scheme string) {
		f.Message += "; a link to " + what + " needs `" + scheme + "`"
		if place, ok := c.part(r, r.Form.PathSpan); ok {
			f.Fixes = append(f.Fixes, finding.Replace(place, scheme+r.WrittenPath(), false))
		}
	}
	if hostName.MatchString(r.Text) {
		needsScheme("another site", "https://")
	} else if mailAddress.MatchString(r.Text) {
		needsScheme("an e-mail address", "mailto:")
	} else if meant := c.meant(r); meant != "" {
		f.Message += "; did you mean `" + meant + "`?"
		f.Fixes = c.moveFix(r, r.Link.Wanted, destination{to: meant})
	}
}

// meant guesses at the file that a link which never worked was meant for.
func (c *docCheck) meant(r *reference) string {
	wanted := r.Link.Wanted
	stem := strings.TrimSuffix(wanted, path.Ext(wanted))
	if c.snapshot.IsFolder(stem) {
		return stem
	}
	// An extension that both have would make any two short names look alike.
	near := c.filesIn(path.Dir(wanted)).Nearest(path.Base(wanted), 1)
	if len(near) > 0 && haveLikeStems(path.Base(wanted), near[0]) {
		return path.Join(path.Dir(wanted), near[0])
	}
	if named := c.snapshot.Named(path.Base(wanted)); len(named) == 1 && !strings.EqualFold(path.Base(wanted), "README.md") {
		return named[0]
	}
	return ""
}

func haveLikeStems(a, b string) bool {
	a, b = strings.TrimSuffix(a, path.Ext(a)), strings.TrimSuffix(b, path.Ext(b))
	return a == b || len(text.Nearest(a, slices.Values([]string{b}), 1)) > 0
}

func baseNames(files []string) func(yield func(string) bool) {
	return func(yield func(string) bool) {
		for _, file := range files {
			if !yield(path.Base(file)) {
				return
			}
		}
	}
}

func (c *docCheck) undefinedLabel(r *reference) finding.Finding {
	f := finding.New(finding.BrokenLink, c.wordsOf(r), "["+r.Text+"]", "this doc defines no link `[%s]`", r.Text)
	return f.Suggest(c.wordsOf(r), []string{c.file.Doc.Slips[r.Text]})
}

func (c *docCheck) brokenAnchor(r *reference) finding.Finding {
	target := c.snapshot.File(r.Link.Page)
	subject := target.Path + "#" + r.Link.Fragment
	if target.Doc == nil {
		return finding.New(finding.BrokenLink, c.wordsOf(r), subject, "`%s` has only %d lines", target.Path, target.Facts.Lines)
	}
	where := "`" + target.Path + "`"
	if target.Path == c.path {
		where = "this doc"
	}
	f := finding.New(finding.BrokenLink, c.wordsOf(r), subject, "%s has no heading or anchor `#%s`", where, r.Link.Fragment)
	place, spelt := c.part(r, r.Link.FragmentSpan)
	near := c.anchorsOf(target.Doc).Nearest(r.Link.Fragment, 3)
	f = f.Suggest(place, near)
	if !spelt {
		f.Fixes = nil
	}
	return f
}

func slugsOf(page *prose.Doc) *text.Lexicon {
	var slugs []string
	for _, heading := range page.Headings {
		slugs = append(slugs, heading.Slug)
	}
	return text.NewLexicon(slices.Values(slugs))
}
