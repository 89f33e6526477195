package config

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/archls/archls/index/yamldoc"
)

var compose = dialect{
	name: Compose, matches: isCompose,
	keys: []key{
		{at: "services * build", required: true, part: relative, from: fromProject},
		{at: "services * build context", required: true, part: relative, from: fromProject},
		{at: "services * build dockerfile", required: true, part: relative, from: fromContext},
		{at: "services * volumes", part: bindSource, from: mounted},
		{at: "services * volumes source", part: dotted, from: mounted},
		// These are often left for each developer to write.
		{at: "services * env_file", part: relative, from: fromProject},
		{at: "services * env_file path", part: relative, from: fromProject},
		{at: "secrets * file", part: relative, from: fromProject},
		{at: "configs * file", required: true, part: relative, from: fromProject},
		{at: "services * extends file", required: true, part: relative, from: fromProject},
		{at: "services * develop watch path", required: true, part: relative, from: fromProject},
		{at: "include", required: true, part: relative},
		{at: "include path|project_directory", required: true, part: relative},
		// All other paths are within a container.
		{at: "**", part: nothing},
	},
	read: (*reader).readCompose,
}

var (
	composeName = regexp.MustCompile(`(?:^|[._-])compose(?:[._-]|$)`)
	// firstCompose is a name that Compose looks for by itself.
	firstCompose = regexp.MustCompile(`^(?:docker-)?compose\.ya?ml$`)
)

// isCompose takes a file by its name, or else if each of its services has an image or a build of Compose's form.
func isCompose(file string, root *yamldoc.Value) bool {
	services := root.Get("services").Pairs()
	if composeName.MatchString(path.Base(file)) {
		return len(services) > 0 || root.Get("include") != nil
	}
	isOther := func(service yamldoc.Entry) bool {
		return !service.Value.Get("image").Is(yamldoc.Scalar) && service.Value.Get("build") == nil
	}
	isForeignKey := func(entry yamldoc.Entry) bool {
		return !slices.Contains(composeKeys, entry.Key.Text) && !strings.HasPrefix(entry.Key.Text, "x-")
	}
	return len(services) > 0 && !slices.ContainsFunc(services, isOther) && !slices.ContainsFunc(root.Pairs(), isForeignKey)
}

var composeKeys = []string{"version", "name", "include", "services", "networks", "volumes", "configs", "secrets", "models"}

// fromProject allows for an override, whose paths are read from the folder of the first file on the command line.
func fromProject(s site, p *Path) {
	if !firstCompose.MatchString(path.Base(s.file)) && s.folder != "." {
		p.Anchor = Upward
	}
}

func fromContext(s site, p *Path) {
	context := s.sibling("context")
	p.Base, p.Anchor = below(s.folder, context.String()), Fixed
	fromProject(s, p)
	if context == nil && !firstCompose.MatchString(path.Base(s.file)) { // another file may give it
		p.Required = false
	}
}

// mounted requires only a file, since Docker makes a folder that is missing.
func mounted(s site, p *Path) {
	fromProject(s, p)
	name := strings.TrimLeft(path.Base(p.Text), ".")
	p.Required = hasExtension.MatchString(name) && path.Ext(name) != ".d"
}

// volume matches the source of SOURCE:TARGET, if it is a relative path or starts with a variable.
var volume = regexp.MustCompile(`^((?:\.|\$\{[^}]*\}|\$)(?:\$\{[^}]*\}|[^:])*):`)

func bindSource(value string) string {
	if match := volume.FindStringSubmatch(value); match != nil {
		return match[1]
	}
	return ""
}

func (r *reader) readCompose(root *yamldoc.Value) {
	for _, entry := range root.Get("services").Pairs() {
		v := entry.Value
		s := Service{Name: entry.Key.Text, Span: entry.Key.Span, Kind: string(Compose), Image: v.Get("image").String(), Needs: r.composeNeeds(v)}
		if build := v.Get("build"); !build.Is(yamldoc.Null) {
			s.Build = &Build{cmp.Or(build.Text, build.Get("context").String()), build.Get("dockerfile").String()}
		}
		s.Aliases = slices.Concat(texts(v.Get("container_name")), texts(v.Get("hostname")))
		for _, network := range v.Get("networks").Pairs() {
			s.Aliases = append(s.Aliases, texts(network.Value.Get("aliases"))...)
		}
		for _, mount := range v.Get("volumes").All() {
			if source := cmp.Or(bindSource(mount.Text), dotted(mount.Get("source").String())); source != "" {
				s.Mounts = append(s.Mounts, source)
			}
		}
		r.readSettings(&s, v)
		r.Services = append(r.Services, s)
	}
}

func (r *reader) composeNeeds(service *yamldoc.Value) []Need {
	needs := r.needs(DependsOn, keysOrItems(service.Get("depends_on")))
	add := func(kind string, v *yamldoc.Value, name string) {
		span, _ := r.narrow(v, name)
		needs = append(needs, Need{Kind: kind, Name: name, Span: span})
	}
	// Compose starts first the service whose network, processes or volumes another shares.
	for _, key := range []string{"network_mode", "ipc", "pid"} {
		if name, isShared := strings.CutPrefix(service.Get(key).String(), "service:"); isShared {
			add(DependsOn, service.Get(key), name)
		}
	}
	for _, from := range service.Get("volumes_from").All() {
		name, _, _ := strings.Cut(from.Text, ":")
		add(DependsOn, from, name)
	}
	for _, link := range service.Get("links").All() {
		name, _, _ := strings.Cut(link.Text, ":")
		add(Links, link, name)
	}
	if extends := service.Get("extends"); extends != nil {
		base := cmp.Or(extends.Get("service"), extends)
		needs = append(needs, Need{Kind: Extends, Name: base.Text, Key: extends.Get("file").String(), Span: base.Span})
	}
	return needs
}

func (r *reader) readSettings(s *Service, service *yamldoc.Value) {
	add := func(v *yamldoc.Value, key, value string) {
		if strings.Contains(value, "$") {
			s.Settings = append(s.Settings, Setting{key, value, v.Span})
		} else {
			s.Needs = append(s.Needs, r.hosts(v, key, value)...)
		}
	}
	// A variable with no value takes the one of the environment.
	passOn := func(name *yamldoc.Value) { add(name, name.Text, "${"+name.Text+"}") }
	environment := service.Get("environment")
	for _, entry := range environment.Pairs() {
		if entry.Value.Is(yamldoc.Null) {
			passOn(entry.Key)
		} else {
			add(entry.Value, entry.Key.Text, entry.Value.Text)
		}
	}
	for _, item := range environment.All() {
		if key, value, hasValue := strings.Cut(item.Text, "="); hasValue {
			add(item, key, value)
		} else if item.Is(yamldoc.Scalar) {
			passOn(item)
		}
	}
	arguments(service.Get("command"), add)
	arguments(service.Get("entrypoint"), add)
}
