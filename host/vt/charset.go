package vt

// charsets are the four designated character sets and which of them is in use.
type charsets struct {
	sets   [4]charset
	active uint8
}

// charset is the final byte of a designation, or 0 for ASCII.
type charset byte

const (
	lineDrawing charset = '0'
	british     charset = 'A'
)

var lineDrawingRunes = []rune(" ◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·")

func (c charset) translate(r rune) rune {
	switch {
	case c == lineDrawing && r >= '_' && r <= '~':
		return lineDrawingRunes[r-'_']
	case c == british && r == '#':
		return '£'
	}
	return r
}

func (c *charsets) designate(slot, final byte) {
	c.sets[slot] = 0
	if set := charset(final); set == lineDrawing || set == british {
		c.sets[slot] = set
	}
}
