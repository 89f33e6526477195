package publish

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"html"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/archls/archls/analysis/requirements"
)

func render(t *testing.T, format Format, items ...requirements.PublishedItem) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := format(&out, &requirements.Publication{Title: "<&\x00>", Documents: []requirements.PublishedDocument{{Prefix: "A", Items: items}}}); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestMarkdownStaysText(t *testing.T) {
	for _, line := range []string{"# a", "- a", "+ a", "1. a", "2)", "===", "---", ":-:", "> a", "```",
		"~~a~~", "*a* _b_", "<b>&amp;", "![a](b)", "a | b", `a\`, "https://example.com www.example.com"} {
		var page bytes.Buffer
		source := render(t, Markdown, requirements.PublishedItem{UID: "A1", Type: "requirement", Level: 1, Text: line + "\n" + line})
		if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert(source, &page); err != nil {
			t.Fatal(err)
		}
		if want := "<p>" + html.EscapeString(line) + "<br>\n" + html.EscapeString(line) + "</p>"; !strings.Contains(page.String(), want) {
			t.Errorf("%q became\n%s", line, &page)
		}
	}
}

func TestDOCXLinksReachBookmarks(t *testing.T) {
	uids := []string{"A-1", "A_1", "a-1", "é 1", strings.Repeat("L", 50) + "1", strings.Repeat("L", 50) + "2"}
	var items []requirements.PublishedItem
	for _, uid := range uids {
		items = append(items, requirements.PublishedItem{UID: uid, Type: "requirement", Level: 1, Text: "\x00\v\uffff\xff</w:t>", Parents: []string{uid, "absent"}})
	}
	packed := render(t, writeDOCX, items...)
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		t.Fatal(err)
	}
	found := map[string][]string{}
	for _, file := range archive.File {
		part, err := file.Open()
		for decoder := xml.NewDecoder(part); err == nil; {
			var token xml.Token
			token, err = decoder.Token()
			if element, ok := token.(xml.StartElement); ok {
				for _, attribute := range element.Attr {
					key := element.Name.Local + " " + attribute.Name.Local
					found[key] = append(found[key], attribute.Value)
				}
			}
		}
		if !errors.Is(err, io.EOF) {
			t.Errorf("%s: %v", file.Name, err)
		}
	}
	for _, part := range found["Override PartName"] {
		if _, err := archive.Open(part[1:]); err != nil {
			t.Errorf("the package lists a part that it lacks: %v", err)
		}
	}
	bookmarks, links := found["bookmarkStart name"], found["hyperlink anchor"]
	if len(bookmarks) != len(uids)+1 || strings.Join(bookmarks, " ") != strings.Join(links, " ") {
		t.Errorf("bookmarks %q, links %q", bookmarks, links)
	}
	seen := map[string]bool{}
	valid := regexp.MustCompile(`^[A-Za-z]\w{0,39}$`)
	for _, name := range bookmarks {
		if seen[strings.ToLower(name)] || !valid.MatchString(name) {
			t.Errorf("Word cannot use the bookmark %q", name)
		}
		seen[strings.ToLower(name)] = true
	}
}
