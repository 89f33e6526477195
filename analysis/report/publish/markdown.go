package publish

import (
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/archls/archls/analysis/requirements"
	"github.com/archls/archls/index/text"
)

// Markdown writes CommonMark that reads the same with GitHub's extensions.
func Markdown(w io.Writer, p *requirements.Publication) error {
	l := lay(p)
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n\n%s\n\n## Contents\n\n", escape(l.Title), escape(l.Subtitle))
	for _, b := range l.Contents {
		fmt.Fprintf(&out, "%s- [%s](#%s)\n", strings.Repeat("  ", b.Indent), escape(b.Label()), b.Anchor)
	}
	for _, b := range l.Blocks {
		title := b.Title
		if b.UID != "" {
			title = strings.TrimSpace(b.UID + " " + title)
		}
		fmt.Fprintf(&out, "\n%s <a id=\"%s\"></a>%s\n", strings.Repeat("#", b.Rank()), b.Anchor, escape(title))
		quote := ""
		if b.Kind == "info" {
			quote = "> "
		}
		for i, lines := range b.Paragraphs {
			if i > 0 {
				out.WriteString(strings.TrimSpace(quote))
			}
			fmt.Fprintf(&out, "\n%s%s\n", quote, escapeLines(lines, quote))
		}
		if len(b.Fields) > 0 {
			out.WriteString("\n")
		}
		for _, f := range b.Fields {
			fmt.Fprintf(&out, "- **%s:** %s%s\n", escape(f.Name), escapeLines(f.Lines, "  "), markdownLinks(f.Links))
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func markdownLinks(links []link) string {
	labels := make([]string, len(links))
	for i, to := range links {
		labels[i] = escape(to.Label)
		if to.Anchor != "" {
			labels[i] = "[" + labels[i] + "](#" + to.Anchor + ")"
		}
	}
	return strings.Join(labels, ", ")
}

var (
	// blockMarkup is what else may start a list or a table at the start of a line.
	blockMarkup = regexp.MustCompile(`^(?:(:)|(\d+)([.)](?:\s|$)))`)
	// inlineMarkup is what else may become a link, or close a heading.
	inlineMarkup = strings.NewReplacer("://", `\://`, "www.", `www\.`, " #", ` \#`)
	indentation  = strings.NewReplacer(" ", "&nbsp;", "\t", "&emsp;")
)

// escape keeps a line as text, wherever it stands.
func escape(line string) string {
	words := strings.TrimLeft(line, " \t")
	indent := indentation.Replace(line[:len(line)-len(words)])
	words = inlineMarkup.Replace(text.EscapeMarkdown(words))
	return indent + blockMarkup.ReplaceAllString(words, `${2}\${1}${3}`)
}

func escapeLines(lines []string, margin string) string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = escape(line)
	}
	return strings.Join(escaped, "  \n"+margin)
}
