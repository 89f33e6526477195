package freshness

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/format/prose"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/history"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/memo"
	"github.com/archls/archls/index/source"
	"github.com/archls/archls/index/text"
)

// evidence is what the checks of several docs share.
type evidence struct {
	snapshot *index.Snapshot
	// past is nil without history.
	past *watchedHistory
	gaps *gaps
	// isSparse is set if a sparse checkout leaves files out.
	isSparse bool
	// code returns the text of a source file, which is read from the disk.
	sourceText func(file string) string
	linesOf    func(file string) *text.Lines
	linksIn    func(doc source.Version) []string
	labelsIn   func(oldFolder) oldLabels
	// filesIn and anchorsOf hold what a link that is broken may have meant.
	filesIn          func(folder string) *text.Lexicon
	anchorsOf        func(page *prose.Doc) *text.Lexicon
	declarers        map[git.ID]history.Declarers
	renameTargets    map[string]history.RenameTarget
	defaultConstants func() []defaultConstant
	scripts          func() []string
}

const rememberedFiles = 200

func newEvidence(snapshot *index.Snapshot, past History) *evidence {
	e := &evidence{
		snapshot: snapshot, sourceText: memo.Of(rememberedFiles, snapshot.Text), isSparse: snapshot.IsSparse(),
		declarers: map[git.ID]history.Declarers{}, renameTargets: map[string]history.RenameTarget{},
	}
	if past != nil {
		e.past = &watchedHistory{History: past}
	}
	e.linesOf = memo.Of(rememberedFiles, func(file string) *text.Lines { return text.NewLines(e.code(file)) })
	e.linksIn = memo.Of(rememberedFiles, e.readLinks)
	e.filesIn = memo.Of(rememberedFiles, func(folder string) *text.Lexicon { return text.NewLexicon(baseNames(snapshot.Files(folder))) })
	e.anchorsOf = memo.Of(rememberedFiles, slugsOf)
	e.labelsIn = memo.Of(rememberedFiles, e.readLabels)
	e.defaultConstants = sync.OnceValue(func() []defaultConstant { return defaultConstantsOf(snapshot) })
	e.scripts = sync.OnceValue(func() []string { return readScripts(snapshot) })
	return e
}

// signatureNow returns the fingerprints of a symbol.
func (e *evidence) signatureNow(t resolve.Target) (lang.Signature, bool) {
	outline, err := e.snapshot.Outline(e.snapshot.File(t.Path))
	if err != nil {
		e.gaps.note(fmt.Errorf("`%s` is left out because %w", t.Path, err))
		return lang.Signature{}, false
	}
	signature, found := signatureOf(outline, t.Decl.Symbol())
	if signature.Kind == lang.Field {
		signature = withText(signature, e.code(t.Path))
		signature.NameSpan = cmp.Or(t.Decl.NameSpan, signature.NameSpan)
	}
	return signature, found
}

// signatureIn returns the fingerprints of a symbol in an old version of a file.
func (e *evidence) signatureIn(v source.Version, symbol string) (lang.Signature, bool) {
	if v.ID == "" {
		return lang.Signature{}, false
	}
	outline, err := e.past.Outline(v)
	if err != nil {
		return lang.Signature{}, false
	}
	signature, found := signatureOf(outline, symbol)
	if signature.Kind == lang.Field {
		content, _ := e.past.Text(v.ID) // a failure leaves a gap
		signature = withText(signature, content)
	}
	return signature, found
}

// versionAt returns a file as it was in a commit. If it was not there, the ID is empty.
func (e *evidence) versionAt(commit git.ID, file string) source.Version {
	if entry, _ := e.past.Lookup(commit, file); entry.Regular {
		return source.Version{Path: file, ID: entry.ID}
	}
	return source.Version{Path: file}
}

// exists reports whether anything is at a path, or may be once it is generated.
func (e *evidence) exists(name string) bool {
	_, found := e.snapshot.Find(name)
	return found || e.snapshot.Ignored(name) || e.snapshot.ExistsAbove(name)
}

func (e *evidence) wasThere(commit git.ID, name string) bool {
	if commit == "" {
		return false
	}
	entry, _ := e.past.Lookup(commit, name)
	return entry.ID != ""
}

// declares reports whether a file declares a symbol now. One that was not read, and may, leaves a gap.
func (e *evidence) declares(file, symbol string) bool {
	if err := e.unreadWith(symbol[strings.LastIndexByte(symbol, '.')+1:], file); err != nil {
		e.gaps.note(err)
		return true
	}
	f := e.snapshot.File(file)
	return f != nil && f.Facts != nil && slices.ContainsFunc(f.Facts.Decls, func(d lang.Decl) bool { return d.Symbol() == symbol })
}
