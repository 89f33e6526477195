package server

import (
	"maps"
	"path/filepath"
	"strings"
	"sync"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/index/listing"
)

// document is one version of an open file.
type document struct {
	// uri is as the editor spells it.
	uri     protocol.DocumentUri
	version int32
	content string
	edited  bool
	mapper  func() mapper
}

func newDocument(uri protocol.DocumentUri, version int32, content string, edited bool) *document {
	return &document{uri, version, content, edited, sync.OnceValue(func() mapper { return newMapper(content) })}
}

func (s *session) didOpen(_ *glsp.Context, params *protocol.DidOpenTextDocumentParams) error {
	opened := params.TextDocument
	file := pathOf(opened.URI)
	// An editor with no folder open still gets answers for a file in a project.
	if f, _ := s.state.Load().locate(file); f == nil && file != "" && len(s.client.roots) == 0 {
		if root, err := listing.FindRoot(filepath.Dir(file)); err == nil {
			s.addFolder(root)
		}
	}
	s.setDocument(opened.URI, newDocument(opened.URI, opened.Version, strings.TrimPrefix(opened.Text, "\uFEFF"), false))
	return nil
}

func (s *session) didChange(_ *glsp.Context, params *protocol.DidChangeTextDocumentParams) error {
	d := s.state.Load().documents[pathOf(params.TextDocument.URI)]
	if d == nil {
		return nil
	}
	for _, change := range params.ContentChanges {
		content := d.content
		switch change := change.(type) {
		case protocol.TextDocumentContentChangeEventWhole:
			content = strings.TrimPrefix(change.Text, "\uFEFF")
		case protocol.TextDocumentContentChangeEvent:
			span := d.mapper().spanOf(*change.Range)
			content = content[:span.Start] + change.Text + content[span.End:]
		}
		d = newDocument(d.uri, params.TextDocument.Version, content, true)
	}
	s.setDocument(d.uri, d)
	return nil
}

func (s *session) didSave(_ *glsp.Context, params *protocol.DidSaveTextDocumentParams) error {
	if d := s.state.Load().documents[pathOf(params.TextDocument.URI)]; d != nil {
		s.setDocument(d.uri, newDocument(d.uri, d.version, d.content, false))
		if f, name := s.state.Load().locate(pathOf(d.uri)); f != nil {
			go f.refresh(name) // the watcher may be polling
		}
	}
	return nil
}

func (s *session) didClose(_ *glsp.Context, params *protocol.DidCloseTextDocumentParams) error {
	s.setDocument(params.TextDocument.URI, nil)
	return nil
}

// setDocument opens, changes or with nil closes a document, in every folder that holds it.
func (s *session) setDocument(uri protocol.DocumentUri, d *document) {
	file, old := pathOf(uri), s.state.Load()
	if file == "" {
		return
	}
	next := &state{folders: old.folders, documents: maps.Clone(old.documents)}
	next.documents[file] = d
	if d == nil {
		delete(next.documents, file)
	}
	s.state.Store(next)
	for _, f := range next.folders {
		f.setDocument(file, d)
	}
}
