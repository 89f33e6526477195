package freshness

// A suspicion is something that looks stale. Each reason not to report one is a row of the table in
// this file, which `check --explain` names and docs/findings.md lists. Of a stage's rows, the first that applies counts.

import (
	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/lang"
)

// stage is the kind of suspicion that a row is about.
type stage uint8

const (
	anyWords       stage = iota // words that resolve to nothing
	formerPath                  // a path that such words may have meant
	gonePath                    // a path that they did mean
	goneRoute                   // a route whose page is gone
	namesake                    // an old declaration that fits them
	goneSymbol                  // the declaration that they did mean
	goneName                    // a name that a manifest or the code gave, and that no source file has
	neverResolved               // words in a held doc that never meant anything
	namedSymbol                 // a symbol that the doc names
	changedSymbol               // such a symbol, changed since the baseline
	goneSnippet                 // a snippet whose declaration is gone
	changedSnippet              // a snippet that differs from its declaration
	surfaceChange               // a change in a held doc's nodes
	oldFinding                  // a warning that is an info if its cause is old; see doubts.go
	anyFinding
	// The rows of this stage are applied by the steps themselves.
	bySteps
)

// suspicion is what a row looks at. Each stage sets the fields that it has.
type suspicion struct {
	*reference
	snippet  *snippet
	gone     string
	where    destination
	was      previousDeclaration
	old, now *lang.Signature
	broken   []statement
	change   *lang.Change
	finding  *finding.Finding
	name     *nameClaim
	given    formerName
	// sinceOrigin is set if the name was gone already when its line was last edited.
	sinceOrigin bool
}

type suppression struct {
	stage   stage
	id      string
	applies func(*docCheck, suspicion) bool
	why     string
}

var suppressions = []suppression{
	{anyWords, "link-text", isLinkText, "it is the text of a link, and the link is checked instead"},

	{formerPath, "file-is-there", isThereAllTheSame, "its file is there, or git ignores it, so that a build may make it"},
	{formerPath, "not-the-product", endsInOthersFile, "only a fixture, an example or other people's code had that name"},

	{gonePath, "namesake-fits", fitsNamesake, "a file of that name is there, and git does not show the old one renamed to another"},
	{gonePath, "path-in-code", isPathInCode, "the code still spells that path, and git does not show it renamed"},
	{gonePath, "library-now", isLibraryNow, "the code still imports that module, so a library or a build supplies it"},
	{gonePath, "example-argument", isExampleArgument, "the doc's own example hands a file of that name to the program"},
	{gonePath, "example-tree", isInExampleTree, "most entries of its folder tree were never in this workspace"},
	{gonePath, "users-file", isUsersFile, "in a manual, a bare file name means a file of the reader's project"},
	{gonePath, "readers-path", isReadersPath, "the doc tells the reader to create it, or places it in the reader's project"},
	{gonePath, "tells-of-the-past", tellsOfRemoval, "it was written after the removal, in a sentence about the past or beside the new path"},
	{gonePath, "other-project", meansOtherProject, "it was written after the removal, and this workspace has no such top folder"},

	{goneRoute, "route-is-spelt", isRouteSpelt, "the site's settings or a page's front matter spell the route, and may keep it working"},
	{goneRoute, "namesake-page", hasNamesakePage, "another file or folder of the site has its name, and may be served there"},

	{namesake, "field-or-short", isFieldOrShort, "only a field, or a name of one or two letters, fitted the bare word"},
	{namesake, "acronym", isAcronym, "a constant had that name, but the word is more likely an acronym"},
	{namesake, "also-a-string", isAlsoString, "the code also had the word as a string, so it is more likely a key or a value"},
	{namesake, "no-api", isNoAPI, "in a manual, a bare name means neither private code nor a member of a type that the page never names"},

	{goneSymbol, "inherited", mayBeInherited, "its type may inherit a member of that name"},
	{goneSymbol, "still-exported", isStillExported, "the name is still declared or re-exported where it can be used as written"},
	{goneSymbol, "imported", isImported, "the code now imports that name from elsewhere"},
	{goneSymbol, "other-package", isOtherPackages, "an example in the doc imports that name from a package that is not in this workspace"},
	{goneSymbol, "used-in-code", isStillCalled, "the code calls that name or spells that path"},
	{goneSymbol, "unread-file", mayBeInUnreadFile, "a file that was not read may declare it"},
	{goneSymbol, "above-workspace", isAboveWorkspace, "the repository's code outside the workspace has the name"},
	{goneSymbol, "in-settings", isInShippedSettings, "the product's settings files still have that name as a value"},

	{goneName, "still-spelt", isSpeltElsewhere, "a script, a settings file or code that has no parser still spells it"},
	{goneName, "put-together", mayBePutTogether, "the code has the name without its prefix, and may put the two together"},
	{goneName, "name-pattern", fitsNamePattern, "a pattern rule, or a manifest that cannot be read, may give it"},
	{goneName, "reworded", wasRewordedAsPast, "its line was edited after the name went, and tells of the past"},
	{goneName, "unread-file", mayBeGivenInUnreadFile, "a file that was not read may declare it"},
	{goneName, "above-workspace", isGivenAboveWorkspace, "the repository's code outside the workspace has the name"},

	{neverResolved, "used-in-code", isUsedInCode, "the code calls that name or spells that path"},
	{neverResolved, "unread-file", mayBeInUnreadFile, "a file that was not read may declare it"},

	{namedSymbol, "field-or-test", isUncompared, "tests are not compared, and a field only if a held doc names it without its type"},
	{changedSymbol, "caught-up", hasCaughtUp, "it only gained parameters or members, and the doc has told of each since"},

	{goneSnippet, "own-example", isOwnExample, "the fence defines the function for its own use"},
	{goneSnippet, "other-package", isOtherPackages, "an example in the doc imports that name from a package that is not in this workspace"},
	{goneSnippet, "unread-file", mayBeInUnreadFile, "a file that was not read may declare it"},

	{changedSnippet, "overloaded", isOverloaded, "it has several declarations, and the snippet may show any"},
	{changedSnippet, "alias", isAlias, "the type now takes its members from another"},
	{changedSnippet, "valid-call", isValidCall, "the span can be read as a call, and still has a number of arguments that fits"},
	{changedSnippet, "own-function", isOwnFunction, "the fence defines a function of its own, and only a method of the code has its name"},
	{changedSnippet, "example-body", lacksOnlyOptions, "the fence has a body of its own, and lacks only optional parameters"},
	{changedSnippet, "own-handler", isOwnHandler, "the fence registers a function of its own, which only shares a method's name"},
	{changedSnippet, "same-to-a-reader", isSameToReader, "a caller sees no difference, or it differs only in type parameters' names, package prefixes or inherited members"},

	{surfaceChange, "build-variant", isVariant, "another file of its package declares it for another build"},
	{surfaceChange, "build-script", isBuildScript, "a build script or a tool's settings are no public API"},
	{surfaceChange, "version-bump", isVersionBump, "only the package's version number changed"},

	{oldFinding, "old-in-manual", isGoneFromManual, "a manual may name what another package, or the reader's project, has"},
	{oldFinding, "old-example", isWorkedExample, "a function that is shown with its body teaches the same, whatever the code has become"},
	{oldFinding, "old-types", differsOnlyInTypes, "only types differ, and docs often give simpler ones"},
	{oldFinding, "old-definition", isUnusedDefinition, "no link uses the definition, so no reader meets it"},
	{oldFinding, "old-route", isGoneRoute, "a server may redirect it, by rules that are kept elsewhere"},
	{oldFinding, "old-paper", isLinkInOldPaper, "a plan, a guide to upgrading or the manual of an earlier version is seldom kept up"},

	{anyFinding, "about-versions", isAboutVersions, "its section or sentence tells of earlier versions, in a doc that is not held"},
	{anyFinding, "severity-off", isSwitchedOff, "the model switches its code off"},
	{anyFinding, "ignore-comment", isIgnoredByComment, "a comment switches it off"},
}

var (
	unknownPast   = &suppression{stage: bySteps, id: "unknown", why: "something that it rests on could not be read"}
	toldElsewhere = &suppression{stage: bySteps, id: "told-elsewhere", why: "another finding tells of the same cause"}
)

// suppress returns the first row of a stage that applies, or nil.
func (c *docCheck) suppress(at stage, s suspicion) *suppression {
	for i := range suppressions {
		if row := &suppressions[i]; row.stage == at && row.applies(c, s) {
			return row
		}
	}
	return nil
}

func isOverloaded(_ *docCheck, s suspicion) bool   { return s.now.Overloaded }
func isSameToReader(_ *docCheck, s suspicion) bool { return len(s.broken) == 0 }
func isSwitchedOff(_ *docCheck, s suspicion) bool  { return s.finding.Severity == finding.Off }

func isIgnoredByComment(c *docCheck, s suspicion) bool {
	return s.finding.Path == c.path && c.file.Doc.Ignored(string(s.finding.Code), s.finding.Span)
}
