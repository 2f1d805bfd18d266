package host

import (
	"bytes"
	"fmt"

	"muster/host/keys"
)

// asAsked returns what a terminal sent, in the encoding that the program asked for. The first
// shortcut of an unknown layout has that terminal asked for the keys' places, so that its detach keys work.
func (s *session) asAsked(v *terminal, raw []byte, pieces []keys.Piece) []byte {
	for i, piece := range pieces {
		if piece.Bytes[0] != '\x1b' {
			continue
		}
		flags := s.screen.term.Modes().KittyFlags
		if flags != 0 && piece.LacksPlace() {
			v.send(fmt.Appendf(nil, "\x1b[=%d;1u", flags|keys.ReportPlaces))
		}
		if key, differs := piece.AsAsked(flags); differs {
			raw, pieces[i].Bytes = bytes.Replace(raw, piece.Bytes, key, 1), key
		}
	}
	return raw
}
