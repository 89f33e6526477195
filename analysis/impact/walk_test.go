package impact

import (
	"fmt"
	"strings"
	"testing"

	"github.com/archls/archls/index/graph"
)

func TestWalk(t *testing.T) {
	const core, api, app, test, plan, part, cycle = 0, 1, 2, 3, 4, 5, 6
	imported, declared := graph.Cause{Kind: graph.Import}, graph.Cause{Kind: graph.Declared}
	g := graph.OfBundles(strings.Fields("core api app test plan part cycle"), []graph.Bundle{
		{Edge: graph.Edge{From: api, To: core, Kind: "value", Cause: imported}},
		{Edge: graph.Edge{From: api, To: cycle, Kind: "type", Cause: imported}},
		{Edge: graph.Edge{From: app, To: test, Kind: "value", Cause: imported}},
		{Edge: graph.Edge{From: test, To: api, Kind: "value", Cause: imported}},
		{Edge: graph.Edge{From: plan, To: core, Kind: "uses", Cause: declared, Inactive: true}},
		{Edge: graph.Edge{From: part, To: core, Kind: "part_of", Cause: declared}},
		{Edge: graph.Edge{From: cycle, To: api, Kind: "type", Cause: imported}},
	})
	onlyDeclared := []graph.CauseKind{graph.Declared}
	for _, c := range []struct {
		name        string
		policy      Policy
		seeds, next []int32
		want        string
	}{
		{"every edge", Policy{}, []int32{core}, nil, "core:0 api:1 plan:1 part:1 test:2 cycle:2 app:3"},
		{"dependencies", Policy{Direction: graph.Dependencies}, []int32{app}, nil, "app:0 test:1 api:2 core:3 cycle:3"},
		{"kinds", Policy{Kinds: []string{"value"}}, []int32{core}, nil, "core:0 api:1 test:2 app:3"},
		{"causes", Policy{Causes: onlyDeclared}, []int32{core}, nil, "core:0 plan:1 part:1"},
		{"except a kind", Policy{Causes: onlyDeclared, Except: "part_of"}, []int32{core}, nil, "core:0 plan:1"},
		{"active edges", Policy{Causes: onlyDeclared, ActiveOnly: true}, []int32{core}, nil, "core:0 part:1"},
		{"nothing is reached through a test", Policy{Avoid: func(v int32) bool { return v == test }}, []int32{api}, nil, "api:0 cycle:1"},
		{"avoiding a dependency", Policy{Direction: graph.Dependencies, Avoid: func(v int32) bool { return v == core }}, []int32{api}, nil, "api:0 cycle:1"},
		{"a seed is no dependent of another", Policy{}, []int32{api, cycle, api}, nil, "api:0 cycle:0 test:1 app:2"},
		{"a user with no edge", Policy{}, []int32{plan}, []int32{test, plan}, "plan:0 test:1 app:2"},
		{"no seeds", Policy{}, nil, nil, ""},
	} {
		reached := Walk(g, c.policy, c.seeds, c.next...)
		var got []string
		for _, v := range reached.Order {
			got = append(got, fmt.Sprint(g.Names[v], ":", reached.Distance[v]))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: reached %v, want %s", c.name, got, c.want)
		}
	}
}
