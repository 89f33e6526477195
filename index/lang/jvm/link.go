package jvm

// A name resolves by declared package, never by folder. Every package that is looked up, found or not,
// goes into Reads, since a declaration that appears there later changes the links.

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/archls/archls/index/lang"
)

// Linker implements lang.Resolver.
func (r *resolver) Linker(factsOf func(string) *lang.Facts) lang.Linker {
	packages := sync.OnceValue(func() map[string]*jvmPackage { return r.packagesOf(factsOf) })
	return func(file string) lang.Links {
		l := linking{factsOf: factsOf, packages: packages(), facts: factsOf(file), from: r.byPath[file], read: map[string]bool{}}
		if l.from == nil {
			l.from = placeOf(file)
		}
		return l.link()
	}
}

// linking is the work on one file.
type linking struct {
	lang.Links
	factsOf  func(string) *lang.Facts
	packages map[string]*jvmPackage
	facts    *lang.Facts
	from     *place
	read     map[string]bool
	// open lists the packages whose names need no import: the file's own, then its wildcards.
	open []openPackage
	// mentioned holds the names that the file declares or uses, and with its dot each that follows a receiver.
	// selves holds the types that `this` can have: those that the file declares or extends.
	mentioned, selves map[string]bool
	// near lists the packages that the file takes anything from.
	near []*jvmPackage
}

type openPackage struct {
	*jvmPackage
	index int32
}

// scopeOf keeps packages apart from the folders that other languages use as scopes.
func scopeOf(name string) string { return "jvm:" + name }

// lookUp returns a package, or nil. Either answer may change, so both are noted as read.
func (l *linking) lookUp(name string) *jvmPackage {
	p := l.packages[name]
	if !l.read[name] {
		l.read[name], l.Reads = true, append(l.Reads, scopeOf(name))
		if p != nil {
			p.once.Do(func() { p.read(l.factsOf) })
			l.near = append(l.near, p)
		}
	}
	return p
}

// generated matches the classes that common build tools write into a project's own packages.
var generated = regexp.MustCompile(`^(?:R2?|BR|BuildConfig|Res|(?:Dagger|Immutable|Q)[A-Z].*|.*_.*|.*(?:Binding|Args|Directions|Grpc|Protos?|OuterClass|JsonAdapter))$`)

func (l *linking) link() lang.Links {
	l.Scope = scopeOf(l.facts.Package)
	l.mentioned = map[string]bool{anyType: true}
	l.selves = map[string]bool{anyType: true}
	own := map[string]bool{}
	for _, d := range l.facts.Decls {
		l.mentioned[d.Name], own[d.Name] = true, own[d.Name] || d.Owner == ""
		if d.Kind == lang.Type || d.Kind == lang.Interface {
			l.selves[d.Name] = true
		}
	}
	for _, alias := range l.facts.Aliases {
		receiver, _, _ := strings.Cut(alias.As, ".")
		l.selves[receiver] = true
	}
	for _, use := range l.facts.Uses {
		head, _, _ := strings.Cut(use.Name, ".")
		l.mentioned[cmp.Or(head, use.Name)] = true
	}
	if p := l.lookUp(l.facts.Package); p != nil {
		l.open = append(l.open, openPackage{p, lang.None})
	}
	for i, spec := range l.facts.Imports {
		name, wildcard := strings.CutSuffix(spec.Spec, ".*")
		if wildcard {
			if p := l.lookUp(name); p != nil {
				l.open = append(l.open, openPackage{p, int32(i)})
				continue
			}
		}
		if !l.qualified(name, lang.Link{Kind: spec.Kind, Import: int32(i), Use: lang.None}) && l.isMissing(name) {
			l.Unresolved = append(l.Unresolved, int32(i))
		}
	}
	for i, use := range l.facts.Uses {
		name, received := strings.CutPrefix(use.Name, ".")
		head, _, dotted := strings.Cut(name, ".")
		link := lang.Link{Import: use.Import, Use: int32(i)}
		switch {
		case use.Import != lang.None:
			if dotted && !l.from.kotlin { // which member tells the file, for a facade of several
				l.qualified(l.facts.Imports[use.Import].Spec+name[len(head):], link)
			}
		case own[head] && lang.IsCapitalised(head):
		case !l.unqualified(name, received, own[head], link) && dotted && !lang.IsCapitalised(head):
			l.qualified(name, link)
		}
	}
	return l.Links
}

// isMissing reports whether an import that found nothing names a class in a package of the workspace's main code.
func (l *linking) isMissing(name string) bool {
	for i := range name {
		if class, _, _ := strings.Cut(name[i+1:], "."); name[i] == '.' && lang.IsCapitalised(class) {
			p := l.packages[name[:i]]
			return p != nil && p.exports[class] == nil && !generated.MatchString(class) && slices.ContainsFunc(p.files, func(f *place) bool { return !f.test })
		}
	}
	return false
}

// qualified links to what a name means that starts with its package.
func (l *linking) qualified(name string, link lang.Link) bool {
	const deepest = 24
	for at, n := 0, 0; n < deepest; n++ {
		dot := strings.IndexByte(name[at:], '.')
		if dot < 0 {
			break
		}
		at += dot + 1
		if link.Import == lang.None && lang.IsCapitalised(name[at-dot-1:]) {
			break
		}
		if p := l.lookUp(name[:at-1]); p != nil && l.take(l.importable(p, name[at:]), name[at:], link) {
			return true
		}
	}
	// Kotlin can import from the package that has no name.
	return l.from.kotlin && link.Import != lang.None && lang.IsCapitalised(name) && l.lookUp("") != nil && l.take(l.importable(l.packages[""], name), name, link)
}

// importable lists what a name means in a package. Of several extensions, those of `this`
// win if no call has a receiver, and else those of types that the file mentions.
func (l *linking) importable(p *jvmPackage, name string) []*export {
	head, _, _ := strings.Cut(name, ".")
	exports := p.exports[head]
	if len(exports) < 2 {
		return exports
	}
	tiers := []map[string]bool{l.selves, l.mentioned}
	if l.mentioned["."+head] {
		tiers = tiers[1:]
	}
	for _, receivers := range tiers {
		if likely := slices.DeleteFunc(slices.Clone(exports), func(o *export) bool { return o.receiver != "" && !receivers[o.receiver] }); len(likely) > 0 {
			return likely
		}
	}
	return exports
}

// standardNames are the functions of Kotlin's own library that projects most often overload.
var standardNames = strings.Fields(`add all also and any apply close contains copy count equals filter find first flatMap fold forEach format get
	invoke isEmpty isNotEmpty joinToString last length let map minus name or orEmpty plus put read remove replace run set shl shr size split
	take toByteArray toInt toList toLong toMap toSet toString trim use value with write xor`)

var standardTypes = strings.Fields(`Array ByteArray Exception List Map Pair Regex Result Sequence Set String`)

// unqualified links to what a name means in the first open package that has it.
// Without types an extension is a guess: the file mentions the type that it extends,
// or else nothing in the file, the standard library or a type near by has the name.
func (l *linking) unqualified(name string, received, own bool, link lang.Link) bool {
	for _, p := range l.open {
		exports := l.importable(p.jvmPackage, name)
		if len(exports) == 0 {
			continue
		}
		head, _, _ := strings.Cut(name, ".")
		rivalled := own || among(head, standardNames...) || slices.ContainsFunc(l.near, func(p *jvmPackage) bool { return p.members[head] })
		exports = slices.DeleteFunc(slices.Clone(exports), func(o *export) bool {
			if o.receiver == "" { // a function may bear the name of a standard type, which nearly every use then means
				return received || (!o.isType && among(head, standardTypes...))
			}
			return rivalled && !l.selves[o.receiver] && (!received || !l.mentioned[o.receiver])
		})
		link.Import = p.index
		if l.take(exports, name, link) {
			return true
		}
	}
	return false
}

// take links to the nearest files behind each offer, and reports whether there were any.
func (l *linking) take(exports []*export, name string, link lang.Link) (found bool) {
	for _, o := range exports {
		if (l.from.kotlin && o.facade) || (!l.from.kotlin && !o.isType) {
			continue
		}
		files := o.files
		link.Name = name
		if o.facade {
			files, link.Name = l.behindFacade(files, name)
		}
		nearest := l.from.nearest(files)
		found = found || len(nearest) > 0
		if slices.Contains(nearest, l.from) {
			continue
		}
		for _, to := range nearest {
			link.To = to.path
			l.Links.Links = append(l.Links.Links, link)
		}
	}
	return found
}

// behindFacade finds the function, or the property of the getter or setter, that FooKt.member means.
func (l *linking) behindFacade(files []*place, name string) ([]*place, string) {
	_, member, _ := strings.Cut(name, ".")
	member, _, _ = strings.Cut(member, ".")
	var declaring []*place
	for _, file := range files {
		for _, a := range l.factsOf(file.path).Aliases {
			if a.Name != "" && (a.Name == member || strings.EqualFold("get"+a.Name, member) || strings.EqualFold("set"+a.Name, member)) {
				declaring, name = append(declaring, file), a.Name
				break
			}
		}
	}
	if declaring == nil {
		return files, name
	}
	return declaring, name
}
