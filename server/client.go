package server

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"
)

// client is what the editor said of itself. It is read from the raw request,
// since glsp's types stop at LSP 3.16.
type client struct {
	ProcessID    int
	Options      json.RawMessage `json:"initializationOptions"`
	Capabilities struct {
		Workspace struct {
			ApplyEdit             bool
			Configuration         bool
			CodeLens              struct{ RefreshSupport bool }
			DidChangeWatchedFiles struct{ DynamicRegistration bool }
			FileOperations        struct{ WillRename bool }
			WorkspaceEdit         struct {
				DocumentChanges    bool
				ResourceOperations []string
			}
		}
		Window struct {
			WorkDoneProgress bool
			ShowMessage      *struct{}
		}
		TextDocument struct {
			CodeAction struct {
				CodeActionLiteralSupport *struct{}
				IsPreferredSupport       bool
			}
			Completion struct {
				CompletionItemKind struct{ ValueSet []protocol.CompletionItemKind }
			}
			Hover              struct{ ContentFormat []string }
			DocumentSymbol     struct{ HierarchicalDocumentSymbolSupport bool }
			PublishDiagnostics struct{ RelatedInformation bool }
			Rename             struct{ PrepareSupport bool }
		}
	}
	// start holds the options that are read once.
	start struct {
		// Status asks for archls/status.
		Status bool
		// ResolveLenses says that the client asks for the places of a lens when it is clicked.
		ResolveLenses bool
		// CommandLinks says that a link in a hover may run the client's archls.showPage.
		CommandLinks bool
		// Watch is "system", "editor" or "poll". Anything else means what suits the system.
		Watch string
	}
	roots []string
}

func readClient(params json.RawMessage) (client, error) {
	var c client
	var opened struct {
		RootPath, RootURI string
		WorkspaceFolders  []struct{ URI string }
	}
	if err := json.Unmarshal(params, &opened); err != nil {
		return c, err
	}
	// A capability of the wrong type counts as absent.
	_ = json.Unmarshal(params, &c)
	_ = json.Unmarshal(c.Options, &c.start)
	for _, folder := range opened.WorkspaceFolders {
		c.roots = append(c.roots, pathOf(folder.URI))
	}
	switch {
	case len(c.roots) > 0:
	case opened.RootURI != "":
		c.roots = []string{pathOf(opened.RootURI)}
	case opened.RootPath != "":
		c.roots = []string{filepath.Clean(opened.RootPath)}
	}
	return c, nil
}

// showsMarkdown reports whether the client prefers that to plain text.
func (c *client) showsMarkdown() bool {
	formats := c.Capabilities.TextDocument.Hover.ContentFormat
	markdown := slices.Index(formats, "markdown")
	return markdown >= 0 && !slices.Contains(formats[:markdown], "plaintext")
}

func (c *client) takesActionLiterals() bool {
	return c.Capabilities.TextDocument.CodeAction.CodeActionLiteralSupport != nil
}

// literal keeps a message from forming a link: VS Code runs [text](command:…) in one.
func literal(message string) string { return strings.ReplaceAll(message, "](", "] (") }

// settings are the editor's switches. Their names are a contract; docs/editors.md lists them.
type settings struct {
	Hover, CodeLens, References, Definition, Diagnostics                   bool
	Completion, CallHierarchy, Symbols, DocumentLinks, Rename, FollowMoves bool
	// HoverLinks makes each name in a hover a link.
	HoverLinks bool
	// DriftLens says above a section how far its code has moved.
	DriftLens bool
	// Source switches features off in source files only.
	Source struct{ Hover, CodeLens, References, Diagnostics bool }
}

// readSettings lays each layer over the defaults. A value of the wrong type is passed over.
func readSettings(layers ...json.RawMessage) *settings {
	s := &settings{
		Hover: true, CodeLens: true, References: true, Definition: true, Diagnostics: true, HoverLinks: true,
		Completion: true, CallHierarchy: true, Symbols: true, DocumentLinks: true, Rename: true, FollowMoves: true, DriftLens: true,
	}
	s.Source.Hover, s.Source.CodeLens, s.Source.References, s.Source.Diagnostics = true, true, true, true
	for _, layer := range layers {
		if err := json.Unmarshal(layer, s); err != nil && len(layer) > 0 {
			log.Warningf("settings: %v", err)
		}
	}
	return s
}

func (s *session) didChangeConfiguration(call *glsp.Context, _ *protocol.DidChangeConfigurationParams) error {
	var pushed struct {
		Settings struct{ Archls json.RawMessage }
	}
	if json.Unmarshal(call.Params, &pushed) == nil && pushed.Settings.Archls != nil {
		s.applySettings(pushed.Settings.Archls)
	} else if s.client.Capabilities.Workspace.Configuration {
		go s.pullSettings()
	}
	return nil
}

func (s *session) pullSettings() {
	answer, err := s.call(protocol.ServerWorkspaceConfiguration, protocol.ConfigurationParams{Items: []protocol.ConfigurationItem{{Section: new("archls")}}})
	var sections []json.RawMessage
	if err == nil && json.Unmarshal(answer, &sections) == nil && len(sections) == 1 && string(sections[0]) != "null" {
		s.applySettings(sections[0])
	}
}

func (s *session) applySettings(given json.RawMessage) {
	next := readSettings(s.client.Options, given)
	if *s.settings.Swap(next) != *next {
		s.touchAll()
	}
}
