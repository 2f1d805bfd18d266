package board

import (
	"slices"
	"strings"
	"unicode"
)

// File is muster's own copy of a file that goes with a message.
type File struct {
	// Name is the one that it was given under.
	Name string `json:"name"`
	Path string `json:"path"`
	Size int64  `json:"size"`
	// SHA256 is that of its contents, in hexadecimal.
	SHA256 string `json:"sha256"`
	// Image is its media type, such as image/png, if it is a picture that models take.
	Image string `json:"image,omitempty"`
}

// CheckMessage is [CheckText] for a text that goes with some files, and may then be empty.
func CheckMessage(text string, files int) error {
	switch {
	case files > MaxAttachments:
		return Refuse(TooLarge, "a message can have at most %d files", MaxAttachments)
	case files > 0 && blank(text) && len(text) <= MaxMessageBytes:
		return nil
	}
	return CheckText(text)
}

// Typed is the message as its program gets it: the text, and then each file's path, as if that had been
// dropped on the terminal. So any program can use a file, and a receipt is for the files too.
func (m *Message) Typed() string {
	if len(m.Files) == 0 {
		return m.Text
	}
	var paths []string
	for _, f := range m.Files {
		paths = append(paths, ShellWord(f.Path))
	}
	text, gap := strings.TrimRightFunc(m.Text, unicode.IsSpace), " "
	if blank(text) {
		text, gap = "", ""
	} else if strings.Contains(text, "\n") {
		gap = "\n"
	}
	return text + gap + strings.Join(paths, " ")
}

// ShellWord quotes a text if a shell would take it for anything but one word.
func ShellWord(text string) string {
	if text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r != '/' && !SafeInName(r) }) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// SafeInName reports whether a character of a file's name means nothing to a shell or an agent.
func SafeInName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._-", r)
}

// images are the files that are handed over as pictures too. A command has to stand first in the box, so it gets none.
func (m *Message) images() []File {
	if m.Command {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(m.Files), func(f File) bool { return f.Image == "" })
}

func sizeOf(files []File) (bytes int64) {
	for _, f := range files {
		bytes += f.Size
	}
	return bytes
}

// sameFiles compares what two senders gave, of which muster has made different copies.
func sameFiles(a, b []File) bool {
	return slices.EqualFunc(a, b, func(a, b File) bool { return a.Name == b.Name && a.SHA256 == b.SHA256 })
}

func (tx *tx) roomForFiles(v *View, files []File) error {
	if len(files) == 0 {
		return nil
	}
	bytes := sizeOf(files)
	for _, m := range tx.state.Queue(v.ID) {
		bytes += sizeOf(m.Files)
	}
	if bytes > MaxQueueFileBytes {
		return Refuse(TooLarge, "%s's queue is full: the limit is %d MiB of files", v.Name, MaxQueueFileBytes>>20)
	}
	return nil
}

// WithFileNames is a message for people to read. The names come first, so that a summary has them.
func WithFileNames(text string, files []File) string {
	var names strings.Builder
	for _, f := range files {
		names.WriteString("[" + Plain(f.Name) + "] ")
	}
	return names.String() + text
}
