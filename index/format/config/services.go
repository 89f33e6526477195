package config

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/yamldoc"
)

// Service is one declaration of a Compose service, a Kubernetes workload or an ingress.
type Service struct {
	Name string
	Span text.Span
	// Kind is Compose, or the kind of a Kubernetes object.
	Kind             string
	Namespace, Image string
	// Aliases are its other host names, and Labels those of its pods as key=value.
	Aliases, Labels []string
	Needs           []Need
	// Settings are the values whose hosts depend on variables.
	Settings []Setting
	Build    *Build
	// Mounts are written from the file's folder.
	Mounts []string
}

// Build says how a service's image is made. A key that is left out is empty.
type Build struct{ Context, Dockerfile string }

// Setting is an environment variable or an argument.
type Setting struct {
	Key, Value string
	Span       text.Span
}

// Need is a name of something else that a service or a job relies on.
type Need struct {
	Kind, Name string
	// Key is the file of an Extends, or the one entry of a ConfigMap or a Secret that holds the name or is wanted.
	Key  string
	Span text.Span
}

// The kinds of need. Between two services the first of these that there is counts.
const (
	DependsOn = "depends_on"
	Links     = "links"
	Routes    = "routes"
	Host      = "host"
	Extends   = "extends"
	// Mounts names an Object, as its kind and name with a slash between.
	Mounts = "mounts"
	Needs  = "needs"
)

// Object is a Kubernetes Service, ConfigMap or Secret. It is no target, and only leads from one workload to another.
type Object struct {
	Kind, Name, Namespace string
	Span                  text.Span
	// Selector is a Service's, as key=value. Hosts are those that the values of the others name.
	Selector []string
	Hosts    []Need
}

func (r *reader) needs(kind string, names []*yamldoc.Value) (needs []Need) {
	for _, name := range names {
		if name.String() != "" {
			needs = append(needs, Need{Kind: kind, Name: name.Text, Span: name.Span})
		}
	}
	return needs
}

// hosts lists the hosts that some words of a scalar name.
func (r *reader) hosts(v *yamldoc.Value, key, value string) (needs []Need) {
	for _, host := range HostsIn(key, value) {
		needs = append(needs, Need{Kind: Host, Name: host, Span: r.hostSpan(v, host)})
	}
	return needs
}

// hostSpan looks first where a host stands in a URL, since a scheme or a user may have its name too.
func (r *reader) hostSpan(v *yamldoc.Value, host string) text.Span {
	written := v.Span.In(r.content)
	for _, lead := range []string{"@", "//", "=", ""} {
		if i := strings.Index(written, lead+host); i >= 0 {
			return text.At(i+len(lead), i+len(lead)+len(host)).Shift(int(v.Span.Start))
		}
	}
	return v.Span
}

// arguments lists a command's words, each under the flag that it follows.
func arguments(command *yamldoc.Value, each func(v *yamldoc.Value, key, value string)) {
	flag := ""
	for _, v := range command.All() {
		for word := range strings.FieldsSeq(v.Text) {
			key, value, found := strings.Cut(word, "=")
			if !found || !strings.HasPrefix(word, "-") {
				key, value = flag, word
			}
			each(v, key, value)
			flag = ""
			if !found && strings.HasPrefix(word, "-") {
				flag = word
			}
		}
	}
}

var (
	hostInURL    = regexp.MustCompile(`://(?:[^/@\s]*@)?([A-Za-z][\w.-]*)`)
	hostInPairs  = regexp.MustCompile(`(?i)(?:^|[;\s])(?:host|server|data source)=([a-z][\w.-]*)`)
	hostWithPort = regexp.MustCompile(`(?:^|[/@=,;\s"'(\[])([A-Za-z][\w.-]*):(\d+)([\w@.-]?)`)
	bareHost     = regexp.MustCompile(`^[A-Za-z][\w.-]*$`)
	// hostKey matches the keys whose bare value is a host. Under any other, it may be a user's or a database's name.
	hostKey = regexp.MustCompile(`(?i)(?:host(?:s|name)?|addr(?:ess)?|servers?|service|url|uri|endpoint|brokers?|upstream)$`)
)

// lowestPort tells a port from the tag of an image, as in postgres:16.
const lowestPort = 80

// HostsIn lists the host names in the value of a setting.
func HostsIn(key, value string) []string {
	if !strings.ContainsAny(value, ":=") {
		if hostKey.MatchString(key) && bareHost.MatchString(value) {
			return []string{value}
		}
		return nil
	}
	var hosts []string
	for _, form := range []*regexp.Regexp{hostInURL, hostInPairs} {
		for _, match := range form.FindAllStringSubmatch(value, -1) {
			hosts = append(hosts, match[1])
		}
	}
	for _, match := range hostWithPort.FindAllStringSubmatch(value, -1) {
		if port, _ := strconv.Atoi(match[2]); port >= lowestPort && match[3] == "" {
			hosts = append(hosts, match[1])
		}
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}
