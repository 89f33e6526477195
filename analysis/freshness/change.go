package freshness

import (
	"regexp"
	"slices"

	"github.com/archls/archls/index/lang"
)

var (
	identifier  = regexp.MustCompile(`[\pL_$][\pL\pN_$]*`)
	citedNumber = regexp.MustCompile(`[C:]?\d+`)
)

// changeOfNamed compares two versions of a symbol that a doc names.
func changeOfNamed(file string, old, now lang.Signature) lang.Change {
	change := lang.ChangeOf(lang.Placed{Path: file, Signature: old}, lang.Placed{Path: file, Signature: now})
	// A doc answers neither for who may use a symbol, nor for every row of a private table.
	privateTable := now.Kind == lang.Constant && !now.Public && isCut(now.Text)
	if change.Kind == lang.Changed && (old.SignatureHash == now.SignatureHash || privateTable) {
		change.Kind = lang.Edited
	}
	return change
}

// record keeps a change of a held doc, once.
func (c *docCheck) record(change lang.Change) {
	i := slices.IndexFunc(c.Changes, func(other lang.Change) bool { return other.Symbol == change.Symbol && other.Place == change.Place })
	if i < 0 && c.Held {
		c.Changes = append(c.Changes, change)
	} else if i >= 0 && c.Changes[i].Kind == lang.Edited {
		c.Changes[i] = change
	}
}
