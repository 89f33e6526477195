package finding

import (
	"maps"
	"slices"
)

// Code names a kind of finding. Codes are a contract with users.
type Code string

// The codes; docs/findings.md explains each.
const (
	MissingDoc          Code = "missing-doc"
	BrokenLink          Code = "broken-link"
	DeadReference       Code = "dead-reference"
	StaleSnippet        Code = "stale-snippet"
	StaleDoc            Code = "stale-doc"
	ChangedCode         Code = "changed-code"
	UnresolvedReference Code = "unresolved-reference"
	DiagramDrift        Code = "diagram-drift"
	UnverifiedDoc       Code = "unverified-doc"
	Undocumented        Code = "undocumented"
	InvalidModel        Code = "invalid-model"
	InvalidReview       Code = "invalid-review"
	UnknownNode         Code = "unknown-node"
	DuplicateNode       Code = "duplicate-node"
	MissingSource       Code = "missing-source"
	SkippedFile         Code = "skipped-file"
)

var defaults = map[Code]Severity{
	MissingDoc: Error, BrokenLink: Warning, DeadReference: Warning, StaleSnippet: Warning, StaleDoc: Warning,
	ChangedCode: Info, UnresolvedReference: Info, DiagramDrift: Info, UnverifiedDoc: Info, Undocumented: Info,
	InvalidModel: Error, InvalidReview: Error, UnknownNode: Error, DuplicateNode: Error, MissingSource: Warning,
	SkippedFile: Info,
}

// Codes lists every code, sorted.
func Codes() []string {
	var codes []string
	for code := range maps.Keys(defaults) {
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
