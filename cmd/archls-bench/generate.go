package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/archls/archls/index/requirement"
)

const modulesPerFolder = 50

func moduleName(i int) string { return fmt.Sprintf("part%d/module%d", i/modulesPerFolder, i) }

// generate writes the same workspace for the same n: TypeScript modules that each
// import four earlier ones, a node and a doc per folder, three rules, and one long doc.
func generate(folder string, n int) {
	random := rand.New(rand.NewPCG(1, 1))
	write(folder, "README.md", "# Generated\n")
	for i := range n {
		var code, calls strings.Builder
		for k := range min(i, 4) {
			other := random.IntN(i)
			fmt.Fprintf(&code, "import { compute%d as step%d } from '../%s';\n", other, k, moduleName(other))
			fmt.Fprintf(&calls, " + step%d(options.size)", k)
		}
		fmt.Fprintf(&code, moduleText, i, calls.String())
		write(folder, "src/"+moduleName(i)+".ts", code.String())
	}
	model := "nodes:\n"
	for first := 0; first < n; first += modulesPerFolder {
		model += fmt.Sprintf("  - {ref_id: part%d, source: src/part%[1]d/, tags: [%s]}\n", first/modulesPerFolder, []string{"low", "high"}[2*first/n])
		doc := fmt.Sprintf("# Part %d\n\nSee the [overview](../README.md).\n\n", first/modulesPerFolder)
		for i := first; i < min(first+5, n); i++ {
			doc += fmt.Sprintf("- `src/%s.ts` holds `compute%d()` and `Store%[2]d`.\n", moduleName(i), i)
		}
		write(folder, fmt.Sprintf("docs/part%d.md", first/modulesPerFolder), doc)
	}
	write(folder, "archls.yml", model+modelRules)
	var long strings.Builder
	for i := range n / filesPerLine / 5 {
		fmt.Fprintf(&long, "## Step %d\n\n`compute%[1]d()` in `src/%s.ts` comes next.\nSee [the overview %[1]d](../README.md).\n\n", i, moduleName(i))
	}
	write(folder, longDoc, long.String())
}

const (
	// longDoc has a line for each filesPerLine files.
	longDoc      = "docs/long.md"
	filesPerLine = 10
	modelRules   = `severity: {undocumented: off}
rules:
  - {name: acyclic, forbid_cycles: {}}
  - {name: layered, layers: [{name: high, tag: high}, {name: low, tag: low}], allow_same_layer: true}
  - {name: apart, forbid_import: {from: src/**, to: "**/forbidden"}}
`
)

const moduleText = `
export interface Options%[1]d {
  name: string;
  size: number;
  tags?: string[];
}

/** Keeps entries by name, and forgets the oldest when it is full. */
export class Store%[1]d {
  private readonly entries = new Map<string, Options%[1]d>();

  constructor(private readonly limit: number) {}

  add(options: Options%[1]d): number {
    if (this.entries.size >= this.limit) {
      const [oldest] = this.entries.keys();
      this.entries.delete(oldest);
    }
    this.entries.set(options.name, options);
    return this.entries.size%[2]s;
  }

  tagged(tag: string): Options%[1]d[] {
    return [...this.entries.values()].filter((entry) => entry.tags?.includes(tag));
  }
}

export function compute%[1]d(size: number): number {
  let total = 0;
  for (let i = 0; i < size; i++) {
    total += i %% 2 === 0 ? i * i : -i;
  }
  return total;
}
`

// generateItems adds n reviewed items in three documents, a tenth at the top and a fifth in the
// middle, and a test for each of the rest. It returns an item to type in.
func generateItems(folder string, n int) string {
	var parents []*requirement.Item
	var above, last string
	var tests strings.Builder
	for _, d := range []struct {
		prefix string
		items  int
	}{{"UN", n / 10}, {"SYS", n / 5}, {"SRS", n - n/10 - n/5}} {
		write(folder, "reqs/"+d.prefix+"/.jamb.yml", fmt.Sprintf("settings: {prefix: %s, parents: [%s]}\n", d.prefix, above))
		var items []*requirement.Item
		for i := range d.items {
			last = fmt.Sprintf("reqs/%s/%[1]s%05d.yml", d.prefix, i)
			content := fmt.Sprintf("header: Rule %d\ntext: The system shall keep rule %[1]d.\n", i)
			if len(parents) > 0 {
				content += fmt.Sprintf("links:\n- %s: %s\n", parents[i%len(parents)].UID, parents[i%len(parents)].Hash)
			}
			items = append(items, requirement.ParseItem(last, content))
			write(folder, last, content+"reviewed: "+items[i].Hash+"\n")
		}
		parents, above = items, d.prefix
	}
	for i, it := range parents {
		fmt.Fprintf(&tests, "@pytest.mark.requirement(%q)\ndef test_%d(): pass\n", it.UID, i)
		if i%modulesPerFolder == 0 || i == len(parents)-1 {
			write(folder, fmt.Sprintf("tests/test_%d.py", i), "import pytest\n"+tests.String())
			tests.Reset()
		}
	}
	return last
}

// generateManifests writes n files, each a Deployment that names three earlier ones, with its Service, and a kustomization per folder.
func generateManifests(folder string, n int) {
	random := rand.New(rand.NewPCG(1, 1))
	resources := ""
	for i := range n {
		write(folder, fmt.Sprintf("deploy/part%d/app%d.yaml", i/modulesPerFolder, i), fmt.Sprintf(manifestText, i, random.IntN(i+1), random.IntN(i+1), random.IntN(i+1)))
		resources += fmt.Sprintf("  - app%d.yaml\n", i)
		if (i+1)%modulesPerFolder == 0 || i == n-1 {
			write(folder, fmt.Sprintf("deploy/part%d/kustomization.yaml", i/modulesPerFolder), "resources:\n"+resources)
			resources = ""
		}
	}
}

const manifestText = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: app%[1]d
spec:
  template:
    metadata:
      labels: {app: app%[1]d, tier: back}
    spec:
      containers:
        - image: example/app%[1]d
          env:
            - {name: FIRST, value: "http://app%[2]d:8080"}
            - {name: SECOND, value: "app%[3]d:8080"}
            - {name: THIRD_HOST, value: app%[4]d}
---
apiVersion: v1
kind: Service
metadata:
  name: app%[1]d
spec:
  selector: {app: app%[1]d, tier: back}
`

func write(folder, name, content string) {
	stopOn(os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o777))
	stopOn(os.WriteFile(filepath.Join(folder, name), []byte(content), 0o666))
}
