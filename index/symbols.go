package index

import (
	"slices"

	"github.com/archls/archls/index/lang"
)

// Symbol is a declaration in a file.
type Symbol struct {
	File *File
	lang.Decl
}

// symbolTable finds the files that may declare a name.
type symbolTable struct {
	tree  *tree
	files fileSet
	// keys holds a name's hash above a file's vertex, sorted.
	keys []uint64
	// edited lists files that have changed since keys was made; they are searched directly.
	edited []int32
}

// maxEdited is how many changed files are searched one by one before the table is made again.
const maxEdited = 32

func (s *Snapshot) tabulateSymbols() *symbolTable {
	if last := s.builder.lastSymbols.Load(); last != nil && last.tree == s.tree {
		table := *last
		table.edited = nil
		for v := range s.files.differing(last.files) {
			if f := s.At(v); f.Facts != last.files.at(v).Facts && f.Facts != nil {
				table.edited = append(table.edited, v)
			}
		}
		if len(table.edited) <= maxEdited {
			return &table
		}
	}
	count := 0
	for _, f := range s.All() {
		if f.Facts != nil {
			count += len(f.Facts.Decls)
		}
	}
	table := &symbolTable{tree: s.tree, files: s.files, keys: make([]uint64, 0, count)}
	for v, f := range s.All() {
		if f.Facts != nil {
			for i := range f.Facts.Decls {
				table.keys = append(table.keys, uint64(lang.MemberKey(f.Facts.Decls[i].Name))<<32|uint64(v))
			}
		}
	}
	slices.Sort(table.keys)
	table.keys = slices.Compact(table.keys)
	s.builder.lastSymbols.Store(table)
	return table
}

// Declarations lists every declaration of a name, members too, by path.
func (s *Snapshot) Declarations(name string) []Symbol {
	table, key := s.symbols(), uint64(lang.MemberKey(name))
	vertices := slices.Clone(table.edited)
	for i, _ := slices.BinarySearch(table.keys, key<<32); i < len(table.keys) && table.keys[i]>>32 == key; i++ {
		vertices = append(vertices, int32(uint32(table.keys[i])))
	}
	slices.Sort(vertices)
	var symbols []Symbol
	for _, v := range slices.Compact(vertices) {
		f := s.At(v)
		if f.Facts == nil {
			continue
		}
		for i := range f.Facts.Decls {
			if f.Facts.Decls[i].Name == name {
				symbols = append(symbols, Symbol{f, f.Facts.Decls[i]})
			}
		}
	}
	return symbols
}
