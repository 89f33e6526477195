package requirements

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/requirement"
	"github.com/archls/archls/index/text"
)

// History is what a review asks of the past.
type History interface {
	// Texts yields the committed versions of a file, newest first.
	Texts(file string) iter.Seq[string]
}

// Action is what to record in an item.
type Action struct {
	// Mark vouches for the item's own content, and Clear for its links. Reset forgets both.
	Mark, Clear, Reset bool
	// Parents, if any, lists the only links to clear.
	Parents []string
}

// Proposal is the edits that record an action, with what they vouch for. Its JSON is a contract.
type Proposal struct {
	UID  string `json:"uid"`
	Path string `json:"path"`
	// Changes has an entry for the item if it is marked, and for each parent whose link is cleared.
	Changes []Change    `json:"changes"`
	Reset   bool        `json:"reset"`
	Edits   []text.Edit `json:"-"`
}

// Change is how an item differs from the version that a hash vouched for.
type Change struct {
	UID string `json:"uid"`
	// First is set if no hash was recorded. Otherwise Known says whether history has that version.
	First bool `json:"first"`
	Known bool `json:"known"`
	// Fields lists what differs; with no earlier version, all there is.
	Fields []Field `json:"fields"`
}

// Field is one part of an item's content, then and now.
type Field struct {
	Name   string `json:"name"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// Select returns the items that a label names: an id, a document's prefix, or the path of either.
func Select(snapshot *index.Snapshot, label string) (files []string, found bool) {
	catalog := snapshot.Requirements()
	if file := catalog.Path(label); file != "" {
		return []string{file}, true
	}
	for _, d := range catalog.Documents {
		if slices.Contains(d.Items, label) {
			return []string{label}, true
		}
		if d.Prefix.Value == label || d.Prefix.Path == label || strings.TrimSuffix(d.Prefix.Path, "/"+requirement.DocumentFile) == label {
			return d.Items, true
		}
	}
	return nil, false
}

// Reviewer proposes reviews of the items of one snapshot.
type Reviewer struct {
	Snapshot *index.Snapshot
	// Past may be nil, where nobody reads the changes.
	Past History

	changes map[[2]string]Change
}

// ProposeAll works out an action on several items. One that cannot take it costs only
// itself: the others come with the error.
func (r *Reviewer) ProposeAll(files []string, action Action) ([]Proposal, error) {
	for _, uid := range action.Parents {
		if r.Snapshot.Item(uid) == nil {
			return nil, fmt.Errorf("no item has the id %q", uid)
		}
	}
	var proposals []Proposal
	var refused []error
	for _, file := range files {
		if p, err := r.Propose(file, action); err != nil {
			refused = append(refused, err)
		} else {
			proposals = append(proposals, p)
		}
	}
	return proposals, errors.Join(refused...)
}

// Propose works out an action on the item in a file.
func (r *Reviewer) Propose(file string, action Action) (Proposal, error) {
	f := r.Snapshot.File(file)
	if f.Item == nil {
		return Proposal{}, fmt.Errorf("%s cannot be read: %w", file, f.Problem)
	}
	it := f.Item
	p := Proposal{UID: it.UID, Path: file, Changes: []Change{}, Reset: action.Reset}
	want := it.Stamps()
	if action.Reset {
		want = requirement.Stamps{}
	}
	if action.Mark && it.Reviewed != it.Hash {
		want.Reviewed = it.Hash
		p.Changes = append(p.Changes, r.change(it, it.Reviewed))
	}
	for _, link := range it.Links {
		parent := r.Snapshot.Item(link.UID)
		if !action.Clear || parent == nil || parent == it || parent.Broken || (len(action.Parents) > 0 && !slices.Contains(action.Parents, link.UID)) {
			continue
		}
		want.Links[link.UID] = parent.Hash
		if link.Hash != parent.Hash {
			p.Changes = append(p.Changes, r.change(parent, link.Hash))
		}
	}
	var err error
	p.Edits, err = requirement.Restamp(file, r.Snapshot.Text(file), want)
	return p, err
}

// change compares an item with its version of a hash. Many children ask about one parent.
func (r *Reviewer) change(it *requirement.Item, hash string) Change {
	change, known := r.changes[[2]string{it.UID, hash}]
	if known {
		return change
	}
	change = Change{UID: it.UID, First: hash == "", Fields: []Field{}}
	then := &requirement.Item{Type: requirement.Requirement}
	file := r.Snapshot.Requirements().Path(it.UID)
	if hash != "" && r.Past != nil {
		for content := range r.Past.Texts(file) {
			if old := requirement.ParseItem(file, content); old.Hash == hash {
				then, change.Known = old, true
				break
			}
		}
	}
	for _, field := range []Field{
		{"header", then.Header, it.Header}, {"text", then.Text, it.Text}, {"type", then.Type, it.Type},
		{"links", strings.Join(then.Parents(), ", "), strings.Join(it.Parents(), ", ")},
	} {
		if field.Before != field.After {
			change.Fields = append(change.Fields, field)
		}
	}
	if r.changes == nil {
		r.changes = map[[2]string]Change{}
	}
	r.changes[[2]string{it.UID, hash}] = change
	return change
}
