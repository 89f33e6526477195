package wiring

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/text"
)

// jsonContract matches the names of the OpenAPI and AsyncAPI files whose content is not read.
var jsonContract = regexp.MustCompile(`(?i)(?:openapi|swagger|asyncapi)[^/]*\.json$`)

// Contract returns the .proto or OpenAPI file that a file names, or "". A generator is told where to look on its command
// line, so the words are the end of a path, and the nearest file wins. If mayBeCopied is set, the only one of that name does too.
func Contract(workspace Workspace, from, written string, mayBeCopied bool) string {
	contracts := slices.DeleteFunc(slices.Clone(workspace.Named(path.Base(written))), func(name string) bool {
		return name == from || (!workspace.ConfigOf(name).IsContract() && !jsonContract.MatchString(name))
	})
	if beside := path.Join(path.Dir(from), written); slices.Contains(contracts, beside) {
		return beside
	}
	ending := path.Clean("/" + written)
	best, bestShared := "", -1
	for _, name := range contracts {
		if shared, _ := text.SharedFolders(from, name); strings.HasSuffix("/"+name, ending) && shared > bestShared {
			best, bestShared = name, shared
		}
	}
	if best == "" && mayBeCopied && len(contracts) == 1 {
		return contracts[0]
	}
	return best
}
