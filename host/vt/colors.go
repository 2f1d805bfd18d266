package vt

import (
	"bytes"
	"fmt"
	"maps"
	"strconv"
	"strings"
)

// colorSlot is a palette index, or one of the colours of OSC 10 to 12.
type colorSlot int

const (
	foreground colorSlot = 256 + iota
	background
	cursorColor
)

const maxColorSpecBytes = 64

// colors knows what to answer when a program asks for a colour.
type colors struct {
	real    [2]string            // the real terminal's foreground and background
	changed map[colorSlot]string // by the program; nil if it never changed any
}

// SetColors sets the colours that programs are told of, unless they have set
// their own. Both are in a numeric form of XParseColor, such as
// "rgb:ffff/ffff/ffff"; one that is not leaves that colour as it was.
func (t *Terminal) SetColors(foreground, background string) {
	for i, spec := range [...]string{foreground, background} {
		if _, ok := parseColor(spec); ok {
			t.colors.real[i] = spec
		}
	}
}

// rgb has 16 bits a component.
type rgb [3]uint16

func rgb24(n int) rgb {
	return rgb{uint16(n>>16&0xff) * 0x101, uint16(n>>8&0xff) * 0x101, uint16(n&0xff) * 0x101}
}

func (c rgb) String() string { return fmt.Sprintf("rgb:%04x/%04x/%04x", c[0], c[1], c[2]) }

func (c rgb) isLight() bool { return 299*int(c[0])+587*int(c[1])+114*int(c[2]) > 1000*0x8000 }

func parseColor(spec string) (c rgb, ok bool) {
	var parts []string
	if digits, ok := strings.CutPrefix(spec, "#"); ok && len(digits)%3 == 0 {
		n := len(digits) / 3
		parts = []string{digits[:n], digits[n : 2*n], digits[2*n:]}
	} else if fields, ok := strings.CutPrefix(spec, "rgb:"); ok {
		parts = strings.Split(fields, "/")
	} else if fields, ok := strings.CutPrefix(spec, "rgba:"); ok && strings.Count(fields, "/") == 3 {
		parts = strings.Split(fields, "/")[:3]
	}
	if len(parts) != len(c) {
		return c, false
	}
	for i, part := range parts {
		n, err := strconv.ParseUint(part, 16, 16)
		if err != nil || len(part) > 4 {
			return c, false
		}
		c[i] = uint16(n * 0xffff / (1<<(4*len(part)) - 1))
	}
	return c, true
}

// basicPalette is xterm's.
var basicPalette = [...]int{
	0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5,
	0x7f7f7f, 0xff0000, 0x00ff00, 0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
}

func defaultColor(slot colorSlot) rgb {
	levels := [...]int{0, 0x5f, 0x87, 0xaf, 0xd7, 0xff}
	switch n := int(slot); {
	case slot == foreground:
		return rgb24(basicPalette[7])
	case slot == background:
		return rgb24(basicPalette[0])
	case n < 16:
		return rgb24(basicPalette[n])
	case n < 232:
		n -= 16
		return rgb24(levels[n/36]<<16 | levels[n/6%6]<<8 | levels[n%6])
	default:
		return rgb24((8 + 10*(n-232)) * 0x010101)
	}
}

func (c *colors) get(slot colorSlot) rgb {
	if color, ok := parseColor(c.changed[slot]); ok {
		return color
	}
	if slot == cursorColor {
		return c.get(foreground)
	}
	if slot >= foreground {
		if color, ok := parseColor(c.real[slot-foreground]); ok {
			return color
		}
	}
	return defaultColor(slot)
}

// resetPalette is OSC 104.
func (c *colors) resetPalette(indexes []byte) {
	if len(indexes) == 0 {
		maps.DeleteFunc(c.changed, func(slot colorSlot, _ string) bool { return slot < foreground })
	}
	for index := range bytes.SplitSeq(indexes, []byte(";")) {
		if slot, ok := paletteSlot(index); ok {
			delete(c.changed, slot)
		}
	}
}

func paletteSlot(index []byte) (colorSlot, bool) {
	n, ok := parseNumber(index)
	return colorSlot(n), ok && colorSlot(n) < foreground
}

// sequence sets the slot, and is also the answer to a query for it.
func (s colorSlot) sequence(spec, terminator string) string {
	if s < foreground {
		return fmt.Sprintf("\x1b]4;%d;%s%s", s, spec, terminator)
	}
	return fmt.Sprintf("\x1b]%d;%s%s", 10+s-foreground, spec, terminator)
}

func (s colorSlot) resetSequence() string {
	if s < foreground {
		return fmt.Sprintf("\x1b]104;%d%s", s, st)
	}
	return fmt.Sprintf("\x1b]%d%s", 110+s-foreground, st)
}

// paletteCommand is OSC 4, with pairs of index and colour. It reports whether
// the command can be forwarded as it is, which one with a query cannot.
func (t *Terminal) paletteCommand(data []byte, terminator string) bool {
	whole := !bytes.Contains(data, []byte("?"))
	for range foreground {
		index, rest, ok := bytes.Cut(data, []byte(";"))
		if !ok {
			break
		}
		var spec []byte
		spec, data, _ = bytes.Cut(rest, []byte(";"))
		if slot, ok := paletteSlot(index); ok {
			t.colorCommand(slot, spec, terminator, !whole)
		}
	}
	return whole
}

// dynamicColorCommand is the same for OSC 10 to 12, in which further colours
// go to the following slots.
func (t *Terminal) dynamicColorCommand(code int, data []byte, terminator string) bool {
	whole := !bytes.Contains(data, []byte("?"))
	for slot := foreground + colorSlot(code-10); slot <= cursorColor; slot++ {
		var spec []byte
		spec, data, _ = bytes.Cut(data, []byte(";"))
		t.colorCommand(slot, spec, terminator, !whole)
	}
	return whole
}

// colorCommand reports or changes one colour.
func (t *Terminal) colorCommand(slot colorSlot, arg []byte, terminator string, forward bool) {
	spec := printable(arg, maxColorSpecBytes)
	if spec == "?" {
		t.reply("%s", slot.sequence(t.colors.get(slot).String(), terminator))
	}
	if spec == "" || strings.Contains(spec, "?") {
		return
	}
	if t.colors.changed == nil {
		t.colors.changed = map[colorSlot]string{}
	}
	t.colors.changed[slot] = spec
	if forward {
		t.forward([]byte(slot.sequence(spec, terminator)))
	}
}
