package board

import (
	"cmp"
	"slices"
	"time"
)

// hindrance is what keeps an agent from a role. The lesser is preferred.
type hindrance int

const (
	unhindered     hindrance = iota
	maybeLoggedOut           // it was at its last turn, which a try costs seconds to find out
	atUsageLimit
	unable // it has failed over in this item, for a reason that only the person can mend
)

// contender is a program, and what stands between it and a role.
type contender struct {
	Program
	hindrance hindrance
	until     time.Time // of a usage limit
}

// relieves reports whether work is better off with the contender than with the agent that it would leave.
func (c contender) relieves(f Failover) bool {
	switch {
	case c.hindrance != atUsageLimit:
		return c.hindrance != unable
	case f.Reason == FailoverLimit:
		return c.Agent != f.From.Agent && f.Until.Sub(c.until) > MaxLimitPatience
	}
	return f.Reason != FailoverNoReport // which another attempt may mend sooner
}

// limitEnds says when the usage limit of each agent that is known to be at one will end.
func (s *State) limitEnds(now time.Time) map[string]time.Time {
	ends := map[string]time.Time{}
	for _, v := range s.views {
		if head := s.head(v.ID); v.Failure.Kind == FailureLimit && head != nil {
			ends[v.Program.Agent] = latest(ends[v.Program.Agent], latest(head.NotBefore, now))
		}
	}
	for _, it := range s.items {
		for _, f := range it.standingFailovers() {
			if !it.Archived && f.Until.After(now) {
				ends[f.From.Agent] = latest(ends[f.From.Agent], f.Until)
			}
		}
	}
	return ends
}

func (s *State) contend(it *Item, role Role, p Program, limits map[string]time.Time) contender {
	failed := slices.ContainsFunc(it.standingFailovers(), func(f Failover) bool {
		if f.Reason == FailoverNoReport {
			return f.Role == role && f.From == p.Identity()
		}
		return f.Reason != FailoverLimit && f.From.Agent == p.Agent
	})
	switch until, limited := limits[p.Agent]; {
	case failed:
		return contender{Program: p, hindrance: unable}
	case limited:
		return contender{p, atUsageLimit, until}
	case p.ByDefault && s.LoggedOut(p.Agent):
		return contender{Program: p, hindrance: maybeLoggedOut}
	}
	return contender{Program: p}
}

// contenders lists the programs that may take an Action, in their order. Unless the
// person named it, none is less contained than one that is passed over for it.
func (s *State) contenders(it *Item, role Role, programs []Program, from *Run, limits map[string]time.Time) (all []contender) {
	var passedOver []Program
	if from != nil {
		passedOver = append(passedOver, from.Program)
	}
	for _, p := range programs {
		if p.ByDefault && slices.ContainsFunc(passedOver, func(other Program) bool { return !p.Containment.AtLeast(other.Containment) }) {
			continue
		}
		c := s.contend(it, role, p, limits)
		if all = append(all, c); c.hindrance != unhindered {
			passedOver = append(passedOver, p)
		}
	}
	return all
}

// lineUp lists the least hindered of those that may take an Action, best first. Of
// those at a usage limit there is only the first to be free, whose Run waits that out.
func (s *State) lineUp(it *Item, role Role, action ActionID, limits map[string]time.Time) []contender {
	from := it.LastRun(action)
	if !slices.ContainsFunc(it.standingFailovers(), func(f Failover) bool { return from != nil && f.Run == from.ID }) {
		from = nil
	}
	all := s.contenders(it, role, it.candidates(role), from, limits)
	willReview := func(c contender) bool { return c.hindrance == unhindered || c.hindrance == atUsageLimit }
	if role == RoleReview && it.Risk != RiskHigh && !slices.ContainsFunc(all, willReview) {
		all = s.contenders(it, role, it.Staff[role], from, limits) // another conversation is the most that can be had
	}
	if len(all) == 0 {
		return nil
	}
	best := slices.MinFunc(all, func(a, b contender) int {
		return cmp.Or(cmp.Compare(a.hindrance, b.hindrance), a.until.Compare(b.until))
	})
	if best.hindrance == atUsageLimit {
		return []contender{best}
	}
	standsIn := all[0].hindrance != best.hindrance || from != nil
	all = slices.DeleteFunc(all, func(c contender) bool { return c.hindrance != best.hindrance })
	if role == RoleImplement && it.Risk != RiskLow && standsIn {
		if sparing := slices.DeleteFunc(slices.Clone(all), func(c contender) bool { return !s.leavesReviewer(it, c.Identity()) }); len(sparing) > 0 {
			return sparing
		}
	}
	return all
}

// leavesReviewer reports whether an independent reviewer is left if one more agent writes.
func (s *State) leavesReviewer(it *Item, writer Identity) bool {
	return slices.ContainsFunc(it.Staff[RoleReview], func(p Program) bool {
		return p.Identity().differs(writer) && it.independent(p.Identity()) && s.contend(it, RoleReview, p, nil).hindrance == unhindered
	})
}
