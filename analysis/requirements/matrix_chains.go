package requirements

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/archls/archls/index"
	"github.com/archls/archls/index/requirement"
)

// chainItem is an item of the matrix, with what its rows share.
type chainItem struct {
	*requirement.Item
	document          *requirement.Document
	parents, children []*chainItem
	// childrenIn is sorted by id.
	childrenIn map[*requirement.Document][]*chainItem
	tests      []*Record
	traced     bool
	// below and status are over the item and its descendants, once a row has asked.
	below  []*Record
	status RowStatus
}

// chains makes the tables of a matrix.
type chains struct {
	snapshot    *index.Snapshot
	matrix      *Matrix
	settings    *requirement.Settings
	columns     []requirement.Column
	items       []*chainItem
	paths       int
	rows, steps int
}

func newChains(snapshot *index.Snapshot, m *Matrix) *chains {
	catalog := snapshot.Requirements()
	b := &chains{snapshot: snapshot, matrix: m, settings: &catalog.Settings}
	for _, column := range b.settings.Columns {
		if column.Key != "" && column.Key != "review_status" && cmp.Or(column.Source, "custom_attribute") == "custom_attribute" {
			b.columns = append(b.columns, column)
			m.Extras = append(m.Extras, cmp.Or(column.Header, column.Key))
		}
	}
	byUID := map[string]*chainItem{}
	for _, d := range catalog.Documents {
		for _, file := range d.Items {
			if it := snapshot.Item(requirement.UIDOf(file)); inMatrix(snapshot, it) {
				byUID[it.UID] = &chainItem{Item: it, document: d, childrenIn: map[*requirement.Document][]*chainItem{}}
				b.items = append(b.items, byUID[it.UID])
			}
		}
	}
	slices.SortFunc(b.items, func(x, y *chainItem) int { return cmp.Compare(x.UID, y.UID) })
	for _, it := range b.items {
		for _, link := range it.Links {
			if parent := byUID[link.UID]; parent != nil && parent != it && (len(parent.children) == 0 || parent.children[len(parent.children)-1] != it) {
				it.parents, parent.children = append(it.parents, parent), append(parent.children, it)
				parent.childrenIn[it.document] = append(parent.childrenIn[it.document], it)
			}
		}
	}
	for _, record := range m.Records {
		for _, uid := range record.Requirements {
			byUID[uid].tests = append(byUID[uid].tests, record)
		}
	}
	return b
}

func (b *chains) ignored(d *requirement.Document) bool {
	return slices.Contains(b.settings.TraceToIgnore, d.Prefix.Value)
}

func tooLarge(limit int, what string) error {
	return fmt.Errorf("the matrix would have more than %d %s, which is the limit; start lower with --trace-from, or leave documents out with `exclude_patterns`", limit, what)
}

// tables adds a table for each path of documents that starts with these.
func (b *chains) tables(path []*requirement.Document) error {
	isLeaf := true
	for _, child := range path[len(path)-1].Children {
		if !slices.Contains(path, child) && !b.settings.Excludes(child.Prefix.Value) {
			isLeaf = false
			if err := b.tables(append(slices.Clip(path), child)); err != nil {
				return err
			}
		}
	}
	if !isLeaf {
		return nil
	}
	b.paths++
	if b.paths > mostTables {
		return tooLarge(mostTables, "paths of documents")
	}
	var table MatrixTable
	for _, d := range path {
		if !b.ignored(d) {
			table.Documents = append(table.Documents, d.Prefix.Value)
		}
	}
	if len(table.Documents) == 0 {
		return nil
	}
	for _, it := range b.items {
		if it.document != path[0] {
			continue
		}
		var ancestors []string
		if b.matrix.Ancestors {
			for _, above := range b.reach(it, func(it *chainItem) []*chainItem { return it.parents })[1:] {
				if !b.ignored(above.document) {
					ancestors = append(ancestors, above.UID)
				}
			}
		}
		if err := b.follow(&table, path, []*chainItem{it}, ancestors); err != nil {
			return err
		}
	}
	b.matrix.Tables = append(b.matrix.Tables, table)
	return nil
}

// reach lists an item and those that it leads to, nearest first.
func (b *chains) reach(it *chainItem, next func(*chainItem) []*chainItem) []*chainItem {
	all, seen := []*chainItem{it}, map[*chainItem]bool{it: true}
	for i := 0; i < len(all); i++ {
		for _, other := range next(all[i]) {
			b.steps++
			if !seen[other] {
				seen[other], all = true, append(all, other)
			}
		}
	}
	return all
}

// follow adds the rows that start with a chain.
func (b *chains) follow(table *MatrixTable, path []*requirement.Document, chain []*chainItem, ancestors []string) error {
	it := chain[len(chain)-1]
	it.traced = true
	var children []*chainItem
	if len(chain) < len(path) {
		children = it.childrenIn[path[len(chain)]]
	}
	if len(children) == 0 || len(it.tests) > 0 {
		row := b.row(path, chain)
		row.Ancestors = ancestors
		if len(children) == 0 {
			row.Tests, row.Status = b.rollUp(it)
		} else {
			row.Tests, row.Status = it.tests, statusOf(it.tests, true)
		}
		table.Rows = append(table.Rows, row)
		b.rows = b.rows + 1
		b.steps = b.steps + len(row.Tests) + len(ancestors)
	}
	if b.rows > mostRows {
		return tooLarge(mostRows, "rows")
	} else if b.steps > mostSteps {
		return tooLarge(mostSteps, "links to tests and items")
	}
	for _, child := range children {
		if err := b.follow(table, path, append(chain, child), ancestors); err != nil {
			return err
		}
	}
	return nil
}

func (b *chains) row(path []*requirement.Document, chain []*chainItem) MatrixRow {
	row := MatrixRow{Review: StateOf(chain[len(chain)-1].Item), SuspectLinks: []string{}}
	for i, child := range chain[1:] {
		parent := chain[i].UID
		if slices.ContainsFunc(Suspect(b.snapshot, child.Item), func(link requirement.Link) bool { return link.UID == parent }) {
			row.SuspectLinks = append(row.SuspectLinks, parent)
		}
	}
	for i, d := range path {
		if b.ignored(d) {
			continue
		} else if i < len(chain) {
			row.Items = append(row.Items, chain[i].Item)
		} else {
			row.Items = append(row.Items, nil)
		}
	}
	for _, column := range b.columns {
		deepest := "-"
		if column.Default != nil {
			deepest = *column.Default
		}
		for _, it := range chain {
			if value, has := it.Attribute(column.Key); has {
				deepest = value
			}
		}
		row.Extras = append(row.Extras, deepest)
	}
	return row
}

func (b *chains) rollUp(it *chainItem) ([]*Record, RowStatus) {
	if it.status == "" {
		testable, seen := false, map[*Record]bool{}
		for _, below := range b.reach(it, func(it *chainItem) []*chainItem { return it.children }) {
			testable = testable || below.Testable
			for _, record := range below.tests {
				b.steps++
				if !seen[record] {
					seen[record], it.below = true, append(it.below, record)
				}
			}
		}
		it.status = statusOf(it.below, testable)
	}
	return it.below, it.status
}
