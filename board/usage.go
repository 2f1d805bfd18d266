package board

import "time"

// Usage counts tokens. Input does not include Cached.
type Usage struct {
	Input  int64 `json:"input"`
	Cached int64 `json:"cached"`
	Output int64 `json:"output"`
	// Cost is in US dollars, and only ever the agent's own figure.
	Cost float64 `json:"cost_usd,omitempty"`
}

// Plus returns the sum.
func (u Usage) Plus(more Usage) Usage {
	return Usage{u.Input + more.Input, u.Cached + more.Cached, u.Output + more.Output, u.Cost + more.Cost}
}

// Beyond returns what a later figure adds to an earlier one.
func (u Usage) Beyond(earlier Usage) Usage {
	return Usage{max(u.Input-earlier.Input, 0), max(u.Cached-earlier.Cached, 0), max(u.Output-earlier.Output, 0), max(u.Cost-earlier.Cost, 0)}
}

// Fresh is what a ceiling goes by: all but the cached input.
func (u Usage) Fresh() int64 { return u.Input + u.Output }

// UsageOf totals all of an item's Runs.
func (s *State) UsageOf(it *Item) (total Usage) {
	for _, r := range it.Runs {
		if v := s.views[r.View]; v != nil {
			total = total.Plus(v.Usage)
		}
	}
	return total
}

// UsageWindow is how much of an account's allowance was gone, by its agent's word.
type UsageWindow struct {
	UsedPercent float64   `json:"used_percent"`
	Minutes     int       `json:"minutes,omitempty"`
	Resets      time.Time `json:"resets,omitzero"`
	// At is when the agent said so.
	At time.Time `json:"at"`
}
