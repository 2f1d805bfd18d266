package config

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// mistake is something wrong in a configuration file.
type mistake struct {
	line    int
	key     []string
	problem string
}

func (m *mistake) in(path string) error {
	if len(m.key) == 0 {
		return fmt.Errorf("%s:%d: %s", path, m.line, m.problem)
	}
	return fmt.Errorf("%s:%d: %s: %s", path, m.line, strings.Join(m.key, "."), m.problem)
}

// explain turns the decoder's error into words about the file.
func explain(root reflect.Type, data []byte, err error) *mistake {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		return unknownKey(root, line, first.Key())
	}
	m := &mistake{problem: strings.TrimPrefix(err.Error(), "toml: ")}
	if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
		m.line, _ = decode.Position()
	} else {
		m.line = firstLineWith(root, data, err)
	}
	m.key = keyAt(data, m.line)
	if want, depth := typeAt(root, m.key); depth > 0 && strings.HasPrefix(m.problem, "cannot ") {
		m.problem = "it should be " + describe(want)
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

func unknownKey(root reflect.Type, line int, key []string) *mistake {
	table, depth := typeAt(root, key)
	if depth == len(key) || table.Kind() != reflect.Struct {
		return &mistake{line: line, key: key, problem: "unknown key"}
	}
	var known []string
	for field := range table.Fields() {
		known = append(known, field.Tag.Get("toml"))
	}
	return &mistake{line: line, key: key[:depth+1], problem: Unknown("key", key[depth], known)}
}

func nearest(word string, known []string) string {
	return slices.MinFunc(known, func(a, b string) int {
		return levenshtein.ComputeDistance(word, a) - levenshtein.ComputeDistance(word, b)
	})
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
				if field.Tag.Get("toml") == part {
					next = field.Type
				}
			}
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
	case t == reflect.TypeFor[Duration]() || t == reflect.TypeFor[Period]():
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

// definition is a table or value in the file.
type definition struct {
	line int
	key  []string
}

// definitions lists the file's keys, as far as it can be parsed.
func definitions(data []byte) []definition {
	var parser unstable.Parser
	var table []string
	var found []definition
	for parser.Reset(data); parser.NextExpression(); {
		node := parser.Expression()
		var d definition
		for parts := node.Key(); parts.Next(); {
			d.line = parser.Shape(parts.Node().Raw).Start.Line
			d.key = append(d.key, string(parts.Node().Data))
		}
		if node.Kind == unstable.KeyValue {
			d.key = slices.Concat(table, d.key)
		} else {
			table = d.key
		}
		found = append(found, d)
	}
	return found
}

// keyAt returns the key that a line defines, or tries to.
func keyAt(data []byte, line int) []string {
	for _, d := range definitions(data) {
		if d.line == line {
			return d.key
		}
	}
	if lines := strings.Split(string(data), "\n"); line <= len(lines) {
		if key, _, ok := strings.Cut(lines[line-1], "="); ok && strings.TrimSpace(key) != "" {
			return []string{strings.TrimSpace(key)}
		}
	}
	return nil
}

// lineOf returns the line that defines a key, or else the nearest table around it.
func lineOf(data []byte, key []string) int {
	all := definitions(data)
	for ; len(key) > 0; key = key[:len(key)-1] {
		for _, d := range all {
			if len(d.key) >= len(key) && slices.Equal(d.key[:len(key)], key) {
				return d.line
			}
		}
	}
	return 1
}
