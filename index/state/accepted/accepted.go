// Package accepted reads and writes the findings that a project has accepted for
// now. It holds no positions, so edits around a finding do not bring it back.
package accepted

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/archls/archls/index/finding"
)

// Path is where the baseline is kept.
const Path = ".archls/baseline.json"

const version = 1

// ErrNewer marks a file that a later archls wrote. It must not be overwritten.
var ErrNewer = errors.New("a newer archls wrote it; upgrade archls")

// File is the accepted findings.
type File struct {
	Version  int     `json:"version"`
	Findings []entry `json:"findings"`
}

type entry struct {
	key
	Count int `json:"count"`
}

// key is one thing that a finding says. A finding about three symbols has three.
type key struct {
	Path  string       `json:"path"`
	Code  finding.Code `json:"code"`
	About string       `json:"about"`
}

func keysOf(f finding.Finding) []key {
	if len(f.Details) == 0 {
		return []key{{f.Path, f.Code, f.Subject}}
	}
	keys := make([]key, len(f.Details))
	for i, detail := range f.Details {
		keys[i] = key{f.Path, f.Code, detail}
	}
	return keys
}

// Parse reads a baseline file.
func Parse(content string) (*File, error) {
	b := &File{}
	err := json.Unmarshal([]byte(content), b)
	switch {
	case b.Version > version:
		return nil, fmt.Errorf("it has format version %d, and this archls reads up to %d: %w", b.Version, version, ErrNewer)
	case err == nil && b.Version < 1:
		err = errors.New("it has no format version")
	}
	if err != nil {
		return nil, fmt.Errorf("%w; restore it, or run `archls check --write-baseline`", err)
	}
	return b, nil
}

// Only returns the entries for which keep is true.
func (b *File) Only(keep func(path string, code finding.Code) bool) *File {
	return &File{b.Version, slices.DeleteFunc(slices.Clone(b.Findings), func(e entry) bool { return !keep(e.Path, e.Code) })}
}

// Beyond counts what the baseline accepts and findings do not say. A nil baseline accepts nothing.
func (b *File) Beyond(findings []finding.Finding) int {
	beyond := 0
	left := b.counts()
	for _, f := range findings {
		for _, k := range keysOf(f) {
			left[k]--
		}
	}
	for _, count := range left {
		beyond += max(count, 0)
	}
	return beyond
}

func (b *File) counts() map[key]int {
	counts := map[key]int{}
	if b != nil {
		for _, e := range b.Findings {
			counts[e.key] += e.Count
		}
	}
	return counts
}

// Format returns the file that accepts findings, and all that kept does, which may be nil.
func Format(findings []finding.Finding, kept *File) (string, error) {
	counts := map[key]int{}
	for _, f := range findings {
		for _, k := range keysOf(f) {
			counts[k]++
		}
	}
	for k, count := range kept.counts() {
		counts[k] = max(counts[k], count)
	}
	b := File{Version: version, Findings: []entry{}}
	for k, count := range counts {
		b.Findings = append(b.Findings, entry{k, count})
	}
	slices.SortFunc(b.Findings, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Code, b.Code), cmp.Compare(a.About, b.About))
	})
	content, err := json.MarshalIndent(b, "", "  ")
	return string(content) + "\n", err
}

// Split parts findings into those that say something new and those that are accepted.
func (b *File) Split(findings []finding.Finding) (fresh, accepted []finding.Finding) {
	left := b.counts()
	for _, f := range findings {
		keys := keysOf(f)
		if slices.ContainsFunc(keys, func(k key) bool { return left[k] <= 0 }) {
			fresh = append(fresh, f)
			continue
		}
		for _, k := range keys {
			left[k]--
		}
		accepted = append(accepted, f)
	}
	return fresh, accepted
}
