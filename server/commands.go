package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/archls/archls/analysis/freshness"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/text"
)

const commandReview = "archls.review"

// argument is the one argument of every command.
type argument struct {
	URI      protocol.DocumentUri `json:"uri,omitempty"`
	Position *protocol.Position   `json:"position,omitempty"`
	Target   string               `json:"target,omitempty"`
	Base     string               `json:"base,omitempty"`
	// Token comes from archls.previewReview, and says that the user has seen the changes.
	Token string `json:"token,omitempty"`
	// Parts asks archls.dependents for a node's parts, and not for its users.
	Parts bool            `json:"parts,omitempty"`
	Edit  json.RawMessage `json:"edit,omitempty"`
}

type command func(*session, *glsp.Context, argument) (any, error)

// The commands of workspace/executeCommand are a contract; docs/editors.md describes them.
var commands = map[string]command{
	commandReview:          onFile((*view).review),
	commandClearLink:       onFile((*view).clearLink),
	commandApplyEdit:       (*session).applyGivenEdit,
	"archls.dependents":    onFile((*view).lensPlaces),
	"archls.previewReview": onFile((*view).previewReview),
	"archls.drift":         onFile((*view).drift),
	"archls.staleDocs":     (*session).staleDocs,
	"archls.why":           onTarget((*view).why),
	"archls.blastRadius":   onTarget((*view).blastRadius),
	"archls.impact":        onFile((*view).impact),
	"archls.overview":      onTarget((*view).overview),
}

func commandNames() []string { return slices.Sorted(maps.Keys(commands)) }

// onFile makes a command of a question about one file's folder.
func onFile[T any](answer func(*view, argument) (T, error)) command {
	return func(s *session, call *glsp.Context, a argument) (any, error) {
		if folders := s.state.Load().folders; a.URI == "" && len(folders) > 0 {
			a.URI = uriOf(folders[0].workspace.Root)
		}
		v := s.view(call, a.URI, forever)
		if v == nil {
			return nil, errors.New("this file is in no folder that archls has indexed")
		}
		return answer(v, a)
	}
}

func (s *session) executeCommand(call *glsp.Context, params *protocol.ExecuteCommandParams) (any, error) {
	run := commands[params.Command]
	if run == nil {
		return nil, fmt.Errorf("archls has no command %q", params.Command)
	}
	var given struct{ Arguments [1]argument }
	if err := json.Unmarshal(call.Params, &given); err != nil {
		return nil, fmt.Errorf("%s takes one argument, an object: %w", params.Command, err)
	}
	return run(s, call, given.Arguments[0])
}

// staleDoc is an answer of archls.staleDocs. Its location is that of its first warning.
type staleDoc struct {
	protocol.Location
	Path    string            `json:"path"`
	Verdict freshness.Verdict `json:"verdict"`
	Reason  string            `json:"reason"`
}

func staleIn(verdicts freshness.Statuses) []string {
	return verdicts.Stale(slices.Sorted(maps.Keys(verdicts)))
}

// staleDocs answers once every change so far has been checked.
func (s *session) staleDocs(call *glsp.Context, _ argument) (any, error) {
	docs := []staleDoc{}
	for _, f := range s.state.Load().folders {
		v := s.viewOf(call, f, forever)
		if v == nil {
			continue
		}
		v.awaitCheck()
		verdicts := v.verdicts()
		for _, name := range staleIn(verdicts) {
			status := verdicts[name]
			place := text.Place{Path: name}
			if i := slices.IndexFunc(status.Findings, func(f finding.Finding) bool { return f.Severity >= finding.Warning }); i >= 0 {
				place = status.Findings[i].Place
			} else if nodes := v.Model.NodesOfDoc(name); status.Verdict == freshness.Missing && len(nodes) > 0 {
				place = nodes[0].ID.Place
			}
			docs = append(docs, staleDoc{v.location(place), name, status.Verdict, status.Reason})
		}
	}
	return docs, nil
}
