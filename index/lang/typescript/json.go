package typescript

import (
	"iter"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/archls/archls/index/lang"
)

// jsonValue is a part of a manifest. Keys keep their order, which decides among
// conditions. A value of the wrong type reads as absent, and costs only itself.
type jsonValue struct {
	value hujson.ValueTrimmed
}

func readJSON(workspace lang.Workspace, file string) jsonValue {
	content, _ := workspace.Read(file)
	if nestsTooDeep(content) {
		return jsonValue{}
	}
	parsed, err := hujson.Parse([]byte(content + "\n")) // a final comment needs its line end
	if err != nil {
		return jsonValue{}
	}
	return jsonValue{parsed.Value}
}

// nestsTooDeep guards the parser, which recurses without a limit. Closers in
// strings would hide depth, so only openers are counted.
func nestsTooDeep(content string) bool {
	const limit = 100_000
	return strings.Count(content, "[")+strings.Count(content, "{") > limit
}

func (v jsonValue) exists() bool { return v.value != nil }

func (v jsonValue) isNull() bool { return v.exists() && v.value.Kind() == 'n' }

// entries yields the members of an object.
func (v jsonValue) entries() iter.Seq2[string, jsonValue] {
	return func(yield func(string, jsonValue) bool) {
		object, ok := v.value.(*hujson.Object)
		for i := 0; ok && i < len(object.Members); i++ {
			ok = yield(jsonValue{object.Members[i].Name.Value}.text(), jsonValue{object.Members[i].Value.Value})
		}
	}
}

func (v jsonValue) get(key string) jsonValue {
	var found jsonValue
	for name, value := range v.entries() {
		if name == key {
			found = value
		}
	}
	return found
}

// elements lists an array's values.
func (v jsonValue) elements() []jsonValue {
	var list []jsonValue
	if array, ok := v.value.(*hujson.Array); ok {
		for _, element := range array.Elements {
			list = append(list, jsonValue{element.Value})
		}
	}
	return list
}

func (v jsonValue) text() string {
	if literal, ok := v.value.(hujson.Literal); ok && literal.Kind() == '"' {
		return literal.String()
	}
	return ""
}

// texts lists the strings of an array. A single string is a list of one.
func (v jsonValue) texts() []string {
	if single := v.text(); single != "" {
		return []string{single}
	}
	var list []string
	for _, element := range v.elements() {
		list = append(list, element.text())
	}
	return list
}
