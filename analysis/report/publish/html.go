package publish

import (
	_ "embed"
	"html/template"
	"io"

	"github.com/archls/archls/analysis/trace"
)

//go:embed page.html
var page string

func writeHTML(w io.Writer, p *trace.Publication) error {
	t, err := template.New("page").Parse(page)
	if err != nil {
		return err
	}
	return t.Execute(w, lay(p))
}
