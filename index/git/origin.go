package git

import (
	"context"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Origin is where the repository is published.
type Origin struct {
	// Site is the host and path of its web page: "github.com/owner/name".
	Site string
	// Branches names the default branch, or the usual ones if the clone does not say.
	Branches []string
	// Prefix is the workspace's path in the repository, with a final slash, or empty.
	Prefix string
}

var remoteAddress = regexp.MustCompile(`^(?:(?:https?|ssh|git)://(?:[^@/]+@)?([^:/]+)(?::\d+)?/|[^@/]+@([^:/]+):/?)(.+?)(?:\.git)?/?$`)

// Origin reads the remote named origin. Without one on the web, Site is empty.
func (r *Repository) Origin(ctx context.Context) Origin {
	address, _ := r.run(ctx, "config", "--get", "remote.origin.url")
	parts := remoteAddress.FindStringSubmatch(strings.TrimSpace(address))
	if parts == nil {
		return Origin{Prefix: r.prefix}
	}
	origin := Origin{Site: parts[1] + parts[2] + "/" + parts[3], Branches: []string{"HEAD", "main", "master"}, Prefix: r.prefix}
	if ref, err := r.run(ctx, "symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"); err == nil {
		origin.Branches = []string{"HEAD", strings.TrimPrefix(strings.TrimSpace(ref), "refs/remotes/origin/")}
	}
	return origin
}

var filePage = regexp.MustCompile(`^/(?:-/)?(?:blob|tree|raw|src)/(.*)`)

// rawHost serves the files of GitHub's repositories as they are.
const rawHost = "raw.githubusercontent.com/"

// versioned returns the end of a link to one of the repository's own files: a branch, tag or commit, and then the path.
func (o Origin) versioned(link string) (string, bool) {
	_, address, _ := strings.Cut(link, "://")
	address = strings.TrimPrefix(address, "www.")
	repository, isRaw := strings.CutPrefix(address, rawHost)
	if isRaw {
		address = "github.com/" + repository
	}
	if o.Site == "" || len(address) < len(o.Site) || !strings.EqualFold(address[:len(o.Site)], o.Site) {
		return "", false
	}
	if isRaw {
		return strings.CutPrefix(address[len(o.Site):], "/")
	}
	page := filePage.FindStringSubmatch(address[len(o.Site):])
	if page == nil {
		return "", false
	}
	return page[1], true
}

// HasFile reports whether a link leads to one of the repository's own files, in any version.
func (o Origin) HasFile(link string) bool {
	_, own := o.versioned(link)
	return own
}

// Path returns what follows the default branch in a link to one of the repository's
// own files: its path from the top, with any query and fragment.
func (o Origin) Path(link string) (string, bool) {
	versioned, _ := o.versioned(link)
	for _, branch := range o.Branches {
		if file, ok := strings.CutPrefix(strings.TrimPrefix(versioned, "refs/heads/"), branch+"/"); ok {
			return file, true
		}
	}
	return "", false
}

// pages returns how the host spells the pages of a commit, of a file, and a line.
func (o Origin) pages() (commit, file, line string) {
	switch host, _, _ := strings.Cut(o.Site, "/"); {
	case strings.Contains(host, "gitlab"):
		return "/-/commit/", "/-/blob/", "#L"
	case host == "bitbucket.org":
		return "/commits/", "/src/", "#lines-"
	case host == "codeberg.org" || strings.Contains(host, "gitea"):
		return "/commit/", "/src/commit/", "#L"
	}
	return "/commit/", "/blob/", "#L"
}

// sourceQuery asks the host for a doc's source.
func (o Origin) sourceQuery() string {
	switch _, file, _ := o.pages(); file {
	case "/src/":
		return "?fileviewer=file-view-default"
	case "/src/commit/":
		return "?display=source"
	}
	return "?plain=1"
}

func (o Origin) address(page string) string {
	host, repository, _ := strings.Cut(o.Site, "/")
	return (&url.URL{Scheme: "https", Host: host, Path: "/" + repository + page}).String()
}

// CommitURL returns a commit's page, or "" if the repository has no site.
func (o Origin) CommitURL(commit ID) string {
	if o.Site == "" || commit == "" {
		return ""
	}
	page, _, _ := o.pages()
	return o.address(page + string(commit))
}

// LineURL returns the page of a file in a commit, at a line unless that is 0, or "".
func (o Origin) LineURL(commit ID, file string, line int) string {
	if o.Site == "" || commit == "" {
		return ""
	}
	_, page, anchor := o.pages()
	address := o.address(page + string(commit) + "/" + o.Prefix + file)
	if line > 0 && slices.Contains([]string{".md", ".mdx", ".markdown", ".rst", ".adoc", ".asciidoc"}, strings.ToLower(path.Ext(file))) {
		address += o.sourceQuery() // a rendered doc has no lines
	}
	if line > 0 {
		address += anchor + strconv.Itoa(line)
	}
	return address
}
