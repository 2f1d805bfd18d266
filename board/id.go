package board

import (
	"fmt"
	"strconv"
	"strings"
)

// ViewID names a view, and is written "v7". Zero is no view.
type ViewID int64

// MessageID names a message, and is written "m12". Zero is no message.
type MessageID int64

// ItemID names a WorkItem, and is written "w4". Zero is no item.
type ItemID int64

// RunID names a Run, and is written "r9". Zero is no Run.
type RunID int64

// ActionID names an Action within its item. A plan chooses it.
type ActionID string

// Instance numbers the sessions of one view, from 1.
type Instance int

// CommandID makes a command safe to send again. Its sender chooses it.
type CommandID string

// SessionID names one session for ever, and is written "v7.2".
type SessionID struct {
	View     ViewID   `json:"view"`
	Instance Instance `json:"instance"`
}

func (id SessionID) String() string { return fmt.Sprintf("%s.%d", id.View, id.Instance) }

// ParseSessionID reads what [SessionID.String] writes.
func ParseSessionID(text string) (id SessionID, err error) {
	view, instance, _ := strings.Cut(text, ".")
	n, err := strconv.Atoi(instance)
	if err != nil || id.View.UnmarshalText([]byte(view)) != nil {
		return id, Refuse(NotFound, "%q is not a session like v7.2", text)
	}
	id.Instance = Instance(n)
	return id, nil
}

func (id ViewID) String() string                   { return formatID("v", id) }
func (id ViewID) MarshalText() ([]byte, error)     { return []byte(id.String()), nil }
func (id *ViewID) UnmarshalText(text []byte) error { return parseID("v", string(text), id) }

func (id MessageID) String() string                   { return formatID("m", id) }
func (id MessageID) MarshalText() ([]byte, error)     { return []byte(id.String()), nil }
func (id *MessageID) UnmarshalText(text []byte) error { return parseID("m", string(text), id) }

func (id ItemID) String() string                   { return formatID("w", id) }
func (id ItemID) MarshalText() ([]byte, error)     { return []byte(id.String()), nil }
func (id *ItemID) UnmarshalText(text []byte) error { return parseID("w", string(text), id) }

func (id RunID) String() string                   { return formatID("r", id) }
func (id RunID) MarshalText() ([]byte, error)     { return []byte(id.String()), nil }
func (id *RunID) UnmarshalText(text []byte) error { return parseID("r", string(text), id) }

func formatID[ID ~int64](prefix string, id ID) string {
	if id == 0 {
		return ""
	}
	return prefix + strconv.FormatInt(int64(id), 10)
}

func parseID[ID ~int64](prefix, text string, id *ID) error {
	if text == "" {
		*id = 0
		return nil
	}
	n, err := strconv.ParseInt(strings.TrimPrefix(text, prefix), 10, 64)
	if err != nil || n <= 0 || formatID(prefix, n) != text {
		return Refuse(NotFound, "%q is not an id like %s7", text, prefix)
	}
	*id = ID(n)
	return nil
}
