package board

// These commands change nothing. They ask whether a client may go on to what it
// then does by other means, so that one table decides that too.

// Attach asks to give a terminal to a session.
type Attach struct {
	View ViewID `json:"view"`
}

// PressKeys asks to press keys in a session. Its host, which alone knows whether
// a dialog is open at that moment, keeps an agent's keys out of one.
type PressKeys struct {
	View ViewID `json:"view"`
}

// AnswerDialog asks to answer a session's dialog. The answer itself goes to the host, which
// alone knows whether that dialog is still open.
type AnswerDialog struct {
	View ViewID `json:"view"`
}

// StopAll asks to stop every session, and to start no job meanwhile.
type StopAll struct{}

func (Attach) Kind() Kind       { return "attach" }
func (PressKeys) Kind() Kind    { return "keys" }
func (AnswerDialog) Kind() Kind { return "answer" }
func (StopAll) Kind() Kind      { return "stop_all" }

func (c Attach) apply(tx *tx) error {
	_, err := tx.view(c.View)
	return err
}

func (c PressKeys) apply(tx *tx) error {
	_, err := tx.view(c.View)
	return err
}

func (c AnswerDialog) apply(tx *tx) error {
	_, err := tx.view(c.View)
	return err
}

func (StopAll) apply(tx *tx) error {
	tx.subject = "sessions"
	tx.log(Event{})
	return nil
}
