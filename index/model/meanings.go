package model

import (
	"cmp"

	"github.com/archls/archls/index/finding"
)

// meanings says in a few words what each key is for. A key that means another thing under some key is there as "that.key" too.
var meanings = map[string]string{
	"nodes": "The named parts of the system", "edges": "Dependencies that no import shows, and which node is part of which",
	"rules": "What imports and edges must keep to", "authorities": "Labels for imports, in `archls graph`",
	"exclude": "Globs of what archls leaves out", "severity": "How grave each kind of finding is",
	"doc_roots": "Which docs tell of today, and which are plans or notes", "files": "Overrides of what counts as product or test",
	"holds": "Whether a doc answers for what it names, or for all public symbols", "selects_all_tests": "Globs of files whose change selects every test",
	"tags": "Words for rules to match", "version": "The version of the file's format", "repo": "This repository's name, for @repo:id",

	"ref_id": "A node's id", "kind": "Any word for the sort of node", "summary": "One line, shown on hover",
	"source": "The files or folders that it owns", "docs": "The docs that describe it", "tests": "Its tests, where no import tells",
	"checks": "The CI checks that cover it", "service": "The Compose or Kubernetes service that its code goes into",
	"lifecycle": "active, planned, deprecated, dead or external", "c4_level": "Beadloom's; archls ignores it", "links": "Beadloom's; archls ignores it",

	"src": "The node that depends, or is the part", "dst": "The node that it depends on, or is part of",
	"edges.kind": "depends_on, part_of, or any word", "contract": "Tells parallel edges apart",

	"name": "What messages call it", "title": "A longer name", "description": "Why it is there, shown with each violation",
	"rules.severity": "How grave a violation is", "exempt": "Known violations, each with a reason and an end",
	Deny: "Forbids imports between nodes", Forbid: "Forbids edges and imports between nodes", Require: "Demands an edge",
	Layers: "Lets dependencies run only down these layers, top first", ForbidCycles: "Forbids cycles", ForbidImport: "Forbids imports, by globs",
	Check: "Limits the size of nodes", ModuleCoverage: "Demands that each module belongs to a node", FeatureCandidate: "Reports large files that no feature owns",
	"enforce": "Always top-down", "allow_skip": "Whether an edge may go down more than one layer", "allow_same_layer": "Whether a layer's nodes may use each other",
	"edge_kind": "The kinds of edge to judge", "imports": "The kinds of import to judge: value, dynamic, type", "scope": "Judge only the parts of this node",
	"from": "The end that depends", "to": "The end that is depended on", "for": "The nodes that it applies to", "has_edge_to": "What each must have an edge to",
	"unless_edge": "Kinds of declared edge that allow the import", "max_depth": "The longest cycle to report", "level": "node or file",
	"max_symbols": "The most top-level functions and types", "max_files": "The most source files", "min_doc_coverage": "The least share of sound docs, from 0 to 1",
	"source_root": "The folder whose modules are judged", "min_symbols": "Spare files with fewer symbols",
	"tag": "Nodes with this tag", "tag_prefix": "Nodes with a tag that starts so", "rules.exclude": "What the rule does not apply to",
	"reason": "Why", "until": "Its last day, as YYYY-MM-DD, or any words",

	"label": "Any word", "roots": "The files or folders that it covers", "exports": "The import must take one of these names", "side": "target or importer",
	"production": "Globs of the product, whatever its folder is called", "files.tests": "Globs of tests, and of what exists for them",
	"as_is": "Docs that are checked against the code", "to_be": "Plans, in which only links are checked", "working": "Notes, in which only links are checked",
	"kinds": "The names of the docs that it covers", "exempt_from_freshness": "Whether only links are checked", "intent_documents": "Beadloom's; archls ignores it",
}

// MeaningOf says what one of the KeysAt some keys is for.
func MeaningOf(above []string, key string) string {
	if len(above) == 0 {
		return meanings[key]
	}
	if above[0] == "severity" {
		return finding.Code(key).Meaning()
	}
	return cmp.Or(meanings[above[0]+"."+key], meanings[key])
}
