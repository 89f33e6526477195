package xref

import (
	"encoding/binary"
	"slices"
	"strings"
)

// termKey is an Expression that can be a map's key.
type termKey struct {
	op       Op
	space    Space
	number   int32
	name     string
	operands string
}

func (b *Builder) term(e Expression) Term {
	var operands []byte
	for _, operand := range e.Operands {
		operands = binary.LittleEndian.AppendUint32(operands, uint32(operand))
	}
	key := termKey{e.Op, e.Space, e.Number, e.Name, string(operands)}
	t, found := b.known[key]
	if !found {
		t = Term(len(b.file.Terms))
		e.Name, e.Operands = b.keep(e.Name), slices.Clone(e.Operands)
		b.file.Terms, b.known[key] = append(b.file.Terms, e), t
	}
	return t
}

// unary makes a term that is unknown if its operand is.
func (b *Builder) unary(op Op, operand Term, number int) Term {
	if operand == Unknown {
		return Unknown
	}
	return b.term(Expression{Op: op, Number: int32(number), Operands: []Term{operand}})
}

// Nothing is null, or the result of what does not return. A union leaves it out.
func (b *Builder) Nothing() Term { return b.term(Expression{Op: OpNothing}) }

// Foreign is a value of a type that the workspace does not declare. name is that of the type, or empty.
func (b *Builder) Foreign(name string) Term { return b.term(Expression{Op: OpForeign, Name: name}) }

// Name is looked up in the current declaration and those around it, then by the Binder, then in the Builtins.
func (b *Builder) Name(name string, space Space) Term {
	if b.header == b.scope && b.scope != Top {
		return b.term(Expression{Op: OpHeaderName, Name: name, Space: space, Number: int32(b.scope)})
	}
	return b.term(Expression{Op: OpName, Name: name, Space: space, Number: int32(b.scope)})
}

// Header walks the supertypes of the current declaration. A name there cannot mean what the type inherits from them.
func (b *Builder) Header(walk func()) {
	outer := b.header
	b.header = b.scope
	walk()
	b.header = outer
}

// Builtin is a name of the Builtins, whatever the file declares.
func (b *Builder) Builtin(name string) Term {
	return b.term(Expression{Op: OpName, Name: name, Number: InBuiltins})
}

// InBuiltins is the scope of a name that only the Builtins can declare.
const InBuiltins = -1

// Generic is a value of a type of the Builtins, with type arguments.
func (b *Builder) Generic(name string, arguments ...Term) Term {
	return b.Instance(b.Apply(b.Builtin(name), arguments...))
}

// Declared is a declaration of this file. That of an extension is the type that it extends.
func (b *Builder) Declared(id ID) Term { return b.term(Expression{Op: OpDeclared, Number: int32(id)}) }

// Import is the module that the Binder finds for a spec.
func (b *Builder) Import(spec string) Term { return b.term(Expression{Op: OpImport, Name: spec}) }

// Member is a member of a value, a type or a module.
func (b *Builder) Member(receiver Term, name string) Term {
	return b.MemberIn(receiver, name, AnySpace)
}

// MemberIn is a Member of one space.
func (b *Builder) MemberIn(receiver Term, name string, space Space) Term {
	return b.term(Expression{Op: OpMember, Name: name, Space: space, Operands: []Term{receiver}})
}

// First is the first of some ways to read a name that finds a declaration.
func (b *Builder) First(name string, choices ...Term) Term {
	if len(choices) == 1 {
		return choices[0]
	}
	return b.term(Expression{Op: OpFirst, Name: name, Operands: choices})
}

// Extending is a Name that is declared with a Receiver, which a value must suit.
func (b *Builder) Extending(receiver Term, name string, space Space) Term {
	return b.term(Expression{Op: OpExtending, Name: name, Space: space, Number: int32(b.scope), Operands: []Term{receiver}})
}

// Qualified is a member of a type. If the qualifier is no known type, it is taken for a namespace, and the name is one of the whole file.
func (b *Builder) Qualified(qualifier Term, name string, space Space) Term {
	return b.term(Expression{Op: OpQualified, Name: name, Space: space, Operands: []Term{qualifier}})
}

// Omit is a value without some of its members.
func (b *Builder) Omit(value Term, names ...string) Term {
	return b.term(Expression{Op: OpOmit, Name: " " + strings.Join(names, " ") + " ", Operands: []Term{value}})
}

// Call is the result of calling a function or a class.
func (b *Builder) Call(callee Term, arguments ...Term) Term {
	if callee == Unknown {
		return Unknown
	}
	return b.term(Expression{Op: OpCall, Operands: append([]Term{callee}, arguments...)})
}

// Expected is the value that a Call wants as one of its arguments.
func (b *Builder) Expected(call Term, position int) Term { return b.unary(OpExpected, call, position) }

// Apply gives a generic type or function its type arguments, each as a value.
func (b *Builder) Apply(generic Term, arguments ...Term) Term {
	if generic == Unknown || len(arguments) == 0 {
		return generic
	}
	return b.term(Expression{Op: OpApply, Operands: append([]Term{generic}, arguments...)})
}

// Instance is a value of a type.
func (b *Builder) Instance(of Term) Term { return b.unary(OpInstance, of, 0) }

// Static is the type of a value.
func (b *Builder) Static(of Term) Term { return b.unary(OpStatic, of, 0) }

// Self is the receiver in a type's methods: a value of that type or of a subtype.
func (b *Builder) Self(of ID) Term { return b.term(Expression{Op: OpSelf, Number: int32(of)}) }

// Super is the receiver, without the members that the type itself declares.
func (b *Builder) Super(of ID) Term { return b.term(Expression{Op: OpSuper, Number: int32(of)}) }

// Func is a function that has no declaration.
func (b *Builder) Func(result Term, params ...Term) Term {
	return b.term(Expression{Op: OpFunc, Operands: append([]Term{result}, params...)})
}

// Parameter is the value that a function takes at a position.
func (b *Builder) Parameter(function Term, position int) Term {
	return b.unary(OpParameter, function, position)
}

// Tuple is a fixed number of values.
func (b *Builder) Tuple(items ...Term) Term { return b.term(Expression{Op: OpTuple, Operands: items}) }

// Item is one value of a tuple, or any element of another collection.
func (b *Builder) Item(of Term, position int) Term { return b.unary(OpItem, of, position) }

// Unpack is the tuple of the arguments from which a constructor would make a value, as a pattern binds them.
func (b *Builder) Unpack(constructor, value Term) Term {
	return b.term(Expression{Op: OpUnpack, Operands: []Term{constructor, value}})
}

// Union has the members of all its alternatives. It also serves for an intersection.
func (b *Builder) Union(alternatives ...Term) Term {
	alternatives = slices.Compact(slices.Clone(alternatives))
	switch len(alternatives) {
	case 0:
		return b.Nothing()
	case 1:
		return alternatives[0]
	}
	return b.term(Expression{Op: OpUnion, Operands: alternatives})
}

// Else is the first of some terms whose type is known, or else the last that is foreign.
func (b *Builder) Else(choices ...Term) Term {
	choices = slices.DeleteFunc(slices.Clone(choices), func(t Term) bool { return t == Unknown })
	switch len(choices) {
	case 0:
		return Unknown
	case 1:
		return choices[0]
	}
	return b.term(Expression{Op: OpElse, Operands: choices})
}

// Await is the result of a promise, or the value itself if it is none.
func (b *Builder) Await(value Term) Term { return b.Else(b.Member(value, Awaited), value) }
