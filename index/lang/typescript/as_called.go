package typescript

import (
	"regexp"
	"strings"
)

var (
	optional    = regexp.MustCompile(`^((?:(?:public|protected|private|readonly) )*[\w$]+\?: ?)(.*?) ?\| ?undefined$`)
	methodStart = regexp.MustCompile(`^([\w$]+\??)(\(.*\)): `)
)

// asCalled drops `| undefined` from what is optional anyway, and writes a method as a property.
func asCalled(written string) string {
	if parts := optional.FindStringSubmatch(written); parts != nil {
		isEnclosedFunction := strings.HasPrefix(parts[2], "((") && strings.HasSuffix(parts[2], ")")
		if isEnclosedFunction {
			parts[2] = parts[2][1 : len(parts[2])-1]
		}
		written = parts[1] + parts[2]
	}
	return methodStart.ReplaceAllString(written, "$1: $2 => ")
}
