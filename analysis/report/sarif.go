package report

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/archls/archls/index/finding"
)

// SARIF is a log in SARIF 2.1.0.
type SARIF struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name    string      `json:"name"`
			Version string      `json:"version"`
			Rules   []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	ColumnKind string        `json:"columnKind"`
	Results    []sarifResult `json:"results"`
	// Invocations is set only if something is unknown.
	Invocations []sarifInvocation `json:"invocations,omitempty"`
}

type sarifInvocation struct {
	ExecutionSuccessful bool                `json:"executionSuccessful"`
	Notifications       []sarifNotification `json:"toolExecutionNotifications"`
}

type sarifNotification struct {
	Level   string       `json:"level"`
	Message sarifMessage `json:"message"`
}

type sarifRule struct {
	ID               string       `json:"id"`
	ShortDescription sarifMessage `json:"shortDescription"`
	FullDescription  sarifMessage `json:"fullDescription"`
	Help             sarifMessage `json:"help"`
	Default          struct {
		Level string `json:"level"`
	} `json:"defaultConfiguration"`
}

type sarifMessage struct {
	Text string `json:"text"`
}

type sarifResult struct {
	RuleID           string          `json:"ruleId"`
	RuleIndex        int             `json:"ruleIndex"`
	Level            string          `json:"level"`
	Message          sarifMessage    `json:"message"`
	Locations        []sarifLocation `json:"locations"`
	RelatedLocations []sarifLocation `json:"relatedLocations,omitempty"`
	Fingerprints     struct {
		// LineHash is the one key by which GitHub matches an alert between runs.
		LineHash string `json:"primaryLocationLineHash"`
	} `json:"partialFingerprints"`
}

type sarifLocation struct {
	ID               int `json:"id"`
	PhysicalLocation struct {
		ArtifactLocation struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region"`
	} `json:"physicalLocation"`
	Message *sarifMessage `json:"message,omitempty"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

// In a SARIF message, brackets would make a link and braces a placeholder.
var sarifText = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

// GitHub refuses a log with more results than this, or more locations in one.
const mostResults, mostLocations = 25_000, 1000

func sarifLevel(severity string) string { return strings.Replace(severity, "info", "note", 1) }

func sarifRuleOf(code finding.Code) sarifRule {
	rule := sarifRule{
		ID: string(code), ShortDescription: sarifMessage{code.Meaning()},
		FullDescription: sarifMessage{code.Meaning() + " " + code.Remedy()}, Help: sarifMessage{code.Remedy()},
	}
	rule.Default.Level = sarifLevel(code.Default().String())
	return rule
}

// SARIF renders the check for code scanning. prefix is the workspace's path in its repository.
func (c Check) SARIF(version, prefix string) SARIF {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	run.Tool.Driver.Name, run.Tool.Driver.Version = "archls", version
	codes := finding.Codes()
	for _, code := range codes {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRuleOf(finding.Code(code)))
	}
	location := func(id int, p finding.Position) sarifLocation {
		l := sarifLocation{ID: id}
		l.PhysicalLocation.ArtifactLocation.URI = (&url.URL{Path: prefix + p.Path}).String()
		l.PhysicalLocation.Region = sarifRegion{p.Line, p.Column, p.EndLine, p.EndColumn}
		return l
	}
	findings, notes := c.Findings, c.Unknown
	if len(findings) > mostResults {
		findings = slices.SortedStableFunc(slices.Values(findings), func(a, b finding.Located) int {
			return slices.Index(finding.Severities, b.Severity) - slices.Index(finding.Severities, a.Severity)
		})[:mostResults]
		notes = append(slices.Clip(notes), fmt.Sprintf("Only the %d most severe of %d findings are listed", mostResults, len(c.Findings)))
	}
	seen := map[uint64]int{}
	for _, f := range findings {
		result := sarifResult{
			RuleID: string(f.Code), RuleIndex: slices.Index(codes, string(f.Code)), Level: sarifLevel(f.Severity),
			Message: sarifMessage{sarifText.Replace(f.Message)}, Locations: []sarifLocation{location(0, f.Position)},
		}
		// No line or message is hashed, so an alert outlives the edits around it.
		hash := xxh3.HashString(strings.Join([]string{f.Path, string(f.Code), f.Subject}, "\x00"))
		seen[hash]++
		result.Fingerprints.LineHash = fmt.Sprintf("%016x:%d", hash, seen[hash])
		for i, note := range f.Related[:min(len(f.Related), mostLocations-1)] {
			related := location(i+1, note.Position)
			related.Message = &sarifMessage{sarifText.Replace(note.Message)}
			result.RelatedLocations = append(result.RelatedLocations, related)
		}
		run.Results = append(run.Results, result)
	}
	if len(notes) > 0 {
		invocation := sarifInvocation{ExecutionSuccessful: c.Failure == ""}
		for _, note := range notes {
			invocation.Notifications = append(invocation.Notifications, sarifNotification{c.levelOf(note, "note"), sarifMessage{sarifText.Replace(note)}})
		}
		run.Invocations = []sarifInvocation{invocation}
	}
	return SARIF{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}
}
