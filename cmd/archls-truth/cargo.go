package main

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// rustProject describes the workspace's own crates to rust-analyzer, which links none of them if cargo cannot fetch the others.
type rustProject struct {
	Sysroot    string       `json:"sysroot,omitempty"`
	SysrootSrc string       `json:"sysroot_src,omitempty"`
	Standard   *rustProject `json:"sysroot_project,omitempty"`
	Crates     []rustCrate  `json:"crates"`
}

type rustCrate struct {
	Name    string           `json:"display_name"`
	Root    string           `json:"root_module"`
	Edition string           `json:"edition"`
	Deps    []rustDependency `json:"deps"`
	Cfg     []string         `json:"cfg"`
}

type rustDependency struct {
	Crate int    `json:"crate"`
	Name  string `json:"name"`
}

// cargoPackage is one of `cargo metadata`.
type cargoPackage struct {
	Name         string
	Features     map[string][]string
	Dependencies []struct{ Name, Rename string }
	Targets      []struct {
		Kind          []string
		Name, Edition string
		Root          string `json:"src_path"`
	}
}

// readRustProject turns on every feature, and the tests.
func readRustProject(root string) (rustProject, error) {
	sysroot, err := exec.Command("rustc", "--print", "sysroot").Output()
	if err != nil {
		return rustProject{}, fmt.Errorf("rustc: %w", err)
	}
	project := rustProject{Sysroot: strings.TrimSpace(string(sysroot))}
	project.SysrootSrc = filepath.Join(project.Sysroot, "lib/rustlib/src/rust/library")
	project.Standard = &rustProject{}
	below := []rustDependency{}
	for i, name := range []string{"core", "alloc", "std"} {
		project.Standard.Crates = append(project.Standard.Crates, rustCrate{name, filepath.Join(project.SysrootSrc, name, "src/lib.rs"), "2024", below, []string{}})
		below = append(slices.Clip(below), rustDependency{i, name})
	}
	written, err := exec.Command("cargo", "metadata", "--no-deps", "--format-version=1", "--manifest-path", filepath.Join(root, "Cargo.toml")).Output()
	if err != nil {
		return project, fmt.Errorf("cargo metadata: %w", err)
	}
	var metadata struct{ Packages []cargoPackage }
	if err := json.Unmarshal(written, &metadata); err != nil {
		return project, err
	}
	libraries, owners := map[string]rustDependency{}, []cargoPackage{}
	for _, p := range metadata.Packages {
		cfg := []string{"test"}
		for feature := range p.Features {
			cfg = append(cfg, fmt.Sprintf("feature=%q", feature))
		}
		for _, target := range p.Targets {
			if slices.Contains(target.Kind, "lib") {
				libraries[p.Name] = rustDependency{len(project.Crates), target.Name}
			}
			project.Crates, owners = append(project.Crates, rustCrate{target.Name, target.Root, target.Edition, []rustDependency{}, cfg}), append(owners, p)
		}
	}
	for i, p := range owners {
		for _, wanted := range append(p.Dependencies, struct{ Name, Rename string }{Name: p.Name}) {
			if library, isOwn := libraries[wanted.Name]; isOwn && library.Crate != i {
				if wanted.Rename != "" {
					library.Name = strings.ReplaceAll(wanted.Rename, "-", "_")
				}
				project.Crates[i].Deps = append(project.Crates[i].Deps, library)
			}
		}
	}
	return project, nil
}
