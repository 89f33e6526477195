package config

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

var (
	commentLine  = regexp.MustCompile(`(?m)^[ \t]*#.*\n`)
	continuation = regexp.MustCompile(`\\[ \t]*\r?\n`)
	instruction  = regexp.MustCompile(`(?im)^[ \t]*(COPY|ADD|RUN)((?:[ \t]+--\S+)*)[ \t]+(.*)`)
	mountSource  = regexp.MustCompile(`[=,](?:source|src)=([^,]+)`)
)

// Copied lists the paths and patterns that a Dockerfile takes from its build context.
func Copied(dockerfile string) (sources []string) {
	dockerfile = continuation.ReplaceAllString(commentLine.ReplaceAllString(dockerfile, ""), " ")
	for _, match := range instruction.FindAllStringSubmatch(dockerfile, -1) {
		flags := strings.Fields(match[2])
		if strings.EqualFold(match[1], "RUN") {
			sources = append(sources, boundSources(flags)...)
			continue
		}
		var words []string
		if json.Unmarshal([]byte(match[3]), &words) != nil {
			words = strings.Fields(match[3])
		}
		isFromStage := slices.ContainsFunc(flags, func(flag string) bool { return strings.HasPrefix(flag, "--from=") })
		if !isFromStage && len(words) > 1 {
			sources = append(sources, words[:len(words)-1]...)
		}
	}
	return slices.DeleteFunc(sources, func(source string) bool { return isElsewhere.MatchString(source) || strings.HasPrefix(source, "<<") })
}

// boundSources lists what the flags of a RUN mount from the context.
func boundSources(flags []string) (sources []string) {
	for _, flag := range flags {
		isBind := strings.Contains(flag, "type=bind") || !strings.Contains(flag, "type=")
		if !strings.HasPrefix(flag, "--mount=") || !isBind || strings.Contains(flag, "from=") {
			continue
		}
		source := "."
		if match := mountSource.FindStringSubmatch(flag); match != nil {
			source = match[1]
		}
		sources = append(sources, source)
	}
	return sources
}
