package freshness

// A field, an enum's member and a method that an interface asks for are fingerprinted with their type.
// A held doc may name one and not its type, so this file gives each a signature of its own.

import (
	"strings"

	"github.com/archls/archls/analysis/resolve"
	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/text"
)

// signatureOf finds a symbol in an outline. That of a member of a type has no Text; see withText.
func signatureOf(outline *lang.Outline, symbol string) (lang.Signature, bool) {
	signature, found := outline.Signature(symbol)
	dot := strings.LastIndexByte(symbol, '.')
	if found || dot < 0 {
		return signature, found
	}
	owner, _ := outline.Signature(symbol[:dot])
	member, found := find(owner.Members, symbol[dot+1:])
	if !found {
		return lang.Signature{}, false
	}
	decl := lang.Decl{Name: member.Name, Owner: symbol[:dot], Kind: lang.Field, Span: member.Span, NameSpan: member.Span}
	return lang.Signature{Decl: decl, Head: member.Span, SignatureHash: lang.HashOf(member.Type), BodyHash: lang.HashOf()}, true
}

// withText gives a member the text that it has in its file.
func withText(member lang.Signature, content string) lang.Signature {
	member.Text = lang.Shorten(text.OneLine(member.Span.In(content)))
	return member
}

// isUncompared reports whether a named symbol is a test, or a member that needs no comparison of its own.
func isUncompared(c *docCheck, s suspicion) bool {
	return isFieldOrTest(c, s) && !c.comparesMember(s.reference)
}

// comparesMember reports whether a doc answers for a member that it names, and not already for all of its type.
func (c *docCheck) comparesMember(r *reference) bool {
	t := r.Targets[0]
	return c.held && c.isMeantMember(r) && !c.isInSurface(t.Path) && !c.namedSymbols()[t.Path+"#"+t.Decl.Owner]
}

// isMeantMember reports whether words that resolve to a member are unlikely to be English or a value.
func (c *docCheck) isMeantMember(r *reference) bool {
	return len(r.Form.Names) > 0 && !r.Form.IsPlainWord() && !c.snapshot.File(r.Targets[0].Path).Class.IsTest()
}

// namedSymbols holds the ID of each symbol that the doc names.
func (c *docCheck) namedSymbols() map[string]bool {
	if c.symbolIDs == nil {
		c.symbolIDs = map[string]bool{}
		for _, r := range c.references {
			if t, _ := r.Target(); t.Kind == resolve.Symbol {
				c.symbolIDs[t.ID()] = true
			}
		}
	}
	return c.symbolIDs
}
