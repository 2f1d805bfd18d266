package model

import (
	"fmt"
	"net/http"
)

// answer is a step on its way out.
type answer struct {
	Step
	serial int
	model  string
	// linger is called before the stream is ended, and says whether to end it.
	linger func() bool
}

// stream writes server-sent events.
type stream struct{ w http.ResponseWriter }

// data sends an event with no name.
func (s *stream) data(format string, args ...any) { s.send("", fmt.Sprintf(format, args...)) }

// event sends a named event: an object of its type and the given fields.
func (s *stream) event(name, fields string, args ...any) {
	if fields != "" {
		fields = "," + fmt.Sprintf(fields, args...)
	}
	s.send("event: "+name+"\n", `{"type":`+quote(name)+fields+"}")
}

func (s *stream) send(heading, data string) {
	s.w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(s.w, "%sdata: %s\n\n", heading, data)
	_ = http.NewResponseController(s.w).Flush() // an agent that has gone away needs no answer
}
