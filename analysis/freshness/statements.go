package freshness

import (
	"slices"
	"strconv"
	"strings"

	"github.com/archls/archls/index/lang"
	"github.com/archls/archls/index/text"
)

// statement is one thing that a snippet says of a declaration.
type statement struct {
	// key is how a review holds it; wrong says what is amiss when it is false.
	key, wrong string
	// holds is false, and open is set, if the code does not say either way.
	holds, open bool
	// truth is the code that a message quotes after wrong, if any.
	truth text.Span
}

func visible(parts []lang.TypedName) []lang.TypedName {
	return slices.DeleteFunc(slices.Clone(parts), func(p lang.TypedName) bool { return p.Hidden })
}

func isWritten(part lang.TypedName) bool { return part.Type != "" && part.Span.Start < part.Span.End }

func find(parts []lang.TypedName, name string) (lang.TypedName, bool) {
	i := slices.IndexFunc(parts, func(p lang.TypedName) bool { return p.Name == name })
	if i < 0 {
		return lang.TypedName{}, false
	}
	return parts[i], true
}

// typeSuffix ends the key of a statement about a type.
const typeSuffix = "-type"

func typeStatement(key, wrong, said string, is lang.TypedName) statement {
	return statement{key: key + typeSuffix, wrong: wrong, holds: said == is.Type, open: is.Type == "", truth: is.Span}
}

// partStatements says that each part exists and has its type, and with complete that there are no others.
func partStatements(noun string, said, actual []lang.TypedName, complete bool) []statement {
	var statements []statement
	var lacking []string
	shown := map[string]bool{}
	actual = slices.Clone(actual)
	for i := range actual {
		if actual[i].Name == "" || actual[i].Name == "_" {
			actual[i].Name = strconv.Itoa(i + 1)
		}
	}
	for i, part := range said {
		is, exists := find(actual, part.Name)
		if part.Name == "" || part.Name == "_" { // a type alone, known by its place
			part.Name, exists = strconv.Itoa(i+1), i < len(actual)
			if exists {
				is = actual[i]
			}
		} else {
			statements = append(statements, statement{key: noun + "=" + part.Name, wrong: "it has no " + noun + " `" + part.Name + "`", holds: exists})
		}
		shown[is.Name] = true
		if part.Type != "" {
			c := typeStatement(noun+"="+part.Name, "a "+noun+" is now", part.Type, is)
			if !exists && said[i].Name != part.Name {
				c.wrong, c.open = "it has no "+noun+" "+part.Name, false
			}
			statements = append(statements, c)
		}
	}
	for _, part := range visible(actual) {
		if !shown[part.Name] {
			lacking = append(lacking, "`"+part.Name+"`")
		}
	}
	if complete {
		statements = append(statements, statement{key: "every-" + noun, wrong: "it also has " + strings.Join(slices.Compact(lacking), ", "), holds: len(lacking) == 0})
	}
	return statements
}

func (s snippet) statements(actual lang.Signature) []statement {
	if !s.Callable {
		return partStatements("member", s.Members, actual.Members, actual.Kind == lang.Interface && !s.Elided)
	}
	if !actual.Callable {
		return nil
	}
	statements := partStatements("parameter", s.Params, actual.Params, !s.Elided)
	var order []int
	for _, part := range s.Params {
		if i := slices.IndexFunc(actual.Params, func(p lang.TypedName) bool { return p.Name == part.Name }); i >= 0 && part.Name != "" {
			order = append(order, i)
		}
	}
	if len(order) > 1 {
		statements = append(statements, statement{key: "order", wrong: "its parameters are in another order", holds: slices.IsSorted(order)})
	}
	if s.Result.Type != "" {
		result := typeStatement("result", "it now returns", s.Result.Type, actual.Result)
		if !isWritten(actual.Result) {
			result.wrong += " nothing"
		}
		statements = append(statements, result)
	}
	return statements
}

// restated lists the statements that are true of a declaration. An example that
// merely shares its name, and gets half of the rest wrong or shows nothing, has none.
func (s snippet) restated(actual lang.Signature) []string {
	said, has := s.Members, actual.Members
	if s.Callable {
		said, has = s.Params, actual.Params
	}
	matching := 0
	for i, part := range said {
		if _, exists := find(has, part.Name); (exists && part.Name != "") || (part.Name == "" && i < len(has) && has[i].Type == part.Type) {
			matching++
		}
	}
	sameResult := isWritten(s.Result) && s.Result.Type == actual.Result.Type
	halfIsWrong := len(said) > 0 && 2*matching <= len(said)
	showsOnlyBody := len(said) == 0 && !sameResult && s.Head.End < s.Span.End-1
	if actual.Overloaded || halfIsWrong || showsOnlyBody {
		return nil
	}
	var keys []string
	for _, c := range s.statements(actual) {
		if c.holds {
			keys = append(keys, c.key)
		}
	}
	return keys
}
