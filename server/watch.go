package server

import (
	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/index"
)

// watching picks how a folder learns of changes.
func (s *session) watching() index.Watching {
	switch s.client.start.Watch {
	case "poll":
		return index.Watching{}
	case "editor":
		return index.Watching{Editor: s.editorWatches}
	}
	return index.Watching{System: index.WatchingAlone().System || s.client.start.Watch == "system", Editor: s.editorWatches}
}

// registerWatcher asks for the events of all files. An editor with no folder open watches none.
func (s *session) registerWatcher() bool {
	if !s.client.Capabilities.Workspace.DidChangeWatchedFiles.DynamicRegistration || len(s.client.roots) == 0 {
		return false
	}
	_, err := s.call(protocol.ServerClientRegisterCapability, protocol.RegistrationParams{Registrations: []protocol.Registration{{
		ID: "archls-files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles,
		RegisterOptions: protocol.DidChangeWatchedFilesRegistrationOptions{Watchers: []protocol.FileSystemWatcher{{GlobPattern: "**/*"}}},
	}}})
	return err == nil
}

func (s *session) didChangeWatchedFiles(_ *glsp.Context, params *protocol.DidChangeWatchedFilesParams) error {
	for _, f := range s.state.Load().folders {
		for _, change := range params.Changes {
			f.workspace.Report(pathOf(change.URI))
		}
	}
	return nil
}
