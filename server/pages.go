package server

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"github.com/archls/archls/analysis/report/diagram"
	"github.com/archls/archls/analysis/report/page"
	"github.com/archls/archls/analysis/resolve"
)

// pageScheme starts a link from one page to another. What follows it is the Page of a command's argument.
const pageScheme = "archls:"

// shownPage is the answer of archls.page.
type shownPage struct {
	Title string `json:"title"`
	HTML  string `json:"html"`
	// Page asks for the same one again.
	Page string `json:"page"`
}

// page renders what `archls web` shows at an address. With none, it is the blast radius of what the argument is about.
func (v *view) page(a argument) (*shownPage, error) {
	if a.Page == "" {
		t, err := v.target(a)
		if err != nil {
			return nil, err
		}
		a.Page = page.AddressOf(page.RadiusLink(t))
	}
	address, err := url.Parse(a.Page)
	if err != nil {
		return nil, err
	}
	atlas := page.Atlas{Snapshot: v.Snapshot, Mentions: v.mentions, Radius: v.radius}
	if len(v.verdicts()) > 0 || len(v.Docs()) == 0 {
		atlas.Verdicts = v.verdicts()
	}
	shown, err := atlas.Page(page.LinkOf(address.Path, address.Query()))
	if err != nil {
		return nil, err
	}
	toFile := page.InWorkspace(v.Snapshot, func(string) int { return 0 }, v.lineAddress)
	html, err := page.Site{Menu: atlas.Menu(), Href: func(link diagram.Link) string {
		if link.View == "" {
			return toFile(link)
		}
		return pageScheme + page.AddressOf(link)
	}}.HTML(shown)
	return &shownPage{shown.Heading(), html, a.Page}, err
}

func (v *view) lineAddress(file string, line int) string {
	return fmt.Sprint(v.uri(file), "#L", max(line, 1))
}

// linkRadius is a link in a hover that opens a target's page. VS Code unescapes its arguments twice.
func (v *view) linkRadius(t resolve.Target) string {
	arguments, _ := json.Marshal([]argument{{URI: v.uri("."), Page: page.AddressOf(page.RadiusLink(t))}}) // it is plain data
	return "command:archls.showPage?" + url.PathEscape(strings.ReplaceAll(string(arguments), "%", `\u0025`))
}
