package model

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/finding"
)

// KeysAt lists the keys of the mapping that lies under some keys of a model file,
// or nil if none does. Reading, completion and the test of the JSON Schema share it.
func KeysAt(keys []string) []string {
	switch at := strings.Join(keys, "."); {
	case at == "":
		return TopKeys
	case at == "nodes":
		return NodeKeys
	case at == "edges":
		return EdgeKeys
	case at == "authorities":
		return authorityKeys
	case at == "rules":
		return ruleKeys
	case keys[0] == "rules":
		return ruleKeysAt(keys[1:])
	case at == "files":
		return filesKeys
	case at == "severity":
		return finding.Codes()
	case at == "doc_roots":
		return DocRootKeys
	case len(keys) == 2 && keys[0] == "doc_roots" && slices.Contains(DocRootKeys, keys[1]):
		return SpaceKeys
	}
	return nil
}

func ruleKeysAt(keys []string) []string {
	switch last := keys[len(keys)-1]; {
	case last == "exempt":
		return exemptionKeys
	case len(keys) == 1:
		return blockKeys[last]
	case len(keys) == 2 && blockKeys[keys[0]] != nil && keys[0] != ForbidImport && slices.Contains([]string{"from", "to", "for", "has_edge_to"}, last):
		return matcherKeys
	}
	return nil
}
