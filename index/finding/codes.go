package finding

import (
	"slices"
)

// Code names a kind of finding. Codes are a contract with users.
type Code string

// The codes; docs/findings.md explains each.
const (
	MissingDoc          Code = "missing-doc"
	BrokenLink          Code = "broken-link"
	DeadReference       Code = "dead-reference"
	UnmatchedPath       Code = "unmatched-path"
	StaleSnippet        Code = "stale-snippet"
	StaleDoc            Code = "stale-doc"
	ChangedCode         Code = "changed-code"
	UnresolvedReference Code = "unresolved-reference"
	IncompleteList      Code = "incomplete-list"
	DiagramDrift        Code = "diagram-drift"
	StaleDiagram        Code = "stale-diagram"
	UnverifiedDoc       Code = "unverified-doc"
	Undocumented        Code = "undocumented"
	InvalidModel        Code = "invalid-model"
	InvalidReview       Code = "invalid-review"
	InvalidBaseline     Code = "invalid-baseline"
	UnknownNode         Code = "unknown-node"
	DuplicateNode       Code = "duplicate-node"
	MissingSource       Code = "missing-source"
	SkippedFile         Code = "skipped-file"
	RuleViolation       Code = "rule-violation"
	UnusedExemption     Code = "unused-exemption"
	ExpiredExemption    Code = "expired-exemption"
	UnmatchedRule       Code = "unmatched-rule"
	UnsupportedRule     Code = "unsupported-rule"

	InvalidItem         Code = "invalid-item"
	DocumentCycle       Code = "document-cycle"
	UnknownDocument     Code = "unknown-document"
	EmptyDocument       Code = "empty-document"
	UnknownRequirement  Code = "unknown-requirement"
	InactiveLink        Code = "inactive-link"
	SelfLink            Code = "self-link"
	ItemCycle           Code = "item-cycle"
	NonNormativeLink    Code = "non-normative-link"
	WrongDocument       Code = "wrong-document"
	SuspectLink         Code = "suspect-link"
	UnreviewedItem      Code = "unreviewed-item"
	NoChildren          Code = "no-children"
	UnlinkedItem        Code = "unlinked-item"
	EmptyText           Code = "empty-text"
	InvalidLevel        Code = "invalid-level"
	UntestedRequirement Code = "untested-requirement"
)

var kinds = map[Code]struct {
	severity        Severity
	meaning, remedy string
}{
	MissingDoc: {Error, "A declared doc does not exist.",
		"Restore it or correct the path."},
	BrokenLink: {Warning, "A link's file or anchor does not exist.",
		"Correct it."},
	DeadReference: {Warning, "A path or symbol that a doc or a YAML file names was real and is gone.",
		"Reword the doc; a review does not clear it."},
	UnmatchedPath: {Warning, "A filter, an owner's pattern or a path that a YAML file needs matches nothing.",
		"Correct or remove it."},
	StaleSnippet: {Warning, "A declaration that the doc restates has changed.",
		"The fix updates it."},
	StaleDoc: {Warning, "A public symbol that the doc answers for has changed.",
		"Update the doc, or review it."},
	ChangedCode: {Info, "Code that the doc is about has changed in a lesser way.",
		"Read the doc again."},
	UnresolvedReference: {Info, "A name or path in a held doc resolves to nothing.",
		"Correct the name."},
	IncompleteList: {Info, "A list once named every folder, package or member of an enum, and lacks a new one.",
		"Describe it; the quick fix adds a row. If the list need not be complete, review the doc."},
	DiagramDrift: {Info, "An arrow of a dependency diagram has no dependency behind it.",
		"Remove the arrow, or draw it dotted."},
	StaleDiagram: {Warning, "A living diagram is not what its flags draw now.",
		"The fix draws it again."},
	UnverifiedDoc: {Info, "A held doc has no baseline to be checked against.",
		"Review it, or fetch the history."},
	Undocumented: {Info, "An active node has a source and no doc.",
		"List one under `docs`."},
	InvalidModel: {Error, "A model file has an entry that cannot be read.",
		"Do as the message says."},
	InvalidReview: {Error, "A review file cannot be read.",
		"Restore it, review the doc again, or upgrade."},
	InvalidBaseline: {Error, "The baseline file cannot be read.",
		"Restore it, write it again, or upgrade."},
	UnknownNode: {Error, "An id names no node.",
		"The fix offers near ids."},
	DuplicateNode: {Error, "Two nodes have one id.",
		"Rename one."},
	MissingSource: {Warning, "A node's source does not exist.",
		"Correct it, or set `lifecycle: planned`."},
	SkippedFile: {Info, "A file is left out because it breaks a limit or cannot be read.",
		"List it under `exclude`."},
	RuleViolation: {Error, "An import, an edge or a node breaks a rule of the architecture.",
		"Change the code, or add an exemption."},
	UnusedExemption: {Warning, "An exemption excuses nothing.",
		"Remove it."},
	ExpiredExemption: {Warning, "An exemption's last day has passed.",
		"Correct what it excuses, or move the day."},
	UnmatchedRule: {Warning, "A rule can match nothing.",
		"Correct the tag, kind or glob."},
	UnsupportedRule: {Warning, "A rule is of a type that archls lacks.",
		"Correct the type, or leave the rule to Beadloom."},

	InvalidItem: {Error, "An item or a document's settings cannot be read.",
		"Do as the message says."},
	DocumentCycle: {Error, "Documents are each other's parents.",
		"Remove a parent."},
	UnknownDocument: {Warning, "A document's parent does not exist.",
		"Correct the prefix."},
	EmptyDocument: {Warning, "A document has no items.",
		"Add one, or remove it."},
	UnknownRequirement: {Error, "A link or a test names an id that no item has.",
		"Correct the id."},
	InactiveLink: {Error, "A link or a test names an inactive item.",
		"Link to its successor."},
	SelfLink: {Warning, "An item links to itself.",
		"Remove the link."},
	ItemCycle: {Error, "Items link in a circle.",
		"Remove a link."},
	NonNormativeLink: {Warning, "A heading or a note has a link, or is linked to.",
		"Remove the link, or correct the type."},
	WrongDocument: {Warning, "A link leads to a document that is no parent of the item's own.",
		"Link to an item of a parent, or add the parent."},
	SuspectLink: {Warning, "A parent has changed since the link was verified, or it never was.",
		"Read the change, and clear the link."},
	UnreviewedItem: {Warning, "A requirement has changed since it was reviewed, or never was.",
		"Review it."},
	NoChildren: {Warning, "No active item links to a requirement of a parent document.",
		"Add a child."},
	UnlinkedItem: {Warning, "A requirement of a child document has no link.",
		"Add one, or set `derived: true`."},
	EmptyText: {Warning, "An item has no text.",
		"Write it."},
	InvalidLevel: {Warning, "A level is below 1, or not on a heading.",
		"Correct it."},
	UntestedRequirement: {Warning, "No test verifies a requirement, while some test names one.",
		"Link a test, or set `testable: false`."},
}

// Meaning says in a sentence when the code is used.
func (c Code) Meaning() string { return kinds[c].meaning }

// Remedy says what to do about a finding with the code.
func (c Code) Remedy() string { return kinds[c].remedy }

// Default is the severity that the code has unless a model sets another.
func (c Code) Default() Severity { return kinds[c].severity }

// Codes lists every code, sorted.
func Codes() []string {
	var codes []string
	for code := range kinds {
		codes = append(codes, string(code))
	}
	slices.Sort(codes)
	return codes
}

// Severity is how much a finding matters.
type Severity uint8

// The severities, rising.
const (
	Off Severity = iota
	Info
	Warning
	Error
)

// Severities lists the names of the severities, rising.
var Severities = []string{"off", "info", "warning", "error"}

func (s Severity) String() string { return Severities[s] }

// ParseSeverity reads a severity's name, or Beadloom's "warn".
func ParseSeverity(name string) (Severity, bool) {
	if name == "warn" {
		return Warning, true
	}
	i := slices.Index(Severities, name)
	return Severity(max(i, 0)), i >= 0
}
