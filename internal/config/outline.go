package config

import (
	"cmp"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"
)

// position is a place in a file. Both count from 1, and a column is a byte.
type position struct{ line, column int }

func (p position) after(other position) bool {
	return cmp.Or(p.line-other.line, p.column-other.column) > 0
}

// definition is a table or a value, with its whole key.
type definition struct {
	position
	key []string
}

// outline says where a file defines its keys, which the decoder does not keep.
type outline struct {
	definitions []definition
	// syntax is what is wrong where the file stops being TOML, if it does.
	syntax error
}

func outlineOf(data []byte) (o outline) {
	var parser unstable.Parser
	var table []string
	for parser.Reset(data); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			o.add(&parser, table, node)
		} else {
			table = o.add(&parser, nil, node)
		}
	}
	o.syntax = parser.Error()
	return o
}

// add notes a table's header or a value, and returns its whole key.
func (o *outline) add(parser *unstable.Parser, table []string, node *unstable.Node) []string {
	d := definition{key: slices.Clone(table)}
	for parts := node.Key(); parts.Next(); {
		start := parser.Shape(parts.Node().Raw).Start
		d.position = cmp.Or(d.position, position{start.Line, start.Column})
		d.key = append(d.key, string(parts.Node().Data))
	}
	o.definitions = append(o.definitions, d)
	if node.Kind == unstable.KeyValue && node.Value().Kind == unstable.InlineTable {
		for entries := node.Value().Children(); entries.Next(); {
			if entry := entries.Node(); entry.Kind == unstable.KeyValue {
				o.add(parser, d.key, entry)
			}
		}
	}
	return d.key
}

// keyAt returns the key of the last definition that has begun by a position.
func (o outline) keyAt(at position) (key []string) {
	for _, d := range o.definitions {
		if !d.after(at) {
			key = d.key
		}
	}
	return key
}

// lineOf returns the line that defines a key, or else the nearest table around it.
func (o outline) lineOf(key []string) int {
	for ; len(key) > 0; key = key[:len(key)-1] {
		for _, d := range o.definitions {
			if len(d.key) >= len(key) && slices.Equal(d.key[:len(key)], key) {
				return d.line
			}
		}
	}
	return 1
}
