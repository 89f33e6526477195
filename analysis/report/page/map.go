package page

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/archls/archls/analysis/overview"
	"github.com/archls/archls/analysis/parts"
	"github.com/archls/archls/analysis/report/diagram"
	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/text"
)

// othersSection lists the parts that are folded into one box.
const othersSection = "others"

func (a Atlas) overview(within *resolve.Target, link diagram.Link) (Page, error) {
	o, err := overview.Of(a.Snapshot, overview.Options{Level: link.Level, Within: within, Family: link.Family})
	if err != nil {
		return Page{}, err
	}
	p := Page{Title: sentence("Map of ").code(filepath.Base(a.Snapshot.Root())), Notes: a.notes(), Drawing: diagram.OfOverview(o)}
	if within != nil {
		name := within.ID()
		if link.Family != "" {
			name = path.Join(name, strings.TrimSuffix(link.Family, overview.RestFamily)+"*")
		}
		p.Title, p.Trail = sentence("Map of ").code(name), a.trail(*within)
	}
	if count := a.Snapshot.UnresolvedCount(); count > 0 && within == nil {
		p.Notes = append(p.Notes, sentence(text.Count(count, "unresolved import")+" may hide an arrow; `archls graph` lists each"))
	}
	for i, f := range o.Frames {
		p.Drawing.Frames[i].Link = opening(f.Part)
	}
	var drawn, others []Row
	for i, b := range o.Boxes {
		box := &p.Drawing.Boxes[i]
		switch {
		case b.IsOthers:
			box.Link, others = diagram.Link{Section: othersSection, Hint: "List them all"}, each(b.Parts, a.partRow)
			continue
		case b.Family != "":
			box.Link = diagram.Link{View: MapView, Target: b.Whole.Target.Query(), Family: b.Family, Hint: "Open " + b.Name}
			if b.Parts[0].Target.Path == "" { // nodes or services
				box.Link.Level = o.Level
			}
			if slices.ContainsFunc(b.Parts, func(member *parts.Part) bool { return len(a.staleDocs(member.Target)) > 0 }) {
				box.Signs = []diagram.Sign{{Mark: '●', Warns: true, Link: box.Link}}
			}
		case b.Parts[0].IsRest && b.Parts[0].Target.Kind == resolve.Folder && !resolve.IsPackage(a.Snapshot, b.Parts[0].Target.Path):
			box.Link = opening(b.Parts[0]) // as a target, the folder would stand for all below it
		default:
			box.Link, box.Signs = opening(b.Parts[0]), a.signs(b.Parts[0].Target)
		}
		drawn = append(drawn, each(b.Parts, a.partRow)...)
	}
	p.Drawing.Legend = append(p.Drawing.Legend, "Click a box to open it. "+signWords)
	p.addSection(Section{ID: "parts", Title: counted("Parts", drawn), Rows: drawn})
	p.addSection(Section{ID: othersSection, Title: counted("Others", others), Rows: others})
	return p, nil
}

// opening leads to the map of a part, or to its one file, or else to its blast radius.
func opening(p *parts.Part) diagram.Link {
	switch {
	case p.Target.Kind == resolve.File:
		return Place{Path: p.Target.Path}.link()
	case len(p.Files) < 2 && len(p.Parts) < 2:
		return RadiusLink(p.Target)
	case p.IsRest:
		return diagram.Link{View: MapView, Target: p.Target.Query(), Family: overview.RestFamily, Hint: "Open the files of " + p.Target.ID()}
	}
	return diagram.Link{View: MapView, Target: p.Target.Query(), Hint: "Open " + p.Target.ID()}
}

func (a Atlas) partRow(p *parts.Part) Row {
	row := Row{Name: p.Target.ID(), Link: opening(p)}
	if p.IsRest && p.Target.Kind == resolve.Folder {
		row.Name += "/*"
	}
	if summary := p.Target.Summary(); summary != "" {
		row.Words = sentence(summary + " · ")
	}
	if len(p.Files) > 0 {
		row.Words = row.Words.then(text.Count(len(p.Files), "file") + " · ")
	}
	row.Words = row.Words.linked("blast radius", RadiusLink(p.Target))
	if stale := a.staleDocs(p.Target); len(stale) > 0 {
		row.Words = row.Words.then(" · ").linked(text.Count(len(stale), "stale doc"), docsLink(p.Target))
	}
	return row
}

// trail leads to the maps of the folders or nodes around a target.
func (a Atlas) trail(t resolve.Target) Words {
	var above []resolve.Target
	if t.Kind == resolve.Node {
		above = each(t.Node.Ancestors(), resolve.OfNode)
	}
	for folder := path.Dir(t.Path); folder != "."; folder = path.Dir(folder) {
		above = append(above, resolve.OfPath(a.Snapshot, folder))
	}
	trail := Words{}.linked(filepath.Base(a.Snapshot.Root()), diagram.Link{View: MapView})
	for _, whole := range slices.Backward(above) {
		trail = trail.then(" / ").linked(path.Base(whole.ID()), diagram.Link{View: MapView, Target: whole.Query()})
	}
	return trail
}
