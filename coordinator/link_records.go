package coordinator

import (
	"errors"
	"log/slog"
	"slices"

	"muster/board"
)

// observe stores the records that are new. One that meets a fault is reduced to
// its outline, so that it does not hold up all that follow.
func (l *link) observe(records []board.Record) error {
	records = slices.DeleteFunc(records, func(r board.Record) bool { return r.Seq != 0 && r.Seq <= l.cursor })
	if err := l.store(records...); !errors.Is(err, errFault) {
		return err
	}
	for _, r := range records {
		err := errFault
		if len(records) > 1 {
			err = l.store(r)
		}
		if errors.Is(err, errFault) {
			slog.Error("keeping only the outline of a record", "session", l.session, "record", r.Seq, "kind", r.Kind)
			err = l.store(outline(r))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *link) store(records ...board.Record) error {
	if len(records) == 0 {
		return nil
	}
	if err := l.c.tell(board.Observe{Session: l.session, Records: records}); err != nil {
		return err
	}
	for _, r := range records {
		l.cursor = max(l.cursor, r.Seq)
	}
	l.noteWork(records)
	return nil
}

// outline keeps of a record only what the promises about messages rest on. Word
// of a message becomes a doubt, so that it is never typed a second time.
func outline(r board.Record) board.Record {
	bare := board.Record{Seq: r.Seq, At: r.At}
	switch {
	case r.Ticket != board.Ticket{}:
		bare.Kind, bare.Ticket, bare.Text = board.RecordUnknown, r.Ticket, "muster could not record what became of it"
	case r.Kind == board.RecordStatus:
		bare.Kind, bare.Status = r.Kind, board.Status{Activity: r.Status.Activity, Input: r.Status.Input, Attached: r.Status.Attached}
	case r.Kind == board.RecordStarted || r.Kind == board.RecordTurnEnded || r.Kind == board.RecordExited:
		bare.Kind, bare.Host, bare.Agent, bare.Failure.Kind, bare.Ending = r.Kind, r.Host, r.Agent, r.Failure.Kind, r.Ending
	}
	return bare
}
