package model

import (
	"cmp"
	"path"

	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/yamldoc"
)

const (
	beadloomConfig = ".beadloom/config.yml"
	beadloomGraph  = ".beadloom/_graph"
)

func (r *reader) readBeadloomConfig(root *yamldoc.Value) {
	for _, folder := range r.paths(root, "docs_dir") {
		r.docsDir = folder.Value
	}
	r.Repo = root.Get("repo").String()
	r.readDocRoots(root.Get("doc_roots"))
}

// adoptBeadloom gives a node's paths the meaning they have to Beadloom.
func (r *reader) adoptBeadloom(node *Node) {
	for i, doc := range node.Docs {
		if text.Within(doc.Value, r.docsDir) {
			continue
		}
		inDocs, found := r.workspace.Find(path.Join(r.docsDir, doc.Value))
		if _, atRoot := r.workspace.Find(doc.Value); found || !atRoot {
			node.Docs[i].Value = inDocs
		}
	}
	for i, source := range node.Sources {
		if path.Base(source.Value) == "__init__.py" {
			node.Sources[i].Value = path.Dir(source.Value)
		}
	}
}

func contractKey(contract *yamldoc.Value) string {
	if !contract.Is(yamldoc.Mapping) {
		return contract.String()
	}
	get := func(key string) string { return contract.Get(key).String() }
	switch protocol := get("protocol"); protocol {
	case "amqp":
		return "amqp:" + cmp.Or(get("exchange"), "*") + "/" + cmp.Or(get("routing_key"), "*") + ":" + get("message_type")
	case "graphql":
		return "graphql:" + cmp.Or(get("schema"), get("name"))
	default:
		return protocol + ":" + cmp.Or(get("message_type"), get("name"))
	}
}
