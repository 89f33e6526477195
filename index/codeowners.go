package index

import (
	"github.com/archls/archls/index/git"
	"github.com/archls/archls/index/input/codeowners"
	"github.com/archls/archls/index/memo"
	"github.com/archls/archls/index/source"
)

// CodeOwners is the CODEOWNERS file that applies to a workspace.
type CodeOwners struct {
	*codeowners.File
	// Location is its path, from the top of the repository if Prefix is set, and else from the workspace.
	Location string
	// Prefix turns a path of the workspace into one that the file's patterns are written for.
	Prefix string
}

type ownersText struct {
	location, content string
	host              codeowners.Dialect
}

// rememberedOwners allows for a few folders, each with a few versions of its file.
const rememberedOwners = 8

var parseOwners = memo.Of(rememberedOwners, func(t ownersText) *codeowners.File {
	return codeowners.Parse(t.content, codeowners.DialectOf(t.location, t.host, t.content))
})

// CodeOwners returns the file that the repository's host would use, or nil. Above a workspace
// in a subfolder it is read as committed; only if there is none does the subfolder's own count.
func (s *Snapshot) CodeOwners() *CodeOwners {
	origin := s.Origin()
	host := codeowners.HostOf(origin.Site)
	if origin.Prefix != "" && s.disk.head != "" {
		for _, location := range codeowners.Locations(host) {
			raw, err := s.disk.repository.git.Read(s.disk.head + git.ID(":"+location))
			if err != nil { // most locations have none
				continue
			}
			if content, err := source.Decode(raw); err == nil {
				return &CodeOwners{parseOwners(ownersText{location, content, host}), location, origin.Prefix}
			}
		}
	}
	for _, location := range codeowners.Locations(host) {
		if s.IsFile(location) {
			return &CodeOwners{File: parseOwners(ownersText{location, s.Text(location), host}), Location: location}
		}
	}
	return nil
}
