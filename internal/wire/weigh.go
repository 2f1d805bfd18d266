package wire

import (
	"bytes"
	"cmp"
	"maps"
	"reflect"
	"strings"
	"sync"
	"unicode/utf8"
)

const (
	// MaxFarDecoded bounds the memory, texts aside, that an answer from another machine becomes.
	// Its length does not: two bytes of JSON, such as "0,", can become a whole row.
	MaxFarDecoded = 128 << 20
	// maxDepth is encoding/json's own limit.
	maxDepth = 10_000
)

// WeighFar returns about how much memory some JSON takes once it is decoded into value, and fails if that is too much.
func WeighFar(data []byte, value any) (int64, error) {
	var total int64
	var text []byte
	var open []*shape
	within, next := ignored, shapeOf(reflect.TypeOf(value))
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '"':
			start := i + 1
			for i++; i < len(data) && data[i] != '"'; i++ {
				if data[i] == '\\' {
					i++
				}
			}
			text = data[start:min(i, len(data))]
		case '[', '{':
			open, within = append(open, within), next
			fallthrough // to its first element
		case ',':
			next = cmp.Or(within.element, ignored)
			total += within.each + next.own
		case ':':
			if within.fields != nil {
				if next, text = within.field(text), nil; next == nil {
					return 0, ErrMalformed
				}
				total += next.own
			}
		case ']', '}':
			if last := len(open) - 1; last >= 0 {
				open, within = open[:last], open[last]
			}
		}
		if total > MaxFarDecoded || len(open) > maxDepth {
			return 0, ErrTooLarge
		}
	}
	return total + int64(len(data)), nil
}

// shape is what encoding/json allocates for a type. It does so even for a value of the wrong kind.
type shape struct {
	// own is the size of what a pointer points to, and each that of an element of a slice or a map.
	own, each int64
	element   *shape
	// fields are a struct's, by their keys in lower case.
	fields map[string]*shape
}

var (
	ignored  = new(shape)
	studying sync.Mutex
	shapes   = map[reflect.Type]*shape{}
)

func shapeOf(t reflect.Type) *shape {
	studying.Lock()
	defer studying.Unlock()
	return study(t)
}

func study(t reflect.Type) *shape {
	if known := shapes[t]; known != nil {
		return known
	}
	s := new(shape)
	shapes[t] = s
	for ; t.Kind() == reflect.Pointer; t = t.Elem() {
		s.own += int64(t.Elem().Size())
	}
	switch t.Kind() {
	case reflect.Slice:
		s.each, s.element = int64(t.Elem().Size()), study(t.Elem())
	case reflect.Map:
		const slots = 8 // even the smallest map has these
		s.each, s.element = slots*int64(t.Key().Size()+t.Elem().Size()), study(t.Elem())
	case reflect.Struct:
		s.fields = map[string]*shape{}
		direct := map[string]*shape{}
		for field := range t.Fields() {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); field.Anonymous && name == "" {
				maps.Copy(s.fields, study(field.Type).fields)
			} else if field.IsExported() && name != "-" {
				direct[strings.ToLower(cmp.Or(name, field.Name))] = study(field.Type)
			}
		}
		maps.Copy(s.fields, direct)
	default:
	}
	return s
}

// field returns nil for a key that is not plain ASCII. No muster writes one, and encoding/json might take it for a field's.
func (s *shape) field(key []byte) *shape {
	if known := s.fields[string(key)]; known != nil {
		return known
	}
	if bytes.ContainsFunc(key, func(r rune) bool { return r == '\\' || r >= utf8.RuneSelf }) {
		return nil
	}
	return cmp.Or(s.fields[string(bytes.ToLower(key))], ignored)
}
