package vt

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"fmt"
	"slices"
)

const (
	st = "\x1b\\"

	primaryAttributes = "\x1b[?62;22c" // a VT220 with colour

	// There are no pixels, so a cell is reported at a usual size.
	cellWidth  = 10
	cellHeight = 20

	maxCapabilities = 32 // answered for one XTGETTCAP
)

func (t *Terminal) reply(format string, args ...any) {
	if t.options.Reply != nil {
		t.options.Reply(fmt.Appendf(nil, format, args...))
	}
}

// query reports whether c asks the terminal something, and answers if it can.
func (t *Terminal) query(c *csi) bool {
	first := c.params[0]
	switch string(c.name(new([3]byte))) {
	case "c":
		if c.count == 1 && first == 0 {
			t.reply(primaryAttributes)
		}
	case ">c":
		if c.count == 1 && first == 0 {
			t.reply("\x1b[>1;10;0c")
		}
	case "=c":
		t.reply("\x1bP!|00000000" + st)
	case "n", "?n":
		t.reportStatus(first, c.prefix != 0)
	case "$p":
		flag := t.modes.ansiFlag(first)
		t.reply("\x1b[%d;%d$y", first, modeStatus(flag != nil && *flag, flag != nil))
	case "?$p":
		t.reply("\x1b[?%d;%d$y", first, modeStatus(t.privateMode(first)))
	case ">q":
		t.reply("\x1bP>|%s"+st, cmp.Or(t.options.Version, "vt"))
	case "?u":
		t.reply("\x1b[?%du", t.screen.keyboard.flags())
	case "?m":
		if first == otherKeys {
			t.reply("\x1b[>4;%dm", t.modes.ModifyOtherKeys)
		}
	case "x", "?S", "?g", "$w", "$u", "&u", "\"v", "*y", "'|", "'w", "#|", "#R", "#S", "+x", "> q":
		// Terminal parameters, graphics, presentation state, checksums, locators.
	default:
		return false
	}
	return true
}

func modeStatus(on, known bool) int {
	switch {
	case on:
		return 1
	case known:
		return 2
	}
	return 0
}

// reportStatus is DSR.
func (t *Terminal) reportStatus(what int, private bool) {
	row, col := t.cursor.y-t.originRow()+1, t.cursor.x+1
	switch {
	case what == 5 && !private:
		t.reply("\x1b[0n")
	case what == 6 && !private:
		t.reply("\x1b[%d;%dR", row, col)
	case what == 6:
		t.reply("\x1b[?%d;%d;1R", row, col)
	case what == 996 && private && t.colors.get(background).isLight():
		t.reply("\x1b[?997;2n")
	case what == 996 && private:
		t.reply("\x1b[?997;1n")
	}
}

// windowOperation is XTWINOPS. The title is never reported: it would come back
// as if typed.
func (t *Terminal) windowOperation(c *csi) {
	const iconOnly = 1
	switch c.params[0] {
	case 11: // is the window open
		t.reply("\x1b[1t")
	case 14: // its size in pixels
		t.reply("\x1b[4;%d;%dt", t.rows*cellHeight, t.cols*cellWidth)
	case 16: // a cell's
		t.reply("\x1b[6;%d;%dt", cellHeight, cellWidth)
	case 18: // its size in cells
		t.reply("\x1b[8;%d;%dt", t.rows, t.cols)
	case 19: // the display's
		t.reply("\x1b[9;%d;%dt", t.rows, t.cols)
	case 22:
		if c.arg(1, 0) != iconOnly {
			t.pushTitle()
		}
	case 23:
		if c.arg(1, 0) != iconOnly {
			t.popTitle()
		}
	}
}

func (t *Terminal) reportSize() {
	t.reply("\x1b[48;%d;%d;%d;%dt", t.rows, t.cols, t.rows*cellHeight, t.cols*cellWidth)
}

// dcs handles a device control string and reports whether to forward it.
func (t *Terminal) dcs(body []byte) bool {
	switch kind := body[:min(2, len(body))]; string(kind) {
	case "$q":
		t.reportSetting(string(body[2:]))
	case "+q":
		names := bytes.SplitN(body[2:], []byte(";"), maxCapabilities+1)
		for _, name := range names[:min(len(names), maxCapabilities)] {
			t.reportCapability(name)
		}
	case "+Q": // an X resource
	default:
		return true
	}
	return false
}

// reportSetting is DECRQSS.
func (t *Terminal) reportSetting(name string) {
	switch name {
	case "m":
		t.reply("\x1bP1$r%sm"+st, t.cursor.pen.appendParams(nil))
	case "r":
		t.reply("\x1bP1$r%d;%dr"+st, t.top+1, t.bottom+1)
	case "\"q":
		value := 0
		if t.protection == fromSelective && t.cursor.pen.isProtected() {
			value = 1
		}
		t.reply("\x1bP1$r%d\"q"+st, value)
	case " q":
		t.reply("\x1bP1$r%d q"+st, t.modes.CursorShape)
	default:
		t.reply("\x1bP0$r" + st)
	}
}

// reportCapability is XTGETTCAP, for one name in hexadecimal.
func (t *Terminal) reportCapability(hexName []byte) {
	const maxName = 64
	name, err := hex.DecodeString(string(hexName))
	if err != nil || len(name) > maxName {
		t.reply("\x1bP0+r" + st)
		return
	}
	var value string
	switch string(name) {
	case "TN", "name":
		value = "xterm-256color"
	case "Co", "colors":
		value = "256"
	case "RGB":
		value = "8/8/8"
	case "Smulx":
		value = "\x1b[4:%p1%dm"
	case "Ms":
		value = "\x1b]52;%p1%s;%p2%s\a"
	case "Tc":
		t.reply("\x1bP1+r%s"+st, hexName)
		return
	default:
		t.reply("\x1bP0+r%s"+st, hexName)
		return
	}
	t.reply("\x1bP1+r%s=%X"+st, hexName, value)
}

// apc reports whether an application program command can be forwarded as it
// is. A kitty graphics command is answered if it is a query or has an id: the
// first kind is dropped, and the second is forwarded with the answer turned off.
func (t *Terminal) apc(body []byte) bool {
	command, isGraphics := bytes.CutPrefix(body, []byte("G"))
	if !isGraphics {
		return true
	}
	keys, _, _ := bytes.Cut(command, []byte(";"))
	var hasID, quiet bool
	for key := range bytes.SplitSeq(keys, []byte(",")) {
		switch name, value, _ := bytes.Cut(key, []byte("=")); string(name) {
		case "a":
			if string(value) == "q" {
				return false
			}
		case "i", "I":
			hasID = true
		case "q":
			quiet = string(value) == "2"
		}
	}
	if hasID && !quiet {
		t.forward(slices.Concat([]byte("\x1b_G"), keys, []byte(",q=2"), command[len(keys):], []byte(st)))
		return false
	}
	return true
}
