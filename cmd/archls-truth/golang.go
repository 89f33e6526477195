package main

import (
	"go/token"
	"go/types"
	"io"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/packages"
)

// goTruth reads what go/types found. A package is checked once more for its tests, so things are told apart by their place.
type goTruth struct {
	rows
	root      string
	positions *token.FileSet
	kinds     map[declaration]string
	named     map[declaration]types.Type
}

func askGo(root string, out io.Writer) error {
	t := goTruth{rows{}, root, token.NewFileSet(), map[declaration]string{}, map[declaration]types.Type{}}
	mode := packages.NeedName | packages.NeedFiles | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo | packages.NeedImports | packages.NeedDeps
	loaded, err := packages.Load(&packages.Config{Mode: mode, Dir: root, Tests: true, Fset: t.positions}, "./...")
	if err != nil {
		return err
	}
	for _, p := range loaded {
		for _, file := range p.Syntax {
			if path := t.pathOf(file.Pos()); filepath.IsLocal(path) {
				t.add("file", path)
			}
		}
		t.declare(p.Types.Scope())
	}
	for _, p := range loaded {
		for name, object := range p.TypesInfo.Uses {
			if d, user := t.declarationOf(object), t.pathOf(name.Pos()); t.kinds[d] != "" && filepath.IsLocal(user) {
				t.add("uses", d.String(), user)
			}
		}
	}
	t.findImplementers()
	return t.write(out)
}

func (t goTruth) pathOf(at token.Pos) string {
	path, _ := filepath.Rel(t.root, t.positions.PositionFor(at, false).Filename) // a failure gives no local path
	return filepath.ToSlash(path)
}

func (t goTruth) declarationOf(object types.Object) declaration {
	return declaration{t.pathOf(object.Pos()), t.positions.PositionFor(object.Pos(), false).Line, object.Name()}
}

func (t goTruth) declares(object types.Object, kind string) {
	if d := t.declarationOf(object); filepath.IsLocal(d.path) && d.name != "_" {
		t.kinds[d] = kind
		t.add("declares", kind, d.String())
	}
}

func (t goTruth) declare(scope *types.Scope) {
	for _, name := range scope.Names() {
		switch object := scope.Lookup(name).(type) {
		case *types.Func:
			t.declares(object, "function")
		case *types.TypeName:
			t.declares(object, "type")
			if named, ok := object.Type().(*types.Named); ok && filepath.IsLocal(t.pathOf(object.Pos())) {
				t.named[t.declarationOf(object)] = named
				t.declareMembers(named)
			}
		default:
			t.declares(object, "variable")
		}
	}
}

func (t goTruth) declareMembers(named *types.Named) {
	for method := range named.Methods() {
		t.declares(method, "method")
	}
	switch underlying := named.Underlying().(type) {
	case *types.Interface:
		for method := range underlying.ExplicitMethods() {
			t.declares(method, "method")
		}
	case *types.Struct:
		for field := range underlying.Fields() {
			if !field.Embedded() {
				t.declares(field, "field")
			}
		}
	}
}

// methodsOf keys a method set by name and signature, as text, which is the same in every copy of a package.
func methodsOf(of types.Type) map[string]types.Object {
	methods := map[string]types.Object{}
	for selection := range types.NewMethodSet(of).Methods() {
		signature, key := selection.Type().(*types.Signature), selection.Obj().Id()
		for _, list := range []*types.Tuple{signature.Params(), signature.Results()} {
			for v := range list.Variables() {
				key += " " + strings.ReplaceAll(types.Unalias(v.Type()).String(), "interface{}", "any")
			}
			key += ";"
		}
		methods[key] = selection.Obj()
	}
	return methods
}

func (t goTruth) findImplementers() {
	offers := map[declaration]map[string]types.Object{}
	for d, named := range t.named {
		if !types.IsInterface(named) {
			offers[d] = methodsOf(types.NewPointer(named))
		}
	}
	for contract, named := range t.named {
		wanted := methodsOf(named)
		if !types.IsInterface(named) || len(wanted) == 0 {
			continue
		}
		for implementer, has := range offers {
			if !hasAll(has, wanted) {
				continue
			}
			t.add("implements", contract.String(), implementer.path)
			for key, method := range wanted {
				asked, given := t.declarationOf(method), t.declarationOf(has[key])
				isConcrete := !types.IsInterface(has[key].(*types.Func).Signature().Recv().Type())
				if t.kinds[asked] != "" && t.kinds[given] != "" && isConcrete {
					t.add("implements", asked.String(), given.path)
				}
			}
		}
	}
}

func hasAll(has, wanted map[string]types.Object) bool {
	for key := range wanted {
		if has[key] == nil {
			return false
		}
	}
	return true
}
