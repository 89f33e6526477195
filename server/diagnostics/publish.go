package diagnostics

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	protocol "github.com/tliron/glsp/protocol_3_16"
)

// Editor is the editor as it is now, which may be later than any check.
type Editor interface {
	OpenFiles() []string
	// Shows returns a file's URI, and whether the folder's diagnostics and notes are wanted in it.
	Shows(name string) (uri protocol.DocumentUri, diagnostics, notes bool)
	Publish(protocol.PublishDiagnosticsParams)
}

// publish brings the editor up to date on some files, and on the open ones, whose notes come from any entry.
// After a whole check it does so for all that was sent, since a setting may have changed.
func (s *Store) publish(names []string, whole bool) {
	names = append(names, s.editor.OpenFiles()...)
	if whole {
		names = slices.AppendSeq(names, maps.Keys(s.sent))
	}
	slices.Sort(names)
	state := s.State()
	notesIn := state.notes()
	for _, name := range slices.Compact(names) {
		var list []protocol.Diagnostic
		uri, diagnostics, notes := s.editor.Shows(name)
		if diagnostics {
			list = state.Entry(name).Diagnostics
		}
		if diagnostics && notes {
			list = slices.Concat(list, inOrder(notesIn[name]))
		}
		s.send(name, uri, list)
	}
}

// send publishes a file's diagnostics, unless the editor has just those.
func (s *Store) send(name string, uri protocol.DocumentUri, list []protocol.Diagnostic) {
	params := protocol.PublishDiagnosticsParams{URI: uri, Diagnostics: append([]protocol.Diagnostic{}, list...)}
	was, shown := s.sent[name]
	if shown && was.URI != uri { // the file has been opened or closed under another name
		s.editor.Publish(protocol.PublishDiagnosticsParams{URI: was.URI, Diagnostics: []protocol.Diagnostic{}})
	}
	switch {
	case len(list) == 0 && shown:
		delete(s.sent, name)
	case len(list) == 0 || reflect.DeepEqual(was, params):
		return
	default:
		s.sent[name] = params
	}
	s.editor.Publish(params)
}

// notes gathers the notes of all entries, by the file in which they stand. Some may come twice.
func (s *State) notes() map[string][]protocol.Diagnostic {
	notes := map[string][]protocol.Diagnostic{}
	for _, name := range slices.AppendSeq(slices.Clone(s.noting), maps.Keys(s.recent)) {
		for _, note := range s.Entry(name).Notes {
			notes[note.Path] = append(notes[note.Path], note.Diagnostic)
		}
	}
	return notes
}

// inOrder sorts notes and drops repeats.
func inOrder(notes []protocol.Diagnostic) []protocol.Diagnostic {
	slices.SortStableFunc(notes, func(a, b protocol.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Range.Start.Line, b.Range.Start.Line), cmp.Compare(a.Message, b.Message))
	})
	return slices.CompactFunc(notes, func(a, b protocol.Diagnostic) bool { return a.Range == b.Range && a.Message == b.Message })
}
