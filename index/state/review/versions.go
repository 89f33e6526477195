package review

// A hash means something only beside another of the same language and version. A block
// therefore states its version, unless that is the first. If one block of a language has
// another version than today's, no fingerprint of that language in the review is compared:
// a symbol may have moved between blocks, and a new grammar may see other symbols. Such a
// review can confirm that nothing changed, but is never evidence that something did.

import (
	"fmt"
	"maps"
	"slices"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/source"
)

// firstVersion is that of the fingerprints in a block that states none.
const firstVersion = 1

// currentVersion is that of the fingerprints that this archls computes for a file.
func currentVersion(file string) int {
	return max(firstVersion, source.TraitsOf(file).FingerprintVersion)
}

// noteVersion takes in the version of a block's fingerprints. Of several in a language, the highest is kept.
func (r *Review) noteVersion(file string, version int) {
	if version == currentVersion(file) {
		return
	}
	language := source.LanguageOf(file)
	if r.otherVersions == nil {
		r.otherVersions = map[lang.Language]int{}
	}
	r.otherVersions[language] = max(r.otherVersions[language], version)
}

// Comparable reports whether the review's fingerprints in the language of a file can be compared with today's.
func (r *Review) Comparable(file string) bool {
	_, differs := r.otherVersions[source.LanguageOf(file)]
	return !differs
}

// Newer returns an error if a later archls fingerprinted some file. The review must not be overwritten then.
func (r *Review) Newer() error {
	for _, file := range r.Files {
		if written := r.otherVersions[source.LanguageOf(file.Path)]; written > currentVersion(file.Path) {
			return fmt.Errorf("a newer archls wrote this review (fingerprints %d for %s; this one reads up to %d); upgrade archls",
				written, file.Path, currentVersion(file.Path))
		}
	}
	return nil
}

// Confirm returns nil if the files that are not Comparable still have the symbols and the signatures that
// were reviewed, and else an error that says what to do. surface holds those of them that the doc's nodes
// own today. signatureNow looks up a symbol of any file.
func (r *Review) Confirm(surface map[string]*lang.Outline, signatureNow func(file, symbol string) (lang.Signature, bool)) error {
	type place struct{ file, symbol string }
	confirmed := map[place]bool{}
	var reviewed []place
	for _, file := range r.Files {
		if r.Comparable(file.Path) {
			continue
		}
		for _, symbol := range file.Symbols {
			at := place{file.Path, symbol.Name}
			reviewed = append(reviewed, at)
			// A merge can leave a symbol twice, and either state passes.
			if now, found := signatureNow(at.file, at.symbol); found && now.IsStill(symbol.Signature, symbol.Text) {
				confirmed[at] = true
			}
		}
	}
	for _, file := range slices.Sorted(maps.Keys(surface)) {
		for _, signature := range surface[file].Signatures {
			if signature.Public {
				reviewed = append(reviewed, place{file, signature.Symbol()})
			}
		}
	}
	for _, at := range reviewed {
		if !confirmed[at] {
			return r.doubt(at.file, at.symbol)
		}
	}
	return nil
}

func (r *Review) doubt(file, symbol string) error {
	writer, remedy := "an older", "review the doc again"
	if r.Newer() != nil {
		writer, remedy = "a newer", "upgrade archls"
	}
	return fmt.Errorf("`%s` in %s may have changed, and %s archls fingerprinted it for the review; %s", symbol, file, writer, remedy)
}
