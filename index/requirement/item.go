// Package requirement reads a jamb project as it is: documents, each a folder with a
// .jamb.yml, and their items, a YAML file each. It reads them as jamb does, so that the
// two tools agree on every hash.
package requirement

import (
	"crypto/sha256"
	"encoding/base64"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/yamldoc"
)

// The types of item. Only a Requirement is normative.
const (
	Requirement = "requirement"
	Heading     = "heading"
)

// Keys lists the fields that have a meaning. Any other is a custom attribute.
var Keys = []string{"header", "text", "type", "links", "active", "derived", "testable", "level", "reviewed"}

// Item is a requirement, a heading or a note. It is immutable.
type Item struct {
	UID, Text, Header, Type   string
	Active, Derived, Testable bool
	// Level is a heading's depth, or 0.
	Level int
	Links []Link
	// Hash is that of the content now; Reviewed is what it was when last reviewed, if ever.
	Hash, Reviewed string
	// Problems holds what jamb could not read, or would pass over. Broken is set if it is not YAML.
	Problems []yamldoc.Problem
	Broken   bool

	root *yamldoc.Value
}

// Link goes from an item to a parent.
type Link struct {
	UID  string
	Span text.Span
	// Hash is the parent's when the link was last verified, if ever.
	Hash string

	entry yamldoc.Entry
}

// MayBeItem reports whether a file in a document's folder has a name that an item could have.
func MayBeItem(file string) bool {
	stem, ok := strings.CutSuffix(strings.ToLower(file), ".yml")
	return ok && stem != "" && stem[len(stem)-1] >= '0' && stem[len(stem)-1] <= '9'
}

// UIDOf returns the id of the item in a file.
func UIDOf(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

var storedHash = regexp.MustCompile(`^[A-Za-z0-9_-]{20,}$`)

// ParseItem reads an item from whatever parses.
func ParseItem(file, content string) *Item {
	parsed := yamldoc.Parse(content)
	it := &Item{UID: UIDOf(file), Type: Requirement, Problems: parsed.Problems, Broken: len(parsed.Problems) > 0}
	if len(parsed.Documents) > 0 {
		it.root = parsed.Documents[0]
	}
	if len(parsed.Documents) > 1 && !it.Broken {
		it.Broken = true
		it.complain(parsed.Documents[1], "an item is one YAML document, and this is a second")
	} else if !it.root.Is(yamldoc.Mapping) && !it.root.Is(yamldoc.Null) {
		it.complain(it.root, "an item is a mapping with keys such as `text`, but this is "+it.root.Kind.String())
	}
	get := it.root.Get
	if get("text") != nil {
		it.Text, _ = printed(get("text"))
	}
	if get("type") != nil {
		it.Type, _ = printed(get("type"))
	}
	if truthy(get("header")) {
		it.Header, _ = printed(get("header"))
	}
	if hash, isString := printed(get("reviewed")); isString {
		it.Reviewed = hash
	}
	it.Active = get("active") == nil || truthy(get("active"))
	it.Testable = get("testable") == nil || truthy(get("testable"))
	it.Derived = truthy(get("derived"))
	if level, _ := printed(get("level")); truthy(get("level")) {
		var err error
		if it.Level, err = strconv.Atoi(level); err != nil {
			it.complain(get("level"), "`level` is a whole number")
		}
	}
	it.readLinks(get("links"))
	it.Hash = it.hash()
	return it
}

func (it *Item) complain(v *yamldoc.Value, message string) {
	if !it.Broken || len(it.Problems) == 0 { // else it may be an echo of the syntax error
		it.Problems = append(it.Problems, yamldoc.Problem{Span: v.Span, Message: message})
	}
}

func (it *Item) readLinks(list *yamldoc.Value) {
	if !list.Is(yamldoc.List) {
		if truthy(list) {
			it.complain(list, "`links` is a list, with a dash before each id; as written, it gives no link")
		}
		return
	}
	for _, v := range list.Items {
		entries := v.Entries
		if _, isString := printed(v); isString {
			entries = []yamldoc.Entry{{Key: v}}
		} else if !v.Is(yamldoc.Mapping) && !v.Is(yamldoc.Null) {
			it.complain(v, "a link is an item's id, and this is no string")
		}
		for _, entry := range entries {
			uid, _ := printed(entry.Key)
			link := Link{UID: strings.TrimSpace(uid), Span: entry.Key.Span, entry: entry}
			if hash, _ := printed(entry.Value); storedHash.MatchString(hash) {
				link.Hash = hash
			}
			if link.UID != "" {
				it.Links = append(it.Links, link)
			}
		}
	}
}

// Parents lists the ids that the item links to, sorted, with repeats.
func (it *Item) Parents() []string {
	var uids []string
	for _, link := range it.Links {
		uids = append(uids, link.UID)
	}
	slices.Sort(uids)
	return uids
}

func (it *Item) hash() string {
	uids := it.Parents()
	for i := range uids {
		uids[i] = quoted(uids[i])
	}
	sum := sha256.Sum256([]byte(norm.NFC.String(it.Text) + "|" + norm.NFC.String(it.Header) + "|[" + strings.Join(uids, ", ") + "]|" + it.Type))
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

// Normative reports whether the item is a requirement.
func (it *Item) Normative() bool { return it.Type == Requirement }

// Attribute returns a field as jamb prints it, if it has a value.
func (it *Item) Attribute(key string) (string, bool) {
	value, _ := printed(it.root.Get(key))
	return value, !it.root.Get(key).Is(yamldoc.Null)
}

// Attributes lists the keys of the custom attributes, as written.
func (it *Item) Attributes() []string {
	var keys []string
	for _, entry := range it.root.Pairs() {
		if !slices.Contains(Keys, entry.Key.Text) && !slices.Contains(keys, entry.Key.Text) {
			keys = append(keys, entry.Key.Text)
		}
	}
	return keys
}

// Key returns where the first of some keys stands that the item has, or else where the item starts.
func (it *Item) Key(keys ...string) text.Span {
	for _, key := range keys {
		if entry := it.entry(key); entry.Key != nil {
			return entry.Key.Span
		}
	}
	if it.root == nil {
		return text.Span{}
	}
	return it.root.Span
}

func (it *Item) entry(key string) (found yamldoc.Entry) {
	for _, entry := range it.root.Pairs() {
		if entry.Key.Text == key {
			found = entry
		}
	}
	return found
}
