//go:build ruleguard

// Package gorules holds the habits of style that golangci-lint checks, through gocritic.
package gorules

import "github.com/quasilyte/go-ruleguard/dsl"

func mixedOperators(m dsl.Matcher) {
	m.Match(`$_ || $_ && $_`, `$_ && $_ || $_`).Report("put parentheses around &&, or name the condition")
}

func assignmentInCondition(m dsl.Matcher) {
	m.Match(`if $*_, $last = $*_; $_ { $*_ }`, `if $*_, $last = $*_; $_ { $*_ } else { $*_ }`).
		Where(!m["last"].Text.Matches(`^(err|ok)$`)).
		Report("assign first, and test on the next line")
	m.Match(`if $_++; $_ { $*_ }`, `if $_--; $_ { $*_ }`, `if $_ += $_; $_ { $*_ }`).Report("count first, and test on the next line")
}
