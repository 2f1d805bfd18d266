package vt

import "unicode/utf8"

const (
	// MaxString is the length of the longest OSC, DCS or APC sequence, which
	// bounds what a program can put on the clipboard. A longer one is dropped.
	MaxString = 1<<20 + 64
	// maxSequence is the same for the other escape sequences.
	maxSequence = 512
	// maxIdleBuffer is how much of its buffer the parser keeps between sequences.
	maxIdleBuffer = 4 << 10
)

const (
	enq = 0x05
	bel = 0x07
	so  = 0x0e
	si  = 0x0f
	can = 0x18
	sub = 0x1a
	esc = 0x1b
	del = 0x7f
)

type parserState uint8

const (
	inText parserState = iota
	inRune
	inEscape
	inCSI
	inString
	inStringEscape // after an ESC that may begin ST
)

type parser struct {
	state   parserState
	held    []byte // the unfinished sequence or character
	tooLong bool
	csi     csi
	effects *sgrCache // nil until the first colour
	cluster [maxClusterBytes + utf8.UTFMax]byte

	forwarding bool
	out        []byte
}

// Write processes a program's output. It never fails.
func (t *Terminal) Write(p []byte) (int, error) {
	t.parse(p)
	return len(p), nil
}

// Forward is like Write, and appends to dst what a real terminal that mirrors
// this one should get. That is the same bytes, except that:
//
//   - queries are left out, as only the emulator answers them; reading the
//     clipboard is the one that goes through;
//   - consumed OSCs and broken or oversized sequences are left out;
//   - an unfinished sequence or character is held back until it is whole;
//   - requests to move or resize the window, and modes under which the real
//     terminal would draw differently from this one, are left out;
//   - restoring a saved title or mode becomes setting it;
//   - a selective erasure becomes a plain one while nothing is protected;
//   - invalid UTF-8 becomes U+FFFD.
func (t *Terminal) Forward(dst, p []byte) []byte {
	t.parser.forwarding, t.parser.out = true, dst
	t.parse(p)
	dst = t.parser.out
	t.parser.forwarding, t.parser.out = false, nil
	return dst
}

func (t *Terminal) forwardText(text []byte) {
	if t.parser.forwarding {
		t.parser.out = append(t.parser.out, text...)
	}
}

// forward passes on a control. Those that are not passed on must not end a run
// of text, since the real terminal will not know of them.
func (t *Terminal) forward(control []byte) {
	t.afterText = false
	t.forwardText(control)
}

func (t *Terminal) parse(p []byte) {
	for len(p) > 0 {
		var n int
		switch t.parser.state {
		case inText:
			n = t.parseText(p)
		case inRune:
			n = t.parseRune(p[0])
		case inEscape, inCSI:
			n = t.parseSequence(p)
		case inString:
			n = t.parseString(p)
		case inStringEscape:
			n = t.parseStringEnd(p[0])
		}
		p = p[n:]
	}
}

func isPrintableASCII(b byte) bool { return b-' ' < del-' ' }

// parseText handles text, controls and whole CSI sequences in place, and stops
// at anything that has to be collected. Like the other parse methods, it
// returns the number of bytes that it used.
func (t *Terminal) parseText(p []byte) int {
	for i := 0; i < len(p); {
		rest := p[i:]
		n := 1
		switch b := rest[0]; {
		case isPrintableASCII(b):
			if n = t.printLines(rest); n == 0 {
				n = printableLength(rest)
				t.printASCII(rest[:n])
			}
			t.forwardText(rest[:n])
		case b == esc:
			if n = t.applySGR(rest); n > 0 {
				t.forward(rest[:n])
				break
			}
			n = t.parser.csi.parse(rest)
			if n == 0 {
				t.parser.begin(inEscape, b)
				return i + 1
			}
			t.dispatchCSI(rest[:n])
		case b < utf8.RuneSelf:
			t.control(rest[:1])
		case utf8.FullRune(rest[:1]): // no character starts with this byte
			t.printUTF8(replacement)
		default:
			n = t.printUTF8(rest)
			if n == 0 {
				t.parser.begin(inRune, b)
				return i + 1
			}
		}
		i += n
	}
	return len(p)
}

var replacement = []byte(string(utf8.RuneError))

// printUTF8 prints the whole, valid non-ASCII characters that p starts with.
func (t *Terminal) printUTF8(p []byte) int {
	const firstAfterC1 = 0xa0
	i := 0
	for i < len(p) && p[i] >= utf8.RuneSelf {
		r, n := utf8.DecodeRune(p[i:])
		if n == 1 {
			break
		}
		if r < firstAfterC1 { // some terminals would obey these, and others not
			t.forwardText(p[:i])
			return i + n
		}
		if classOf(r).isLone() && !t.mayJoin() {
			n = t.printLone(p[i:])
			t.singleShift, t.afterText = 0, true
		} else {
			t.printRune(r)
		}
		i += n
	}
	t.forwardText(p[:i])
	return i
}

// parseRune continues a character that is split or invalid.
func (t *Terminal) parseRune(b byte) int {
	p := &t.parser
	p.held = append(p.held, b)
	if !utf8.FullRune(p.held) {
		return 1
	}
	p.state = inText
	if utf8.Valid(p.held) {
		t.printUTF8(p.held)
		return 1
	}
	t.printUTF8(replacement)
	return 0
}

func (p *parser) begin(state parserState, b byte) {
	p.state, p.held, p.tooLong = state, append(p.held[:0], b), false
}

func (p *parser) hold(data []byte, limit int) {
	p.tooLong = p.tooLong || len(p.held)+len(data) > limit
	if !p.tooLong {
		p.held = append(p.held, data...)
	}
}

func (p *parser) end() {
	p.state = inText
	if cap(p.held) > maxIdleBuffer {
		p.held = nil
	}
}

// parseSequence takes one byte of an escape or CSI sequence.
func (t *Terminal) parseSequence(data []byte) int {
	p := &t.parser
	b := data[0]
	switch {
	case b == esc || b >= utf8.RuneSelf:
		p.end()
		return 0
	case b == can || b == sub:
		p.end()
		return 1
	case !isPrintableASCII(b):
		t.control(data[:1])
		return 1
	}
	p.hold(data[:1], maxSequence)
	switch first := len(p.held) == 2; {
	case first && b == '[':
		p.state = inCSI
	case first && (b == ']' || b == 'P' || b == '_' || b == '^' || b == 'X'):
		p.state = inString
	case p.state == inEscape && b >= '0':
		if !p.tooLong {
			t.dispatchEscape(p.held)
		}
		p.end()
	case b >= '@':
		if !p.tooLong && p.csi.parse(p.held) > 0 {
			t.dispatchCSI(p.held)
		}
		p.end()
	}
	return 1
}

// parseString collects an OSC, DCS, APC, PM or SOS string. The 8-bit ST does
// not end one, because that byte occurs inside UTF-8 characters.
func (t *Terminal) parseString(data []byte) int {
	p := &t.parser
	n := 0
	for n < len(data) && data[n] >= ' ' {
		n++
	}
	p.hold(data[:n], MaxString)
	if n == len(data) {
		return n
	}
	switch b := data[n]; {
	case b == esc:
		p.state = inStringEscape
	case b == can || b == sub:
		p.end()
	case b == bel && p.held[1] == ']':
		t.endString("\a")
	}
	return n + 1
}

func (t *Terminal) parseStringEnd(b byte) int {
	if b == '\\' {
		t.endString(st)
		return 1
	}
	t.parser.end()
	t.parser.begin(inEscape, esc)
	return 0
}

func (t *Terminal) endString(terminator string) {
	p := &t.parser
	if !p.tooLong {
		n := len(p.held)
		p.held = append(p.held, terminator...)
		pass := true
		switch body := p.held[2:n:n]; p.held[1] {
		case ']':
			pass = t.osc(body, terminator)
		case 'P':
			pass = t.dcs(body)
		case '_':
			pass = t.apc(body)
		}
		if pass {
			t.forward(p.held)
		}
	}
	p.end()
}
