package text

import "testing"

func TestSpliceKeepsOtherBytes(t *testing.T) {
	// In each text, "old" stands at the given offset once it is decoded.
	for _, c := range []struct {
		name, raw, want string
		at              int
	}{
		{"Latin-1", "\xfc old \xdf", "\xfc né \xdf", 2},
		{"Latin-1 behind a mark", "\xef\xbb\xbf\xfc old \xdf", "\xef\xbb\xbf\xfc né \xdf", 2},
		{"first word behind a mark", "\xef\xbb\xbfold\xdf", "\xef\xbb\xbfné\xdf", 0},
		{"UTF-16 with a lone surrogate", "\xff\xfe\x00\xd8 \x00o\x00l\x00d\x00\x00\xdc", "\xff\xfe\x00\xd8 \x00n\x00\xe9\x00\x00\xdc", 4},
		{"big-endian UTF-16", "\xfe\xff\x00o\x00l\x00d\x00!", "\xfe\xff\x00n\x00\xe9\x00!", 0},
	} {
		got, err := Splice([]byte(c.raw), []Edit{{Place: Place{Span: At(c.at, c.at+len("old"))}, New: "né"}})
		if err != nil || string(got) != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, err, c.want)
		}
	}
}

func TestBefore(t *testing.T) {
	// "a bb c dd e" becomes "a xxxx c  e".
	edits := []Edit{{Place: Place{Span: At(7, 9)}}, {Place: Place{Span: At(2, 4)}, New: "xxxx"}}
	for offset, want := range map[int32]int32{0: 0, 2: 2, 5: 2, 7: 5, 10: 10} {
		if got := Before(edits)(offset); got != want {
			t.Errorf("Before(%d) = %d, want %d", offset, got, want)
		}
	}
}
