package host

import (
	"slices"

	"muster/board"
	"muster/host/keys"
)

// MaxViewerBacklog bounds the output that waits for one attached terminal. A
// slower one is given a repaint in its place.
const MaxViewerBacklog = 1 << 20

// terminal is an attached viewer. The session's mutex guards it.
type terminal struct {
	line    *line
	size    board.Size
	backlog []byte
	// portions are the sizes of a far terminal's backlog, cut between escape sequences.
	portions []int
	behind   bool
	// idle is set while [session.show] has no output in hand.
	idle bool
	wake wake
}

func (v *terminal) send(output []byte) {
	switch {
	case v.behind || len(output) == 0:
	case v.idle && len(v.backlog) == 0 && v.line.offer(output): // which is quicker than waking show
	case len(v.backlog) > MaxViewerBacklog:
		v.fallBehind()
	default:
		v.backlog = append(v.backlog, output...)
		if last := len(v.portions) - 1; last >= 0 && v.portions[last] < maxPart {
			v.portions[last] += len(output)
		} else if v.line.paced {
			v.portions = append(v.portions, len(output))
		}
		v.wake.up()
	}
}

func (v *terminal) fallBehind() {
	v.backlog, v.portions, v.behind = nil, nil, true
	v.wake.up()
}

// take returns the next output in a spare buffer. A far terminal takes it in portions, so that the rest can still be skipped.
func (v *terminal) take(spare []byte, all bool) (output []byte) {
	if all || len(v.portions) < 2 {
		output, v.backlog, v.portions = v.backlog, spare[:0], v.portions[:0]
		return output
	}
	size := v.portions[0]
	output, v.backlog, v.portions = v.backlog[:size], v.backlog[size:], v.portions[1:]
	v.wake.up()
	return append(spare[:0], output...)
}

// skipAtInterrupt spares a far terminal the rest of a flood that the person has stopped.
func (v *terminal) skipAtInterrupt(typed []keys.Piece) {
	if len(v.backlog) > maxUntaken && v.line.paced && slices.ContainsFunc(typed, func(p keys.Piece) bool { return p.Kind == keys.CtrlC }) {
		v.fallBehind()
	}
}
