package cli

import (
	"bufio"
	"cmp"
	"io"
	"os"
	"strings"

	"muster/board"
	"muster/internal/textutil"
)

// textOrInput returns an argument, or for "-" the standard input.
func textOrInput(arg string) (string, error) {
	if arg == "-" {
		return readInput(board.MaxMessageBytes)
	}
	return arg, nil
}

// readText is [textOrInput] for a text that must be a message by itself.
func readText(arg string) (string, error) {
	text, err := textOrInput(arg)
	return text, cmp.Or(err, board.CheckText(text))
}

// readProse is [readText] for what an item keeps and shows. A message stays as
// it was sent, and its host sees to the line ends.
func readProse(arg string) (string, error) {
	text, err := readText(arg)
	return textutil.WithLF(text), err
}

// readInput returns the standard input's text. Past the limit it reads only
// enough for the rules to refuse it.
func readInput(limit int) (string, error) {
	data, err := io.ReadAll(io.LimitReader(os.Stdin, int64(len(textutil.BOM)+limit+1)))
	if err != nil {
		return "", err
	}
	if data, err = textutil.FileContents(data); err != nil {
		return "", board.Refuse(board.Invalid, "%s", err)
	}
	return string(data), nil
}

// readAnswer returns the line that a person types. No line is an empty answer.
func readAnswer() string {
	line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	return strings.TrimSpace(line)
}
