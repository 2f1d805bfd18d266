package vt

import (
	"encoding/binary"
	"math/bits"
)

// Programs repeat a few SGR sequences over and over, and reading their numbers is
// most of the work in coloured output. So what each one does is remembered.

const (
	sgrCacheBits = 10
	// sgrWindow is the length of the longest that is remembered.
	sgrWindow = len("\x1b[38;2;255;255;255m")
)

type sgrCache [1 << sgrCacheBits]sgrEffect

// sgrEffect is what a sequence does to any style: it keeps some bits, and sets others.
type sgrEffect struct {
	low, high uint64 // the parameters' text, and then zeros
	length    int
	keep, set Style
}

// applySGR carries out the SGR that p starts with, and returns its length. That is 0
// for any other sequence, and for one that is too long or too near the end of p.
func (t *Terminal) applySGR(p []byte) int {
	if len(p) < sgrWindow || p[1] != '[' {
		return 0
	}
	// Parameters end at the first byte with bit 6. They are cut off there without a branch.
	const finals = 0x4040404040404040
	low, high := binary.LittleEndian.Uint64(p[2:]), binary.LittleEndian.Uint64(p[10:])
	inLow, inHigh := bits.TrailingZeros64(low&finals)&^7, bits.TrailingZeros64(high&finals)&^7
	inHigh *= inLow / 64
	length := len("\x1b[m") + (inLow+inHigh)/8
	if p[length-1] != 'm' {
		return 0
	}
	low, high = low&(1<<inLow-1), high&(1<<inHigh-1)
	if t.parser.effects == nil {
		t.parser.effects = new(sgrCache)
	}
	const golden = 0x9e3779b97f4a7c15
	e := &t.parser.effects[(low+bits.RotateLeft64(high, 29))*golden>>(64-sgrCacheBits)]
	if e.low != low || e.high != high || e.length != length {
		if !e.learn(&t.parser.csi, p[:length]) {
			return 0
		}
		e.low, e.high, e.length = low, high, length
	}
	pen := &t.cursor.pen
	pen.FG, pen.BG = pen.FG&e.keep.FG|e.set.FG, pen.BG&e.keep.BG|e.set.BG
	pen.UnderlineColor = pen.UnderlineColor&e.keep.UnderlineColor | e.set.UnderlineColor
	pen.attrs = pen.attrs&e.keep.attrs | e.set.attrs
	return length
}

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
