package tui

import (
	"bytes"
	"errors"
	"io"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/cancelreader"
	"golang.org/x/sys/unix"

	"muster/host/keys"
)

// wholeKeys is the terminal's input, in reads that never end inside a sequence or a character.
// Bubble Tea waits only a moment for the rest of one, and then takes that rest for keys.
type wholeKeys struct {
	cancelreader.File
	splitter keys.Splitter
	// flushed is what was last given up on, and last is when input last came.
	flushed []byte
	last    time.Time
}

// Read is called only when there is input. So it waits here for the rest of what could be a key
// by itself, and keeps for the next call what could not.
func (w *wholeKeys) Read(p []byte) (int, error) {
	room := len(p) / 8 // for what was held, and for what is read; both can grow, and more may be waited for
	n, err := w.File.Read(p[:room])
	if err != nil {
		return 0, err
	}
	if time.Since(w.last) > keys.SequenceWait && w.splitter.Pending() > 0 {
		w.flushed = w.splitter.Flush()[0].Bytes // a scrap, unless this is its rest
	}
	if w.flushed != nil && string(p[:n]) == "[" && time.Since(w.last) < keys.IntroducerWait && w.await(keys.IntroducerWait) {
		more, _ := w.File.Read(p[n:room]) // the next read fails too
		n += more
	}
	input := p[:n]
	if keys.Continues(w.flushed, input) {
		input = append(w.flushed, input...)
	}
	w.flushed, w.last = nil, time.Now()

	var whole []byte
	for {
		for _, piece := range w.splitter.Split(input) {
			whole = append(whole, piece.WithText()...)
		}
		wait := w.splitter.Patience()
		if wait == 0 || wait == keys.SequenceWait && w.splitter.Pending() < room {
			return copy(p, whole), nil
		}
		if wait == keys.SequenceWait || len(whole) > len(p)-2*room || !w.await(wait) {
			return copy(p, append(whole, w.giveUp()...)), nil
		}
		input = make([]byte, 1)
		if _, err := io.ReadFull(w.File, input); err != nil {
			return copy(p, whole), nil // the next read fails too
		}
	}
}

// giveUp returns what is held. Escape is spelt out, or Bubble Tea would wait all over again.
func (w *wholeKeys) giveUp() []byte {
	piece := w.splitter.Flush()[0]
	if piece.Kind != keys.Escape {
		return piece.Bytes
	}
	w.flushed = piece.Bytes
	return []byte("\x1b[27u")
}

// await reports whether input comes in time. On macOS, poll does not work on a terminal.
func (w *wholeKeys) await(limit time.Duration) bool {
	for fd, deadline := int(w.Fd()), time.Now().Add(limit); ; {
		var readable unix.FdSet
		readable.Set(fd)
		left := unix.NsecToTimeval(max(time.Until(deadline), 0).Nanoseconds())
		if n, err := unix.Select(fd+1, &readable, nil, nil, &left); !errors.Is(err, unix.EINTR) {
			return n > 0
		}
	}
}

// forget is for when another program has had the input.
func (w *wholeKeys) forget() { *w = wholeKeys{File: w.File} }

// keyReports is the terminal's output. It switches the reporting of every key on and off, which
// Bubble Tea would do with a query, and so hold up the next attach for [replyWindow].
type keyReports struct {
	cancelreader.File

	mu sync.Mutex
	// pushed is set while Bubble Tea's flags are in force. Any others are the shell's or a session's.
	pushed bool
	// understood is set once the terminal has shown that it has the kitty protocol. Others can
	// take the sequence that sets its flags for one that moves the cursor.
	understood bool
	wanted, on bool
}

func keyFlags(all bool) int {
	const always = ansi.KittyDisambiguateEscapeCodes | keys.ReportPlaces
	if all {
		return always | keys.ReportAll | keys.ReportText
	}
	return always
}

func (k *keyReports) Write(p []byte) (int, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	frame, theirs := p, []byte(ansi.PushKittyKeyboard(keyFlags(false)))
	if push, pop := bytes.LastIndex(p, theirs), bytes.LastIndex(p, []byte(ansi.PopKittyKeyboard(1))); push != pop {
		k.pushed, k.on = push > pop, k.wanted
		frame = bytes.ReplaceAll(p, theirs, []byte(ansi.PushKittyKeyboard(keyFlags(k.on))))
	}
	if _, err := k.File.Write(frame); err != nil {
		return 0, err
	}
	return len(p), nil
}

func (k *keyReports) want(all bool) { k.change(&k.wanted, all) }
func (k *keyReports) confirm()      { k.change(&k.understood, true) }

func (k *keyReports) change(field *bool, to bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	*field = to
	if k.pushed && k.understood && k.on != k.wanted {
		k.on = k.wanted
		_, _ = io.WriteString(k.File, ansi.KittyKeyboard(keyFlags(k.on), 1)) // the next frame notices a terminal that is gone
	}
}
