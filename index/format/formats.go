package format

import (
	"errors"
	"path"
	"slices"

	"github.com/archls/archls/index/class"
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/format/config"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/model"
	"github.com/archls/archls/index/requirement"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/state/accepted"
	"github.com/archls/archls/index/state/review"
	"github.com/archls/archls/index/store"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/yamldoc"
)

// formats is the one table of formats.
var formats = []*Format{
	{Role: Source, matches: isSource, Read: readSource, Key: source.Version.FactsKey, Restore: restoreSource},
	{Role: Doc, matches: IsDoc, Read: readDoc, Key: docKey, Restore: restoreDoc},
	{Role: Model, matches: model.IsModelFile, counts: (*workspace).isNoFixture, Read: readModel, unreadable: invalidModel},
	{Role: Baseline, matches: isBaseline, Read: readBaseline, unreadable: invalidBaseline},
	{Role: Review, matches: isReview, Read: readReview, unreadable: invalidReview},
	{Role: JambSettings, matches: isJambSettings, counts: (*workspace).isNoFixture, Read: readJambSettings},
	{Role: Item, matches: requirement.MayBeItem, counts: (*workspace).isInDocument, Read: readItem},
	{Role: OtherCode, matches: isOtherCode, counts: (*workspace).mayVerify, Read: readOtherCode},
	{Role: Config, matches: isConfig, counts: (*workspace).isTeamsOwn, Read: readConfig, Key: configKey, Restore: restoreConfig},
}

// workspace is what a format may know of the other files, to tell whether one counts.
type workspace struct {
	classes class.Rules
	// documents holds the folders of requirements.
	documents map[string]bool
}

func newWorkspace(files []string, classes class.Rules) *workspace {
	w := &workspace{classes: classes, documents: map[string]bool{}}
	for _, file := range files {
		if isJambSettings(file) && w.isNoFixture(file) {
			w.documents[path.Dir(file)] = true
		}
	}
	return w
}

func (w *workspace) isNoFixture(file string) bool  { return !w.classes.Of(file).IsFixture() }
func (w *workspace) isInDocument(file string) bool { return w.documents[path.Dir(file)] }
func (w *workspace) mayVerify(file string) bool    { return len(w.documents) > 0 && w.isNoFixture(file) }

func isSource(file string) bool { return source.LanguageOf(file) != nil }

func readSource(into *Content, file, text string) ([]byte, error) {
	encoded, err := source.EncodedFacts(file, text)
	if err == nil {
		restoreSource(into, encoded)
	}
	return encoded, err
}

func restoreSource(into *Content, encoded []byte) bool {
	into.Facts = lang.DecodeFacts(encoded)
	return into.Facts != nil
}

func readModel(into *Content, _, text string) ([]byte, error) {
	into.YAML = yamldoc.Parse(text)
	return nil, nil
}

func invalidModel(file string, err error) finding.Finding {
	return finding.New(finding.InvalidModel, text.Place{Path: file}, file, "this model cannot be read: %v", err)
}

func isBaseline(file string) bool { return file == accepted.Path }

func readBaseline(into *Content, _, text string) (_ []byte, err error) {
	into.Accepted, err = accepted.Parse(text)
	return nil, err
}

func invalidBaseline(file string, err error) finding.Finding {
	return finding.New(finding.InvalidBaseline, text.Place{Path: file}, file, "this baseline cannot be read, so it hides nothing: %v", err)
}

func isReview(file string) bool {
	_, ok := review.DocOf(file)
	return ok
}

func readReview(into *Content, _, text string) ([]byte, error) {
	parsed, problem := review.Parse(text)
	into.Review = parsed
	if problem != nil {
		return nil, problem
	}
	return nil, nil
}

func invalidReview(file string, err error) finding.Finding {
	if problem, ok := errors.AsType[*review.Error](err); ok {
		return finding.New(finding.InvalidReview, text.Place{Path: file, Span: problem.Span}, file, "%v", err)
	}
	return skipped(file, err)
}

func isJambSettings(file string) bool { return path.Base(file) == requirement.DocumentFile }

func readJambSettings(into *Content, _, text string) ([]byte, error) {
	into.JambSettings = yamldoc.Parse(text)
	return nil, nil
}

func readItem(into *Content, file, text string) ([]byte, error) {
	into.Item = requirement.ParseItem(file, text)
	return nil, nil
}

var scripts = []string{".sh", ".bats", ".feature", ".robot", ".ps1", ".sql"}

func isOtherCode(file string) bool {
	return source.LacksParser(file) || slices.Contains(scripts, path.Ext(file))
}

func readOtherCode(into *Content, _, text string) ([]byte, error) {
	into.Verifies = lang.TestLinksInText(text)
	return nil, nil
}

func isConfig(file string) bool {
	isOwn := (model.IsModelFile(file) && !model.IsCatalog(file)) || isBaseline(file) || isReview(file) || isJambSettings(file)
	return config.Matches(file) && !isOwn
}

func (w *workspace) isTeamsOwn(file string) bool {
	isItem := requirement.MayBeItem(file) && w.isInDocument(file)
	return w.isNoFixture(file) && !isItem
}

// configKey has the whole path, by which a dialect is known and from which its paths lead.
func configKey(v source.Version) string { return "config" + v.Path + "\x00" + string(v.ID) }

func readConfig(into *Content, file, text string) ([]byte, error) {
	into.Config = config.Read(file, text)
	return store.Encode(into.Config), nil
}

func restoreConfig(into *Content, encoded []byte) bool {
	into.Config, _ = store.Decode[*config.File](encoded) // left nil, it is parsed again
	return into.Config != nil
}
