package vt

import (
	"encoding/binary"
	"math/bits"
)

// Programs repeat a few SGR sequences over and over, and reading their numbers is
// most of the work in coloured output. So what each one does is remembered.

const (
	sgrCacheBits = 10
	// sgrWindow is how many bytes after ESC are looked at. It takes in any one colour.
	sgrWindow = 24
)

type sgrCache [1 << sgrCacheBits]sgrEffect

// sgrEffect is what a sequence does to any style: it keeps some bits, and sets others.
type sgrEffect struct {
	text      [sgrWindow / 8]uint64 // from after ESC to the m, and then zeros
	keep, set Style
}

// applySGR carries out the SGR that p starts with, and returns its length. That is 0
// for any other sequence, and for one that is too long or too near the end of p.
func (t *Terminal) applySGR(p []byte) int {
	if len(p) <= sgrWindow {
		return 0
	}
	le := binary.LittleEndian
	a, b, c := le.Uint64(p[1:]), le.Uint64(p[9:]), le.Uint64(p[17:])
	// Final bytes have bit 6, and parameters do not. The first byte has it too, if it is the [.
	const finals = 0x4040404040404040
	inA, inB, inC := throughFirst(a&(finals-0x40)), throughFirst(b&finals), throughFirst(c&finals)
	inB &= ifNone(a & (finals - 0x40))
	inC &= ifNone(a&(finals-0x40) | b&finals)
	a, b, c = a&inA, b&inB, c&inC
	length := 1 + (bits.Len64(inA)+bits.Len64(inB)+bits.Len64(inC))/8
	if p[length-1] != 'm' {
		return 0
	}
	if t.parser.effects == nil {
		t.parser.effects = new(sgrCache)
	}
	const golden = 0x9e3779b97f4a7c15
	e := &t.parser.effects[(a^bits.RotateLeft64(b, 21)^bits.RotateLeft64(c, 42))*golden>>(64-sgrCacheBits)]
	if (e.text[0]^a)|(e.text[1]^b)|(e.text[2]^c) != 0 {
		if !e.learn(&t.parser.csi, p[:length]) {
			return 0
		}
		e.text = [...]uint64{a, b, c}
	}
	pen := &t.cursor.pen
	pen.FG, pen.BG = pen.FG&e.keep.FG|e.set.FG, pen.BG&e.keep.BG|e.set.BG
	pen.UnderlineColor = pen.UnderlineColor&e.keep.UnderlineColor | e.set.UnderlineColor
	pen.attrs = pen.attrs&e.keep.attrs | e.set.attrs
	return length
}

// throughFirst masks a word's bytes up to and with the first whose bit 6 is in flags, or all.
func throughFirst(flags uint64) uint64 { return (flags&-flags)<<2 - 1 }

// ifNone is all ones for no flags, and otherwise zero.
func ifNone(flags uint64) uint64 { return uint64(int64(throughFirst(flags)&^(flags<<1)) >> 63) }

// learn tries a sequence on a style of ones and one of zeros. It reports false if that is no SGR.
func (e *sgrEffect) learn(c *csi, sequence []byte) bool {
	if c.parse(sequence) != len(sequence) || c.prefix != 0 || c.intermediate != 0 {
		return false
	}
	e.keep, e.set = Style{FG: ^Color(0), BG: ^Color(0), UnderlineColor: ^Color(0), attrs: ^attrs(0)}, Style{}
	e.keep.apply(c)
	e.set.apply(c)
	return true
}
