package vt

import (
	"encoding/binary"
	"unicode/utf8"
)

// record is a row that refers to no symbols: a header with its length and
// whether it is wrapped, then UTF-8 text in which the marks below stand for
// everything else. An empty cell is a zero byte.
type record []byte

const (
	headerSize  = 4
	wrappedFlag = 1

	markCluster = 1 // length, text
	markLink    = 2 // 16-bit length, text
	markAttrs   = 3 // 16 bits
	markFG      = 4 // 32 bits, as are the next two
	markBG      = 5
	markULColor = 6
)

func firstRecord(chunk []byte) record { return chunk[:binary.LittleEndian.Uint32(chunk)>>1] }

func (r record) wrapped() bool { return r[0]&wrappedFlag != 0 }

// emptied returns a record with a blank header and no text, in r's memory.
func (r record) emptied() record { return append(r[:0], 0, 0, 0, 0) }

// seal fills in the header.
func (r record) seal(wrapped bool) record {
	binary.LittleEndian.PutUint32(r, uint32(len(r))<<1)
	if wrapped {
		r[0] |= wrappedFlag
	}
	return r
}

// encodeRow encodes a row into buf.
func encodeRow(buf record, r *row, s *symbols) record {
	cells := r.cells()
	if !r.wrapped {
		cells = trimBlanks(cells)
	}
	buf = buf.emptied()
	var pen Style
	for i := range cells {
		c := &cells[i]
		if c.style != pen {
			buf = encodeStyle(buf, &pen, &c.style, s)
		}
		switch g := c.glyph; {
		case g < utf8.RuneSelf:
			buf = append(buf, byte(g))
		case g&clustered != 0:
			text := s.clusters.get(uint32(g & glyphValue))
			buf = append(append(buf, markCluster, byte(len(text))), text...)
		case g != wideTail:
			buf = utf8.AppendRune(buf, rune(g&glyphValue))
		}
	}
	return buf.seal(r.wrapped)
}

// encodeStyle appends the marks that change pen to another style, and changes it.
func encodeStyle(buf []byte, pen, to *Style, s *symbols) []byte {
	le := binary.LittleEndian
	if to.FG != pen.FG {
		pen.FG = to.FG
		buf = le.AppendUint32(append(buf, markFG), uint32(to.FG))
	}
	if to.BG != pen.BG {
		pen.BG = to.BG
		buf = le.AppendUint32(append(buf, markBG), uint32(to.BG))
	}
	if to.UnderlineColor != pen.UnderlineColor {
		pen.UnderlineColor = to.UnderlineColor
		buf = le.AppendUint32(append(buf, markULColor), uint32(to.UnderlineColor))
	}
	if to.attrs != pen.attrs {
		pen.attrs = to.attrs
		buf = le.AppendUint16(append(buf, markAttrs), uint16(to.attrs))
	}
	if to.link != pen.link {
		pen.link = to.link
		link := s.links.get(uint32(to.link))
		buf = append(le.AppendUint16(append(buf, markLink), uint16(len(link))), link...)
	}
	return buf
}

// decode appends the record's cells, as they are on a screen of this width.
func (r record) decode(cells []cell, s *symbols, cols int) []cell {
	le := binary.LittleEndian
	var pen Style
	for data := r[headerSize:]; len(data) > 0; {
		if isPrintableASCII(data[0]) {
			cells, data = append(cells, cell{glyph(data[0]), pen}), data[1:]
			continue
		}
		var g glyph
		switch data[0] {
		case markFG:
			pen.FG, data = Color(le.Uint32(data[1:])), data[5:]
			continue
		case markBG:
			pen.BG, data = Color(le.Uint32(data[1:])), data[5:]
			continue
		case markULColor:
			pen.UnderlineColor, data = Color(le.Uint32(data[1:])), data[5:]
			continue
		case markAttrs:
			pen.attrs, data = attrs(le.Uint16(data[1:])), data[3:]
			continue
		case markLink:
			end := 3 + int(le.Uint16(data[1:]))
			pen.link, data = s.link(data[3:end]), data[end:]
			continue
		case markCluster:
			end := 2 + int(data[1])
			g, data = s.cluster(data[2:end]), data[end:]
		default:
			char, n := utf8.DecodeRune(data)
			g, data = runeGlyph(char), data[n:]
		}
		if g&wide != 0 && cols > 1 {
			cells = append(cells, cell{g, pen}, cell{wideTail, pen})
		} else {
			cells = append(cells, cell{g &^ wide, pen})
		}
	}
	return cells
}
