package git

import "strings"

// IssueURL returns the page of an issue or pull request by its number, or "" if the repository has
// no site. A project such as "owner/name" means another repository on the same host.
func (o Origin) IssueURL(project, number string, mergeRequest bool) string {
	host, _, _ := strings.Cut(o.Site, "/")
	if host == "" {
		return ""
	} else if project != "" {
		o.Site = host + "/" + project
	}
	switch gitlab := strings.Contains(host, "gitlab"); {
	case gitlab && mergeRequest:
		return o.address("/-/merge_requests/" + number)
	case gitlab:
		return o.address("/-/issues/" + number)
	case mergeRequest:
		return ""
	}
	return o.address("/issues/" + number)
}
