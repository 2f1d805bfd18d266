package board

import (
	"cmp"
	"slices"
)

// Alert is why a view or an item wants the person's attention. It is stored, so
// that each occasion is announced once however often muster restarts.
type Alert struct {
	Occasion Occasion `json:"occasion"`
	Text     string   `json:"text,omitempty"`
}

// Occasion is a kind of [Alert]. The zero value is none.
type Occasion string

const (
	OccasionNeedsYou Occasion = "needs_you"
	OccasionFinished Occasion = "finished" // a turn that nobody watched
	OccasionReady    Occasion = "ready"    // to merge
	OccasionMerged   Occasion = "merged"
)

// Notice tells the person of an alert, wherever they are. Unlike an effect, it is
// not repeated if it is lost.
type Notice struct {
	Alert
	// Subject is the id of the view or item, and Name what it is called.
	Subject, Name string
	Environment   string
	// Dialog is what the view with the id Asker is asking, if the alert is about that.
	Dialog Dialog
	Asker  string
}

// Seen says that the person has looked at a view's last turn.
type Seen struct {
	View ViewID `json:"view"`
}

func (Seen) Kind() Kind { return "seen" }

func (c Seen) apply(tx *tx) error {
	v, err := tx.view(c.View)
	if err == nil && tx.Source == SourceUser {
		v.Unread = false
	}
	return err
}

func (s *State) viewAlert(v *View) Alert {
	switch row := s.Row(v); {
	case v.Archived || v.Item != 0: // its item speaks for it
	case row.State == StateNeedsInput || row.State == StateFailed:
		return Alert{OccasionNeedsYou, cmp.Or(row.Summary, string(row.State))}
	case row.State == StateStarting, v.Unread && v.Alert.Occasion != "" && row.State != StateWorking:
		return v.Alert // a session that is parked, stopped or resumed brings no news
	case v.Unread && row.AtRest && (row.State == StateIdle || row.State == StateStopped):
		return Alert{OccasionFinished, cmp.Or(row.Summary, "finished")}
	}
	return Alert{}
}

func (s *State) itemAlert(it *Item) Alert {
	switch row := s.ItemRow(it); {
	case it.Merging.Step == MergeLanded && (it.AutoMerge || it.Pull.State == PullMerged && !it.Pull.MergeSent):
		return Alert{OccasionMerged, row.Summary}
	case (it.Thinking() != nil || it.Updating.UnderWay) && row.Standing != StandingNeedsYou:
		return it.Alert // talking about it, or updating it, makes no new occasion
	case row.Cause == CausePullUnseen && row.Standing != StandingNeedsYou:
		return it.Alert // nor does a spell without GitHub
	case row.Standing != StandingNeedsYou:
		return Alert{}
	case row.Cause == CauseReady:
		return Alert{OccasionReady, row.Summary}
	default:
		return Alert{OccasionNeedsYou, row.Summary}
	}
}

// raiseAlerts announces what is new, unless the person is there or caused it.
func (tx *tx) raiseAlerts() {
	for _, id := range tx.opened {
		v := tx.state.views[id]
		if alert := tx.state.viewAlert(v); v.Alert.becomes(alert) && !v.Session.Status.Attached {
			tx.notify(Notice{Alert: alert, Subject: v.ID.String(), Name: v.Name, Environment: v.Environment}, v)
		}
	}
	for _, it := range tx.items {
		if alert := tx.state.itemAlert(it.Item); it.Alert.becomes(alert) && !tx.state.watched(it.Item) {
			notice := Notice{Alert: alert, Subject: it.ID.String(), Name: Plain(it.Title), Environment: it.Environment}
			tx.notify(notice, tx.state.views[tx.state.ItemRow(it.Item).Blocked])
		}
	}
}

// Needing lists the rows that wait for the person, but for what they see while attached to a view.
func (s *State) Needing(attached ViewID) (rows []Notice) {
	waits := func(a Alert) bool { return a.Occasion == OccasionNeedsYou || a.Occasion == OccasionReady }
	for _, v := range s.views {
		if waits(v.Alert) && v.ID != attached {
			rows = append(rows, Notice{Alert: v.Alert, Subject: v.ID.String(), Name: v.Name})
		}
	}
	for _, it := range s.items {
		if waits(it.Alert) && (attached == 0 || s.ItemRow(it).Blocked != attached) {
			rows = append(rows, Notice{Alert: it.Alert, Subject: it.ID.String(), Name: it.Title})
		}
	}
	slices.SortFunc(rows, func(a, b Notice) int { return cmp.Compare(a.Subject, b.Subject) })
	return rows
}

// watched reports whether the person is attached to the session that an item waits on.
func (s *State) watched(it *Item) bool {
	v := s.views[s.ItemRow(it).Blocked]
	return v != nil && v.Session.Status.Attached
}

// becomes takes on an alert, and reports whether that is a new occasion.
func (a *Alert) becomes(next Alert) bool {
	old := *a
	*a = next
	return next.Follows(old)
}

// Follows reports whether an alert is a new occasion after another. Another
// dialog is; other words for the same finished turn are not.
func (a Alert) Follows(old Alert) bool {
	return a.Occasion != "" && (a.Occasion != old.Occasion || a.Occasion == OccasionNeedsYou && a.Text != old.Text)
}

// notify adds the dialog of the view that the notice is about, which may be nil.
func (tx *tx) notify(n Notice, v *View) {
	if v != nil && n.Occasion == OccasionNeedsYou {
		if dialog, open := v.Session.OpenDialog(); open {
			n.Dialog, n.Asker = dialog, v.ID.String()
		}
	}
	if tx.Source != SourceUser {
		tx.Notices = append(tx.Notices, n)
	}
}
