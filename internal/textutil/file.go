package textutil

import (
	"bytes"
	"errors"
	"strings"
)

// BOM is the byte-order mark with which some editors begin UTF-8.
const BOM = "\ufeff"

var errUTF16 = errors.New("the text is UTF-16; save it as UTF-8")

// FileContents returns a file's bytes without a [BOM]. It fails if they begin with
// the mark of UTF-16, which would otherwise be reported as a stray character.
func FileContents(data []byte) ([]byte, error) {
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		return nil, errUTF16
	}
	return bytes.TrimPrefix(data, []byte(BOM)), nil
}

// WithLF returns a text whose lines end in a line feed alone.
func WithLF(text string) string { return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text) }
