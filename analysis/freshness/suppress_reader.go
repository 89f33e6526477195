package freshness

// A doc may say itself that a path or a name is not this workspace's. What it says once holds for all its mentions.

import (
	"regexp"

	"github.com/archls/archls/index/format/prose"
)

var (
	readersProject = regexp.MustCompile(`(?i)\b(in|into|to|of|under|from) your (\w+ )?(repo|repository|project|app|application|site|codebase)\b`)
	// toCreate matches the words before a path that the reader is told to make.
	toCreate = regexp.MustCompile(`(?i)\b(create|touch|mkdir)( (-p|an?|the|new|empty|file|folder|directory|named|called|at))* \x60*$`)
)

// longestOrder is how far before a path, in bytes, the order to make it is looked for.
const longestOrder = 50

func isReadersPath(c *docCheck, s suspicion) bool {
	if c.readersPaths == nil {
		c.readersPaths = map[string]bool{}
		content := c.snapshot.Text(c.path)
		for _, r := range c.references {
			if r.gone == "" || (r.Kind != prose.Code && r.Kind != prose.BarePath) {
				continue
			}
			before := content[max(0, r.Words.Start-longestOrder):r.Words.Start]
			if toCreate.MatchString(before) || readersProject.MatchString(c.sentenceAround(r.Span)) {
				c.readersPaths[r.gone] = true
			}
		}
	}
	return !c.held && c.readersPaths[s.gone]
}

func isOtherPackages(c *docCheck, s suspicion) bool {
	if c.othersNames == nil {
		c.othersNames = c.resolver.ImportedFromOthers()
	}
	if s.snippet != nil {
		return c.othersNames[s.snippet.Name]
	}
	return s.Kind != prose.Import && !s.Form.InPath && len(s.Form.Names) > 0 && c.othersNames[s.Form.Names[0]]
}
