package board

// WorkControls is what holds for all work at once.
type WorkControls struct {
	Paused bool `json:"paused,omitempty"`
	// Accepted holds the [RepoConfig.Fingerprint] of each repo config that the person has seen.
	Accepted []string `json:"accepted,omitempty"`
	// LoggedOut holds the agents whose last login is known to have failed.
	LoggedOut []LoginFailure `json:"logged_out,omitempty"`
}

// PauseWork stops new claims. What is running goes on.
type PauseWork struct{}

// ResumeWork undoes [PauseWork].
type ResumeWork struct{}

// Reconsider looks for new claims, as is due after a start or a change of policy.
type Reconsider struct{}

func (PauseWork) Kind() Kind  { return "work_pause" }
func (ResumeWork) Kind() Kind { return "work_resume" }
func (Reconsider) Kind() Kind { return "reconsider" }

func (PauseWork) apply(tx *tx) error {
	return tx.setControls(func(d *WorkControls) { d.Paused = true })
}

func (ResumeWork) apply(tx *tx) error {
	return tx.setControls(func(d *WorkControls) { d.Paused = false })
}

func (Reconsider) apply(tx *tx) error {
	tx.reschedule = true
	return nil
}

func (tx *tx) setControls(change func(*WorkControls)) error {
	tx.subject = "work"
	tx.log(Event{})
	tx.changeControls(change)
	return nil
}
