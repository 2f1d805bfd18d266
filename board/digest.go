package board

import (
	"slices"
	"time"
)

// Digest is what has happened since a time, and where all stands now. Scripts depend
// on these names. Its lists are never null.
type Digest struct {
	Since time.Time `json:"since"`
	Until time.Time `json:"until"`
	// These three are as things stand, however long they have.
	NeedsYou []DigestEntry `json:"needs_you"`
	Ready    []DigestEntry `json:"ready"`
	Working  []DigestEntry `json:"working"`
	// The rest is of the period, whether or not it has been archived since.
	Merged []DigestEntry `json:"merged"`
	// Finished are the views whose turn has ended.
	Finished []DigestEntry `json:"finished"`
	Setbacks []Setback     `json:"setbacks"`
	Usage    Usage         `json:"usage"`
	Agents   []AgentDigest `json:"agents"`
}

// Setback is a failover, or a usage limit that was met.
type Setback struct {
	ID    string      `json:"id"`
	Title string      `json:"title"`
	At    time.Time   `json:"at"`
	Kind  SetbackKind `json:"kind"`
	Agent string      `json:"agent"`
	// Summary is one line about it.
	Summary string `json:"summary"`
}

// SetbackKind says what a [Setback] was.
type SetbackKind string

const (
	SetbackFailover SetbackKind = "failover"
	SetbackLimit    SetbackKind = "limit"
)

// AgentDigest is one agent's share of a period.
type AgentDigest struct {
	Agent string `json:"agent"`
	// Runs were under way in it, for that many Seconds together.
	Runs    int   `json:"runs"`
	Seconds int64 `json:"seconds"`
	Usage   Usage `json:"usage"`
	// Windows are the latest that the agent gave, less those that have been reset since.
	Windows []UsageWindow `json:"windows,omitempty"`
}

// Digest derives one, given what each view has spent in the period. It reaches into the past.
func (s *State) Digest(since, now time.Time, spent map[ViewID]Usage) Digest {
	s.Need(Want{ArchivedSince: since})
	d := Digest{
		Since: since, Until: now, NeedsYou: []DigestEntry{}, Ready: []DigestEntry{}, Working: []DigestEntry{},
		Merged: []DigestEntry{}, Finished: []DigestEntry{}, Setbacks: []Setback{}, Agents: []AgentDigest{},
	}
	for _, it := range s.Items() {
		d.addItem(s, it)
	}
	for _, v := range s.Views() {
		d.addView(s, v)
		d.addSpending(v, spent[v.ID])
	}
	d.sort()
	return d
}

// firstIf orders what a condition holds for before the rest.
func firstIf(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

func (d *Digest) covers(at time.Time) bool { return !at.IsZero() && !at.Before(d.Since) }

func (d *Digest) addItem(s *State, it *Item) {
	for _, r := range it.Runs {
		if ran := r.overlap(d.Since, d.Until); r.Live() || d.covers(r.Ended) {
			share := d.agent(r.Program.Agent)
			share.Runs, share.Seconds = share.Runs+1, share.Seconds+wholeSeconds(ran)
		}
	}
	for _, setback := range it.setbacks() {
		if d.covers(setback.At) {
			d.Setbacks = append(d.Setbacks, setback)
		}
	}
	var list *[]DigestEntry
	switch row := s.ItemRow(it); {
	case it.Merging.Step == MergeLanded && d.covers(it.Since):
		list = &d.Merged
	case it.Phase.Over() || it.Archived || row.Cause == CauseUnapproved:
		return
	case row.Cause == CauseReady:
		list = &d.Ready
	case row.Standing == StandingNeedsYou:
		list = &d.NeedsYou
	default:
		list = &d.Working
	}
	*list = append(*list, s.itemEntry(it, d.Until))
}

func (d *Digest) addView(s *State, v *View) {
	if v.Item != 0 { // its item speaks for it
		return
	}
	if d.covers(v.Limited.At) {
		d.Setbacks = append(d.Setbacks, v.limitSetback())
	}
	row := s.Row(v)
	if d.covers(v.MergedAt) {
		d.Merged = append(d.Merged, v.mergedEntry())
	}
	switch {
	case row.Group == GroupNeedsYou:
		d.NeedsYou = append(d.NeedsYou, v.entry(row))
	case row.Group == GroupWorking:
		d.Working = append(d.Working, v.entry(row))
	case d.covers(v.TurnEnded) && v.TurnEnded.After(v.MergedAt) && v.Program.Agent != AgentShell:
		d.Finished = append(d.Finished, v.entry(row))
	}
}

func (d *Digest) addSpending(v *View, spent Usage) {
	if spent != (Usage{}) {
		share := d.agent(v.Program.Agent)
		d.Usage, share.Usage = d.Usage.Plus(spent), share.Usage.Plus(spent)
	}
	current := slices.DeleteFunc(slices.Clone(v.Windows), func(w UsageWindow) bool {
		return !d.covers(w.At) || !w.Resets.IsZero() && w.Resets.Before(d.Until)
	})
	if len(current) > 0 {
		d.agent(v.Program.Agent).takeWindows(current)
	}
}

func (d *Digest) agent(name string) *AgentDigest {
	i := slices.IndexFunc(d.Agents, func(a AgentDigest) bool { return a.Agent == name })
	if i < 0 {
		i, d.Agents = len(d.Agents), append(d.Agents, AgentDigest{Agent: name})
	}
	return &d.Agents[i]
}

// overlap is how long a Run was under way between two times.
func (r *Run) overlap(from, to time.Time) time.Duration {
	if !r.Ended.IsZero() && r.Ended.Before(to) {
		to = r.Ended
	}
	return max(to.Sub(latest(from, r.Started)), 0)
}

// wholeSeconds rounds up, so that no Run took no time.
func wholeSeconds(d time.Duration) int64 { return int64((d + time.Second - 1) / time.Second) }

// HasNews reports whether anything came to an end, or to the person, in the period.
func (d *Digest) HasNews() bool {
	return len(d.Setbacks) > 0 || slices.ContainsFunc(slices.Concat(d.NeedsYou, d.Ready, d.Merged, d.Finished), func(e DigestEntry) bool { return d.covers(e.At) })
}
