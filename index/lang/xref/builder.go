package xref

import (
	"slices"
	"strings"

	"github.com/archls/archls/index/lang/syntax"
	"github.com/archls/archls/index/text"
)

// Builder makes a File as a language walks a tree. It keeps the declaration that the walk is in,
// and the local variables that are in scope.
type Builder struct {
	file  File
	scope ID
	// header is the declaration whose Header is being walked.
	header ID
	// known finds a term again, so that each is stored and evaluated once.
	known map[termKey]Term
	texts map[string]string
	// locals holds each name's variables, innermost last. bound lists the names in the order of their binding.
	locals map[string][]local
	bound  []string
	depth  int
	// shift is where the tree that is being walked starts in the file.
	shift  int
	inTest bool
}

type local struct {
	value Term
	// depth is that of the block that bound it; declared is the type that it was given, if any.
	depth    int
	declared Term
	// assigned is set if it is no variable of its own, but an outer one's value within a block.
	assigned bool
}

// NewBuilder starts at the top of a file.
func NewBuilder() *Builder {
	return &Builder{
		file:  File{Decls: []Decl{{Kind: Namespace}}, Terms: []Expression{{}}},
		known: map[termKey]Term{}, texts: map[string]string{}, locals: map[string][]local{},
	}
}

// File returns what was built.
func (b *Builder) File() *File { return &b.file }

// keep copies a name, so that the File does not hold on to the source.
func (b *Builder) keep(name string) string {
	kept, found := b.texts[name]
	if !found {
		kept = strings.Clone(name)
		b.texts[kept] = kept
	}
	return kept
}

// Scope is the declaration that the walk is in.
func (b *Builder) Scope() ID { return b.scope }

// Decl gives access to a declaration. The pointer is good until the next one is declared.
func (b *Builder) Decl(id ID) *Decl { return &b.file.Decls[id] }

// Declare adds a declaration to the current one. name may be absent.
func (b *Builder) Declare(kind Kind, name syntax.Node) ID { return b.DeclareIn(b.scope, kind, name) }

// DeclareIn adds a declaration to any other.
func (b *Builder) DeclareIn(parent ID, kind Kind, name syntax.Node) ID {
	b.file.Decls = append(b.file.Decls, Decl{Name: b.keep(name.Text()), NameSpan: name.Span(), Kind: kind, Parent: parent, InTest: b.inTest})
	return ID(len(b.file.Decls) - 1)
}

// Rename gives a declaration a name that is not written as such.
func (b *Builder) Rename(id ID, name string) { b.Decl(id).Name = b.keep(name) }

// Imply adds a member that the source does not write.
func (b *Builder) Imply(name string, value Term) {
	id := b.Declare(Variable, syntax.Node{})
	b.Rename(id, name)
	b.SetType(id, value)
}

// SetType sets a declaration's Type.
func (b *Builder) SetType(id ID, value Term) { b.Decl(id).Type = value }

// AddSuper gives the current declaration a supertype.
func (b *Builder) AddSuper(value Term) {
	d := b.Decl(b.scope)
	d.Supers = append(d.Supers, value)
}

// AddParam gives the current declaration a parameter.
func (b *Builder) AddParam(value Term, required bool) {
	d := b.Decl(b.scope)
	d.Params = append(d.Params, value)
	if required {
		d.Required = int32(len(d.Params))
	}
}

// AddTypeParam declares a type parameter of the current declaration.
func (b *Builder) AddTypeParam(name syntax.Node) ID {
	id := b.Declare(TypeParameter, name)
	term := b.Declared(id)
	d := b.Decl(b.scope)
	d.TypeParams = append(d.TypeParams, term)
	return id
}

// Enclosing returns the nearest declaration of one of some kinds that the walk is in, or Top.
func (b *Builder) Enclosing(kinds ...Kind) ID {
	for id := b.scope; id != Top; id = b.Decl(id).Parent {
		for _, kind := range kinds {
			if b.Decl(id).Kind == kind {
				return id
			}
		}
	}
	return Top
}

// Within walks the inside of a declaration, as a block.
func (b *Builder) Within(id ID, walk func()) {
	outer := b.scope
	b.scope = id
	b.Block(walk)
	b.scope = outer
}

// Anonymous declares a type that has no name, and returns a value of it. Its members may use the
// type parameters around it, so it has those as its own.
func (b *Builder) Anonymous(kind Kind, at syntax.Node, walk func()) Term {
	var params, arguments []Term
	for id := b.scope; id != Top; id = b.Decl(id).Parent {
		for _, param := range b.Decl(id).TypeParams {
			if !slices.Contains(params, param) {
				params, arguments = append(params, param), append(arguments, b.Instance(param))
			}
		}
	}
	id := b.Declare(kind, at)
	b.Decl(id).Name, b.Decl(id).TypeParams = "", params
	b.Within(id, walk)
	return b.Instance(b.Apply(b.Declared(id), arguments...))
}

// Block walks a block, and forgets the local variables that it bound.
func (b *Builder) Block(walk func()) {
	mark := len(b.bound)
	b.depth++
	walk()
	b.depth--
	for _, name := range b.bound[mark:] {
		b.locals[name] = b.locals[name][:len(b.locals[name])-1]
	}
	b.bound = b.bound[:mark]
}

// Bind makes a local variable that has the type of a value.
func (b *Builder) Bind(name string, value Term) {
	b.locals[name] = append(b.locals[name], local{value: value, depth: b.depth})
	b.bound = append(b.bound, name)
}

// BindTyped makes a local variable whose type no assignment changes.
func (b *Builder) BindTyped(name string, declared Term) {
	b.Bind(name, declared)
	b.innermost(name).declared = declared
}

func (b *Builder) innermost(name string) *local {
	if stack := b.locals[name]; len(stack) > 0 {
		return &stack[len(stack)-1]
	}
	return nil
}

// Assign tells of a new value of a local variable, and reports whether there is one of the name.
// The value holds to the end of the block. That may not have run, so after it the old value is possible too.
func (b *Builder) Assign(name string, value Term) bool {
	stack := b.locals[name]
	if len(stack) == 0 {
		return false
	}
	declared := stack[len(stack)-1].declared
	if declared != Unknown {
		value = b.Else(declared, value)
	}
	for i := len(stack) - 1; i >= 0; i-- {
		stack[i].value = b.Union(value, stack[i].value)
		if !stack[i].assigned {
			break
		}
	}
	if !b.IsInBlock(name) {
		b.Bind(name, value)
		b.innermost(name).assigned, b.innermost(name).declared = true, declared
	}
	b.innermost(name).value = value
	return true
}

// Widen tells that a local variable was tested for a type, and may have it from here on.
func (b *Builder) Widen(name string, tested Term) {
	if variable := b.innermost(name); variable != nil {
		variable.value = b.Union(tested, variable.value)
	}
}

// IsInBlock reports whether the current block itself has bound a name.
func (b *Builder) IsInBlock(name string) bool {
	variable := b.innermost(name)
	return variable != nil && variable.depth == b.depth
}

// Local returns the value of a local variable.
func (b *Builder) Local(name string) (Term, bool) {
	if variable := b.innermost(name); variable != nil {
		return variable.value, true
	}
	return Unknown, false
}

// Link binds a name in the current declaration to something declared elsewhere.
func (b *Builder) Link(name string, term Term, sight Sight) {
	b.file.Bindings = append(b.file.Bindings, Binding{Name: b.keep(name), Scope: b.scope, Sight: sight, Term: term})
}

// Use notes that a term's name is written at a node, and returns the term.
func (b *Builder) Use(at syntax.Node, term Term) Term {
	if at.Exists() {
		b.UseAt(at.Span(), term)
	}
	return term
}

// UseAt is Use for a name that is no node of its own.
func (b *Builder) UseAt(at text.Span, term Term) {
	b.file.Uses = append(b.file.Uses, Use{Span: at.Shift(b.shift), Term: term, InTest: b.inTest})
}

// Embedded walks the uses in a tree that was parsed from a part of the file, such as a type in quotes.
func (b *Builder) Embedded(start int32, walk func()) {
	b.shift += int(start)
	walk()
	b.shift -= int(start)
}

// Tests walks code that is compiled only for tests.
func (b *Builder) Tests(walk func()) {
	outer := b.inTest
	b.inTest = true
	walk()
	b.inTest = outer
}

// UseName reads a name: a local variable, or else a use.
func (b *Builder) UseName(name syntax.Node, space Space) Term {
	if value, isLocal := b.Local(name.Text()); isLocal && space != Types && space != Functions {
		return value
	}
	return b.Use(name, b.Name(name.Text(), space))
}

// UseMember reads the name of a member.
func (b *Builder) UseMember(receiver Term, name syntax.Node, space Space) Term {
	return b.Use(name, b.MemberIn(receiver, name.Text(), space))
}

// UseKey reads a name that is a member only if the receiver is known to have it.
func (b *Builder) UseKey(receiver Term, name syntax.Node, space Space) Term {
	if receiver == Unknown || !name.Exists() {
		return Unknown
	}
	term := b.UseMember(receiver, name, space)
	b.file.Uses[len(b.file.Uses)-1].Exact = true
	return term
}

// UseFieldOrKey reads the key of a literal: a field's name, or if the literal is a collection, a name like any other.
func (b *Builder) UseFieldOrKey(literal Term, name syntax.Node) {
	asValue := Unknown
	if _, isLocal := b.Local(name.Text()); !isLocal {
		asValue = b.Name(name.Text(), AnySpace)
	}
	b.Use(name, b.term(Expression{Op: OpKey, Name: name.Text(), Operands: []Term{literal, asValue}}))
	b.file.Uses[len(b.file.Uses)-1].Exact = true
}

// Arguments tells Invoke how to read the arguments of a call.
type Arguments struct {
	Nodes []syntax.Node
	// TakesContext reports whether an argument has its type from the parameter, as a lambda does. It may be nil.
	TakesContext func(syntax.Node) bool
	Read         func(argument syntax.Node, expected Term) Term
}

// calleeLookBack is how many uses may lie between a callee and its arguments. They are its type arguments.
const calleeLookBack = 8

// Invoke reads a call whose callee has just been read. The arguments that take their type from the call are
// read last, so that the others have told its type parameters.
func (b *Builder) Invoke(callee Term, arguments Arguments) Term {
	use := b.useOf(callee)
	values := make([]Term, len(arguments.Nodes))
	var later []int
	for i, argument := range arguments.Nodes {
		if arguments.TakesContext != nil && arguments.TakesContext(argument) {
			later = append(later, i)
		} else {
			values[i] = arguments.Read(argument, Unknown)
		}
	}
	for _, i := range later {
		values[i] = arguments.Read(arguments.Nodes[i], b.Expected(b.Call(callee, values...), i))
	}
	call := b.Call(callee, values...)
	if use >= 0 {
		b.file.Uses[use].Term, b.file.Uses[use].Called = call, true
	}
	return call
}

// useOf finds the use that a callee is, or returns -1.
func (b *Builder) useOf(callee Term) int {
	if e := b.file.Terms[callee]; e.Op == OpApply {
		callee = e.Operands[0]
	}
	for i := len(b.file.Uses) - 1; i >= max(0, len(b.file.Uses)-calleeLookBack); i-- {
		if b.file.Uses[i].Term == callee {
			return i
		}
	}
	return -1
}
