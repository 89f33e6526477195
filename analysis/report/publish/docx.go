package publish

import (
	"archive/zip"
	"bytes"
	_ "embed"
	"encoding/xml"
	"io"
	"slices"
	"strings"
	"text/template"

	"github.com/gomutex/godocx"
	"github.com/gomutex/godocx/docx"

	"github.com/archls/archls/analysis/requirements"
)

// wordParts defines a template for each part of the package that is ours, named by its path.
//
//go:embed word.tmpl
var wordParts string

// writeDOCX puts our parts into godocx's package. Its paragraphs cannot hold a bookmark or an
// internal hyperlink, and it writes a body's namespaces in random order.
func writeDOCX(w io.Writer, p *requirements.Publication) error {
	parts, err := template.New("").Funcs(template.FuncMap{
		"xml": escapeXML, "run": wordRun, "bookmark": bookmark,
		"next": func(n int) int { return n + 1 }, "previous": func(n int) int { return n - 1 }, "indent": func(n int) int { return n * 280 },
	}).Parse(wordParts)
	if err != nil {
		return err
	}
	blank, err := blankPackage()
	if err != nil {
		return err
	}
	l, out := lay(p), zip.NewWriter(w)
	for _, file := range blank.File {
		var to io.Writer
		if part := parts.Lookup(file.Name); part == nil {
			err = out.Copy(file)
		} else if to, err = out.Create(file.Name); err == nil {
			err = part.Execute(to, l)
		}
		if err != nil {
			return err
		}
	}
	return out.Close()
}

// blankPackage is an empty document with a place for a footer, and no picture of another document.
func blankPackage() (*zip.Reader, error) {
	d, err := godocx.NewDocument()
	if err != nil {
		return nil, err
	}
	d.FileMap.Delete("docProps/thumbnail.jpeg")
	d.RootRels.Relationships = slices.DeleteFunc(d.RootRels.Relationships, func(r *docx.Relationship) bool { return strings.HasSuffix(r.Type, "/thumbnail") })
	d.FileMap.Store("word/footer.xml", []byte{})
	d.Document.DocRels.Relationships = append(d.Document.DocRels.Relationships,
		&docx.Relationship{ID: "footer", Type: "http://schemas.openxmlformats.org/officeDocument/2006/relationships/footer", Target: "footer.xml"})
	if err := d.ContentType.AddOverride("/word/footer.xml", "application/vnd.openxmlformats-officedocument.wordprocessingml.footer+xml"); err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	if err := d.Write(&packed); err != nil {
		return nil, err
	}
	return zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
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
