package freshness

import (
	"regexp"
	"slices"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/text"
)

var (
	identifier  = regexp.MustCompile(`[\pL_$][\pL\pN_$]*`)
	citedNumber = regexp.MustCompile(`[C:]?\d+`)
)

// ChangeKind is what happened to a symbol.
type ChangeKind string

// The kinds of change. Only Edited leaves the signature alone.
const (
	Changed ChangeKind = "changed"
	Gained  ChangeKind = "added"
	Lost    ChangeKind = "removed"
	Renamed ChangeKind = "renamed"
	Edited  ChangeKind = "edited"
)

// Change is what happened to one symbol since a baseline.
type Change struct {
	Kind ChangeKind
	// Symbol is its name at the baseline, if it had one.
	Symbol string
	// Place is its name now; for a lost symbol, only the file it was in.
	Place         text.Place
	Before, After lang.Signature
}

// placed is a symbol in a file.
type placed struct {
	path string
	lang.Signature
}

func changeOf(old, now placed) Change {
	change := Change{Kind: Changed, Symbol: old.Symbol(), Place: text.Place{Path: now.path, Span: now.NameSpan}, Before: old.Signature, After: now.Signature}
	switch {
	case old.Name == "":
		change.Kind, change.Symbol = Gained, now.Symbol()
	case now.Name == "":
		change.Kind, change.Place.Path = Lost, old.path
	case old.Symbol() != now.Symbol():
		change.Kind = Renamed
	// A doc that names a private table does not answer for its every row.
	case old.SignatureHash == now.SignatureHash, now.Kind == lang.Constant && !now.Public && isCut(now.Text):
		change.Kind = Edited
	}
	return change
}

// record keeps a change of a held doc, once.
func (c *docCheck) record(change Change) {
	i := slices.IndexFunc(c.Changes, func(other Change) bool { return other.Symbol == change.Symbol && other.Place == change.Place })
	if i < 0 && c.Held {
		c.Changes = append(c.Changes, change)
	} else if i >= 0 && c.Changes[i].Kind == Edited {
		c.Changes[i] = change
	}
}

// String says what happened in a few words.
func (c Change) String() string {
	switch c.Kind {
	case Gained:
		return "`" + c.Symbol + "` is new"
	case Lost:
		return "`" + c.Symbol + "` is gone"
	case Renamed:
		return "`" + c.Symbol + "` is now `" + c.After.Symbol() + "`"
	}
	return "`" + c.Symbol + "` changed"
}
