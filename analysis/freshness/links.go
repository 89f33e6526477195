package freshness

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/text"
)

func (c *docCheck) checkLinks() {
	for i := range c.references {
		switch r := &c.references[i]; r.Link.State {
		case resolve.NoFile:
			var fate func() whereabouts
			if c.past != nil && c.past.Existed(r.Link.Wanted) {
				fate = c.follow(r.Link.Wanted)
			}
			c.later = append(c.later, func() { c.add(c.brokenLink(r, fate)) })
		case resolve.NoAnchor:
			c.add(c.brokenAnchor(r))
		}
	}
}

var hostName = regexp.MustCompile(`^([a-z0-9-]+\.)+(com|org|net|io|dev)(/|$)`)

func (c *docCheck) brokenLink(r *reference, fate func() whereabouts) finding.Finding {
	wanted := r.Link.Wanted
	f := finding.New(finding.BrokenLink, c.wordsOf(r), wanted, "`%s` does not exist", wanted)
	var where whereabouts
	if fate != nil {
		where = fate()
		f.Message = "`" + wanted + "` " + where.String()
	} else if hostName.MatchString(r.Text) {
		f.Message += "; a link to another site needs `https://`"
		if place, ok := c.part(r, r.Form.PathSpan); ok {
			f.Fixes = append(f.Fixes, finding.Replace(place, "https://"+r.Form.PathSpan.In(r.Text), false))
		}
	} else if where.to = c.meant(r); where.to != "" {
		f.Message += "; did you mean `" + where.to + "`?"
	}
	if place, ok := c.part(r, r.Form.PathSpan); ok && where.to != "" {
		fix := finding.Replace(place, r.Respell(where.to), where.certain)
		fix.Edits = append(c.relabel(r, where.to), fix.Edits...)
		f.Fixes = append(f.Fixes, fix)
	}
	return f
}

// relabel changes the text of a link that only spells its old path, since nothing else would report that.
func (c *docCheck) relabel(r *reference, to string) []text.Edit {
	link := r.Span.In(c.snapshot.Text(c.path))
	inside, _, _ := strings.Cut(strings.TrimPrefix(link, "["), "]")
	label := strings.Trim(inside, "`")
	switch {
	case !strings.HasPrefix(link, "["+inside+"]("):
		return nil
	case label == r.Link.Wanted:
	case label == path.Base(r.Link.Wanted):
		to = path.Base(to)
	case label == r.Form.PathSpan.In(r.Text):
		to = r.Respell(to)
	default:
		return nil
	}
	if to == label || strings.ContainsAny(to, "[]`") {
		return nil
	}
	start := int(r.Span.Start) + strings.Index(link, label)
	return []text.Edit{{Place: c.at(text.At(start, start+len(label))), New: to}}
}

// meant guesses at the file that a link which never worked was meant for.
func (c *docCheck) meant(r *reference) string {
	wanted := r.Link.Wanted
	if near := text.Nearest(path.Base(wanted), baseNames(c.snapshot.Files(path.Dir(wanted))), 1); len(near) > 0 {
		return path.Join(path.Dir(wanted), near[0])
	}
	if named := c.snapshot.Named(path.Base(wanted)); len(named) == 1 && !strings.EqualFold(path.Base(wanted), "README.md") {
		return named[0]
	}
	return ""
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

func (c *docCheck) brokenAnchor(r *reference) finding.Finding {
	target := c.snapshot.File(r.Targets[0].Path)
	subject := target.Path + "#" + r.Link.Fragment
	if target.Doc == nil {
		return finding.New(finding.BrokenLink, c.wordsOf(r), subject, "`%s` has only %d lines", target.Path, target.Facts.Lines)
	}
	where := "`" + target.Path + "`"
	if target.Path == c.path {
		where = "this doc"
	}
	f := finding.New(finding.BrokenLink, c.wordsOf(r), subject, "%s has no heading or anchor `#%s`", where, r.Link.Fragment)
	var slugs []string
	for _, heading := range target.Doc.Headings {
		slugs = append(slugs, heading.Slug)
	}
	place, spelt := c.part(r, r.Link.FragmentSpan)
	near := text.Nearest(r.Link.Fragment, slices.Values(slugs), 3)
	if f = f.Suggest(place, near); !spelt {
		f.Fixes = nil
	}
	// "step-2" is one edit from "step-3", and "none" two from "more": both are other sections.
	for i := range f.Fixes {
		f.Fixes[i].Certain = f.Fixes[i].Certain && digits(near[i]) == digits(r.Link.Fragment) &&
			5*levenshtein.ComputeDistance(near[i], strings.ToLower(r.Link.Fragment)) <= len(near[i])
	}
	return f
}

func digits(s string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, s)
}
