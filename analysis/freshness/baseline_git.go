package freshness

import (
	"slices"
	"strings"
	"unicode"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index"
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/history"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
)

// gitBaseline is the commit that last changed a claim's words.
type gitBaseline struct {
	history.Baseline
	// asked is false for a claim whose judgement needs no baseline.
	asked bool
}

func (b gitBaseline) commit() git.ID { return b.Commit }

func (b gitBaseline) String() string {
	switch {
	case !b.asked:
		return "none is needed"
	case b.Unknown != nil:
		return "unknown, since " + b.Unknown.Error()
	case b.Commit == "":
		return "now, since its line is not committed"
	}
	return "commit " + b.Commit.Short()
}

func (b gitBaseline) formerPaths(c *docCheck, r *reference) (paths []string) {
	for _, written := range spellingsOf(r) {
		if gone := c.formerSpelling(r, written); gone != "" {
			paths = append(paths, gone)
		}
	}
	return paths
}

func (b gitBaseline) signature(c *docCheck, t resolve.Target) (*lang.Signature, bool) {
	if b.Commit == "" {
		return nil, false
	}
	v := c.versionAt(b.Commit, t.Path)
	if v.ID == c.snapshot.File(t.Path).ID {
		return nil, false
	}
	if old, ok := c.signatureIn(v, t.Decl.Symbol()); ok {
		return &old, false
	}
	return nil, true
}

// oldSignature returns a symbol as it was at a claim's baseline, in its own file or in the one that it came from.
func (c *docCheck) oldSignature(p prior, t resolve.Target) *lang.Signature {
	if len(p.searched) == 0 {
		return p.signature
	}
	var old *lang.Signature
	for _, v := range c.declaring(p.baseline.commit(), t.Decl.Name) {
		signature, ok := c.signatureIn(v, t.Decl.Symbol())
		// A file that still has it holds a namesake, not its past.
		if !ok || source.LanguageOf(v.Path) != source.LanguageOf(t.Path) || c.declares(v.Path, t.Decl.Symbol()) {
			continue
		}
		if old != nil && signature.SignatureHash != old.SignatureHash {
			return nil
		}
		old = &signature
	}
	return old
}

// longestExtension is that of a file name which reads as a dotted name, such as `config.yaml`.
const longestExtension = 4

// namesToSearch asks for as few names as can settle it: each one that is common in
// the code makes history parse many old files.
func (b gitBaseline) namesToSearch(c *docCheck, r *reference) []string {
	names, name := r.Form.Names, r.Form.Name()
	if b.Commit == "" || r.Form.InPath || (len(names) == 1 && len(c.snapshot.Declarations(name)) > 0) {
		return nil
	}
	if len(names) == 1 {
		return names
	}
	qualifier := names[len(names)-2]
	isType := func(s index.Symbol) bool { return s.Kind == lang.Type || s.Kind == lang.Interface }
	switch {
	case slices.ContainsFunc(c.snapshot.Declarations(qualifier), isType):
		return []string{qualifier, name}
	case unicode.IsUpper(rune(qualifier[0])):
		return []string{qualifier}
	case len(names) == 2 && name == strings.ToLower(name) && len(name) <= longestExtension:
		return nil
	case len(c.resolver.Words(strings.Join(names[:len(names)-1], "."), 0)) > 0 || len(c.past.FormerPaths(qualifier)) > 0:
		return []string{name}
	}
	return nil
}

func (b gitBaseline) declarations(c *docCheck, r *reference) (was []previousDeclaration) {
	if r.Form.InPath && b.Commit != "" {
		if in := c.resolver.Words(r.Form.Path, r.Span.Start); len(in) == 1 {
			return c.declaredIn(c.versionAt(b.Commit, in[0].Path), r.Form)
		}
	}
	for _, name := range r.searched {
		for _, v := range c.declaring(b.Commit, name) {
			was = append(was, c.declaredIn(v, r.Form)...)
		}
	}
	return was
}

func (b gitBaseline) citedSymbol(c *docCheck, r *reference, f *index.File) (string, int) {
	if b.Commit == "" {
		return "", 0
	}
	v := c.versionAt(b.Commit, f.Path)
	if v.ID == "" || v.ID == f.ID {
		return "", 0
	}
	facts, err := c.past.Facts(v)
	if err != nil {
		return "", 0
	}
	content, _ := c.past.Text(v.ID) // a failure leaves a gap
	decl, line, _ := c.citedAt(r, facts, content)
	return decl.Symbol(), line
}

func (b gitBaseline) restated(c *docCheck, s *snippet) ([]string, previousDeclaration) {
	if s.target.Path != "" {
		if old := c.oldSignature(s.prior, s.target); old != nil {
			return s.restated(*old), previousDeclaration{}
		}
		return nil, previousDeclaration{}
	}
	for _, v := range c.declaring(b.Commit, s.Name) {
		outline, err := c.past.Outline(v)
		if err != nil || source.LanguageOf(v.Path) != source.LanguageOf(s.extension) || c.snapshot.Ignored(v.Path) {
			continue
		}
		for _, old := range outline.Signatures {
			isNamed := old.Name == s.Name && (s.Owner == "" || s.Owner == old.Owner)
			if statements := s.restated(old); isNamed && len(statements) > 1 {
				return statements, previousDeclaration{Version: v, symbol: old.Symbol()}
			}
		}
	}
	return nil, previousDeclaration{}
}
