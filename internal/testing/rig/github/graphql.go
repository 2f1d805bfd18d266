package github

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/validator"
	"github.com/vektah/gqlparser/v2/validator/rules"
)

// maxPage is the most entries that GitHub gives at once.
const maxPage = 100

type operation struct {
	Query     string
	Variables object
}

// An object has a GraphQL type's fields, or a field's arguments. The schema says
// what they are. A field is a scalar, an object, a list of objects, an error, or a
// resolver that gives one of those. One that is left out is null, or else empty.
type (
	object   map[string]any
	resolver = func(args object) any
)

func (o object) text(name string) string {
	text, _ := o[name].(string)
	return text
}

func (o object) number(name string) int {
	n, _ := strconv.Atoi(fmt.Sprint(o[name])) // a literal and a variable differ in type
	return n
}

func (o object) object(name string) object {
	inner, _ := o[name].(map[string]any)
	return inner
}

func (o object) texts(name string) (texts []string) {
	list, isList := o[name].([]any)
	if !isList && o[name] != nil {
		list = []any{o[name]}
	}
	for _, entry := range list {
		texts = append(texts, fmt.Sprint(entry))
	}
	return texts
}

// allows reports whether an argument that filters is absent, or has a value.
func (o object) allows(name, value string) bool {
	return len(o.texts(name)) == 0 || slices.Contains(o.texts(name), value)
}

// missing is the error for what does not exist.
type missing string

func (m missing) Error() string { return "Could not resolve to " + string(m) + "." }

type execution struct {
	*GitHub
	variables object
	errors    []object
	// path has the names of the fields that are being resolved.
	path []string
}

func (g *GitHub) graphQL(posted operation) *Response {
	e := execution{GitHub: g}
	enforced := rules.NewDefaultRules()
	enforced.RemoveRule(rules.OverlappingFieldsCanBeMergedRule.Name) // gh's own query for an issue breaks it
	document, invalid := gqlparser.LoadQueryWithRules(g.schema, posted.Query, enforced)
	if len(invalid) > 0 || len(document.Operations) != 1 {
		return g.refuse(posted, invalid)
	}
	op, root := document.Operations[0], g.query()
	var err error
	if e.variables, err = validator.VariableValues(g.schema, op, posted.Variables); err != nil {
		return g.refuse(posted, err)
	}
	if op.Operation == ast.Mutation {
		root = g.mutation()
	}
	result := object{"data": e.selectFrom(root, op.SelectionSet, object{})}
	if len(e.errors) > 0 {
		result["errors"] = e.errors
	}
	return answer(result)
}

func (g *GitHub) refuse(posted operation, err error) *Response {
	g.rig.T.Errorf("GitHub's schema does not allow this query: %v\n%s", err, posted.Query)
	return answer(object{"errors": []object{{"message": err.Error()}}})
}

func (e *execution) selectFrom(from object, selections ast.SelectionSet, into object) object {
	for _, selection := range selections {
		switch s := selection.(type) {
		case *ast.Field:
			if e.included(s.Directives) {
				into[s.Alias] = e.field(from, s)
			}
		case *ast.InlineFragment:
			if e.included(s.Directives) && e.is(from, s.TypeCondition) {
				e.selectFrom(from, s.SelectionSet, into)
			}
		case *ast.FragmentSpread:
			if e.included(s.Directives) && e.is(from, s.Definition.TypeCondition) {
				e.selectFrom(from, s.Definition.SelectionSet, into)
			}
		}
	}
	return into
}

func (e *execution) included(directives ast.DirectiveList) bool {
	return !slices.ContainsFunc(directives, func(d *ast.Directive) bool { return d.ArgumentMap(e.variables)["if"] == (d.Name == "skip") })
}

func (e *execution) is(o object, typeName string) bool {
	own := o.text("__typename")
	return own == "" || typeName == "" ||
		slices.ContainsFunc(e.schema.PossibleTypes[typeName], func(d *ast.Definition) bool { return d.Name == own })
}

func (e *execution) field(from object, f *ast.Field) any {
	e.path = append(e.path, f.Alias)
	defer func() { e.path = e.path[:len(e.path)-1] }()
	value, args, kind := from[f.Name], object(f.ArgumentMap(e.variables)), f.Definition.Type
	if resolve, ok := value.(resolver); ok {
		value = resolve(args)
	}
	if list, ok := value.([]object); ok && kind.Elem == nil {
		value = e.page(list, args, f)
	}
	switch v := value.(type) {
	case error:
		e.errors = append(e.errors, failure(v, slices.Clone(e.path)))
		return nil
	case object:
		return e.selectFrom(v, f.SelectionSet, object{})
	case []object:
		list := []object{}
		for _, entry := range v {
			list = append(list, e.selectFrom(entry, f.SelectionSet, object{}))
		}
		return list
	case nil:
		return e.empty(f)
	}
	return value
}

func failure(err error, path []string) object {
	kind := "UNPROCESSABLE"
	if errors.As(err, new(missing)) {
		kind = "NOT_FOUND"
	}
	return object{"type": kind, "message": err.Error(), "path": path}
}

func (e *execution) empty(f *ast.Field) any {
	switch kind := f.Definition.Type; {
	case !kind.NonNull:
		return nil
	case kind.Elem != nil:
		return []object{}
	case len(f.SelectionSet) > 0:
		return e.selectFrom(object{}, f.SelectionSet, object{})
	default:
		return object{"Boolean": false, "Int": 0, "String": "", "DateTime": "2020-01-01T00:00:00Z"}[kind.NamedType]
	}
}

// page makes a connection of a list. A cursor is a position.
func (e *execution) page(list []object, args object, f *ast.Field) any {
	first, last := args.number("first"), args.number("last")
	onlyCounts := !slices.ContainsFunc(f.SelectionSet, func(s ast.Selection) bool {
		field, ok := s.(*ast.Field)
		return !ok || field.Name != "totalCount"
	})
	if size := first + last; !onlyCounts && (size < 1 || size > maxPage) {
		return fmt.Errorf("the `%s` connection needs a `first` or `last` value between 1 and %d", f.Name, maxPage)
	}
	from, to := min(args.number("after"), len(list)), len(list)
	if last > 0 {
		from = max(from, to-min(last, e.pageSize))
	} else {
		to = min(to, from+min(first, e.pageSize))
	}
	return object{
		"nodes": list[from:to], "totalCount": len(list), "issueCount": len(list),
		"pageInfo": object{"hasNextPage": to < len(list), "hasPreviousPage": from > 0, "endCursor": strconv.Itoa(to)},
	}
}

// describe answers gh's questions about what a type has.
func (g *GitHub) describe(args object) any {
	definition := g.schema.Types[args.text("name")]
	if definition == nil {
		return nil
	}
	var fields, values []object
	for _, field := range definition.Fields {
		fields = append(fields, object{"name": field.Name})
	}
	for _, value := range definition.EnumValues {
		values = append(values, object{"name": value.Name})
	}
	return object{"name": definition.Name, "fields": fields, "inputFields": fields, "enumValues": values}
}
