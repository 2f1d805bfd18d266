package api

import (
	"encoding/json"
	"strings"
)

// Environment is a process's variables. They travel as bytes, because a JSON
// string would alter those that are not UTF-8.
type Environment []string

func (e Environment) MarshalJSON() ([]byte, error) {
	return json.Marshal([]byte(strings.Join(e, "\x00")))
}

func (e *Environment) UnmarshalJSON(data []byte) error {
	var joined []byte
	err := json.Unmarshal(data, &joined)
	*e = strings.FieldsFunc(string(joined), func(r rune) bool { return r == 0 })
	return err
}
