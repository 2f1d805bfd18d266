package board

// pastCeiling reports whether an item has used more tokens than it may.
func (s *State) pastCeiling(it *Item) bool {
	return it.MaxTokens > 0 && s.UsageOf(it).Fresh()-it.TokensExcused > it.MaxTokens
}

// enforceCeiling stops the Runs of an item that is past its ceiling, and asks the person.
// That spends no attempt. The lead may still answer them.
func (tx *tx) enforceCeiling(it *Item) {
	if it.Phase.Over() || it.Phase == PhaseAccepted || !tx.state.pastCeiling(it) {
		return
	}
	asks := it.Phase.Active()
	for _, r := range it.Runs {
		if r.Status != RunPreparing && r.Status != RunRunning || r.Turn.Remark != 0 {
			continue
		}
		asks = true
		if r.View != 0 && len(tx.state.Queue(r.View)) == 0 && tx.closeOnReport(it, r, tx.state.views[r.View]) {
			continue
		}
		if a := it.Action(r.Action); a != nil && a.Status == ActionRunning {
			a.Status = ActionPending
		}
		tx.closeRun(it, r, RunCancelled, "the item passed its ceiling of tokens")
	}
	if asks && it.Escalation != CauseTokensSpent {
		tx.enter(it, PhaseReady) // this question takes the place of any other
		tx.escalate(it, CauseTokensSpent, "It has used %d tokens, past its ceiling of %d. Approve it again to allow %d more, or raise the ceiling with: muster work edit %s --max-tokens N",
			tx.state.UsageOf(it).Fresh(), it.TokensExcused+it.MaxTokens, it.MaxTokens, it.ID)
	}
}

// allowMoreTokens gives an item that is past its ceiling as many again.
func (s *State) allowMoreTokens(it *Item) {
	if s.pastCeiling(it) {
		it.TokensExcused = s.UsageOf(it).Fresh()
	}
}

// setCeiling makes a new ceiling count from the item's start, and sets going one that had passed the old.
// If that is past the new one too, it asks again.
func (tx *tx) setCeiling(it *Item, ceiling *int64) {
	if ceiling == nil {
		return
	}
	it.MaxTokens, it.TokensExcused = *ceiling, 0
	if it.Escalation == CauseTokensSpent {
		tx.goOn(it)
	}
}
