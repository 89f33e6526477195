package config

import (
	"regexp"
	"strings"
)

// Variables are those of a .env file.
type Variables map[string]string

var assignment = regexp.MustCompile(`(?m)^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*(?:"([^"\n]*)"|'([^'\n]*)'|([^\r\n]*))`)

// ReadVariables reads a .env file. A value may use the variables above it.
func ReadVariables(content string) Variables {
	variables := Variables{}
	for _, match := range assignment.FindAllStringSubmatch(content, -1) {
		bare, _, _ := strings.Cut(match[4], " #")
		value, _ := variables.Expand(match[2] + strings.TrimSpace(bare))
		variables[match[1]] = value + match[3]
	}
	return variables
}

// variable matches $NAME, or a ${NAME…} that has no other within it.
var variable = regexp.MustCompile(`\$(\w+)|\$\{(\w+)(?:(:?[-?+])([^${}]*))?\}`)

// unset stands for a value that is not known. No path or host has it.
const unset = "\x00"

// Expand fills in the variables of a value as Compose does, and reports whether all of them are known.
func (v Variables) Expand(value string) (string, bool) {
	value = strings.ReplaceAll(value, "$$", unset) // left for a shell to fill in
	for variable.MatchString(value) {
		value = variable.ReplaceAllStringFunc(value, v.valueOf)
	}
	return value, !strings.ContainsAny(value, unset+"$")
}

func (v Variables) valueOf(written string) string {
	parts := variable.FindStringSubmatch(written)
	operator, other := parts[3], parts[4]
	value, isSet := v[parts[1]+parts[2]]
	isSet = isSet && (value != "" || !strings.HasPrefix(operator, ":"))
	switch {
	case strings.HasSuffix(operator, "-") && !isSet, strings.HasSuffix(operator, "+") && isSet:
		return other
	case isSet:
		return strings.ReplaceAll(value, "$", unset)
	}
	return unset
}
