package lang

import (
	"regexp"
	"strings"
)

// Contract is words in source that may name a .proto or an OpenAPI file: the header of generated code,
// an argument of a generator, or a string.
type Contract struct {
	Name string
	At   int32
	// IsHeader is set if a generator wrote the name, as the end of the file's path.
	IsHeader bool
}

var (
	contractEndings = []string{".proto", ".yaml", ".yml", ".json"}
	// These are matched against the text before a name, on its line.
	headerLead    = regexp.MustCompile(`^\W*(?i:source): $`)
	generatorLead = regexp.MustCompile(`^//go:generate `)
)

// longestLead bounds the look back for the start of a line, which minified code has far off.
const longestLead = 400

func contracts(source string) (found []Contract) {
	for _, ending := range contractEndings {
		for end := 0; ; {
			i := strings.Index(source[end:], ending)
			if i < 0 {
				break
			}
			end += i + len(ending)
			if c, ok := contractAt(source, end); ok {
				found = append(found, c)
			}
		}
	}
	return found
}

func contractAt(source string, end int) (Contract, bool) {
	before := source[max(0, end-longestLead):end]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	start := strings.LastIndexAny(line, " \t\"'`=") + 1
	lead, name := line[:start], line[start:]
	c := Contract{Name: name, At: int32(end - len(name))}
	if lowered := strings.ToLower(name); strings.HasSuffix(name, ".json") && !strings.Contains(lowered, "api") && !strings.Contains(lowered, "swagger") {
		return c, false
	}
	c.IsHeader = headerLead.MatchString(lead)
	isQuoted := start > 0 && strings.ContainsAny(lead[start-1:], "\"'`") && strings.HasPrefix(source[end:], lead[start-1:])
	return c, c.IsHeader || isQuoted || generatorLead.MatchString(lead)
}
