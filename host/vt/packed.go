package vt

// packed is the form of a row that has only been written from left to right:
// the record that the history will want. Most rows scroll away like that, and
// are never turned into cells and back. Any other use of a row unpacks it.
//
// It holds no link and no sticky character, so it needs no symbols, and nothing
// but a sticky character can join its last.
type packed struct {
	record record
	width  int   // 0 unless the row is packed
	pen    Style // at the end of the record
}

// canPack reports whether text at the cursor can go on the end of r's record.
func (t *Terminal) canPack(r *row) bool {
	c := &t.cursor
	return c.x == r.packed.width && len(r.unpacked) == 0 && c.pen.link == 0 && t.cols > 1
}

// add appends text that takes this many cells.
func (p *packed) add(text []byte, width int, pen *Style) {
	if p.width == 0 {
		p.record, p.pen = p.record.emptied(), Style{}
	}
	r := p.record
	if pen.FG != p.pen.FG || pen.BG != p.pen.BG || pen.attrs != p.pen.attrs || pen.UnderlineColor != p.pen.UnderlineColor {
		r = encodeStyle(r, &p.pen, pen, nil)
	}
	const short = 16 // a word is copied in one move, with whatever follows it
	if n := len(r); len(text) <= short && cap(text) >= short && cap(r)-n >= short {
		*(*[short]byte)(r[n : n+short]) = [short]byte(text[:short])
		r = r[:n+len(text)]
	} else {
		r = append(r, text...)
	}
	p.record, p.width = r, p.width+width
}

// sealed returns the finished record.
func (p *packed) sealed(wrapped bool) record {
	r := p.record
	if !wrapped && p.pen == (Style{}) {
		// This stops at a mark or the header: both end in a zero byte here.
		for r[len(r)-1] == ' ' {
			r = r[:len(r)-1]
		}
	}
	return r.seal(wrapped)
}

// cells returns the row's cells, up to the last that was ever used.
func (r *row) cells() []cell {
	if r.packed.width > 0 {
		r.unpack()
	}
	return r.unpacked
}

func (r *row) unpack() {
	if r.packed.width > 0 {
		r.reserve(r.packed.width)
		r.unpacked, r.packed.width = r.packed.record.decode(r.unpacked, nil, MaxCols), 0
	}
}
