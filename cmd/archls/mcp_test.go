package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// agent is the SDK's client, connected to the real program. Arguments are written as JSON.
type agent struct {
	sandbox
	*mcp.ClientSession
}

func (s sandbox) agent() agent {
	process := s.command("archls", "mcp")
	process.Cancel, process.Stderr = nil, os.Stderr // it must end by itself
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(s.t.Context(), &mcp.CommandTransport{Command: process}, nil)
	must(s.t, err)
	s.t.Cleanup(func() {
		if err := session.Close(); err != nil || !process.ProcessState.Success() {
			s.t.Errorf("after the client went, the server ended with %v, %v", err, process.ProcessState)
		}
	})
	return agent{s, session}
}

func committedExample(t *testing.T) sandbox {
	s := exampleSandbox(t)
	s.git("init", "--quiet", "--initial-branch=main")
	s.commit()
	return s
}

func (a agent) try(ctx context.Context, tool, arguments string) (string, error) {
	result, err := a.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return "", err
	}
	text := result.Content[0].(*mcp.TextContent).Text
	if len(text) > 25_000 {
		a.t.Errorf("%s gave %d bytes", tool, len(text))
	}
	if result.IsError {
		return "", errors.New("tool error: " + text)
	} else if !reflect.DeepEqual(result.StructuredContent, any(decode[map[string]any](a.t, text))) {
		a.t.Errorf("%s gave the text %s, but the structure %v", tool, text, result.StructuredContent)
	}
	return text, nil
}

// ask calls a tool, and wants some words in its answer.
func (a agent) ask(tool, arguments string, wanted ...string) string {
	a.t.Helper()
	text, err := a.try(a.t.Context(), tool, arguments)
	must(a.t, err)
	for _, words := range wanted {
		if !strings.Contains(text, words) {
			a.t.Errorf("%s %s lacks %s:\n%s", tool, arguments, words, text)
		}
	}
	return text
}

func decode[T any](t *testing.T, text string) (value T) {
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Errorf("%v in %s", err, text)
	}
	return value
}

const brokenRefunds = "from shop.checkout.orders import cancel\n\n\ndef refund(order: str, cents: int, reason: str):\n    return cancel(order, -cents)\n"

func TestMCPListsReadOnlyTools(t *testing.T) {
	t.Parallel()
	var names []string
	for tool, err := range exampleSandbox(t).agent().Tools(t.Context(), nil) {
		must(t, err)
		names = append(names, tool.Name)
		if !tool.Annotations.ReadOnlyHint || tool.Description == "" {
			t.Errorf("%s is not described as a tool that only reads", tool.Name)
		}
		for name, argument := range tool.InputSchema.(map[string]any)["properties"].(map[string]any) {
			if argument.(map[string]any)["description"] == nil {
				t.Errorf("%s of %s has no description", name, tool.Name)
			}
		}
	}
	if got := strings.Join(names, " "); got != "affected check context drift search status suspects verify_fix why" {
		t.Errorf("the tools are %s", got)
	}
}

func TestMCPAgreesWithTheCommands(t *testing.T) {
	t.Parallel()
	s := committedExample(t)
	s.write("shop/billing/refunds.py", brokenRefunds)
	s.write("lcov.info", "SF:shop/billing/refunds.py\nDA:5,0\nend_of_record\n")
	diff, err := s.command("git", "diff").Output()
	must(t, err)
	s.write(".git/change.diff", string(diff))
	const trace = "Traceback (most recent call last):\n  File \"/srv/shop/billing/refunds.py\", line 7, in refund\nValueError: no\n"
	s.write(".git/crash.log", trace)
	a := s.agent()
	for _, c := range []struct{ tool, arguments, command string }{
		{"why", `{"target": "billing", "declared": true}`, "why billing --declared"},
		{"why", fmt.Sprintf(`{"target": %q}`, s.path("shop/billing/refunds.py")), "why shop/billing/refunds.py"},
		{"check", `{"paths": ["shop/billing/"]}`, "check shop/billing --fail-on never"},
		{"search", `{"query": "refund", "kinds": ["symbol"]}`, "search refund --kind symbol"},
		{"status", `{"since": "HEAD"}`, "status --since HEAD"},
		{"affected", `{"coverage": ["lcov.info"]}`, "affected --coverage lcov.info"},
		{"affected", `{"paths": ["shop/ledger"]}`, "affected shop/ledger"},
		{"verify_fix", fmt.Sprintf(`{"diff": %q}`, diff), "affected --verify --diff .git/change.diff"},
		{"suspects", `{}`, "suspects"},
		{"suspects", fmt.Sprintf(`{"trace": %q, "head": "HEAD", "top": 1}`, trace), "suspects --trace .git/crash.log --head HEAD --top 1"},
	} {
		printed, err := s.command("archls", append(strings.Fields(c.command), "--json")...).Output()
		must(t, err)
		got := decode[map[string]any](t, a.ask(c.tool, c.arguments))
		delete(got, "by_severity")
		if !reflect.DeepEqual(got, decode[map[string]any](t, string(printed))) {
			t.Errorf("%s gave %v, but `%s` printed %s", c.tool, got, c.command, printed)
		}
	}
}

func TestMCPContextFollowsTheDisk(t *testing.T) {
	t.Parallel()
	s := committedExample(t)
	s.write("CODEOWNERS", "shop/billing/ @pay\n")
	s.write("rules.archls.yml", `rules:
  - {name: no-way-back, deny: {from: {ref_id: billing}, to: {ref_id: checkout}}}
  - {name: small-ledger, check: {for: {ref_id: ledger}, max_files: 5}}
`)
	a := s.agent()
	const file = `{"target": "shop/billing/refunds.py"}`
	if text := a.ask("context", file, `"node":{"ref_id":"billing"`, `{"path":"docs/billing.md","line":3,"verdict":"ok"}`,
		"`billing` must not import `checkout`", `"violations":[]`, `"tests":["tests/test_orders.py"]`, `{"name":"@pay"`,
		`"dependents":[{"ref_id":"shop/checkout/orders.py","edge_kind":"value","path":"shop/checkout/orders.py","line":3}]`,
		`"dependencies":[{"ref_id":"shop/ledger/entries.py"`); strings.Contains(text, "small-ledger") {
		t.Errorf("another node's rule is in %s", text)
	}
	s.write("shop/billing/refunds.py", brokenRefunds)
	const violation = `"violations":[{"path":"shop/billing/refunds.py","line":1,`
	a.ask("context", file, `"verdict":"stale"`, violation)
	a.ask("context", `{"target": "checkout"}`, violation)
	a.ask("context", `{"target": "shop"}`, violation, "must have at most 5 files")
	a.ask("context", `{"target": "shop/billing/__init__.py"}`, `"violations":[]`)
	a.ask("context", `{"target": "docs/billing.md"}`, `"docs":[{"path":"docs/billing.md","verdict":"stale"`, `"rules":[]`)
	a.ask("context", `{"target": "storefront"}`, `"dependencies":[{"ref_id":"checkout","edge_kind":"uses","path":"archls.yml","line":21}]`, `"tests":[]`)
	s.write("shop/billing/fees.py", "def late_fee():\n    return 1\n")
	a.ask("search", `{"query": "late fee"}`, "shop/billing/fees.py#late_fee")
	a.ask("context", `{"target": "late_fee"}`, `"kind":"function"`, "no-way-back")
	s.commit()
	a.ask("affected", `{}`, `"files":[]`)
	a.ask("affected", `{"base": "HEAD^", "head": "HEAD"}`, `"name":"late_fee"`)
}

func TestMCPTellsOfDrift(t *testing.T) {
	t.Parallel()
	s := committedExample(t)
	a := s.agent()
	a.ask("drift", `{"doc": "docs/billing.md"}`, `"sections":[]`)
	s.write("shop/billing/refunds.py", brokenRefunds)
	s.commit()
	a.ask("drift", `{"doc": "docs/billing.md"}`, `"heading":"Billing"`, "1 changed signature · 1 commit to its code", "reason: str")
	if _, err := a.try(t.Context(), "drift", `{"doc": "shop"}`); err == nil || !strings.Contains(err.Error(), "is not a doc") {
		t.Errorf("a folder gave %v", err)
	}
}

func TestMCPBoundsItsAnswers(t *testing.T) {
	t.Parallel()
	s := committedExample(t)
	want := []string{"tests/test_orders.py"}
	for i := range 300 {
		want = append(want, fmt.Sprintf("tests/test_%03d_%s.py", i, strings.Repeat("long", 40)))
		s.write(want[i+1], "from shop.billing.refunds import refund\n\ndef test_it():\n    refund()\n")
	}
	slices.Sort(want)
	s.write("notes.md", strings.Repeat("[gone](gone.md)\n", 30))
	s.write("more.archls.yml", "nodes:\n  - {ref_id: wordy, kind: domain, summary: "+strings.Repeat("é", 600)+"z}\n")
	a := s.agent()
	a.ask("context", `{"target": "refund"}`, `{"part":"/tests","offset":20,"total":301}`, `"tests":301`)
	a.ask("check", `{"limit": 1}`, `"warning":30`, `{"part":"/findings","offset":1,"total":30}`, `{"part":"/verdicts","offset":1,"total":4}`)
	a.ask("check", `{"severity": "error"}`, `"warning":30`, `"findings":[]`)
	a.ask("check", `{"part": "/verdicts/docs~1billing.md"}`, `"value":"ok"`)
	a.ask("why", `{"target": "ledger", "depth": 1}`, "The trees stop at `depth` 1")
	a.ask("why", `{"target": "wordy"}`, `{"part":"/node/summary","offset":500,"total":601}`)
	a.ask("why", `{"target": "wordy", "part": "/node/summary", "offset": 599}`, `"value":"éz"`)
	a.ask("verify_fix", `{"limit": 0}`, `"verdict":`, `"part":"/change/files"`)

	var got []string
	for offset, more := 0, true; more; {
		page := decode[struct {
			Value []string
			Cut   struct{ Parts []struct{ Offset int } }
		}](t, a.ask("affected", fmt.Sprintf(`{"paths": ["shop/billing"], "part": "/tests", "offset": %d, "limit": 0}`, offset)))
		got = append(got, page.Value...)
		more = len(page.Cut.Parts) > 0
		if more {
			offset = page.Cut.Parts[0].Offset
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("the pages hold %d tests, not the %d in order", len(got), len(want))
	}
}

func TestMCPBadArguments(t *testing.T) {
	t.Parallel()
	a := committedExample(t).agent()
	for _, c := range [][3]string{
		{"why", `{"target": "biling"}`, "Did you mean: billing"},
		{"why", `{}`, "target"},
		{"why", `{"target": "billing", "depth": -1}`, "depth"},
		{"why", `{"target": "billing", "part": "/tests"}`, "/upstream, /downstream"},
		{"why", `{"target": "billing", "offset": 3}`, "needs `part`"},
		{"context", `{"target": ""}`, "is empty"},
		{"check", `{"paths": ["../elsewhere"]}`, "is not a file or folder of the project"},
		{"check", `{"paths": ["` + strings.Repeat("x", 30_000) + `"]}`, "characters cut"},
		{"check", `{"fix": true}`, "fix"},
		{"check", `{"severity": "fatal"}`, "error, warning, info"},
		{"search", `{"query": "refund", "kinds": ["verb"]}`, "there is no kind"},
		{"status", `{"since": "nowhere"}`, "nowhere"},
		{"affected", `{"head": "HEAD"}`, "needs a base"},
		{"affected", `{"base": "nowhere"}`, "nowhere"},
		{"verify_fix", `{"diff": "some words"}`, "diff"},
		{"suspects", `{"trace": "some words"}`, "trace"},
		{"suspects", `{"trace": "some words", "base": "HEAD"}`, "takes the place of a fix"},
		{"suspects", `{"bisect": "true"}`, "bisect"},
	} {
		if _, err := a.try(t.Context(), c[0], c[1]); err == nil || !strings.HasPrefix(err.Error(), "tool error") || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s %.80s gave %v, want a tool error with %q", c[0], c[1], err, c[2])
		}
	}
	a.ask("why", `{"target": "billing"}`, "checkout")
}

func TestMCPConcurrentCalls(t *testing.T) {
	t.Parallel()
	s := committedExample(t)
	s.write("shop/billing/refunds.py", brokenRefunds)
	a := s.agent()
	calls := [][2]string{{"context", `{"target": "billing"}`}, {"check", `{}`}, {"verify_fix", `{}`}, {"search", `{"query": "order"}`}}
	answers := make([]string, 3*len(calls))
	var running sync.WaitGroup
	for i := range answers {
		c := calls[i%len(calls)]
		running.Go(func() { answers[i], _ = a.try(t.Context(), c[0], c[1]) })
	}
	running.Wait()
	for i, got := range answers {
		if c := calls[i%len(calls)]; got != a.ask(c[0], c[1]) {
			t.Errorf("among others, %s gave %q", c[0], got)
		}
	}
}
