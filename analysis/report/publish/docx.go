package publish

import (
	"archive/zip"
	_ "embed"
	"encoding/xml"
	"io"
	"strings"
	"text/template"

	"github.com/archls/archls/analysis/requirements"
)

// wordParts defines a template for each part of the package, named by its path.
//
//go:embed word.tmpl
var wordParts string

var wordPartNames = []string{
	"[Content_Types].xml", "_rels/.rels", "docProps/core.xml",
	"word/_rels/document.xml.rels", "word/document.xml", "word/footer.xml", "word/settings.xml", "word/styles.xml",
}

// writeDOCX zips the parts without dates, so that the same items give the same bytes.
func writeDOCX(w io.Writer, p *requirements.Publication) error {
	parts, err := template.New("").Funcs(template.FuncMap{
		"xml": escapeXML, "run": wordRun, "bookmark": bookmark,
		"next": func(n int) int { return n + 1 }, "previous": func(n int) int { return n - 1 }, "indent": func(n int) int { return n * 280 },
	}).Parse(wordParts)
	if err != nil {
		return err
	}
	l, out := lay(p), zip.NewWriter(w)
	for _, name := range wordPartNames {
		to, err := out.Create(name)
		if err != nil {
			return err
		}
		if err := parts.ExecuteTemplate(to, name, l); err != nil {
			return err
		}
	}
	return out.Close()
}

func escapeXML(s string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(s)) // a Builder does not fail
	return out.String()
}

// wordRun is the content of a run that shows a line.
func wordRun(line string) string {
	const open = `<w:t xml:space="preserve">`
	return open + strings.ReplaceAll(escapeXML(line), "&#x9;", "</w:t><w:tab/>"+open) + "</w:t>"
}
