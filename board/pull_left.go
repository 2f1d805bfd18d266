package board

// muster closes no request, for nobody has asked it to. When the work ends first, the request
// is left open and no longer watched, and whatever shows it must say so.

// ShownPull is the item's request, as rows and commands give it.
func (it *Item) ShownPull() PullStatus { return it.Pull.shown(it.Phase.Over()) }

// ShownPull is the view's request, as rows and commands give it.
func (v *View) ShownPull() PullStatus { return v.Pull.shown(v.Archived) }

func (p PullStatus) shown(ended bool) PullStatus {
	p.LeftOpen = ended && p.State == PullOpen
	return p
}

// HowToClose ends a sentence about a request that is left open.
func (p PullStatus) HowToClose() string {
	if p.Queued {
		return " in the merge queue, so GitHub will merge it unless you close it: gh pr close " + p.URL
	}
	return "; to close it: gh pr close " + p.URL
}

// LeftNote tells of a request that was left open, or is empty.
func (p PullStatus) LeftNote() string {
	if !p.LeftOpen {
		return ""
	}
	return "its pull request was left open" + p.HowToClose()
}

// leftNote is [PullStatus.LeftNote], also for a request whose opening was cut off.
func (it *Item) leftNote() string {
	if it.Pull.CutOff && it.Pull.State != PullOpen {
		return "it was being pushed, so a pull request may be open; to see: gh pr list --head " + it.Place.Branch
	}
	return it.ShownPull().LeftNote()
}
