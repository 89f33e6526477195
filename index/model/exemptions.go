package model

import (
	"regexp"
	"slices"
	"time"

	"github.com/archls/archls/index/yamldoc"
)

var startsAsDate = regexp.MustCompile(`^\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}`)

func (r *reader) readExemptions(rule *Rule, list *yamldoc.Value) {
	for _, v := range list.All() {
		if v.Is(yamldoc.Scalar) && (rule.Type == ModuleCoverage || rule.Type == FeatureCandidate) {
			rule.Skip = append(rule.Skip, r.patterns(v, r.base)...)
			continue
		}
		if !r.mapping(v, "an exemption", exemptionKeys) {
			continue
		}
		e := Exemption{Place: r.place(v)}
		for _, base := range slices.Compact([]string{".", r.base}) { // an end is an id, an import's words or a path
			e.From = append(e.From, r.patterns(v.Get("from"), base)...)
			e.To = append(e.To, r.patterns(v.Get("to"), base)...)
		}
		reason, hasReason := r.required(v, "an exemption", "reason")
		until, sound := r.required(v, "an exemption", "until")
		e.Reason, e.Until = reason.Value, until
		e.LastDay = startsAsDate.FindString(e.Until.Value)
		if e.LastDay != "" {
			if _, err := time.Parse(time.DateOnly, e.LastDay); err != nil {
				r.report(r.invalid(v.Get("until"), "`%s` is not a day; write it as YYYY-MM-DD", e.LastDay))
				sound = false
			}
		}
		if len(e.From)+len(e.To) == 0 {
			r.report(r.invalid(v, "an exemption needs `from` or `to`"))
		} else if sound && hasReason {
			rule.Exemptions = append(rule.Exemptions, e)
		}
	}
}
