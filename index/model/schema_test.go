package model

import (
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"github.com/archls/archls/index/finding"
	"github.com/archls/archls/index/text"
	"github.com/archls/archls/index/yamldoc"
)

const schemaFile = "../../docs/archls.schema.json"

type schema struct {
	Ref                     string `json:"$ref"`
	Properties, Definitions map[string]*schema
	AnyOf                   []*schema
	Enum                    []string
}

// mapping finds the form of a value that is a mapping.
func (s *schema) mapping(root *schema) *schema {
	if s.Ref != "" {
		return root.Definitions[strings.TrimPrefix(s.Ref, "#/definitions/")].mapping(root)
	}
	for _, form := range s.AnyOf {
		if found := form.mapping(root); found.Properties != nil {
			return found
		}
	}
	return s
}

func read(t *testing.T, name string) string {
	content, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestSchemaHasTheKeysThatAreRead(t *testing.T) {
	root := &schema{}
	if err := json.Unmarshal([]byte(read(t, schemaFile)), root); err != nil {
		t.Fatal(err)
	}
	var compare func(s *schema, keys []string)
	compare = func(s *schema, keys []string) {
		properties := s.mapping(root).Properties
		if got, want := slices.Sorted(maps.Keys(properties)), slices.Sorted(slices.Values(KeysAt(keys))); !slices.Equal(got, want) {
			t.Errorf("under %q the schema has %v, and archls reads %v", keys, got, want)
		}
		for key, below := range properties {
			compare(below, append(slices.Clone(keys), key))
		}
	}
	compare(root, nil)
	if got := root.Definitions["lifecycle"].Enum; !slices.Equal(got, Lifecycles) {
		t.Errorf("the schema's lifecycles are %v", got)
	}
}

func TestSchemaAgreesWithTheReader(t *testing.T) {
	compiled, err := jsonschema.NewCompiler().Compile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	valid := map[string]bool{
		read(t, "../../archls.yml"): true, read(t, "../../testdata/example/archls.yml"): true,
		"nodes: {ref_id: a, docs: a.md, x-team: b}": true, "doc_roots: {to_be: plans, working: {kinds: [A]}}": true,
		"nodes: [{kind: a}]": false, "nodes: [{ref_id: a, summry: b}]": false, "nodes: [{ref_id: a, lifecycle: gone}]": false,
		"nodes: [a]": false, "edges: [{src: a}]": false, "severity: {stale-doc: loud}": false, "nodes: [{ref_id: a, tags: {b: c}}]": false,
	}
	for _, example := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(read(t, "../../docs/model.md"), -1) {
		valid[example[1]] = true
	}
	for content, want := range valid {
		var value any // what the validator takes
		if err := yaml.Unmarshal([]byte(content), &value); err != nil {
			t.Fatal(err)
		}
		findings := Load([]Source{{RootFile, yamldoc.Parse(content)}}, noFiles{}).Findings
		if err := compiled.Validate(value); (err == nil) != want || (len(findings) == 0) != want {
			t.Errorf("%s\nshould be valid: %t; the schema says %v, and archls %v", content, want, err, findings)
		}
	}
}

func TestEachCodeIsInTheManual(t *testing.T) {
	manual := read(t, "../../docs/findings.md")
	for _, code := range finding.Codes() {
		row := "| `" + code + "` | " + finding.New(finding.Code(code), text.Place{}, "", "").Severity.String() + " |"
		if !strings.Contains(manual, row) {
			t.Errorf("docs/findings.md lacks the row %s", row)
		}
	}
}
