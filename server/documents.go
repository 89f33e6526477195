package server

import (
	"maps"
	"path/filepath"
	"strings"
	"sync"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/index/listing"
	"github.com/archls/archls/index/text"
)

// byteOrderMark is no part of a text, but an editor that sends it counts it as a character.
const byteOrderMark = "\uFEFF"

// document is one version of an open file.
type document struct {
	// uri is as the editor spells it.
	uri     protocol.DocumentUri
	version int32
	// sent is the editor's text, and content the same without a byte order mark.
	sent, content string
	edited        bool
	mapper        func() mapper
}

func newDocument(uri protocol.DocumentUri, version int32, sent string, edited bool) *document {
	content, hasMark := strings.CutPrefix(sent, byteOrderMark)
	return &document{uri, version, sent, content, edited, sync.OnceValue(func() mapper { return mapper{text.NewLines(content), hasMark} })}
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
	s.setDocument(opened.URI, newDocument(opened.URI, opened.Version, opened.Text, false))
	return nil
}

func (s *session) didChange(_ *glsp.Context, params *protocol.DidChangeTextDocumentParams) error {
	d := s.state.Load().documents[pathOf(params.TextDocument.URI)]
	if d == nil {
		return nil
	}
	for _, change := range params.ContentChanges {
		content := d.sent
		switch change := change.(type) {
		case protocol.TextDocumentContentChangeEventWhole:
			content = change.Text
		case protocol.TextDocumentContentChangeEvent:
			m := d.mapper()
			if m.hasMark {
				m = newMapper(d.sent)
			}
			span := m.spanOf(*change.Range)
			content = content[:span.Start] + change.Text + content[span.End:]
		}
		d = newDocument(d.uri, params.TextDocument.Version, content, true)
	}
	s.setDocument(d.uri, d)
	return nil
}

func (s *session) didSave(_ *glsp.Context, params *protocol.DidSaveTextDocumentParams) error {
	if d := s.state.Load().documents[pathOf(params.TextDocument.URI)]; d != nil {
		s.setDocument(d.uri, newDocument(d.uri, d.version, d.sent, false))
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
