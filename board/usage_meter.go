package board

import (
	"slices"
	"time"
)

// Meter says how far a view's transcripts have been counted. It is stored with the
// total, so that no part of them is counted twice, or read twice.
type Meter struct {
	// Counts numbers the readings, each of which goes on from the last.
	Counts int `json:"counts,omitempty"`
	// Floor is a time before which nothing in a transcript without a mark is this view's.
	Floor time.Time `json:"floor,omitzero"`
	// Marks are in the order in which the transcripts were met.
	Marks []MeterMark `json:"marks,omitempty"`
}

// MeterMark is how far one transcript has been counted.
type MeterMark struct {
	Transcript string `json:"transcript"`
	Subagent   bool   `json:"subagent,omitempty"`
	Offset     int64  `json:"offset,omitempty"`
	// Through is the time of the last response that was counted. One from before
	// it is a copy, as in a fork.
	Through time.Time `json:"through,omitzero"`
	// Response is that one's id and Counted its tokens, since agents write it again as it grows.
	Response string `json:"response,omitempty"`
	Counted  Usage  `json:"counted,omitzero"`
}

// With returns the meter with a mark for a transcript.
func (m Meter) With(mark MeterMark) Meter {
	if mark.Transcript != "" && !slices.ContainsFunc(m.Marks, func(known MeterMark) bool { return known.Transcript == mark.Transcript }) {
		m.Marks = with(m.Marks, mark)
	}
	return m
}

// Trimmed returns the meter without the marks that have rested longest, if it has too many.
func (m Meter) Trimmed(current string) Meter {
	for len(m.Marks) > KeptMeterMarks {
		others := slices.DeleteFunc(slices.Clone(m.Marks), func(mark MeterMark) bool { return mark.Transcript == current })
		oldest := slices.MinFunc(others, func(a, b MeterMark) int { return a.Through.Compare(b.Through) })
		m.Floor = latest(m.Floor, oldest.Through.Add(time.Nanosecond))
		m.Marks = slices.DeleteFunc(slices.Clone(m.Marks), func(mark MeterMark) bool { return mark.Transcript == oldest.Transcript })
	}
	return m
}

// MeterToRead is where the next reading of a view's transcripts begins.
func (v *View) MeterToRead() Meter {
	m := v.Meter
	if m.Floor = latest(m.Floor, v.Created); !v.Continues && v.Meter.Floor.IsZero() {
		m.Floor = m.Floor.Truncate(time.Second) // as an agent's own times may be
	}
	if v.Forks {
		return m
	}
	return m.With(MeterMark{Transcript: v.Conversation.Transcript})
}

// noteForking leaves out of a fork's count all that its original says until the agent has copied it.
func (v *View) noteForking(at time.Time) {
	if v.Forks && !v.Session.wasReady() {
		v.Meter.Floor = at
	}
}

// leaveConversation keeps the transcript's mark, as its end may not have been counted yet.
func (v *View) leaveConversation(next Conversation) {
	if next.Transcript != v.Conversation.Transcript && !v.Forks {
		v.Meter = v.Meter.With(MeterMark{Transcript: v.Conversation.Transcript})
	}
}

// Reading is what a view's transcripts have gained since its meter.
type Reading struct {
	Meter   Meter
	Added   Usage
	Windows []UsageWindow
}

// Count takes in a reading, unless another has gone on from the same meter first.
type Count struct {
	View ViewID
	Reading
}

// Spending is one addition to a view's usage. It is stored, and read only in sums.
type Spending struct {
	View ViewID
	At   time.Time
	Usage
}

func (Count) Kind() Kind { return "count" }

func (c Count) apply(tx *tx) error {
	v, err := tx.view(c.View)
	if err != nil {
		return err
	}
	if c.Meter.Counts != v.Meter.Counts {
		return Refuse(VersionConflict, "%s has been counted since", v.ID)
	}
	v.Meter, v.Usage = c.Meter, v.Usage.Plus(c.Added)
	v.Meter.Counts++
	if len(c.Windows) > 0 {
		v.Windows = c.Windows
	}
	if c.Added != (Usage{}) {
		tx.Changes.Spent = append(tx.Changes.Spent, Spending{v.ID, tx.Now, c.Added})
	}
	return nil
}
