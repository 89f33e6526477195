package navigate

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format"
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
			open = append(open, bracket{len(keys), token == "["})
			isValue = token == "["
		case token[0] == '"' || token[0] == '\'':
		case len(token) > 1:
			keys = append(keys, strings.TrimRight(token, ": "))
			isValue = true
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
	typed := lastWord.FindString(before)
	at := strings.Join(keys, ".")
	if model.IsCatalog(c.file.Path) {
		c.inCatalog(keys, isValue, typed)
		return
	}
	if typed == "-" || strings.HasSuffix(typed, ":") {
		return
	}
	if known := model.KeysAt(keys); known != nil && !isValue {
		for _, key := range known {
			c.propose(KeyCompletion, typed, key+": ", model.MeaningOf(keys, key))
		}
		return
	}
	base := "."
	if model.IsNative(c.file.Path) {
		base = path.Dir(c.file.Path)
	}
	var values []string
	inRule := func(key string) bool { return strings.HasPrefix(at, "rules.") && strings.HasSuffix(at, "."+key) }
	switch {
	case at == "edges.src" || at == "edges.dst" || strings.HasPrefix(at, "tags.") || inRule("ref_id") || inRule("scope") || (inRule("exclude") && len(keys) > 3):
		c.nodes(typed)
	case (strings.HasPrefix(at, "rules.forbid_import.") && !inRule("imports")) || inRule("source_root") || at == "authorities.roots":
		c.paths(base, typed, nil)
	case inRule("imports"):
		values = model.ImportKinds
	case at == "nodes.docs":
		c.paths(base, typed, format.IsDoc)
	case at == "nodes.source" || at == "nodes.tests" || at == "exclude" || strings.HasPrefix(at, "files.") || strings.HasPrefix(at, "doc_roots."):
		c.paths(base, typed, nil)
	case at == "holds" || at == "nodes.holds":
		values = model.HoldsValues
	case strings.HasSuffix(at, ".lifecycle"):
		values = model.Lifecycles
	case strings.HasPrefix(at, "severity.") || inRule("severity"):
		values = finding.Severities
	case at == "edges.kind" || inRule("edge_kind") || inRule("unless_edge"):
		values = []string{model.DependsOn, model.PartOf, "uses"}
		for _, edge := range c.snapshot.Model.Edges {
			values = append(values, edge.Kind)
		}
	case at == "nodes.kind" || at == "nodes.tags" || inRule("kind") || inRule("tag"):
		for _, node := range c.snapshot.Model.Nodes {
			if strings.HasSuffix(at, ".kind") {
				values = append(values, node.Kind)
			} else {
				values = append(values, node.Tags...)
			}
		}
	}
	for _, value := range slices.Compact(slices.Sorted(slices.Values(values))) {
		if value != "" && value != typed {
			c.propose(ValueCompletion, typed, value, "")
		}
	}
}

// inCatalog proposes a Backstage catalog's keys, and the entities that a relation can lead to.
func (c *completer) inCatalog(keys []string, isValue bool, typed string) {
	if known := model.CatalogKeysAt(keys); known != nil && !isValue {
		for _, key := range known {
			c.propose(KeyCompletion, typed, key+": ", "")
		}
	}
	for _, relation := range model.Relations {
		// A reference half typed as `component:` reads as one more key.
		if len(keys) < 2 || keys[0] != "spec" || keys[1] != relation.Key || typed == relation.Key+":" {
			continue
		}
		for _, node := range c.snapshot.Model.Nodes {
			kind := node.Entity.Kind
			if (node.Implied && node.ID.Span.Touches(c.offset)) || kind == "" || (kind != relation.Kind && (relation.Kind != "" || kind == "system" || kind == "domain")) {
				continue
			}
			words := node.Entity.Short(relation.Kind)
			if strings.Contains(typed, "/") {
				words = node.Entity.String()
			} else if strings.Contains(typed, ":") {
				words = node.Entity.Short("")
			}
			c.propose(NodeCompletion, typed, words, text.OneLine(node.Summary))
		}
	}
}
