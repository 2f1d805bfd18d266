package agent

import (
	"encoding/json"
	"strings"
	"time"
)

// encode is the JSON of a value that holds only strings, lists and structs.
func encode(value any) []byte {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // such a value always encodes
	return []byte(strings.TrimSpace(out.String()))
}

// decode reads what it can of JSON that an agent wrote. Agents change their
// formats, so a field of another type than expected is left empty.
func decode[T any](data []byte) (value T) {
	_ = json.Unmarshal(data, &value)
	return value
}

// content is the text of a message, which agents write as a string or as a
// list of parts.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(c)) == nil {
		return nil
	}
	var texts []string
	for _, part := range decode[[]struct{ Text string }](data) {
		if part.Text != "" && part.Text != "</image>" && !strings.HasPrefix(part.Text, "<image name=[Image #") { // Codex puts a picture between those
			texts = append(texts, part.Text)
		}
	}
	*c = content(strings.Join(texts, "\n"))
	return nil
}

// unless is the text, or nothing if it begins like one that the agent itself
// adds in the person's name.
func (c content) unless(additions ...string) string {
	for _, addition := range additions {
		if strings.HasPrefix(string(c), addition) {
			return ""
		}
	}
	return string(c)
}

// lenientTime is a time that is zero, rather than an error, if it is written another way.
type lenientTime struct{ time.Time }

func (s *lenientTime) UnmarshalJSON(data []byte) error {
	s.Time = decode[time.Time](data)
	return nil
}

// overlay joins two JSON values: objects by their keys, and lists end to end. Otherwise the upper counts.
func overlay(lower, upper json.RawMessage) json.RawMessage {
	var lowerList, upperList []json.RawMessage
	if json.Unmarshal(lower, &lowerList) == nil && json.Unmarshal(upper, &upperList) == nil {
		return encode(append(lowerList, upperList...))
	}
	var joined, fields map[string]json.RawMessage
	if json.Unmarshal(lower, &joined) != nil || json.Unmarshal(upper, &fields) != nil || joined == nil {
		return upper
	}
	for key, value := range fields {
		joined[key] = overlay(joined[key], value)
	}
	return encode(joined)
}
