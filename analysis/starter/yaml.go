package starter

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/archls/archls/index/model"
)

var plainScalar = regexp.MustCompile(`^[\pL_][\pL\pN_./ ()'-]*$`)

func scalar(s string) string {
	if plainScalar.MatchString(s) && s != "null" && s == strings.TrimSpace(s) {
		return s
	}
	return strconv.Quote(s)
}

// YAML returns the draft as archls.yml.
func (d *Draft) YAML() string {
	var out, edges strings.Builder
	out.WriteString("# The parts of this project, called nodes, and the docs that describe each. Imports need no declaring.\n")
	if len(d.Withheld) > 0 {
		out.WriteString("# A doc in a comment is stale. Bring it up to date, take the # away, and run `archls review DOC`.\n")
	}
	out.WriteString("holds: named # a doc answers for the code that it names; with `surface`, for every public symbol of its nodes\n")
	out.WriteString("severity: {undocumented: off} # without this line, each node that has no doc is listed\n")
	out.WriteString("nodes:\n")
	for _, node := range d.Nodes {
		fmt.Fprintf(&out, "  - ref_id: %s\n    kind: %s\n", scalar(node.ID), node.Kind)
		if node.Summary != "" {
			fmt.Fprintf(&out, "    summary: %s\n", scalar(node.Summary))
		}
		if sources := d.spelt(node.Sources); len(sources) > 0 {
			fmt.Fprintf(&out, "    source: %s\n", oneOrList(sources))
		}
		if len(node.Services) > 0 {
			fmt.Fprintf(&out, "    service: %s\n", oneOrList(node.Services))
		}
		if len(node.Docs) > 0 {
			out.WriteString("    docs:\n")
		}
		for _, doc := range node.Docs {
			out.WriteString("      ")
			if d.Withheld[doc] {
				out.WriteString("# ")
			}
			fmt.Fprintf(&out, "- %s\n", scalar(doc))
		}
		if node.parent != nil {
			fmt.Fprintf(&edges, "  - {src: %s, dst: %s, kind: %s}\n", scalar(node.ID), scalar(node.parent.ID), model.PartOf)
		}
	}
	if edges.Len() > 0 {
		out.WriteString("\nedges:\n" + edges.String())
	}
	return out.String() + d.Layering.comment()
}

// spelt ends each folder with a slash.
func (d *Draft) spelt(sources []string) (spelt []string) {
	for _, source := range sources {
		if !d.snapshot.IsFile(source) {
			source += "/"
		}
		spelt = append(spelt, source)
	}
	return spelt
}

func list(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = scalar(word)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// oneOrList writes a single value without brackets.
func oneOrList(words []string) string {
	if len(words) == 1 {
		return scalar(words[0])
	}
	return list(words)
}

// comment writes the rule so that it applies once its marks are taken away.
func (l Layering) comment() string {
	if len(l.Layers) == 0 {
		return ""
	}
	var out strings.Builder
	out.WriteString("\n# No import goes up these layers today. To keep it so, take the # away from the lines below.\n")
	out.WriteString("# rules:\n#   - name: layers\n")
	if l.OnlyValues {
		out.WriteString("#     imports: [value]\n")
	}
	out.WriteString("#     layers:\n")
	for _, layer := range l.Layers {
		fmt.Fprintf(&out, "#       - %s\n", list(layer))
	}
	return out.String()
}
