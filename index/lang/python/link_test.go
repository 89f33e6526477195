package python_test

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/lang/python"
)

// workspace maps paths to contents. It ignores files named _version.py.
type workspace map[string]string

func (w workspace) Paths() []string { return slices.Sorted(maps.Keys(w)) }

func (w workspace) Files(folder string) []string {
	return slices.DeleteFunc(w.Paths(), func(file string) bool { return path.Dir(file) != folder })
}

func (w workspace) IsFile(file string) bool { return slices.Contains(w.Paths(), file) }

func (w workspace) IsFolder(folder string) bool {
	return folder == "." || slices.ContainsFunc(w.Paths(), func(file string) bool { return strings.HasPrefix(file, folder+"/") })
}

func (w workspace) Ignored(file string) bool { return path.Base(file) == "_version.py" }

func (w workspace) Read(file string) (string, bool) { return w[file], w.IsFile(file) }

func (w workspace) links(t *testing.T, file string) []string {
	t.Helper()
	facts := python.Language{}.Facts(parse(t, w[file]))
	links := python.Language{}.NewResolver(w).Linker(func(string) *lang.Facts { return facts })(file)
	var got []string
	for _, link := range links.Links {
		got = append(got, strings.TrimSpace(fmt.Sprint(link.To, " ", link.Name, " ", link.As)))
	}
	for _, i := range links.Unresolved {
		got = append(got, "unresolved "+facts.Imports[i].Spec)
	}
	return got
}

func TestLinksNameWhatTheTargetOffers(t *testing.T) {
	w := workspace{
		"pkg/__init__.py": "from . import mod\nfrom .mod import Client as Session\nfrom .ns.leaf import *",
		"pkg/mod.py":      "",
		"pkg/ns/leaf.py":  "",
		"main.py":         "from pkg import mod as m, ns, Session\nimport pkg.mod\nm.func, ns.leaf.A.b, Session.open, pkg.mod.other",
	}
	sameLines(t, w.links(t, "pkg/__init__.py"), `
pkg/mod.py * mod
pkg/mod.py Client Session
pkg/ns/leaf.py * *`)
	sameLines(t, w.links(t, "main.py"), `
pkg/mod.py
pkg/__init__.py Session Session
pkg/mod.py func
pkg/ns/leaf.py A.b
pkg/__init__.py Session.open
pkg/mod.py other`)
}

func TestUnresolved(t *testing.T) {
	w := workspace{
		"setup.py":               "setup(name='app', ext_modules=[Extension('app._native', ['c/n.c'])])",
		"alembic/env.py":         "",
		"src/app/__init__.py":    "",
		"src/app/_fast.pyx":      "",
		"src/app/data/a.py":      "",
		"src/acme/ours/a.py":     "",
		"src/legacy/__init__.py": "__path__ = extend_path(__path__, __name__)",
		"src/app/main.py": `
import requests, os.nothing, alembic.config, acme.theirs, legacy.theirs
from alembic import context
from acme import theirs
import app._version, app._fast, app._native
from ._version import version
import app.gone, acme.ours.gone
from .gone import a
from .data import gone
from ..... import a`,
	}
	sameLines(t, w.links(t, "src/app/main.py"), `
unresolved app.gone
unresolved acme.ours.gone
unresolved .gone
unresolved .data
unresolved .....`)
}

func TestDeclaredRoots(t *testing.T) {
	for _, manifest := range [][2]string{
		{"pyproject.toml", "[tool.setuptools]\npackage-dir = {'' = 'code'}"},
		{"pyproject.toml", "[tool.setuptools.packages.find]\nwhere = ['code']"},
		{"pyproject.toml", "[tool.poetry]\npackages = [{include = 'app', from = 'code'}]"},
		{"pyproject.toml", "[tool.hatch.build.targets.wheel]\npackages = ['code/app']"},
		{"pyproject.toml", "[tool.pytest.ini_options]\npythonpath = 'code'"},
		{"setup.py", "setup(package_dir={'app': 'code/app'})"},
		{"setup.py", "setup(packages=find_packages(where='code'))"},
		{"setup.cfg", "[options]\r\npackage_dir =\r\n    = code\r\n"},
	} {
		w := workspace{manifest[0]: manifest[1], "code/app/__init__.py": "", "main.py": "import app"}
		if got := w.links(t, "main.py"); !slices.Equal(got, []string{"code/app/__init__.py"}) {
			t.Errorf("%q: got %v", manifest[1], got)
		}
	}
}
