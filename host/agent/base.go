package agent

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"muster/host/vt"
)

// Base is an adapter's behaviour where its program has nothing special. It
// reads OSC 7501 as specified and interrupts with Escape.
type Base struct {
	whole   State             // the last report about the program as a whole
	blocked map[string]bool   // the ids of its parts that are blocked
	working map[string]string // what its working parts say, by id
}

// maxBlockedParts bounds what a program can make [Base] remember.
const maxBlockedParts = 64

// Status gives the state of the whole program, unless a part of it is blocked.
func (b *Base) Status(r Report) []Signal {
	b.noteWork(r)
	state, known := r.state()
	switch {
	case r.ID == "" && known:
		b.whole = state
	case r.ID == "":
		if r.State == ReportedClear {
			clear(b.blocked)
		}
		return nil
	case state.Phase == Blocked:
		if b.blocked == nil {
			b.blocked = map[string]bool{}
		}
		if len(b.blocked) < maxBlockedParts {
			b.blocked[r.ID] = true
		}
		return []Signal{state}
	default:
		before := len(b.blocked)
		maps.DeleteFunc(b.blocked, func(id string, _ bool) bool {
			return id == r.ID || r.State == ReportedClear && strings.HasPrefix(id, r.ID+"/") // a clear takes the parts beneath too
		})
		if len(b.blocked) == before {
			return []Signal{Progress{}}
		}
	}
	if len(b.blocked) > 0 || b.whole.Phase == 0 {
		return nil
	}
	return []Signal{b.whole}
}

// noteWork keeps the parts that are at work, which between turns is background work.
func (b *Base) noteWork(r Report) {
	maps.DeleteFunc(b.working, func(id, _ string) bool {
		return id == r.ID || r.State == ReportedClear && (r.ID == "" || strings.HasPrefix(id, r.ID+"/"))
	})
	if r.ID != "" && r.State == ReportedWorking && len(b.working) < maxBlockedParts {
		if b.working == nil {
			b.working = map[string]string{}
		}
		b.working[r.ID] = cmp.Or(r.Message, "task "+r.ID)
	}
}

// Signs finds a dialog by the marks that most agents' have.
func (b *Base) Signs(t *vt.Terminal) Signs {
	return Signs{Dialog: dialogOn(t), Background: nameAll(slices.Sorted(maps.Values(b.working)))}
}

func (*Base) Title(string) []Signal      { return nil }
func (*Base) Hook([]byte) []Signal       { return nil }
func (*Base) Box(*vt.Terminal) Box       { return BoxUnknown }
func (*Base) Interrupt(k Keyboard) error { return k.Type(escape) }

func (*Base) Holds(string, int64, string) (bool, error) { return false, errors.ErrUnsupported }
