package rust_test

import (
	"strings"
	"testing"

	"github.com/archls/archls/index/lang/rust"
)

func TestSnippets(t *testing.T) {
	for source, want := range map[string]string{
		"pub fn open(path: &str, mode: Mode) -> Db":                    "open(path mode)",
		"fn open(path: &str)\nfn close(db: Db) -> bool\n":              "open(path) close(db)",
		"fn open(path: &str, ...) -> Db { ... }":                       "open(path ...)",
		"impl Db {\n    pub fn get(&self, key: u8) -> Option<u8>\n}":   "Db.get(key)",
		"pub struct Db {\n    pub path: String,\n    // ...\n}":        "Db(path ...)",
		"pub enum Mode {\n    Read,\n    Write(u8),":                   "Mode(Read Write)",
		"trait Open {\n    fn open(&self);\n    ...\n}":                "Open(open ...)",
		"# use a::b;\nfn main() {\n    open(1);\n}\nlet db = open(2);": "",
	} {
		var got []string
		for _, s := range (rust.Language{}).Snippet(".rs", source) {
			var parts []string
			for _, part := range append(s.Params, s.Members...) {
				parts = append(parts, part.Name)
			}
			if s.Elided {
				parts = append(parts, "...")
			}
			got = append(got, s.Symbol()+"("+strings.Join(parts, " ")+")")
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}
