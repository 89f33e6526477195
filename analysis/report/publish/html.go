package publish

import (
	_ "embed"
	"html/template"
	"io"
	"strings"

	"github.com/archls/archls/analysis/requirements"
	"github.com/archls/archls/index/text"
)

//go:embed page.html
var page string

func writeHTML(w io.Writer, p *requirements.Publication) error {
	t, err := template.New("page").Parse(page)
	if err != nil {
		return err
	}
	var out strings.Builder
	if err := t.Execute(&out, lay(p)); err != nil {
		return err
	}
	_, err = io.WriteString(w, text.PlainPage(out.String()))
	return err
}
