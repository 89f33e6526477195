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
	severity Severity
	meaning  string
}{
	MissingDoc:          {Error, "A declared doc does not exist."},
	BrokenLink:          {Warning, "A link's file or anchor does not exist."},
	DeadReference:       {Warning, "A path or symbol that a doc or a YAML file names was real and is gone."},
	UnmatchedPath:       {Warning, "A filter, an owner's pattern or a path that a YAML file needs matches nothing."},
	StaleSnippet:        {Warning, "A declaration that the doc restates has changed."},
	StaleDoc:            {Warning, "A public symbol that the doc answers for has changed."},
	ChangedCode:         {Info, "Code that the doc is about has changed in a lesser way."},
	UnresolvedReference: {Info, "A name or path in a held doc resolves to nothing."},
	IncompleteList:      {Info, "A list once named every folder, package or member of an enum, and lacks a new one."},
	DiagramDrift:        {Info, "An arrow of a dependency diagram has no dependency behind it."},
	UnverifiedDoc:       {Info, "A held doc has no baseline to be checked against."},
	Undocumented:        {Info, "An active node has a source and no doc."},
	InvalidModel:        {Error, "A model file has an entry that cannot be read."},
	InvalidReview:       {Error, "A review file cannot be read."},
	InvalidBaseline:     {Error, "The baseline file cannot be read."},
	UnknownNode:         {Error, "An id names no node."},
	DuplicateNode:       {Error, "Two nodes have one id."},
	MissingSource:       {Warning, "A node's source does not exist."},
	SkippedFile:         {Info, "A file is left out because it breaks a limit or cannot be read."},
	RuleViolation:       {Error, "An import, an edge or a node breaks a rule of the architecture."},
	UnusedExemption:     {Warning, "An exemption excuses nothing."},
	ExpiredExemption:    {Warning, "An exemption's last day has passed."},
	UnmatchedRule:       {Warning, "A rule can match nothing."},
	UnsupportedRule:     {Warning, "A rule is of a type that archls lacks."},

	InvalidItem:         {Error, "An item or a document's settings cannot be read."},
	DocumentCycle:       {Error, "Documents are each other's parents."},
	UnknownDocument:     {Warning, "A document's parent does not exist."},
	EmptyDocument:       {Warning, "A document has no items."},
	UnknownRequirement:  {Error, "A link or a test names an id that no item has."},
	InactiveLink:        {Error, "A link or a test names an inactive item."},
	SelfLink:            {Warning, "An item links to itself."},
	ItemCycle:           {Error, "Items link in a circle."},
	NonNormativeLink:    {Warning, "A heading or a note has a link, or is linked to."},
	WrongDocument:       {Warning, "A link leads to a document that is no parent of the item's own."},
	SuspectLink:         {Warning, "A parent has changed since the link was verified, or it never was."},
	UnreviewedItem:      {Warning, "A requirement has changed since it was reviewed, or never was."},
	NoChildren:          {Warning, "No active item links to a requirement of a parent document."},
	UnlinkedItem:        {Warning, "A requirement of a child document has no link."},
	EmptyText:           {Warning, "An item has no text."},
	InvalidLevel:        {Warning, "A level is below 1, or not on a heading."},
	UntestedRequirement: {Warning, "No test verifies a requirement, while some test names one."},
}

// Meaning says in a sentence when the code is used.
func (c Code) Meaning() string { return kinds[c].meaning }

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
