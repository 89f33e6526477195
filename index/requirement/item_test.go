package requirement

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/archls/archls/index/text"
)

func TestHashesAreJambs(t *testing.T) {
	var vectors []struct{ YAML, Preimage, Hash string }
	raw, err := os.ReadFile("../../testdata/jamb-hashes.json")
	if err == nil {
		err = json.Unmarshal(raw, &vectors)
	}
	if err != nil || len(vectors) == 0 {
		t.Fatal("no vectors: ", err)
	}
	for _, v := range vectors {
		if it := ParseItem("A1.yml", v.YAML); it.Hash != v.Hash {
			t.Errorf("%q was read as %+v, and should hash %q", v.YAML, it, v.Preimage)
		}
	}
}

// The answers are PyYAML's.
func TestValuesPrintAsInPython(t *testing.T) {
	for written, want := range map[string]string{
		"0x1F": "31", "-0b11": "-3", "1_000": "1000", "1:30": "90", "08": "08", "0o7": "0o7", "1e3": "1e3", "1.0e+16": "1e+16", ".5": "0.5",
		"0.00001": "1e-05", "3.": "3.0", "'012'": "012", "!!str no": "no", "Off": "False", "y": "y", "-.inf": "-inf",
		"2026-1-5 3:04:05.5 +1": "2026-01-05 03:04:05.500000+01:00", `[a, 1, {b: ~}, "\e"]`: `['a', 1, {'b': None}, '\x1b']`,
	} {
		if got := ParseItem("A1.yml", "text: "+written).Text; got != want {
			t.Errorf("%s prints as %s, not %s", written, got, want)
		}
	}
}

// Each layout gets its stamps and loses them again. § stands for a hash.
func TestRestampChangesNothingElse(t *testing.T) {
	for _, c := range [][3]string{
		{"text: a # why\nlinks:\n  - P1 # so\n  - 'P2'\n", "text: a # why\nlinks:\n  - P1: § # so\n  - 'P2': §\nreviewed: §\n"},
		{"links: [P1, \"P2\"]\r\ntext: a\r\n", "links: [P1: §, \"P2\": §]\r\ntext: a\r\nreviewed: §\r\n"},
		{"# note\ntext: |\n  no line end", "# note\nreviewed: §\ntext: |\n  no line end"},
		{"text: a\n...\n", "reviewed: §\ntext: a\n...\n"},
		{"  text: a\n", "  text: a\n  reviewed: §\n"},
		{"", "reviewed: §\n"},
		{"{text: a}\n", "{reviewed: §, text: a}\n", "{reviewed: null, text: a}\n"},
		{"reviewed: null # by whom?\ntext: a\n", "reviewed: § # by whom?\ntext: a\n"},
		{"reviewed:\nlinks:\n- P1: short\n", "reviewed: §\nlinks:\n- P1: §\n", "links:\n- P1\n"},
		{"links:\n- P1:\n  P2:\n", "links:\n- P1: §\n  P2: §\nreviewed: §\n"},
	} {
		const hash = "-AAAAAAAAAAAAAAAAAAAAAAA"
		restamp := func(content string, want Stamps) string {
			edits, err := Restamp("A1.yml", content, want)
			if err != nil {
				t.Errorf("%q: %v", content, err)
			}
			return text.Apply(content, edits)
		}
		if c[2] == "" {
			c[2] = c[0]
		}
		stamped := restamp(c[0], Stamps{hash, map[string]string{"P1": hash, "P2": hash}})
		if reset := restamp(stamped, Stamps{}); strings.ReplaceAll(stamped, hash, "§") != c[1] || reset != c[2] {
			t.Errorf("%q became %q, and then %q", c[0], stamped, reset)
		}
	}
}
