package vt

import "strconv"

// Color is a palette entry, an RGB value or, when zero, the default colour.
type Color uint32

// The top byte of a Color says how it was given. Terminals may draw SGR 31 and
// SGR 38;5;1 differently, so the two are kept apart.
const (
	basicColor   Color = 1 << 24
	indexedColor Color = 2 << 24
	rgbColor     Color = 3 << 24
	colorKind    Color = 0xff << 24
)

// Index returns the colour's place in the palette of 256, if it has one.
func (c Color) Index() (index uint8, ok bool) {
	if kind := c & colorKind; kind != basicColor && kind != indexedColor {
		return 0, false
	}
	return uint8(c), true
}

// RGB returns the components of a true colour.
func (c Color) RGB() (r, g, b uint8, ok bool) {
	if c&colorKind != rgbColor {
		return 0, 0, 0, false
	}
	return uint8(c >> 16), uint8(c >> 8), uint8(c), true
}

// Underline is a kind of underline.
type Underline uint8

// The values are those of SGR 4:n.
const (
	NoUnderline Underline = iota
	SingleUnderline
	DoubleUnderline
	CurlyUnderline
	DottedUnderline
	DashedUnderline
)

type attrs uint16

const (
	bold attrs = 1 << iota
	faint
	italic
	blink
	inverse
	hidden
	strike
	overline

	underlineShift       = 8
	underlines     attrs = 7 << underlineShift

	protected attrs = 1 << 11 // from erasure; SGR leaves it alone
)

// Style is the look of a cell. The zero Style is the default.
type Style struct {
	FG, BG, UnderlineColor Color

	attrs attrs
	link  uint16 // in symbols.links
}

func (s Style) Bold() bool           { return s.attrs&bold != 0 }
func (s Style) Faint() bool          { return s.attrs&faint != 0 }
func (s Style) Italic() bool         { return s.attrs&italic != 0 }
func (s Style) Inverse() bool        { return s.attrs&inverse != 0 }
func (s Style) Underline() Underline { return Underline(s.attrs & underlines >> underlineShift) }

// look is the part of a style that SGR sets.
func (s Style) look() Style {
	s.link, s.attrs = 0, s.attrs&^protected
	return s
}

func (s Style) isProtected() bool { return s.attrs&protected != 0 }

func (s *Style) protect(on bool) {
	s.attrs &^= protected
	if on {
		s.attrs |= protected
	}
}

func (s *Style) setUnderline(u Underline) {
	s.attrs = s.attrs&^underlines | attrs(u)<<underlineShift
}

// The attributes that each SGR code turns on and off.
var (
	attrsOn = [...]attrs{
		1: bold, 2: faint, 3: italic, 5: blink, 6: blink, 7: inverse, 8: hidden, 9: strike, 53: overline, 55: 0,
	}
	attrsOff = [len(attrsOn)]attrs{
		22: bold | faint, 23: italic, 24: underlines, 25: blink, 27: inverse, 28: hidden, 29: strike, 55: overline,
	}
)

// apply carries out SGR.
func (s *Style) apply(c *csi) {
	for i := 0; i < c.count; {
		end := c.groupEnd(i)
		switch code := c.params[i]; {
		case code == 0:
			*s = Style{link: s.link, attrs: s.attrs & protected}
		case code >= 30 && code <= 37:
			s.FG = basicColor | Color(code-30)
		case code == 38:
			s.FG, end = c.color(i, end, s.FG)
		case code == 39:
			s.FG = 0
		case code >= 40 && code <= 47:
			s.BG = basicColor | Color(code-40)
		case code == 48:
			s.BG, end = c.color(i, end, s.BG)
		case code == 49:
			s.BG = 0
		case code == 58:
			s.UnderlineColor, end = c.color(i, end, s.UnderlineColor)
		case code == 59:
			s.UnderlineColor = 0
		case code >= 90 && code <= 97:
			s.FG = basicColor | Color(code-90+8)
		case code >= 100 && code <= 107:
			s.BG = basicColor | Color(code-100+8)
		case code == 4 && end == i+1:
			s.setUnderline(SingleUnderline)
		case code == 4 && c.params[i+1] <= int(DashedUnderline):
			s.setUnderline(Underline(c.params[i+1]))
		case code == 21:
			s.setUnderline(DoubleUnderline)
		case code < len(attrsOn):
			s.attrs = s.attrs&^attrsOff[code] | attrsOn[code]
		}
		i = end
	}
}

// color reads the colour after the 38, 48 or 58 at parameter i, whose
// subparameters reach to end. It returns old if the colour is malformed, and
// the index of the next code.
func (c *csi) color(i, end int, old Color) (Color, int) {
	colons := end > i+1
	if !colons {
		end = c.count
	}
	args := c.params[i+1 : end]
	var color Color
	var values []int
	switch {
	case len(args) >= 2 && args[0] == 5:
		color, values = indexedColor, args[1:2]
	case len(args) >= 5 && args[0] == 2 && colons: // with a colour space
		color, values = rgbColor, args[2:5]
	case len(args) >= 4 && args[0] == 2:
		color, values = rgbColor, args[1:4]
	default:
		return old, end
	}
	if !colons {
		end = i + 2 + len(values)
	}
	var value Color
	for _, v := range values {
		if v > 255 {
			return old, end
		}
		value = value<<8 | Color(v)
	}
	return color | value, end
}

// appendSGR appends the sequence that sets this style, whatever came before.
func (s Style) appendSGR(dst []byte) []byte {
	return append(s.appendParams(append(dst, "\x1b["...)), 'm')
}

func (s Style) appendParams(dst []byte) []byte {
	dst = append(dst, '0')
	if s.attrs != 0 {
		for _, code := range [...]int{1, 2, 3, 5, 7, 8, 9, 53} {
			if s.attrs&attrsOn[code] != 0 {
				dst = appendParam(dst, code)
			}
		}
	}
	if u := s.Underline(); u == SingleUnderline {
		dst = append(dst, ";4"...)
	} else if u != NoUnderline {
		dst = append(dst, ';', '4', ':', '0'+byte(u))
	}
	dst = s.FG.appendParams(dst, 30)
	dst = s.BG.appendParams(dst, 40)
	return s.UnderlineColor.appendParams(dst, 50)
}

// appendParams appends the colour for the SGR codes that start at base.
func (c Color) appendParams(dst []byte, base int) []byte {
	n := int(c &^ colorKind)
	switch c & colorKind {
	case basicColor:
		if n >= 8 {
			n += 60 - 8
		}
		return appendParam(dst, base+n)
	case indexedColor:
		return appendParam(append(appendParam(dst, base+8), ";5"...), n)
	case rgbColor:
		dst = append(appendParam(dst, base+8), ";2"...)
		return appendParam(appendParam(appendParam(dst, n>>16), n>>8&0xff), n&0xff)
	default:
		return dst
	}
}

func appendParam(dst []byte, n int) []byte {
	return strconv.AppendInt(append(dst, ';'), int64(n), 10)
}
