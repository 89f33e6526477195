package web

import (
	"cmp"
	"context"
	_ "embed" // for the script
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"github.com/archls/archls/analysis/change"
	"github.com/archls/archls/analysis/report/diagram"
	"github.com/archls/archls/analysis/report/page"
	"github.com/archls/archls/analysis/suspects"
	"github.com/archls/archls/index"
)

//go:embed follow.js
var followScript string

// The views of a change, beside those of the atlas.
const impactView, suspectsView = "impact", "suspects"

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	checked := s.checked.Load()
	switch r.URL.Path {
	case "follow.js":
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = io.WriteString(w, followScript) // the browser may have gone
	case "version":
		fmt.Fprint(w, checked.version)
	default:
		s.servePage(w, r, checked)
	}
}

func (s *site) servePage(w http.ResponseWriter, r *http.Request, checked *check) {
	atlas, query := s.atlas(), r.URL.Query()
	atlas.Verdicts = checked.verdicts
	menu := append(atlas.Menu(), page.Span{Text: "Impact", Link: diagram.Link{View: impactView}}, page.Span{Text: "Suspects", Link: diagram.Link{View: suspectsView}})
	around := page.Site{Menu: menu, Version: strconv.Itoa(checked.version)}
	lineOf := func(string) int { return 0 }
	var shown page.Page
	var err error
	if view := cmp.Or(r.URL.Path, page.MapView); view == impactView || view == suspectsView {
		around.Picker = &page.Picker{Base: query.Get("base")}
		past := s.workspace.History(r.Context(), atlas.Snapshot)
		var diff *index.Diff
		if diff, err = pick(past, around.Picker); err == nil {
			lineOf = change.Lines(diff)
			shown, err = changePage(r.Context(), view, past, diff, around.Picker.Base)
		}
	} else {
		shown, err = atlas.Page(page.LinkOf(view, query))
	}
	toFile := page.InWorkspace(atlas.Snapshot, lineOf, func(file string, line int) string {
		return fmt.Sprint(page.FileView, "?", url.Values{"path": {file}}.Encode(), "#L", max(line, 1))
	})
	around.Href = func(link diagram.Link) string {
		if link.View == "" {
			return toFile(link)
		}
		return page.AddressOf(link)
	}
	status := http.StatusOK
	if err != nil {
		shown, status = page.Problem(err), http.StatusNotFound
	}
	html, err := around.HTML(shown)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, html) // the browser may have gone
}

// pick returns the change that a picker means. It gives the picker its refs, and the base that was taken.
func pick(past *index.History, picker *page.Picker) (*index.Diff, error) {
	refs, err := past.Refs()
	if err != nil {
		return nil, err
	}
	picker.Refs = append([]string{"HEAD", "HEAD~1"}, refs...)
	diff, base, err := change.Mine(past, picker.Base)
	picker.Base = base
	return diff, err
}

func changePage(ctx context.Context, view string, past *index.History, diff *index.Diff, base string) (page.Page, error) {
	if view == suspectsView {
		result, err := suspects.OfFix(ctx, diff, past, suspects.Options{})
		if err != nil {
			return page.Page{}, err
		}
		return page.OfSuspects(result), nil
	}
	analysis, err := change.Of(ctx, diff, past, change.Options{})
	if err != nil {
		return page.Page{}, err
	}
	return page.OfMine(analysis, base), nil
}
