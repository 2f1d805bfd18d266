package config

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"

	"muster/board"
)

// mistake is something wrong in a configuration file.
type mistake struct {
	line    int
	key     []string
	problem string
}

func (m mistake) in(path string) error {
	if len(m.key) == 0 {
		return fmt.Errorf("%s:%d: %s", path, m.line, m.problem)
	}
	return fmt.Errorf("%s:%d: %s: %s", path, m.line, strings.Join(m.key, "."), m.problem)
}

// explain turns the decoder's error into words about a file of the type root.
func explain(root reflect.Type, data []byte, err error) mistake {
	var at position
	unknown, isUnknown := errors.AsType[*toml.StrictMissingError](err)
	if isUnknown {
		at.line, at.column = unknown.Errors[0].Position()
	} else if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
		at.line, at.column = placed.Position()
	} else {
		at = position{firstLineWith(root, data, err), len(data)}
	}
	outline := outlineOf(data)
	m := mistake{line: at.line, key: outline.keyAt(at), problem: strings.TrimPrefix(err.Error(), "toml: ")}
	switch want, depth := typeAt(root, m.key); {
	case outline.syntax != nil && outline.syntax.Error() == m.problem:
		return badSyntax(data, at, m.problem)
	case isUnknown && depth < len(m.key) && isTable(want):
		m.key, m.problem = m.key[:depth+1], Unknown("key", m.key[depth], keysOf(want))
	case depth > 0 && (isUnknown || strings.HasPrefix(m.problem, "cannot ")):
		m.key, m.problem = m.key[:depth], "it should be "+describe(want)
	}
	return m
}

// badSyntax has only the line's text to find the key in.
func badSyntax(data []byte, at position, problem string) mistake {
	m := mistake{line: at.line, problem: problem}
	line := strings.Split(string(data), "\n")[at.line-1]
	if key, _, ok := strings.Cut(line, "="); ok && board.Plain(key) != "" && !strings.Contains(key, "#") {
		m.key = []string{board.Plain(key)}
	}
	// Text from a web page has curly quotes and no-break spaces, of which the
	// decoder would name the first byte.
	if r, size := utf8.DecodeRuneInString(line[min(at.column-1, len(line)):]); size > 1 {
		m.problem = fmt.Sprintf("%q (%U) cannot stand there; use straight quotes and plain spaces", r, r)
	}
	return m
}

// firstLineWith places an error for which the decoder gives no position.
func firstLineWith(root reflect.Type, data []byte, err error) int {
	line, end := 0, 0
	for text := range bytes.Lines(data) {
		line, end = line+1, end+len(text)
		if got := toml.Unmarshal(data[:end], reflect.New(root).Interface()); got != nil && got.Error() == err.Error() {
			return line
		}
	}
	return 1
}

// Unknown is the problem with a name that is not among those known, of which
// there must be some.
func Unknown(what, name string, known []string) string {
	nearest := slices.MinFunc(known, func(a, b string) int {
		return levenshtein.ComputeDistance(name, a) - levenshtein.ComputeDistance(name, b)
	})
	return fmt.Sprintf("unknown %s; did you mean %q?", what, nearest)
}

func isDuration(t reflect.Type) bool {
	return t == reflect.TypeFor[Duration]() || t == reflect.TypeFor[Period]()
}

// isTable reports whether a type is a table with a fixed set of keys.
func isTable(t reflect.Type) bool { return t.Kind() == reflect.Struct && !isDuration(t) }

func keysOf(table reflect.Type) (keys []string) {
	for field := range table.Fields() {
		keys = append(keys, field.Tag.Get("toml"))
	}
	return keys
}

// typeAt follows a key through a file's type, and returns the type that it reached
// and how many of the key's parts that took.
func typeAt(at reflect.Type, key []string) (reflect.Type, int) {
	for depth, part := range key {
		next := at
		switch at.Kind() {
		case reflect.Map:
			next = at.Elem()
		case reflect.Struct:
			for field := range at.Fields() {
				if strings.EqualFold(field.Tag.Get("toml"), part) { // as the decoder matches them
					next = field.Type
				}
			}
		default:
		}
		if next == at {
			return at, depth
		}
		at = next
	}
	return at, len(key)
}

func describe(t reflect.Type) string {
	switch {
	case isDuration(t):
		return `a length of time in quotes, such as "30s"`
	case t.Kind() == reflect.Slice:
		return `a list, such as ["one", "two"]`
	case t.Kind() == reflect.String:
		return "text in quotes"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.Int:
		return "a whole number"
	}
	return "a table"
}
