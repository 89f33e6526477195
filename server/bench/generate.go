package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
)

const modulesPerFolder = 50

// generate writes the same workspace for the same n: TypeScript modules that each
// import four earlier ones, and a doc per folder that names five of its modules.
func generate(folder string, n int) {
	random := rand.New(rand.NewPCG(1, 1))
	write := func(name, content string) {
		stopOn(os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o777))
		stopOn(os.WriteFile(filepath.Join(folder, name), []byte(content), 0o666))
	}
	module := func(i int) string { return fmt.Sprintf("part%d/module%d", i/modulesPerFolder, i) }
	write("README.md", "# Generated\n")
	for i := range n {
		var code, calls strings.Builder
		for k := range min(i, 4) {
			other := random.IntN(i)
			fmt.Fprintf(&code, "import { compute%d as step%d } from '../%s';\n", other, k, module(other))
			fmt.Fprintf(&calls, " + step%d(options.size)", k)
		}
		fmt.Fprintf(&code, moduleText, i, calls.String())
		write("src/"+module(i)+".ts", code.String())
	}
	for first := 0; first < n; first += modulesPerFolder {
		doc := fmt.Sprintf("# Part %d\n\nSee the [overview](../README.md).\n\n", first/modulesPerFolder)
		for i := first; i < min(first+5, n); i++ {
			doc += fmt.Sprintf("- `src/%s.ts` holds `compute%d()` and `Store%[2]d`.\n", module(i), i)
		}
		write(fmt.Sprintf("docs/part%d.md", first/modulesPerFolder), doc)
	}
}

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
