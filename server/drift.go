package server

// The lens that says how far a section's code has moved needs history. It is measured after each
// check of the whole folder, and a request for lenses only reads the result, so it never waits.

import (
	"errors"
	"maps"
	"slices"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/analysis/report"
	"github.com/archls/archls/index/format/prose"
)

// showDrift is the command of such a lens. Each client implements it, and passes its one argument to archls.drift.
const showDrift = "archls.showDrift"

// sectionKey finds a section again after an edit, by the anchor of its heading.
type sectionKey struct{ doc, slug string }

// driftTitles holds the title of each section's lens. It is replaced, never changed.
type driftTitles map[sectionKey]string

// measureDrift works out the lenses of the open docs, and has the editor fetch them if they differ.
func (v *view) measureDrift() {
	if !v.settings.CodeLens || !v.settings.DriftLens || !v.Complete() {
		return
	}
	titles := driftTitles{}
	past := v.history()
	for _, doc := range v.openDocs() {
		drift, err := freshness.Drift(v.ctx, v.Snapshot, past, doc, false)
		if err != nil { // the folder is closing
			return
		}
		for _, section := range drift.Sections {
			titles[sectionKey{doc, section.Heading.Slug}] = report.DriftTitle(section)
		}
	}
	last := v.folder.driftTitles()
	v.folder.drift.Store(&titles)
	if !maps.Equal(last, titles) {
		v.session.refreshLenses()
	}
}

func (f *folder) driftTitles() driftTitles {
	if titles := f.drift.Load(); titles != nil {
		return *titles
	}
	return nil
}

func (v *view) driftLenses() (lenses []protocol.CodeLens) {
	f := v.File(v.path)
	if !v.settings.DriftLens || f == nil || f.Doc == nil {
		return nil
	}
	titles := maps.Clone(v.folder.driftTitles())
	// The zero heading stands for the text above the first.
	for _, heading := range append([]prose.Heading{{}}, f.Doc.Headings...) {
		key := sectionKey{v.path, heading.Slug}
		if titles[key] == "" {
			continue
		}
		at := v.mapper(v.path).rangeOf(heading.Span)
		lenses = append(lenses, protocol.CodeLens{Range: at, Command: &protocol.Command{
			Title: titles[key], Command: showDrift, Arguments: []any{argument{URI: v.uri(v.path), Position: &at.Start}},
		}})
		delete(titles, key)
	}
	return lenses
}

// sectionDrift is the answer of archls.drift.
type sectionDrift struct {
	Text string `json:"text"`
}

func (v *view) drift(a argument) (sectionDrift, error) {
	if a.Position == nil {
		return sectionDrift{}, errors.New("archls.drift needs the `position` of a section")
	}
	drift, err := freshness.Drift(v.ctx, v.Snapshot, v.history(), v.path, true)
	if err != nil {
		return sectionDrift{}, err
	}
	start := v.File(v.path).Doc.Section(int32(v.mapper(v.path).offset(*a.Position))).Start
	i := slices.IndexFunc(drift.Sections, func(section freshness.Section) bool { return section.Heading.Span.Start == start })
	shown := "No change to the code of this section is known.\n"
	if i >= 0 {
		shown = report.DriftText(v.path, drift.Sections[i])
	}
	if drift.Unknown != nil {
		shown += "What else changed is unknown: " + drift.Unknown.Error() + "\n"
	}
	return sectionDrift{shown}, nil
}
