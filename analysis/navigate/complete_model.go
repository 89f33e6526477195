package navigate

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/markdown"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/text"
)

var (
	blockKey  = regexp.MustCompile(`^([ -]*)([\w-]+):`)
	flowToken = regexp.MustCompile(`"[^"]*"|'[^']*'|[\w-]+:(?: |$)|[{}\[\],]`)
	lastWord  = regexp.MustCompile(`[^\s"',\[{]*$`)
)

// keysAbove returns the keys that enclose the cursor, outermost first, and whether
// the cursor stands where the last one's value goes rather than a key of its own.
func keysAbove(lines *text.Lines, line int, before string) (keys []string, isValue bool) {
	indent := len(before) - len(strings.TrimLeft(before, " -"))
	for n := line - 1; n >= 0 && indent > 0; n-- {
		if key := blockKey.FindStringSubmatch(lines.Text(n)); key != nil && len(key[1]) < indent {
			keys, indent = slices.Insert(keys, 0, key[2]), len(key[1])
		}
	}
	// What is open on this line: each entry is the number of keys outside the bracket.
	type bracket struct {
		keys   int
		isList bool
	}
	var open []bracket
	for _, token := range flowToken.FindAllString(before, -1) {
		switch {
		case token == "{" || token == "[":
			open, isValue = append(open, bracket{len(keys), token == "["}), token == "["
		case token[0] == '"' || token[0] == '\'':
		case len(token) > 1:
			keys, isValue = append(keys, strings.TrimRight(token, ": ")), true
		case len(open) == 0:
		case token == ",":
			keys, isValue = keys[:open[len(open)-1].keys], open[len(open)-1].isList
		default:
			keys, open = keys[:open[len(open)-1].keys], open[:len(open)-1]
		}
	}
	return keys, isValue
}

func (c *completer) inModel(lines *text.Lines, line int, before string) {
	if strings.Contains(before, "#") || path.Base(c.file.Path) == "config.yml" {
		return
	}
	keys, isValue := keysAbove(lines, line, before)
	typed, at := lastWord.FindString(before), strings.Join(keys, ".")
	if typed == "-" || strings.HasSuffix(typed, ":") {
		return
	}
	if known := model.KeysAt(keys); known != nil && !isValue {
		for _, key := range known {
			c.offer(OfferKey, typed, key+": ", "")
		}
		return
	}
	base := "."
	if model.IsNative(c.file.Path) {
		base = path.Dir(c.file.Path)
	}
	var values []string
	switch {
	case at == "edges.src" || at == "edges.dst":
		c.nodes(typed)
	case at == "nodes.docs":
		c.paths(base, typed, markdown.IsDoc)
	case at == "nodes.source" || at == "nodes.tests" || at == "exclude" || strings.HasPrefix(at, "doc_roots."):
		c.paths(base, typed, nil)
	case strings.HasSuffix(at, ".lifecycle"):
		values = model.Lifecycles
	case strings.HasPrefix(at, "severity."):
		values = finding.Severities
	case at == "edges.kind":
		values = []string{model.DependsOn, model.PartOf, "uses"}
		for _, edge := range c.snapshot.Model.Edges {
			values = append(values, edge.Kind)
		}
	case at == "nodes.kind" || at == "nodes.tags":
		for _, node := range c.snapshot.Model.Nodes {
			if at == "nodes.kind" {
				values = append(values, node.Kind)
			} else {
				values = append(values, node.Tags...)
			}
		}
	}
	for _, value := range slices.Compact(slices.Sorted(slices.Values(values))) {
		if value != "" && value != typed {
			c.offer(OfferValue, typed, value, "")
		}
	}
}
