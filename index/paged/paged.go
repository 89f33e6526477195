// Package paged is an immutable list whose changed copies share what they have in common.
// A change costs a page and the table of pages, not the list.
package paged

import (
	"iter"
	"slices"
)

// pageSize is about the square root of a large workspace's files, so a page costs as much as the table.
const pageSize = 256

// List is a list of fixed length. The zero List is empty.
type List[T any] struct{ pages [][]T }

// Of makes a list of items, which the caller must not change afterwards.
func Of[T any](items []T) List[T] { return List[T]{slices.Collect(slices.Chunk(items, pageSize))} }

// At returns an item.
func (l List[T]) At(i int32) T { return l.pages[uint32(i)/pageSize][uint32(i)%pageSize] }

// All yields the items in order.
func (l List[T]) All() iter.Seq2[int32, T] {
	return func(yield func(int32, T) bool) {
		for p, page := range l.pages {
			for i, item := range page {
				if !yield(int32(p*pageSize+i), item) {
					return
				}
			}
		}
	}
}

// With returns a copy that has other items at some places.
func (l List[T]) With(changes map[int32]T) List[T] {
	pages := slices.Clone(l.pages)
	for i, item := range changes {
		p := i / pageSize
		if &pages[p][0] == &l.pages[p][0] {
			pages[p] = slices.Clone(pages[p])
		}
		pages[p][i%pageSize] = item
	}
	return List[T]{pages}
}

// Differing lists, in order, the places at which a list of the same length has another item.
func (l List[T]) Differing(other List[T], same func(a, b T) bool) (places []int32) {
	for p, page := range l.pages {
		if &page[0] == &other.pages[p][0] {
			continue
		}
		for i := range page {
			if !same(page[i], other.pages[p][i]) {
				places = append(places, int32(p*pageSize+i))
			}
		}
	}
	return places
}
