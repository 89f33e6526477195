package model

// Some docs and sections tell of the past or the future, and so name what is not there on purpose.
// This file knows them by their names and titles.

import (
	"path"
	"regexp"
	"strings"
)

var (
	planName   = regexp.MustCompile(`(?i)^((.*[-_. ])?road[-_ ]?map([-_. ].*)?|todo|prd|rfc|brief|plan|active|(adr|rfc)[-_]?\d.*)$`)
	planFolder = regexp.MustCompile(`(?i)(^|/)[_.]?(designs?|plans?|rfcs?|keps|enhancements|proposals?|roadmaps?|archived?|claude/development)/`)
	oldManual  = regexp.MustCompile(`(?i)(^|/)[_.]?(versioned_docs|(previous|old|older)[-_]versions)/`)

	// A log tells of its own day, and is seldom edited afterwards.
	logFolder = regexp.MustCompile(`(?i)(^|/)[_.]?(adrs?|decisions|blogs?|posts|change[-_]?logs?(\.d)?|changes|changesets?|news(fragments)?|` +
		`release[-_]?notes|releases|whats[-_]?new)/`)
	logName = regexp.MustCompile(`(?i)^((.*[-_. ])?(change[-_ ]?(logs?|history)|decision[-_ ]?(logs?|records?)|decisions|release[-_ ]?notes|whats[-_ ]?new)([-_. ].*)?|` +
		`changes|history|news|releases)$`)
	// entryName matches a date, a version, or the number of a proposal such as pep-0008.
	entryName = regexp.MustCompile(`(?i)^(20\d\d-?[01]\d-?[0-3]\d|[a-z]{1,3}(ep|ip)[-_]?\d{3}|v\d+\.\d|\d+(\.[\dx]+)+$)`)

	// pastTitle is for words that spaces part. "Migrations" alone is as likely about a database.
	pastTitle = regexp.MustCompile(`(?i)^(upgrading|migrating|removals?|v?\d+\.\d+\.[\dx]+)$|^(removed|v\d+\.\d+|version \d+\.\d+)\b|` +
		`\b(deprecat(ed|ions?)|historical|what.?s ?new|breaking changes?|change ?log|(change|version|release) history|release notes|` +
		`changes (since|between|(in|from) (version |v)?\d[\w.]*)|(migrat|upgrad)(e|ion|ing) (guides?|notes|from|(to )?(version |v)?\d[\w.]*)|` +
		`v?\d[\w.]* (migration|upgrade))\b`)
	separators = strings.NewReplacer("-", " ", "_", " ")
)

func stemOf(doc string) string { return strings.TrimSuffix(path.Base(doc), path.Ext(doc)) }

// IsLog reports whether a doc is by its path a blog post, a changelog, a log of decisions, or one entry of such a log.
func IsLog(doc string) bool {
	return logFolder.MatchString(doc) || logName.MatchString(stemOf(doc)) || entryName.MatchString(stemOf(doc))
}

// IsOldManual reports whether a doc is by its path a page of the manual of an earlier version.
func IsOldManual(doc string) bool { return oldManual.MatchString(doc) }

// IsPastTitle reports whether a heading announces changes between versions, or what is on its way out.
func IsPastTitle(title string) bool { return pastTitle.MatchString(title) }

func isOfAnotherTime(doc string) bool {
	stem := stemOf(doc)
	return IsLog(doc) || IsOldManual(doc) || planName.MatchString(stem) || planFolder.MatchString(doc) || IsPastTitle(separators.Replace(stem))
}
