package board

// MarkRead asks to remember changes as read. The marks are kept with the files' contents, outside the state.
type MarkRead struct{}

func (MarkRead) Kind() Kind { return "mark_read" }

func (MarkRead) apply(tx *tx) error {
	tx.subject = "changes"
	return nil
}

// Look says what to show of a row's changes, and what to remember as read.
type Look struct {
	// New leaves out what has been read.
	New bool `json:"new,omitempty"`
	// MarkAll remembers every change as read, once the diff has been made. If that was cut, it is only the files that it has whole.
	MarkAll bool `json:"mark_all,omitempty"`
	// Mark and Unmark are versions of files. With either, no diff is made.
	Mark   []string `json:"mark,omitempty"`
	Unmark []string `json:"unmark,omitempty"`
}

// Marks reports whether it changes what is remembered.
func (r Look) Marks() bool { return r.MarkAll || len(r.Mark)+len(r.Unmark) > 0 }

// ChangedFile is a path that differs from the base, or from what the person read of it.
type ChangedFile struct {
	Path string `json:"path"`
	// Version stands for its present change, so that a mark never covers one that was not shown.
	Version string    `json:"version"`
	State   ReadState `json:"state"`
}

// ReadState is how much of a file's change the person has read.
type ReadState string

const (
	ReadNone    ReadState = "unread"
	ReadEarlier ReadState = "changed" // since it was read
	ReadAll     ReadState = "read"
)
