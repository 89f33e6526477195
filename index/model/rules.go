package model

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/yamldoc"
)

// blockKeys holds the keys under each type of rule. The list under layers has layerKeys.
var blockKeys = map[string][]string{
	Deny:             {"from", "to", "unless_edge", "imports", "exempt"},
	Require:          {"for", "has_edge_to", "edge_kind", "exempt"},
	Forbid:           {"from", "to", "edge_kind", "imports", "exempt"},
	ForbidCycles:     {"edge_kind", "max_depth", "level", "imports", "exempt"},
	ForbidImport:     {"from", "to", "imports", "exempt"},
	Layers:           layerKeys,
	Check:            {"for", "max_symbols", "max_files", "min_doc_coverage", "exempt"},
	ModuleCoverage:   {"source_root", "min_symbols", "exempt"},
	FeatureCandidate: {"for", "min_symbols", "exclude", "exempt"},
}

var (
	ruleTypes     = slices.Sorted(maps.Keys(blockKeys))
	besideLayers  = []string{"enforce", "allow_skip", "allow_same_layer", "edge_kind", "imports", "scope", "title"}
	ruleKeys      = slices.Concat([]string{"name", "description", "severity", "exempt"}, ruleTypes, besideLayers)
	matcherKeys   = []string{"ref_id", "kind", "tag", "tag_prefix", "lifecycle", "exclude"}
	layerKeys     = append([]string{"name"}, matcherKeys...)
	exemptionKeys = []string{"from", "to", "reason", "until"}
	// ImportKinds lists the values of a rule's `imports`.
	ImportKinds = []string{"value", "dynamic", "type"}
)

func (r *reader) readRules(list *yamldoc.Value) {
	for _, v := range list.All() {
		if !v.Is(yamldoc.Mapping) {
			r.mapping(v, "a rule", ruleKeys)
			continue
		}
		types := slices.DeleteFunc(slices.Clone(v.Entries), func(e yamldoc.Entry) bool { return blockKeys[e.Key.Text] == nil })
		if len(types) == 0 && r.reportUnsupported(v) {
			continue
		}
		r.mapping(v, "a rule", ruleKeys)
		name, named := r.required(v, "a rule", "name")
		switch {
		case len(types) == 0:
			r.report(r.invalid(v, "a rule needs one of the keys %s", strings.Join(ruleTypes, ", ")))
		case len(types) > 1:
			r.report(r.invalid(types[1].Key, "a rule has one type, and this one is already `%s`; make it two rules", types[0].Key.Text))
		case slices.ContainsFunc(r.Rules, func(other *Rule) bool { return other.Name.Value == name.Value }):
			r.report(finding.New(finding.InvalidModel, name.Place, name.Value, "another rule is already named `%s`", name.Value))
		case named:
			r.readRule(&Rule{Name: name, Type: types[0].Key.Text}, v)
		}
	}
}

// reportUnsupported takes the first unknown key of a rule without a type for its type.
func (r *reader) reportUnsupported(v *yamldoc.Value) bool {
	i := slices.IndexFunc(v.Entries, func(e yamldoc.Entry) bool {
		return !slices.Contains(ruleKeys, e.Key.Text) && !strings.HasPrefix(e.Key.Text, "x-")
	})
	if i >= 0 {
		key := v.Entries[i].Key
		f := finding.New(finding.UnsupportedRule, r.place(key), cmp.Or(v.Get("name").String(), key.Text), "archls has no rule of type `%s`, so this rule is not checked", key.Text)
		r.report(f.Suggest(f.Place, text.Nearest(key.Text, slices.Values(ruleTypes), 1)))
	}
	return i >= 0
}

// readRule keeps a rule only if its terms are sound: half a rule would raise false alarms.
func (r *reader) readRule(rule *Rule, v *yamldoc.Value) {
	rule.Description = text.OneLine(r.scalar(v, "description").Value)
	rule.Severity = finding.Error
	if rule.Type == ModuleCoverage || rule.Type == FeatureCandidate {
		rule.Severity = finding.Warning
	}
	if given := v.Get("severity"); !given.Is(yamldoc.Null) {
		rule.Severity, _ = r.severityOf(given, rule.Severity)
	}
	block, what := v.Get(rule.Type), "`"+rule.Type+"`"
	r.readExemptions(rule, v.Get("exempt"))
	r.readExemptions(rule, block.Get("exempt"))
	before := r.faults
	if rule.Type == Layers {
		block = v
	} else {
		for _, entry := range v.Entries {
			if r.native && slices.Contains(besideLayers, entry.Key.Text) {
				r.report(r.invalid(entry.Key, "`%s` belongs beside `layers`, or under the rule's type", entry.Key.Text))
			}
		}
		if !r.mapping(block, what, blockKeys[rule.Type]) && !block.Is(yamldoc.Null) {
			return
		}
	}
	r.readTerms(rule, block, what)
	if r.faults == before {
		r.Rules = append(r.Rules, rule)
	}
}

func (r *reader) readTerms(rule *Rule, block *yamldoc.Value, what string) {
	need := func(key string) *yamldoc.Value {
		if block.Get(key).Is(yamldoc.Null) {
			r.report(r.invalid(block, "%s needs `%s`", what, key))
		}
		return block.Get(key)
	}
	rule.EdgeKinds = values(r.words(block, "edge_kind"))
	for _, kind := range r.words(block, "imports") {
		rule.ImportKinds = append(rule.ImportKinds, kind.Value)
		if !slices.Contains(ImportKinds, kind.Value) {
			r.report(finding.New(finding.InvalidModel, kind.Place, kind.Value, "an import is value, dynamic or type, not `%s`", kind.Value))
		}
	}
	switch rule.Type {
	case Deny, Forbid:
		rule.From = r.matcher(need("from"), matcherKeys)
		rule.To = r.matcher(need("to"), matcherKeys)
		rule.UnlessEdge = values(r.words(block, "unless_edge"))
	case Require:
		rule.From = r.matcher(need("for"), matcherKeys)
		rule.To = r.matcher(need("has_edge_to"), matcherKeys)
	case ForbidCycles:
		rule.MaxDepth = int(r.number(block, "max_depth", 10))
		if rule.MaxDepth < 2 {
			r.report(r.invalid(block.Get("max_depth"), "`max_depth` is 2 or more, as no cycle is shorter"))
		}
		rule.BetweenFiles = r.choice(block, "level", []string{"node", "file"}) == "file"
		if len(rule.EdgeKinds) == 0 {
			rule.EdgeKinds = []string{DependsOn}
		}
	case ForbidImport:
		rule.FromFiles = r.patterns(need("from"), r.base)
		rule.ToFiles = r.patterns(need("to"), r.base)
		if r.base != "." { // it may also be an import's own words
			rule.ToFiles = append(rule.ToFiles, r.patterns(block.Get("to"), ".")...)
		}
	case Layers:
		r.readLayers(rule, block)
	case Check:
		rule.From = r.matcher(need("for"), matcherKeys)
		rule.MaxSymbols = int(r.number(block, "max_symbols", -1))
		rule.MaxFiles = int(r.number(block, "max_files", -1))
		rule.MinDocCoverage = r.number(block, "min_doc_coverage", -1)
		if rule.MinDocCoverage > 1 {
			r.report(r.invalid(block.Get("min_doc_coverage"), "`min_doc_coverage` is a share from 0 to 1"))
		} else if block.Get("max_symbols") == nil && block.Get("max_files") == nil && block.Get("min_doc_coverage") == nil {
			r.report(r.invalid(block, "`check` needs `max_symbols`, `max_files` or `min_doc_coverage`"))
		}
	case ModuleCoverage:
		rule.MinSymbols = int(r.number(block, "min_symbols", 1))
		rule.SourceRoot = LocatedString{r.base, rule.Name.Place}
		for _, root := range r.paths(block, "source_root") {
			rule.SourceRoot = root
			r.References = append(r.References, Reference{LocatedString: root, Base: r.base})
		}
	case FeatureCandidate:
		rule.From = r.matcher(need("for"), matcherKeys)
		rule.MinSymbols = int(r.number(block, "min_symbols", 5))
		rule.Skip = append(rule.Skip, r.patterns(block.Get("exclude"), r.base)...)
	}
}

func (r *reader) readLayers(rule *Rule, v *yamldoc.Value) {
	for _, item := range v.Get(Layers).All() {
		layer := Layer{Matcher: r.matcher(item, layerKeys)}
		picks := slices.Concat(layer.IDs, layer.Tags, layer.Kinds, layer.TagPrefixes)
		if len(picks) == 0 {
			r.report(r.invalid(item, "a layer needs `tag`, `ref_id` or `kind`"))
			continue
		}
		layer.Name = cmp.Or(item.Get("name").String(), picks[0])
		rule.Layers = append(rule.Layers, layer)
	}
	if len(v.Get(Layers).All()) < 2 {
		r.report(r.invalid(v.Get(Layers), "`layers` lists two layers or more, top first"))
	}
	r.choice(v, "enforce", []string{"top-down"})
	rule.AllowSkip = r.flag(v, "allow_skip", true)
	rule.AllowSameLayer = r.flag(v, "allow_same_layer", true)
	rule.Scope = r.scalar(v, "scope")
	if rule.Scope.Value != "" {
		r.referToNode(rule.Scope)
	}
	if len(rule.EdgeKinds) == 0 {
		rule.EdgeKinds = []string{"uses"}
		if r.native {
			rule.EdgeKinds = []string{DependsOn, "uses"}
		}
	}
}

// matcher reads a mapping, or the ids that stand for one.
func (r *reader) matcher(v *yamldoc.Value, keys []string) Matcher {
	if v.Is(yamldoc.Null) {
		return Matcher{}
	}
	m := Matcher{Place: r.place(v)}
	ids := func(words []LocatedString) []string {
		for _, id := range words {
			r.referToNode(id)
		}
		return values(words)
	}
	if all := v.All(); len(all) > 0 && !slices.ContainsFunc(all, func(item *yamldoc.Value) bool { return !item.Is(yamldoc.Scalar) }) {
		for _, id := range all {
			m.IDs = append(m.IDs, ids([]LocatedString{{id.Text, r.place(id)}})...)
		}
	} else if r.mapping(v, "a matcher", keys) {
		m.IDs = ids(r.words(v, "ref_id"))
		m.Kinds = values(r.words(v, "kind"))
		m.Lifecycles = values(r.words(v, "lifecycle"))
		m.Tags = values(r.words(v, "tag"))
		m.TagPrefixes = values(r.words(v, "tag_prefix"))
		for _, id := range r.words(v, "exclude") { // to exclude what is not there does no harm
			m.Exclude = append(m.Exclude, id.Value)
			r.References = append(r.References, Reference{LocatedString: id, IsNode: true})
		}
		if len(v.Entries) > 0 && !slices.ContainsFunc(matcherKeys, func(key string) bool { return !v.Get(key).Is(yamldoc.Null) }) && !r.native {
			r.report(r.invalid(v, "a matcher takes %s", strings.Join(matcherKeys, ", ")))
		}
	}
	return m
}

func (r *reader) patterns(v *yamldoc.Value, base string) Patterns {
	var patterns Patterns
	for _, item := range v.All() {
		pattern := strings.TrimPrefix(path.Join(base, strings.ReplaceAll(item.Text, `\`, "/")), "/")
		if item.Text == "" {
			r.report(r.invalid(item, "a glob is expected here, but this is %s", item.Kind))
		} else if !doublestar.ValidatePattern(pattern) {
			r.report(r.invalid(item, "`%s` is not a valid glob: a bracket or brace is not closed", item.Text))
		} else {
			patterns = append(patterns, LocatedString{pattern, r.place(item)})
		}
	}
	return patterns
}
