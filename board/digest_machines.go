package board

import (
	"cmp"
	"slices"
)

// Include adds another machine's digest of the same period. Its ids come to begin with its name, if it has one.
func (d *Digest) Include(machine string, far Digest) {
	if machine != "" {
		machine += "/"
	}
	join := func(all *[]DigestEntry, more []DigestEntry) {
		for _, e := range more {
			e.ID = machine + Summarize(e.ID)
			e.Title, e.Summary = Plain(e.Title), Plain(e.Summary)
			*all = append(*all, e)
		}
	}
	join(&d.NeedsYou, far.NeedsYou)
	join(&d.Ready, far.Ready)
	join(&d.Working, far.Working)
	join(&d.Merged, far.Merged)
	join(&d.Finished, far.Finished)
	for _, s := range far.Setbacks {
		s.ID, s.Title, s.Summary = machine+Summarize(s.ID), Plain(s.Title), Plain(s.Summary)
		d.Setbacks = append(d.Setbacks, s)
	}
	d.Usage = d.Usage.Plus(far.Usage)
	for _, a := range far.Agents {
		share := d.agent(Plain(a.Agent))
		share.Runs, share.Seconds, share.Usage = share.Runs+a.Runs, share.Seconds+a.Seconds, share.Usage.Plus(a.Usage)
		share.takeWindows(a.Windows)
	}
	d.sort()
}

func (d *Digest) sort() {
	byTime := func(a, b DigestEntry) int { return a.At.Compare(b.At) }
	slices.SortStableFunc(d.Merged, byTime)
	slices.SortStableFunc(d.Finished, func(a, b DigestEntry) int { return cmp.Or(firstIf(a.Question != "", b.Question != ""), byTime(a, b)) })
	slices.SortStableFunc(d.Working, func(a, b DigestEntry) int { return firstIf(!a.Waits, !b.Waits) })
	slices.SortStableFunc(d.Setbacks, func(a, b Setback) int { return a.At.Compare(b.At) })
	slices.SortFunc(d.Agents, func(a, b AgentDigest) int { return cmp.Compare(a.Agent, b.Agent) })
}

// takeWindows keeps the latest.
func (a *AgentDigest) takeWindows(windows []UsageWindow) {
	if len(windows) > 0 && (len(a.Windows) == 0 || windows[0].At.After(a.Windows[0].At)) {
		a.Windows = windows
	}
}
