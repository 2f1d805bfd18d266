package main

import (
	"bytes"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"
	"time"
	"unicode/utf8"
)

// escapeWait is how long an Escape may be the start of a longer sequence.
const escapeWait = 50 * time.Millisecond

// key is a named key, or else typed or pasted text. A report has both.
type key struct {
	name keyName
	text string
}

type keyName string

const (
	enter      keyName = "Enter"
	shiftEnter keyName = "S-Enter"
	escape     keyName = "Escape"
	backspace  keyName = "BSpace"
	shiftTab   keyName = "BTab"
	down       keyName = "Down"
	ctrlC      keyName = "C-c"
	ctrlD      keyName = "C-d"
	ctrlU      keyName = "C-u"
	// report is any other sequence: an answer, the mouse, a change of focus.
	report keyName = "report"
)

var keyNames = map[string]keyName{
	"\r": enter, "\x1b[13u": enter, "\x1b[13;2u": shiftEnter, "\x1b": escape, "\x1b[27u": escape,
	"\x7f": backspace, "\x1b[Z": shiftTab, "\x1b[B": down, "\x1bOB": down,
	"\x03": ctrlC, "\x1b[99;5u": ctrlC, "\x04": ctrlD, "\x15": ctrlU,
}

var (
	pasteStart, pasteEnd = []byte("\x1b[200~"), []byte("\x1b[201~")
	sequence             = regexp.MustCompile(`^\x1b(\[[0-?]*[ -/]*[@-~]|[\]P][^\x07\x1b]*(\x07|\x1b\\)|O.)`)
	lineEnds             = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// keyboard has a parser of its own, so that it can judge muster's.
type keyboard struct {
	chunks  chan []byte
	resized chan os.Signal
	pending []byte
	onRead  func([]byte)
	// onWait is called whenever the keys have run out.
	onWait func()
}

func newKeyboard(onRead func([]byte), onWait func()) *keyboard {
	k := &keyboard{chunks: make(chan []byte), resized: make(chan os.Signal, 1), onRead: onRead, onWait: onWait}
	signal.Notify(k.resized, syscall.SIGWINCH)
	go func() {
		for buffer := make([]byte, 64<<10); ; {
			k.chunks <- bytes.Clone(buffer[:must(os.Stdin.Read(buffer))])
		}
	}()
	return k
}

// next returns the next key, or the zero key once stop is closed.
func (k *keyboard) next(stop <-chan struct{}) key {
	for {
		if parsed, n := parse(k.pending); n > 0 {
			k.pending = k.pending[n:]
			if parsed != (key{}) {
				return parsed
			}
			continue
		}
		var alone <-chan time.Time
		if string(k.pending) == "\x1b" {
			alone = time.After(escapeWait)
		} else if len(k.pending) == 0 {
			k.onWait()
		}
		select {
		case chunk := <-k.chunks:
			k.onRead(chunk)
			k.pending = append(k.pending, chunk...)
		case <-alone:
			k.pending = nil
			return key{name: escape}
		case <-k.resized:
		case <-stop:
			return key{}
		}
	}
}

// parse returns the first key and its length, which is zero if it is unfinished.
func parse(input []byte) (key, int) {
	if rest, ok := bytes.CutPrefix(input, pasteStart); ok {
		text, rest, ended := bytes.Cut(rest, pasteEnd)
		if !ended {
			return key{}, 0
		}
		return key{text: lineEnds.Replace(string(text))}, len(input) - len(rest)
	}
	if !utf8.FullRune(input) {
		return key{}, 0
	}
	_, n := utf8.DecodeRune(input)
	if input[0] == '\x1b' && (len(input) == 1 || strings.IndexByte("[]PO", input[1]) >= 0) {
		n = len(sequence.Find(input))
		if n == 0 {
			return key{}, 0
		}
	}
	switch text := string(input[:n]); {
	case keyNames[text] != "":
		return key{name: keyNames[text]}, n
	case text[0] == '\x1b':
		return key{name: report, text: text}, n
	default:
		return key{text: text}, n
	}
}
