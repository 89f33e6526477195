package finding

import "github.com/archls/archls/index/text"

// Position is a place as people count: lines and columns from 1, columns in characters.
type Position struct {
	Path      string `json:"path"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"end_line"`
	EndColumn int    `json:"end_column"`
}

// Located is a finding with its positions worked out. Its JSON is a contract.
type Located struct {
	Position
	Severity string        `json:"severity"`
	Code     Code          `json:"code"`
	Subject  string        `json:"subject"`
	Message  string        `json:"message"`
	Related  []LocatedNote `json:"related,omitempty"`
	Fixes    []FixSummary  `json:"fixes,omitempty"`
}

// LocatedNote is a related place.
type LocatedNote struct {
	Position
	Message string `json:"message"`
}

// FixSummary is a way to fix a finding. `check --fix` applies those that are Automatic.
type FixSummary struct {
	Title     string `json:"title"`
	Automatic bool   `json:"automatic"`
}

// Locate works out the positions of findings.
func Locate(read func(path string) string, findings []Finding) []Located {
	files := map[string]*text.Lines{}
	position := func(place text.Place) Position {
		p := Position{place.Path, 1, 1, 1, 1}
		if place.Span == (text.Span{}) {
			return p
		}
		if files[place.Path] == nil {
			files[place.Path] = text.NewLines(read(place.Path))
		}
		p.Line, p.Column = files[place.Path].Position(place.Span.Start)
		p.EndLine, p.EndColumn = files[place.Path].Position(place.Span.End)
		return p
	}
	located := make([]Located, len(findings))
	for i, f := range findings {
		located[i] = Located{Position: position(f.Place), Severity: f.Severity.String(), Code: f.Code, Subject: f.Subject, Message: f.Message}
		for _, note := range f.Related {
			located[i].Related = append(located[i].Related, LocatedNote{position(note.Place), note.Message})
		}
		for _, fix := range f.Fixes {
			located[i].Fixes = append(located[i].Fixes, FixSummary{fix.Title, fix.Certain})
		}
	}
	return located
}
