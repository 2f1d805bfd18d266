package vt

import (
	"fmt"
	"slices"
)

// Modes are the settings that a program has made. The zero value is a fresh
// terminal.
type Modes struct {
	AltScreen      bool
	BracketedPaste bool
	AppCursor      bool
	AppKeypad      bool
	Focus          bool
	Synchronized   bool

	KittyFlags      int // of the screen that shows
	ModifyOtherKeys int
	Mouse           MouseTracking
	MouseEncoding   MouseEncoding
	AltScroll       bool // the wheel sends arrow keys on the alternate screen
	ColorScheme     bool // changes between light and dark are reported

	HideCursor   bool
	BlinkCursor  bool
	CursorShape  int // as in DECSCUSR
	Insert       bool
	NewLine      bool
	NoWrap       bool
	ReverseWrap  bool
	ReverseVideo bool
	Graphemes    bool // for the real terminal; the emulator always clusters
}

// MouseTracking says which mouse events are reported.
type MouseTracking int

// Each value is the number of its mode.
const (
	MouseOff    MouseTracking = 0
	MousePress  MouseTracking = 9
	MouseClick  MouseTracking = 1000
	MouseDrag   MouseTracking = 1002
	MouseMotion MouseTracking = 1003
)

// MouseEncoding says how mouse events are written.
type MouseEncoding int

// Each value is the number of its mode.
const (
	MouseX10       MouseEncoding = 0
	MouseUTF8      MouseEncoding = 1005
	MouseSGR       MouseEncoding = 1006
	MouseURXVT     MouseEncoding = 1015
	MouseSGRPixels MouseEncoding = 1016
)

// Modes returns the current modes.
func (t *Terminal) Modes() Modes {
	m := t.modes
	m.AltScreen, m.KittyFlags = t.screen == &t.alt, t.screen.keyboard.flags()
	return m
}

const (
	modeANSI         = 2
	modeColumns      = 3
	modeOrigin       = 6
	modeWrap         = 7
	modeAllowColumns = 40
	modeKeypad       = 66
	modeSideMargins  = 69
	modeHighlight    = 1001
	modeSaveCursor   = 1048
	modeSynchronized = 2026
	modeSizeReports  = 2048

	otherKeys = 4 // the resource in XTMODKEYS
)

// flag is a private mode that is a plain switch.
type flag struct {
	number    int
	initially bool
	changed   func(*Modes) *bool // true while the mode is not as it was initially
}

var flags = [...]flag{
	{1, false, func(m *Modes) *bool { return &m.AppCursor }},
	{5, false, func(m *Modes) *bool { return &m.ReverseVideo }},
	{modeWrap, true, func(m *Modes) *bool { return &m.NoWrap }},
	{12, false, func(m *Modes) *bool { return &m.BlinkCursor }},
	{25, true, func(m *Modes) *bool { return &m.HideCursor }},
	{45, false, func(m *Modes) *bool { return &m.ReverseWrap }},
	{modeKeypad, false, func(m *Modes) *bool { return &m.AppKeypad }},
	{1004, false, func(m *Modes) *bool { return &m.Focus }},
	{1007, false, func(m *Modes) *bool { return &m.AltScroll }},
	{2004, false, func(m *Modes) *bool { return &m.BracketedPaste }},
	{modeSynchronized, false, func(m *Modes) *bool { return &m.Synchronized }},
	{2027, false, func(m *Modes) *bool { return &m.Graphemes }},
	{2031, false, func(m *Modes) *bool { return &m.ColorScheme }},
}

// flagSet has a value for each of flags.
type flagSet [len(flags)]bool

func flagIndex(mode int) int {
	return slices.IndexFunc(flags[:], func(f flag) bool { return f.number == mode })
}

func (m *Modes) ansiFlag(mode int) *bool {
	switch mode {
	case 4: // IRM
		return &m.Insert
	case 20: // LNM
		return &m.NewLine
	}
	return nil
}

func isTracking(mode int) bool {
	return slices.Contains([]MouseTracking{MousePress, MouseClick, MouseDrag, MouseMotion}, MouseTracking(mode))
}

func isEncoding(mode int) bool {
	return slices.Contains([]MouseEncoding{MouseUTF8, MouseSGR, MouseURXVT, MouseSGRPixels}, MouseEncoding(mode))
}

// isWithheld reports whether a mode would make a real terminal answer, resize
// or draw differently from the emulator.
func isWithheld(mode int) bool {
	switch mode {
	case modeANSI, modeColumns, modeAllowColumns, modeSideMargins, modeHighlight, modeSizeReports:
		return true
	}
	return false
}

// setPrivateModes is DECSET and DECRST. It reports whether the sequence can be
// forwarded as it is; if not, it forwards the part that can.
func (t *Terminal) setPrivateModes(modes []int, on bool) bool {
	whole := !slices.ContainsFunc(modes, isWithheld)
	for _, mode := range modes {
		t.setPrivateMode(mode, on)
		if !whole && !isWithheld(mode) {
			t.forward(appendMode(nil, mode, on))
		}
	}
	return whole
}

func appendMode(dst []byte, mode int, on bool) []byte {
	if on {
		return fmt.Appendf(dst, "\x1b[?%dh", mode)
	}
	return fmt.Appendf(dst, "\x1b[?%dl", mode)
}

func (t *Terminal) setPrivateMode(mode int, on bool) {
	m := &t.modes
	switch i := flagIndex(mode); {
	case i >= 0:
		*flags[i].changed(m), t.touched[i] = on != flags[i].initially, true
	case isTracking(mode) && on:
		m.Mouse = MouseTracking(mode)
	case isTracking(mode):
		m.Mouse = MouseOff
	case isEncoding(mode) && on:
		m.MouseEncoding = MouseEncoding(mode)
	case isEncoding(mode) && m.MouseEncoding == MouseEncoding(mode):
		m.MouseEncoding = MouseX10
	case mode == modeOrigin:
		t.cursor.origin = on
		t.moveTo(0, 0)
	case mode == altScreenKept || mode == altScreenCleared || mode == altScreenSaving:
		if on {
			t.enterAlt(mode)
		} else {
			t.leaveAlt(mode)
		}
	case mode == modeSaveCursor && on:
		t.saveCursor()
	case mode == modeSaveCursor:
		t.restoreCursor()
	case mode == modeSizeReports:
		t.reportsSize = on
		if on {
			t.reportSize()
		}
	}
}

// privateMode returns the state of a mode, and whether it is a known one.
func (t *Terminal) privateMode(mode int) (on, known bool) {
	switch i := flagIndex(mode); {
	case i >= 0:
		return *flags[i].changed(&t.modes) != flags[i].initially, true
	case isTracking(mode):
		return t.modes.Mouse == MouseTracking(mode), true
	case isEncoding(mode):
		return t.modes.MouseEncoding == MouseEncoding(mode), true
	case mode == modeOrigin:
		return t.cursor.origin, true
	case mode == altScreenKept || mode == altScreenCleared || mode == altScreenSaving:
		return t.screen == &t.alt, true
	case mode == modeSizeReports:
		return t.reportsSize, true
	}
	return false, false
}

// saveFlags is XTSAVE.
func (t *Terminal) saveFlags(modes []int) {
	for _, mode := range modes {
		if i := flagIndex(mode); i >= 0 {
			t.savedFlags[i] = *flags[i].changed(&t.modes)
		}
	}
}

// restoreFlags is XTRESTORE. Mouse modes are not saved, and restore to off.
func (t *Terminal) restoreFlags(modes []int) {
	for _, mode := range modes {
		i := flagIndex(mode)
		if i >= 0 || isTracking(mode) || isEncoding(mode) {
			on := i >= 0 && t.savedFlags[i] != flags[i].initially
			t.setPrivateMode(mode, on)
			t.forward(appendMode(nil, mode, on))
		}
	}
}
