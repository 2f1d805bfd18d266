package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"sync"

	"muster/board"
	"muster/internal/machines"
)

// What is printed of another machine has "box/" before each id, and cannot act on the terminal.

// id writes a view's, an item's, a message's or a Run's id as the person would give it.
func (o *output) id(id any) string {
	text := fmt.Sprint(id)
	if o.machine == "" || text == "" {
		return text
	}
	return o.machine + "/" + text
}

func isID(value any) bool {
	switch value.(type) {
	case board.ViewID, board.ItemID, board.MessageID, board.RunID:
		return true
	}
	return false
}

// idInSentence finds an id that begins a sentence, or is the subject of a command in it. Others may be anybody's words.
var idInSentence = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|\bmuster(?: [a-z]+){1,2} )([vwmr][0-9]+)($|[^\w/-])`)
})

// sentence makes one of muster's own sentences plain, and right for the machine that it came from.
func (o *output) sentence(text string) string {
	if text = board.Plain(text); o.machine == "" {
		return text
	}
	return idInSentence().ReplaceAllString(text, "${1}"+o.machine+"/${2}${3}")
}

// farError is an error that says which machine it is of.
type farError struct {
	error
	text string
}

func (e farError) Error() string { return e.text }
func (e farError) Unwrap() error { return e.error }

func (o *output) blame(err error) error {
	if err == nil || o.machine == "" || board.CodeOf(err) == board.Unreachable || errors.As(err, new(farError)) || errors.As(err, new(machines.ErrorHere)) {
		return err
	}
	if all, several := errors.AsType[failures](err); several {
		blamed := make(failures, len(all))
		for i, err := range all {
			blamed[i] = o.blame(err)
		}
		return blamed
	}
	text := o.sentence(err.Error())
	if !strings.HasPrefix(text, o.machine+"/") {
		text = "on " + o.machine + ": " + text
	}
	return farError{err, text}
}

var styleOrControl = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;:]*m|[\x00-\x08\x0b-\x1f\x7f-\x9f]`) })

// harmless leaves text and its colours.
func harmless(text string) string {
	return styleOrControl().ReplaceAllStringFunc(strings.ToValidUTF8(text, "?"), func(found string) string {
		if strings.HasSuffix(found, "m") {
			return found
		}
		return ""
	})
}

// encode returns a value as JSON.
func (o *output) encode(value any) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil || !o.wary {
		return bytes.TrimSpace(buffer.Bytes()), err
	}
	// JSON escapes only the first 32 control characters.
	escaped := styleOrControl().ReplaceAllFunc(bytes.TrimSpace(buffer.Bytes()), func(control []byte) []byte {
		return fmt.Appendf(nil, `\u%04x`, bytes.Runes(control)[0])
	})
	if o.machine == "" { // a whole that has far parts
		return escaped, nil
	}
	return o.qualify(escaped, reflect.ValueOf(value), ""), nil
}

// qualify goes through a value and its JSON together. Ids are known by their types, or by the tag `far:"id"`
// on a string. A string with the tag `far:"machine"` gets the machine's name.
func (o *output) qualify(encoded []byte, value reflect.Value, tag string) []byte {
	for value.Kind() == reflect.Pointer || value.Kind() == reflect.Interface {
		value = value.Elem()
	}
	switch {
	case !value.IsValid():
		return encoded
	case tag == "machine":
		return []byte(`"` + o.machine + `"`)
	case tag == "id" || value.CanInterface() && isID(value.Interface()):
		if len(encoded) > len(`""`) {
			return append([]byte(`"`+o.machine+"/"), encoded[1:]...)
		}
	case encoded[0] == '[' && value.Kind() == reflect.Slice, encoded[0] == '{' && value.Kind() == reflect.Struct:
		return o.qualifyParts(encoded, value)
	}
	return encoded
}

func (o *output) qualifyParts(encoded []byte, value reflect.Value) []byte {
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	_, _ = decoder.Token() // it was encoded just now, so nothing here fails
	var parts [][]byte
	for decoder.More() {
		var part reflect.Value
		var name []byte
		var tag string
		if value.Kind() == reflect.Struct {
			key, _ := decoder.Token()
			part, tag = fieldCalled(value, fmt.Sprint(key))
			name = fmt.Appendf(nil, "%q:", key)
		} else if len(parts) < value.Len() {
			part = value.Index(len(parts))
		}
		var raw json.RawMessage
		_ = decoder.Decode(&raw)
		parts = append(parts, append(name, o.qualify(raw, part, tag)...))
	}
	return bytes.Join([][]byte{encoded[:1], bytes.Join(parts, []byte(",")), encoded[len(encoded)-1:]}, nil)
}

func fieldCalled(value reflect.Value, key string) (_ reflect.Value, tag string) {
	for _, field := range reflect.VisibleFields(value.Type()) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name == key {
			found, _ := value.FieldByIndexErr(field.Index) // or else it is left as it is
			return found, field.Tag.Get("far")
		}
	}
	return reflect.Value{}, ""
}
