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
	"github.com/archls/archls/analysis/starter"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/model"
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
	Parts bool `json:"parts,omitempty"`
	// StaleDocs and Tests ask it for where a target's docs are stale, and for a requirement's tests.
	StaleDocs bool `json:"staleDocs,omitempty"`
	Tests     bool `json:"tests,omitempty"`
	// Page is an address of `archls web`, such as "map?target=/src".
	Page string          `json:"page,omitempty"`
	Edit json.RawMessage `json:"edit,omitempty"`
}

type command func(*session, *glsp.Context, argument) (any, error)

// The commands of workspace/executeCommand are a contract; docs/editors.md describes them.
var commands = map[string]command{
	commandReview:          onFile((*view).review),
	commandClearLink:       onFile((*view).clearLink),
	commandInsertDiagram:   onFile((*view).insertDiagram),
	commandApplyEdit:       (*session).applyGivenEdit,
	"archls.dependents":    onFile((*view).lensPlaces),
	"archls.previewReview": onFile((*view).previewReview),
	"archls.drift":         onFile((*view).drift),
	"archls.staleDocs":     (*session).staleDocs,
	"archls.why":           onTarget((*view).why),
	"archls.blastRadius":   onTarget((*view).blastRadius),
	"archls.impact":        onFile((*view).impact),
	"archls.page":          onFile((*view).page),
	"archls.draftModel":    onFile((*view).draftModel),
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
			docs = append(docs, staleDoc{v.location(v.staleAt(name)), name, verdicts[name].Verdict, verdicts[name].Reason})
		}
	}
	return docs, nil
}

// staleAt is the first warning of a stale doc, or where the model declares a missing one.
func (v *view) staleAt(doc string) text.Place {
	status := v.verdicts()[doc]
	if status == nil { // a check has just found it sound
		return text.Place{Path: doc}
	}
	if i := slices.IndexFunc(status.Findings, func(f finding.Finding) bool { return f.Severity >= finding.Warning }); i >= 0 {
		return status.Findings[i].Place
	}
	if nodes := v.Model.NodesOfDoc(doc); status.Verdict == freshness.Missing && len(nodes) > 0 {
		return nodes[0].ID.Place
	}
	return text.Place{Path: doc}
}

// draft is the answer of archls.draftModel: what `archls init` would write, and where.
type draft struct {
	URI  protocol.DocumentUri `json:"uri"`
	Text string               `json:"text"`
}

func (v *view) draftModel(argument) (*draft, error) {
	historyOf := func(s *index.Snapshot) freshness.History { return v.folder.workspace.History(v.ctx, s) }
	d, err := starter.Propose(v.ctx, v.exactMentions(), historyOf)
	if err != nil {
		return nil, err
	}
	return &draft{v.uri(model.RootFile), d.YAML()}, nil
}
